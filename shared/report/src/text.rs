//! The report for a terminal. It holds ANSI styles, which the caller strips where they are not wanted.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};
use driftfold_alerts::notice::actor_text;
use driftfold_alerts::sentence::what_happened;
use driftfold_model::finding::ArrayDelta;
use driftfold_model::text::TerminalSafe;
use driftfold_model::{Finding, Scan, Severity, Tier};
use serde_json::Value;

use crate::view::View;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
/// `--verbose` and `--json` give values whole.
const MAX_VALUE_LENGTH: usize = 400;

const CONFIRMED: [(Tier, &str, &str); 4] = [
    (Tier::Deleted, "Deleted", "in your CloudFormation template, but gone from AWS"),
    (
        Tier::Added,
        "Added",
        "a resource that is not in your CloudFormation template, new or changed since your baseline",
    ),
    (Tier::Declared, "CFn-Declared Drift", "declared in your CloudFormation template, and the live value differs"),
    (Tier::Undeclared, "CFn-Undeclared Drift", "not in your CloudFormation template, and changed from your baseline"),
];
const INFORMATIONAL: [(Tier, &str); 6] = [
    (Tier::AtDefault, "undeclared, at the AWS default"),
    (Tier::Generated, "undeclared, set by AWS or by another resource"),
    (Tier::Ignored, "covered by an ignore rule"),
    (Tier::ReadGap, "declared but unverifiable, not drift"),
    (Tier::Unresolved, "the declared value is not known"),
    (Tier::Skipped, "not read, or not in the baseline"),
];

pub struct Report<'a> {
    pub result: &'a Scan,
    pub view: View,
    pub verbose: bool,
}

pub(crate) fn shortened(value: &Value, verbose: bool) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(MAX_VALUE_LENGTH).filter(|_| !verbose) {
        text.replace_range(end.., "… (--verbose shows all)");
    }
    text
}

impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let result = self.result;
        writeln!(out, "{BOLD}=== check: {} ==={BOLD:#}", TerminalSafe(&result.target.label()))?;
        if self.view.pre_deploy {
            return self.gate(out);
        }
        if !result.baseline && self.view.shows_undeclared() && self.view.consults_baseline() {
            writeln!(
                out,
                "No baseline yet, so undeclared values cannot be confirmed as drift. `driftfold record` makes one."
            )?;
        }
        for (tier, title, meaning) in CONFIRMED {
            self.section(out, RED, title, meaning, |finding| finding.tier() == tier && finding.is_confirmed())?;
        }
        let meaning = "not in your template or your baseline: record it if it is intended";
        self.section(out, YELLOW, "Potential Drift", meaning, Finding::is_potential)?;
        for (tier, meaning) in INFORMATIONAL.into_iter().filter(|(tier, _)| self.lists(*tier)) {
            self.section(out, BOLD, tier.name(), meaning, |finding| finding.tier() == tier)?;
        }
        self.verdict(out)?;
        self.footer(out)
    }
}

