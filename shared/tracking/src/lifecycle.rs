//! A finding's life, from one check to the next: opened, changed, resolved, reopened.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_drift::Baseline;
use driftfold_model::{Finding, GapReason, Scan, Tier};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ignore::IgnoreRules;

/// A finding that comes back later than this is opened, and not reopened.
const REMEMBERED_FOR: TimeDelta = TimeDelta::days(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TransitionKind {
    Opened,
    Changed,
    Reopened,
    Resolved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Resolution {
    /// The change was undone, or the template has caught up with it.
    Matches,
    Recorded,
    Ignored,
    StackDeleted,
    /// The account's last Terraform state is gone.
    StateDeleted,
}

impl TransitionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Changed => "changed",
            Self::Reopened => "reopened",
            Self::Resolved => "resolved",
        }
    }
}

impl Resolution {
    pub fn label(self) -> &'static str {
        match self {
            Self::Matches => "it matches again",
            Self::Recorded => "it was recorded",
            Self::Ignored => "it is ignored",
            Self::StackDeleted => "the stack was deleted",
            Self::StateDeleted => "the account has no Terraform state any more",
        }
    }
}

/// A resolved finding is as it was last seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    #[serde(rename = "transition")]
    pub step: TransitionKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
    #[serde(flatten)]
    pub finding: Finding,
}

impl Transition {
    pub fn resolved(finding: &Finding, why: Resolution) -> Self {
        Self {
            step: TransitionKind::Resolved,
            resolution: Some(why),
            finding: Finding { changed_by: None, ..finding.clone() },
        }
    }
}

/// The last check of a stack, and what the next one needs to know of those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FindingState {
    #[serde(flatten)]
    pub result: Scan,
    /// When, by finding id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub resolved: BTreeMap<String, DateTime<Utc>>,
    /// The resources that some check has read in full.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub readable: BTreeSet<String>,
    /// Those of them that have been denied since.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub newly_denied: BTreeSet<String>,
}

impl FindingState {
    pub fn new<'s>(mut result: Scan, logical_ids: impl IntoIterator<Item = &'s String>) -> Self {
        result.findings.retain(|finding| !finding.tier.is_folded());
        let mut readable: BTreeSet<String> = logical_ids.into_iter().cloned().collect();
        result.findings.iter().filter(|it| it.is_coverage_gap()).for_each(|gap| _ = readable.remove(gap.owner()));
        Self { result, resolved: BTreeMap::new(), readable, newly_denied: BTreeSet::new() }
    }

    /// Takes over from the previous check, and returns what is different.
    pub fn follow(
        &mut self,
        previous: Option<&Self>,
        baseline: Option<&Baseline>,
        ignore: &IgnoreRules,
    ) -> Vec<Transition> {
        let now = self.result.checked_at;
        if let Some(previous) = previous {
            ignore.apply(&previous.result.stack, self.result.keep_unchecked_from(&previous.result));
            self.note_denials(previous);
            self.resolved.clone_from(&previous.resolved);
            self.resolved.retain(|_, at| now - *at < REMEMBERED_FOR);
        }
        let before = || previous.into_iter().flat_map(|previous| previous.result.announced());
        let known: HashMap<&str, &Finding> = before().map(|finding| (finding.id.as_str(), finding)).collect();
        let mut transitions = Vec::new();
        for finding in self.result.findings.iter_mut().filter(|it| it.tier.is_drift() && !it.pending) {
            let then = known.get(finding.id.as_str());
            finding.opened_at = then.and_then(|then| then.opened_at).or(Some(now));
            let step = match then {
                Some(then) if finding.model_read_failed => {
                    *finding = (*then).clone();
                    continue;
                }
                Some(then) if says_the_same(then, finding) => {
                    finding.changed_by = finding.changed_by.take().or_else(|| then.changed_by.clone());
                    continue;
                }
                Some(_) => TransitionKind::Changed,
                None if self.resolved.remove(&finding.id).is_some() => TransitionKind::Reopened,
                None => TransitionKind::Opened,
            };
            transitions.push(Transition { step, resolution: None, finding: finding.clone() });
        }
        let open: HashSet<&String> = self.result.announced().map(|it| &it.id).collect();
        let ignored = self.result.findings.iter().filter(|it| it.tier == Tier::Ignored);
        let ignored: HashSet<&String> = ignored.map(|it| &it.id).collect();
        for then in before().filter(|then| !open.contains(&then.id)) {
            let accepted = baseline.and_then(|baseline| baseline.attribution_of(then));
            let why = match () {
                () if self.result.stack_deleted => Resolution::StackDeleted,
                () if ignored.contains(&then.id) => Resolution::Ignored,
                () if accepted.is_some_and(|attribution| Some(attribution.at) >= then.opened_at) => {
                    Resolution::Recorded
                }
                () => Resolution::Matches,
            };
            self.resolved.insert(then.id.clone(), now);
            transitions.push(Transition::resolved(then, why));
        }
        transitions
    }

    /// A denial lasts until the resource is read again, or has left the stack.
    fn note_denials(&mut self, previous: &Self) {
        let gaps =
            self.result.findings.iter().filter(|it| it.is_coverage_gap() && previous.readable.contains(it.owner()));
        for gap in gaps {
            self.readable.insert(gap.owner().to_owned());
            if gap.gap == Some(GapReason::Denied) || previous.newly_denied.contains(gap.owner()) {
                self.newly_denied.insert(gap.owner().to_owned());
            }
        }
    }
}

/// AWS returns many lists in any order, which is no news.
fn says_the_same(then: &Finding, now: &Finding) -> bool {
    let essence =
        |it: &Finding| (it.tier, it.unrecorded, [&it.desired, &it.actual].map(|it| it.as_ref().map(unordered)));
    essence(then) == essence(now)
}

fn unordered(value: &Value) -> String {
    let mut parts: Vec<String> = match value {
        Value::Array(list) => list.iter().map(unordered).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| format!("{name:?}:{}", unordered(field))).collect(),
        scalar => return scalar.to_string(),
    };
    parts.sort();
    format!("[{}]", parts.join(","))
}
