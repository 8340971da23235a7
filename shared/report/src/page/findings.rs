//! The stacks and their findings, as `stacks.js` and `findings.js` take them.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::Commands;
use driftfold_alerts::alert::commands::shell_line;
use driftfold_alerts::alert::summary::cause_of;
use driftfold_alerts::sentence::what_happened;
use driftfold_model::{ChangedBy, Decision, Finding, Severity, Source, Tier, Tool};
use driftfold_tracking::history::{Entry, Event};
use serde::Serialize;

use crate::hunks::{self, Hunk};
use crate::target_report::{FindingGroup, TargetReport, TargetStatus};

/// Of one finding, the newest.
const MAX_HISTORY_ITEMS: usize = 20;

#[derive(Serialize)]
pub(super) struct Findings<'a> {
    stacks: Vec<Stack<'a>>,
    findings: Vec<Shown<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stack<'a> {
    name: String,
    source: Source,
    account: &'a str,
    region: &'a str,
    standing: TargetStatus,
    checked_at: Option<DateTime<Utc>>,
    compared: (usize, usize),
    open: usize,
    tool: Option<&'static str>,
    code: Option<&'static str>,
    note: Option<String>,
    commands: Option<&'a Commands>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    /// Its position in the list of stacks.
    stack: usize,
    id: &'a str,
    shelf: FindingGroup,
    tier: Tier,
    severity: Severity,
    cause: String,
    /// What happened, in plain words.
    summary: Option<String>,
    label: String,
    #[serde(rename = "type")]
    resource_type: &'a str,
    physical_id: Option<&'a str>,
    notes: Vec<&'a str>,
    hunks: Vec<Hunk>,
    opened_at: Option<DateTime<Utc>>,
    changed_by: Option<&'a ChangedBy>,
    decision: Option<&'a Decision>,
    history: Vec<HistoryItem>,
    /// Which of its stack's commands apply, and what to add to them.
    verbs: Vec<&'static str>,
    option: String,
}

type HistoryItem = (DateTime<Utc>, String);

impl<'a> Findings<'a> {
    pub fn of(stacks: impl Iterator<Item = &'a TargetReport> + Clone, history: &[Entry]) -> Self {
        let (mut history_items, mut findings) = (history_items(history), Vec::new());
        for (at, examined) in stacks.clone().enumerate() {
            findings.extend(examined.problem.iter().map(|problem| Shown::of_problem(at, problem)));
            findings.extend(examined.result.iter().flat_map(|result| &result.gaps).map(|gap| Shown {
                cause: format!("{}: {}", gap.reason.label(), examined.target.title()),
                label: "Some of it".to_owned(),
                ..Shown::of_problem(at, &gap.detail)
            }));
            for (shelf, finding) in examined.findings() {
                let history = history_items.remove(finding.id.as_str()).unwrap_or_default();
                findings.push(Shown { history, ..Shown::of(at, examined, shelf, finding) });
            }
        }
        Self { stacks: stacks.map(Stack::of).collect(), findings }
    }
}

impl<'a> Stack<'a> {
    fn of(examined: &'a TargetReport) -> Self {
        let (id, result) = (&examined.target, examined.result.as_ref());
        let tool = result.and_then(|result| result.managed_by);
        Self {
            name: id.title(),
            source: id.source,
            account: &id.account,
            region: &id.region,
            standing: examined.standing(),
            checked_at: result.map(|result| result.checked_at),
            compared: examined.compared(),
            open: result.map_or(0, |result| result.open().count()),
            tool: tool.map(Tool::name),
            code: tool.map(Tool::code),
            note: examined.problem.clone().or_else(|| result?.warning()),
            commands: examined.commands.as_ref(),
        }
    }
}

impl<'a> Shown<'a> {
    fn of(stack: usize, examined: &TargetReport, shelf: FindingGroup, finding: &'a Finding) -> Self {
        let tier = finding.kind.unignored().tier();
        let cause = match (shelf, tier) {
            (FindingGroup::Gap, Tier::ReadGap) => format!("AWS does not return {}", cause_of(finding)),
            (FindingGroup::Gap, Tier::Unresolved) => format!("the declared value is not known: {}", cause_of(finding)),
            (FindingGroup::Gap, _) => {
                format!("{}: {}", finding.gap().map_or("not read", |it| it.label()), finding.resource.resource_type)
            }
            _ => cause_of(&Finding { kind: finding.kind.unignored().clone(), ..finding.clone() }),
        };
        let is_gone = examined.result.as_ref().is_some_and(|result| result.stack_deleted);
        Self {
            stack,
            id: &finding.id,
            shelf,
            tier,
            severity: finding.severity,
            cause,
            summary: (shelf != FindingGroup::Gap).then(|| what_happened(finding)),
            label: finding.label(&examined.target.name),
            resource_type: &finding.resource.resource_type,
            physical_id: finding.resource.physical_id.as_deref(),
            notes: finding.note.iter().chain(finding.hint()).map(String::as_str).collect(),
            hunks: if shelf == FindingGroup::Gap { Vec::new() } else { hunks::of_finding(finding) },
            opened_at: finding.opened_at,
            changed_by: finding.changed_by.as_ref(),
            decision: finding.decision.as_ref(),
            history: Vec::new(),
            verbs: examined.commands.iter().filter(|_| !is_gone).flat_map(|it| it.verbs_for(finding)).collect(),
            option: shell_line(["--finding", &finding.id].into_iter()),
        }
    }

    fn of_problem(stack: usize, problem: &'a str) -> Self {
        static NOTHING: std::sync::LazyLock<Finding> = std::sync::LazyLock::new(Finding::default);
        Self {
            cause: "the stack was not checked".to_owned(),
            label: "The whole stack".to_owned(),
            notes: vec![problem],
            ..Self::of(stack, &TargetReport::default(), FindingGroup::Gap, &NOTHING)
        }
    }
}

/// By finding id, newest first.
fn history_items(history: &[Entry]) -> HashMap<&str, Vec<HistoryItem>> {
    let mut all: HashMap<&str, Vec<HistoryItem>> = HashMap::new();
    for Entry { attribution, event, .. } in history {
        let reason = attribution.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let done = |verb: &str| format!("{verb} by {}{reason}", attribution.by);
        let told: Vec<(&Finding, String)> = match event {
            Event::Check { trigger, findings, .. } => {
                let why = |it: &driftfold_tracking::lifecycle::Transition| match it.resolution {
                    Some(resolution) => format!("resolved, as {}", resolution.label()),
                    None => format!("{}, found by {}", it.kind.name(), trigger.label()),
                };
                findings.iter().map(|it| (&it.finding, why(it))).collect()
            }
            Event::Birth { findings, .. } => {
                findings.iter().map(|it| (it, "accepted with a deploy".to_owned())).collect()
            }
            Event::Record { findings } => findings.iter().map(|it| (it, done("recorded"))).collect(),
            Event::Ignore { findings, .. } => findings.iter().map(|it| (it, done("ignored"))).collect(),
            Event::Revert { ops } => ops.iter().map(|op| (&op.finding, done("reverted"))).collect(),
            Event::Archive { .. } | Event::Withdraw { .. } | Event::Renew { .. } => Vec::new(),
        };
        for (finding, text) in told {
            let known = all.entry(&finding.id).or_default();
            known.extend((known.len() < MAX_HISTORY_ITEMS).then_some((attribution.at, text)));
        }
    }
    all
}