impl Report<'_> {
    fn gate(&self, out: &mut Formatter) -> fmt::Result {
        let Scan { findings, left_alone, .. } = self.result;
        self.section(out, RED, "Overwritten", "changes made by hand that this deploy would undo", Finding::is_drift)?;
        self.listed(out, YELLOW, "Left Alone", "drift that this deploy does not undo", left_alone.iter().collect())?;
        self.section(out, YELLOW, "Not Judged", "this deploy may touch these", Finding::is_gap)?;
        let (style, verdict) = match self.result.drifted() {
            0 if findings.iter().any(Finding::is_gap) => (YELLOW, "INCOMPLETE — not all could be judged".to_owned()),
            0 => (GREEN, "SAFE — this deploy undoes no change made by hand".to_owned()),
            count => (RED, format!("this deploy would undo {count} change(s) made by hand")),
        };
        writeln!(out, "\nresult: {style}{verdict}{style:#}")
    }

    fn lists(&self, tier: Tier) -> bool {
        self.verbose || self.view.show_all && tier.is_folded()
    }

    fn section(
        &self,
        out: &mut Formatter,
        style: Style,
        title: &str,
        meaning: &str,
        holds: impl Fn(&Finding) -> bool,
    ) -> fmt::Result {
        self.listed(out, style, title, meaning, self.result.findings.iter().filter(|it| holds(it)).collect())
    }

    fn listed(
        &self,
        out: &mut Formatter,
        style: Style,
        title: &str,
        meaning: &str,
        mut findings: Vec<&Finding>,
    ) -> fmt::Result {
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        if !findings.is_empty() {
            writeln!(out, "\n{style}[{title}: {}]{style:#} ({meaning})", findings.len())?;
        }
        findings.into_iter().try_for_each(|finding| self.finding(out, finding))
    }

    fn finding(&self, out: &mut Formatter, finding: &Finding) -> fmt::Result {
        write!(
            out,
            "  {} ({})",
            TerminalSafe(&finding.label(&self.result.target.name)),
            TerminalSafe(&finding.resource.resource_type)
        )?;
        if finding.severity == Severity::High {
            write!(out, " {RED}high{RED:#}")?;
        }
        finding.note.iter().try_for_each(|note| write!(out, " — {}", TerminalSafe(note)))?;
        finding.rule().into_iter().try_for_each(|rule| write!(out, " [{}]", TerminalSafe(rule)))?;
        writeln!(out)?;
        if let Some(delta) = finding.array_delta() {
            self.delta(out, delta)?;
        } else {
            finding.desired().into_iter().try_for_each(|value| self.value(out, "desired=", value))?;
            match finding.actual() {
                Some(value) => self.value(out, "actual =", value)?,
                None if finding.desired().is_some() => writeln!(out, "      actual =(absent)")?,
                None => {}
            }
        }
        if finding.is_drift() {
            writeln!(out, "      id     ={} ({})", TerminalSafe(&finding.id), what_happened(finding))?;
        }
        finding.hint().into_iter().try_for_each(|hint| writeln!(out, "      ↳ {}", TerminalSafe(hint)))?;
        finding.changed_by.iter().try_for_each(|by| writeln!(out, "      {}", actor_text(by)))
    }

    fn delta(&self, out: &mut Formatter, delta: &ArrayDelta) -> fmt::Result {
        delta.added.iter().try_for_each(|element| self.value(out, &format!("+ [{}] ", element.id), &element.value))?;
        delta
            .removed
            .iter()
            .try_for_each(|element| self.value(out, &format!("- [{}] ", element.id), &element.value))?;
        delta.changed.iter().try_for_each(|element| {
            self.value(out, &format!("~ [{}] recorded=", element.id), &element.recorded)?;
            self.value(out, &format!("~ [{}] actual  =", element.id), &element.actual)
        })
    }

    fn value(&self, out: &mut Formatter, label: &str, value: &Value) -> fmt::Result {
        writeln!(out, "      {}{}", TerminalSafe(label), TerminalSafe(&shortened(value, self.verbose)))
    }

    fn verdict(&self, out: &mut Formatter) -> fmt::Result {
        let (drifted, potential) = (self.result.drifted(), self.result.potential());
        let count = |tier: Tier| {
            self.result.findings.iter().filter(|finding| finding.tier() == tier && finding.is_confirmed()).count()
        };
        let counts = CONFIRMED
            .iter()
            .filter(|(tier, ..)| count(*tier) > 0)
            .map(|(tier, ..)| format!("{}={}", tier.name(), count(*tier)));
        let counts = counts.collect::<Vec<_>>().join(" ");
        let (style, verdict) = match (drifted, potential) {
            (0, 0) if self.result.has_gaps() => (YELLOW, "INCOMPLETE".to_owned()),
            (0, _) if self.result.has_gaps() => (YELLOW, format!("INCOMPLETE — {potential} potential drift")),
            (0, 0) => (GREEN, "CLEAN".to_owned()),
            (0, _) => (YELLOW, format!("CLEAN — {potential} potential drift")),
            (_, 0) => (RED, format!("{drifted} drift(s) ({counts})")),
            _ => (
                RED,
                format!("{} findings — {drifted} drift ({counts}) + {potential} potential drift", drifted + potential),
            ),
        };
        let verdict = if self.result.stack_deleted { verdict } else { format!("{verdict} — {}", self.coverage()) };
        if drifted + potential == 0 {
            return writeln!(out, "result: {style}{verdict}{style:#}");
        }
        let rule = "─".repeat("result: ".len() + verdict.chars().count());
        writeln!(out, "\n{rule}\nresult: {style}{verdict}{style:#}\n{rule}")
    }

    /// `8 of 10 resources compared, 2 not checked`.
    fn coverage(&self) -> String {
        let result = self.result;
        let (compared, unchecked) = (result.compared(), result.unchecked());
        let gaps = [
            (unchecked, "not checked"),
            (result.resources.saturating_sub(compared + unchecked), "with nothing to read"),
            (result.stale(), "in need of `driftfold record`"),
            (result.uncompared(), "value(s) not known"),
        ];
        let gaps = gaps.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
        format!("{compared} of {} resources compared{}", result.resources, gaps.collect::<String>())
    }

    fn footer(&self, out: &mut Formatter) -> fmt::Result {
        let lines: Vec<String> = INFORMATIONAL
            .iter()
            .filter(|(tier, _)| !self.lists(*tier))
            .filter_map(|(tier, meaning)| self.summary(*tier, meaning))
            .collect();
        if lines.is_empty() {
            return Ok(());
        }
        writeln!(out, "info:")?;
        lines.iter().try_for_each(|line| writeln!(out, "  - {line}"))?;
        writeln!(out, "  run with --verbose for the list")
    }

    fn summary(&self, tier: Tier, meaning: &str) -> Option<String> {
        let findings: Vec<&Finding> = self.result.findings.iter().filter(|finding| finding.tier() == tier).collect();
        let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
        for finding in findings.iter().filter(|_| tier > Tier::Ignored) {
            let watched = (tier == Tier::Unresolved && finding.is_watched()).then_some("unchanged since the record");
            let reason = finding.gap().map(|gap| gap.label()).or(watched).or(finding.note.as_deref());
            *reasons.entry(reason.unwrap_or_default()).or_default() += 1;
        }
        let reasons: Vec<String> =
            reasons.iter().map(|(reason, count)| format!("{} {count}", TerminalSafe(reason))).collect();
        let detail = if reasons.is_empty() { meaning.to_owned() } else { format!("{meaning}: {}", reasons.join(", ")) };
        (!findings.is_empty()).then(|| format!("{}={} ({detail})", tier.name(), findings.len()))
    }
}
