//! A before and an after, as the places where they differ: the one statement of a policy, and not two documents.

use std::collections::HashMap;
use std::time::Duration;

use driftfold_model::Finding;
use driftfold_model::text::TerminalSafe;
use driftfold_model::value::{embedded_json, items, scalar_text};
use serde::Serialize;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

const MAX_HUNKS: usize = 40;
const MAX_LINES: usize = 200;
const MAX_LINE_LENGTH: usize = 2000;
/// Enough to keep a usual statement whole.
const CONTEXT_LINES: usize = 10;
const IDENTITIES: [&str; 8] = ["Sid", "Key", "Name", "name", "PolicyName", "IndexName", "Id", "id"];

#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Hunk {
    /// Within the value.
    pub path: String,
    /// Each starts with `-`, `+` or a space.
    pub lines: Vec<String>,
}

pub(crate) fn of_finding(finding: &Finding) -> Vec<Hunk> {
    let Some(delta) = finding.array_delta() else { return between(finding.desired(), finding.actual()) };
    let removed = delta.removed.iter().map(|it| (&it.id, Some(&it.value), None));
    let changed = delta.changed.iter().map(|it| (&it.id, Some(&it.recorded), Some(&it.actual)));
    let added = delta.added.iter().map(|it| (&it.id, None, Some(&it.value)));
    let mut hunks = Vec::new();
    for (id, before, after) in removed.chain(changed).chain(added) {
        collect(format!("[{id}]"), before, after, &mut hunks);
    }
    capped(hunks)
}

pub(crate) fn between(before: Option<&Value>, after: Option<&Value>) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    collect(String::new(), before, after, &mut hunks);
    capped(hunks)
}

fn capped(mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    if hunks.len() > MAX_HUNKS {
        hunks.splice(MAX_HUNKS.., [Hunk { path: String::new(), lines: vec!["  … and more".to_owned()] }]);
    }
    hunks
}

fn collect(path: String, before: Option<&Value>, after: Option<&Value>, hunks: &mut Vec<Hunk>) {
    if before == after || hunks.len() > MAX_HUNKS {
        return;
    }
    let parsed = [before, after].map(|side| side?.as_str().and_then(embedded_json));
    let count = hunks.len();
    match (parsed[0].as_ref().or(before), parsed[1].as_ref().or(after)) {
        (Some(one @ Value::Object(old)), Some(other @ Value::Object(new)))
            if has_records(one) || has_records(other) =>
        {
            for name in old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))) {
                let inner = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
                collect(inner, old.get(name), new.get(name), hunks);
            }
        }
        (Some(old), Some(new)) if is_list_of_records(old) || is_list_of_records(new) => {
            for (name, old, new) in paired(items(old), items(new)) {
                collect(format!("{path}[{name}]"), old, new, hunks);
            }
        }
        (old, new) => {
            let new = new.map(|new| old.map_or_else(|| new.clone(), |old| in_the_order_of(old, new)));
            hunks.extend(
                Some(lines(old, new.as_ref()))
                    .filter(|it| !it.is_empty())
                    .map(|lines| Hunk { path: path.clone(), lines }),
            );
        }
    }
    // Only the order or the spelling differs, and that is what there is to show.
    if hunks.len() == count {
        hunks.push(Hunk { path, lines: lines(before, after) });
    }
}

fn is_list_of_records(value: &Value) -> bool {
    value.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(Value::is_object))
}

fn has_records(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_records),
        Value::String(text) => text.starts_with(['{', '[']) && embedded_json(text).is_some_and(|it| has_records(&it)),
        _ => is_list_of_records(value),
    }
}

type Pair<'v> = (String, Option<&'v Value>, Option<&'v Value>);

/// What both have is dropped. The rest pair by name, and a lone nameless one with the other side's.
fn paired<'v>(old: &'v [Value], new: &'v [Value]) -> Vec<Pair<'v>> {
    let mut unmatched: HashMap<String, Vec<usize>> = HashMap::new();
    new.iter().enumerate().rev().for_each(|(at, it)| unmatched.entry(essence(it)).or_default().push(at));
    let is_gone = |(_, it): &(usize, &Value)| unmatched.get_mut(&essence(it)).and_then(Vec::pop).is_none();
    let gone: Vec<(usize, &Value)> = old.iter().enumerate().filter(is_gone).take(MAX_HUNKS + 1).collect();
    let mut come: Vec<usize> = unmatched.into_values().flatten().collect();
    come.sort_unstable();
    let name = |value: &Value| IDENTITIES.iter().find_map(|key| Some(scalar_text(value.get(key)?)?.to_string()));
    let is_lone = gone.len() == 1 && come.len() == 1;
    let mut pairs = Vec::new();
    for (at, value) in gone {
        let own = name(value);
        let partner = come.iter().position(|other| name(&new[*other]) == own && (own.is_some() || is_lone));
        pairs.push((own.unwrap_or(at.to_string()), Some(value), partner.map(|found| &new[come.remove(found)])));
    }
    pairs.extend(come.into_iter().map(|at| (name(&new[at]).unwrap_or(at.to_string()), None, Some(&new[at]))));
    pairs
}

