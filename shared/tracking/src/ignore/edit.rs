//! Removes or renews one rule of `ignore.yaml`, and keeps every comment.

use std::ops::Range;

use driftfold_model::Attribution;
use driftfold_model::text::decode;
use regex::Regex;

use super::file::quoted;
use super::{Expiry, IgnoreError, IgnoreRule, IgnoreRules};

/// A file's lines, each with its ending.
struct Lines<'a> {
    lines: Vec<String>,
    rules: IgnoreRules,
    original: &'a [u8],
}

impl IgnoreRules {
    /// The file without the rule.
    pub fn remove(existing: &[u8], rule: &IgnoreRule) -> Result<String, IgnoreError> {
        let mut file = Lines::of(existing)?;
        for span in file.spans_of(rule) {
            for line in &mut file.lines[span] {
                *line = comment_in(line);
            }
        }
        file.checked(rule, None)
    }

    /// The file with a new `until` for the rule, which then has a new maker.
    pub fn renew(existing: &[u8], rule: &IgnoreRule, until: Expiry, by: &Attribution) -> Result<String, IgnoreError> {
        let (mut file, renewed) = (Lines::of(existing)?, IgnoreRule { until: Some(until), ..rule.clone() }.signed(by));
        let at = renewed.at.map(|at| Expiry::Time(at).to_string()).unwrap_or_default();
        for span in file.spans_of(rule) {
            for (key, value) in [("until", until.to_string()), ("by", by.by.clone()), ("at", at.clone())] {
                let field = Regex::new(&format!(
                    r#"(^\s*(- +)?|[{{,]\s*){key}: *(?<value>"(\\.|[^"\\])*"|'[^']*'|[^,}}#\r\n]*[^,}}#\s])"#
                ));
                let field = field.map_err(|_| IgnoreError::CannotEdit(span.start + 1))?;
                for line in file.lines[span.clone()].iter_mut().filter(|line| !is_comment(line)) {
                    if let Some(old) = field.captures(line).and_then(|found| Some(found.name("value")?.range())) {
                        line.replace_range(old, &quoted(&value));
                    }
                }
            }
        }
        file.checked(rule, Some(&renewed))
    }
}

impl<'a> Lines<'a> {
    fn of(original: &'a [u8]) -> Result<Self, IgnoreError> {
        let (rules, text) = (IgnoreRules::parse("", original)?, decode(original)?);
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        Ok(Self { lines: text.split_inclusive(ending).map(str::to_owned).collect(), rules, original })
    }

    /// Each runs from a dash to the last line that is indented further.
    fn spans_of(&self, rule: &IgnoreRule) -> Vec<Range<usize>> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let span = |line: usize| {
            let start = self.lines.get(..line)?.iter().rposition(|line| line.trim_start().starts_with('-'))?;
            let is_inside = |line: &&String| is_comment(line) || indent(line) > indent(&self.lines[start]);
            Some(start..start + 1 + self.lines[start + 1..].iter().take_while(is_inside).count())
        };
        self.rules.rules.iter().filter(|loaded| loaded.rule == *rule).filter_map(|loaded| span(loaded.line)).collect()
    }

    /// The text, if nothing but the rule has changed in it.
    fn checked(self, old: &IgnoreRule, new: Option<&IgnoreRule>) -> Result<String, IgnoreError> {
        let mark = if self.original.starts_with("\u{FEFF}".as_bytes()) { "\u{FEFF}" } else { "" };
        let text = format!("{mark}{}", self.lines.concat());
        let expected = self.rules.rules().filter_map(|rule| if rule == old { new } else { Some(rule) });
        match IgnoreRules::parse("", text.as_bytes()) {
            Ok(after) if after.rules().eq(expected) => Ok(text),
            _ => {
                Err(IgnoreError::CannotEdit(self.rules.rules.iter().find(|it| it.rule == *old).map_or(1, |it| it.line)))
            }
        }
    }
}

/// A blank line counts as one.
fn is_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// The line's comment on a line of its own, or nothing.
fn comment_in(line: &str) -> String {
    let is_outside_quotes = |at: &usize| line[..*at].replace("\\\"", "").matches('"').count().is_multiple_of(2);
    let start = line.match_indices(" #").map(|(at, _)| at).find(is_outside_quotes);
    match start {
        _ if is_comment(line) => line.to_owned(),
        Some(start) => format!("{}{}", &line[..line.len() - line.trim_start().len()], &line[start + 1..]),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;

    use super::*;

    const FILE: &str = "# Ours\nignore:\n  # The sale\n  - path: A.Size  # tuned\n    reason: \"ticket #4\"\n    until: 2026-01-31 # then ask\n    by: lee\n\n  \
        # Tags\n  - {path: B.Tags, until: '2026-02-01'}\nformatVersion: 1\n";

    fn rule(text: &str, position: usize) -> IgnoreRule {
        IgnoreRules::parse("", text.as_bytes()).unwrap().rules().nth(position).unwrap().clone()
    }

    #[test]
    fn a_rule_is_removed_or_renewed_and_every_comment_stays() {
        let by = Attribution { by: "dana".into(), at: DateTime::UNIX_EPOCH, reason: None };
        for ending in ["\n", "\r\n"] {
            let text = format!("\u{FEFF}{}", FILE.replace('\n', ending));
            let removed =
                |position| IgnoreRules::remove(text.as_bytes(), &rule(&text, position)).unwrap().replace(ending, "\n");
            let renewed = |position| {
                IgnoreRules::renew(text.as_bytes(), &rule(&text, position), "2027-05-01".parse().unwrap(), &by).unwrap()
            };

            assert!(removed(0).starts_with(
                "\u{FEFF}# Ours\nignore:\n  # The sale\n  # tuned\n    # then ask\n\n  # Tags\n  - {path: B"
            ));
            assert!(removed(1).ends_with("  # Tags\nformatVersion: 1\n"));
            assert_eq!(renewed(0), text.replace("2026-01-31", "\"2027-05-01\"").replace("lee", "\"dana\""));
            assert_eq!(renewed(1), text.replace("'2026-02-01'", "\"2027-05-01\""));
        }
    }

    #[test]
    fn a_rule_that_shares_its_line_is_left_to_a_person() {
        let text = "ignore: [{path: A.Size}, {path: B.Size}]\n";
        assert!(matches!(IgnoreRules::remove(text.as_bytes(), &rule(text, 0)), Err(IgnoreError::CannotEdit(1))));
    }
}
