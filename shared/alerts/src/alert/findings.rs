//! What one check of a target has to tell.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use driftfold_drift::diff::fingerprint::value_hash;
use driftfold_model::{Finding, Scan, Severity, Target, Tier, Tool, Trigger};
use driftfold_tracking::lifecycle::{Transition, TransitionKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::commands::Commands;
use super::summary::FindingSummary;
use crate::links::FindingLinks;
use crate::sentence::what_happened;

/// SNS takes 262,144 bytes. The rest is room for the summary, the other fields and the attributes.
const FINDINGS_BYTES: usize = 150_000;
/// A larger finding is sent without its values, so that one policy cannot crowd out the others.
const FINDING_BYTES: usize = 32_000;
const MAX_DETAILS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FindingsAlert {
    #[serde(rename = "stack")]
    pub target: Target,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub managed_by: Option<Tool>,
    /// Those of the stack.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, String>,
    pub checked_at: DateTime<Utc>,
    pub trigger: Trigger,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stack_deleted: bool,
    /// How many findings the stack has open, old and new.
    pub drifted: usize,
    pub potential: usize,
    pub findings: Vec<Transition>,
    /// For the first findings, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<String, FindingDetail>,
    pub omitted: usize,
    /// Of all the transitions, when some are omitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<FindingSummary>,
    /// Where the whole result can be read.
    pub result: String,
    pub commands: Commands,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FindingDetail {
    /// What happened, in plain words.
    pub summary: String,
    /// An ignore rule with this `valueHash` covers the value that the alert shows.
    pub value_hash: String,
    pub links: FindingLinks,
}

impl FindingsAlert {
    pub fn new(result: &Scan, transitions: &[Transition], stored_at: String, commands: Commands) -> Self {
        let findings = most_urgent_that_fit(transitions);
        let omitted = transitions.len() - findings.len();
        let first: Vec<&String> = findings.iter().take(MAX_DETAILS).map(|it| &it.finding.id).collect();
        let detail = |finding: &Finding| {
            let (summary, value_hash) = (what_happened(finding), value_hash(finding));
            (finding.id.clone(), FindingDetail { summary, value_hash, links: FindingLinks::default() })
        };
        Self {
            details: transitions
                .iter()
                .map(|it| &it.finding)
                .filter(|it| first.contains(&&it.id))
                .map(detail)
                .collect(),
            tags: result.tags.clone(),
            target: result.target.clone(),
            managed_by: result.managed_by,
            checked_at: result.checked_at,
            trigger: result.trigger,
            warning: result.warning(),
            stack_deleted: result.stack_deleted,
            drifted: result.drifted(),
            potential: result.potential(),
            summary: (omitted > 0).then(|| FindingSummary::of(&result.target, transitions)),
            findings,
            omitted,
            result: stored_at,
            commands,
        }
    }

    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|it| it.kind != TransitionKind::Resolved).map(|it| &it.finding)
    }

    pub fn tally(&self) -> FindingSummary {
        self.summary.clone().unwrap_or_else(|| FindingSummary::of(&self.target, &self.findings))
    }

    pub(super) fn severity(&self) -> Severity {
        let sent = self.findings.iter().map(|it| it.finding.severity);
        sent.chain(self.summary.as_ref().map(FindingSummary::severity)).max().unwrap_or_default()
    }

    pub(super) fn title(&self) -> String {
        let (tally, name) = (self.tally(), self.target.title());
        let potential = tally.potential();
        let kinds = [Tier::Added, Tier::Declared, Tier::Deleted].map(|tier| self.open().any(|it| it.tier() == tier));
        let confirmed = match kinds {
            _ if self.target.is_stack() => "drifted",
            _ if self.omitted > 0 => "drifted or unmanaged",
            [true, false, false] => "unmanaged",
            [true, ..] => "drifted or unmanaged",
            _ => "drifted",
        };
        let counts =
            [(tally.total() - potential, confirmed), (potential, "potential drift"), (tally.resolved, "resolved")];
        let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
        match self.stack_deleted {
            true if tally.total() > 0 => format!("deleted stack {name}"),
            _ => format!("{} in {name}", counts.collect::<Vec<_>>().join(", ")),
        }
    }

    pub(super) fn narrowed(&self, keeps: impl Fn(&Finding) -> bool, severities: &[Severity]) -> Option<Self> {
        let mut body = self.clone();
        body.findings.retain(|it| keeps(&it.finding));
        if let Some(summary) = &mut body.summary {
            summary.narrow_to(severities);
            body.omitted = (summary.total() + summary.resolved).saturating_sub(body.findings.len());
        }
        (!body.findings.is_empty() || body.tally().total() > 0).then_some(body)
    }
}

/// When not all fit, the second half of the room goes to findings without their values.
fn most_urgent_that_fit(transitions: &[Transition]) -> Vec<Transition> {
    let size = |it: &Transition| serde_json::to_vec(it).map_or(0, |json| json.len() + 1);
    let mut sorted: Vec<&Transition> = transitions.iter().collect();
    sorted.sort_by_key(|it| {
        (
            it.kind == TransitionKind::Resolved,
            Reverse(it.finding.severity),
            it.finding.is_potential(),
            it.finding.tier(),
        )
    });
    let do_all_fit = sorted.iter().map(|it| size(it).min(FINDING_BYTES)).sum::<usize>() <= FINDINGS_BYTES;
    let mut total = 0;
    let fitted = sorted.into_iter().map_while(|transition| {
        let mut sent = transition.clone();
        if size(&sent) > FINDING_BYTES || !do_all_fit && total + size(&sent) > FINDINGS_BYTES / 2 {
            sent.finding = sent
                .finding
                .with_values(|values| (values.desired, values.actual) = (None, None))
                .with_undeclared(|value| value.array_delta = None);
        }
        total += size(&sent);
        (total <= FINDINGS_BYTES).then_some(sent)
    });
    fitted.collect()
}