/// The same for two values that differ only as AWS rewrites them: in order, or in a list of one.
fn essence(value: &Value) -> String {
    let mut parts: Vec<String> = match value {
        Value::Array(list) if list.len() == 1 => return essence(&list[0]),
        Value::Array(list) => list.iter().map(essence).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| format!("{name:?}:{}", essence(field))).collect(),
        scalar => return scalar.to_string(),
    };
    parts.sort();
    format!("[{}]", parts.join(","))
}

/// So that a line that has only moved is not marked.
fn in_the_order_of(old: &Value, new: &Value) -> Value {
    match (old, new) {
        _ if essence(old) == essence(new) => old.clone(),
        (Value::Object(old), Value::Object(new)) => {
            let shared = old.iter().filter_map(|(name, it)| Some((name.clone(), in_the_order_of(it, new.get(name)?))));
            let others = new.iter().filter(|(name, _)| !old.contains_key(*name));
            shared.chain(others.map(|(name, it)| (name.clone(), it.clone()))).collect()
        }
        (Value::Array(old), Value::Array(new)) => {
            let places: HashMap<String, usize> = old.iter().enumerate().map(|(at, it)| (it.to_string(), at)).collect();
            let mut sorted = new.clone();
            sorted.sort_by_cached_key(|it| places.get(&it.to_string()).copied().unwrap_or(usize::MAX));
            sorted.into()
        }
        _ => new.clone(),
    }
}

fn lines(before: Option<&Value>, after: Option<&Value>) -> Vec<String> {
    let texts = [before, after].map(|side| match side {
        None => String::new(),
        Some(Value::String(text)) if text.contains('\n') => text.clone(),
        // A comma would mark the line above one that was added.
        Some(value) => format!("{value:#}").replace(",\n", "\n"),
    });
    let [old, new] = texts.each_ref().map(|text| text.split('\n').filter(|_| !text.is_empty()).collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        lines.extend((!lines.is_empty()).then(|| "  …".to_owned()));
        lines.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            let text = change.value();
            let end = text.floor_char_boundary(MAX_LINE_LENGTH);
            format!("{sign} {}{}", TerminalSafe(&text[..end]), if end < text.len() { "…" } else { "" })
        }));
    }
    if let more @ 1.. = lines.len().saturating_sub(MAX_LINES) {
        lines.splice(MAX_LINES.., [format!("  … and {more} more lines")]);
    }
    lines
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each hunk's path, and then its changed lines.
    fn changes(before: Value, after: Value) -> Vec<String> {
        let [before, after] = [&before, &after].map(|side| Some(side).filter(|it| !it.is_null()));
        let told = |hunk: Hunk| {
            let marked = hunk.lines.into_iter().filter(|line| !line.starts_with(' '));
            [hunk.path]
                .into_iter()
                .chain(marked.map(|line| line.split_whitespace().collect::<String>()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        between(before, after).into_iter().map(told).collect()
    }

    #[test]
    fn one_changed_statement_is_one_hunk_however_aws_rewrote_the_rest() {
        let before = json!({"Version": "2012-10-17", "Statement": [
            {"Sid": "Read", "Action": ["s3:Get*", "s3:List*"], "Resource": ["*"]},
            {"Sid": "Send", "Effect": "Allow", "Action": ["sqs:Send", "sqs:Get"]},
        ]});
        let after = json!({"Statement": [
            {"Action": ["sqs:*", "sqs:Get", "sqs:Send"], "Effect": "Allow", "Sid": "Send"},
            {"Resource": "*", "Action": ["s3:List*", "s3:Get*"], "Sid": "Read"},
        ], "Version": "2012-10-17"});
        assert_eq!(changes(before.clone(), after.clone()), [r#"Statement[Send] +"sqs:*""#]);
        assert_eq!(changes(before.to_string().into(), after.to_string().into()), [r#"Statement[Send] +"sqs:*""#]);
        assert!(between(Some(&before), Some(&after))[0].lines.concat().contains(r#""Effect": "Allow""#));
    }

    #[test]
    fn every_kind_of_difference_shows_something() {
        assert_eq!(changes(json!(60), json!(5)), [" -60 +5"]);
        assert_eq!(changes(json!("5"), json!(5)), [r#" -"5" +5"#]);
        assert_eq!(changes(json!(null), json!(true)), [" +true"]);
        assert_eq!(changes(json!("a\nb\nc"), json!("a\nB\nc")), [" -b +B"]);
        assert_eq!(changes(json!([1, 2]), json!([2, 1])), [" +2 -2"]);
        assert_eq!(
            changes(json!([{"Key": "a"}]), json!([{"Key": "b"}])),
            [r#"[a] -{ -"Key":"a" -}"#, r#"[b] +{ +"Key":"b" +}"#]
        );
        assert_eq!(changes(json!([{"P": 1}, {"P": 2}]), json!([{"P": 2}, {"P": 1}])).len(), 1);
    }

    #[test]
    fn a_huge_difference_is_cut_and_says_so() {
        let many: Value = (0..5000).map(|number| json!({"Name": number})).collect();
        assert_eq!(between(Some(&json!([])), Some(&many)).len(), MAX_HUNKS + 1);
        assert_eq!(between(None, Some(&many))[0].lines[MAX_LINES], "  … and 14802 more lines");
    }
}
