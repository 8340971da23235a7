//! Many findings in bounded space: grouped by cause, with the high-severity ones named.

use std::cmp::Reverse;

use driftfold_model::{Finding, Severity, Target, Tier};
use driftfold_tracking::lifecycle::{Transition, TransitionKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::clipped;

const MAX_CAUSES: usize = 40;
const MAX_HIGH: usize = 100;
const MAX_EXAMPLES: usize = 2;
const MAX_TEXT_BYTES: usize = 160;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindingSummary {
    /// The most severe first, and then the commonest.
    pub causes: Vec<Cause>,
    /// The causes that found no room, as one for each severity and certainty.
    pub others: Vec<Cause>,
    pub high: Vec<Headline>,
    pub resolved: usize,
}

/// The same change, wherever it was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    /// `AWS::SQS::Queue DelaySeconds`, `added AWS::SNS::Subscription` or `tag owner`.
    pub what: String,
    pub severity: Severity,
    pub potential: bool,
    pub count: usize,
    /// Stack names.
    pub examples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Headline {
    pub id: String,
    pub account: String,
    pub region: String,
    pub stack: String,
    pub label: String,
}

impl FindingSummary {
    pub fn of(stack: &Target, transitions: &[Transition]) -> Self {
        let mut tally = Self::default();
        for Transition { kind, finding, .. } in transitions {
            if *kind == TransitionKind::Resolved {
                tally.resolved += 1;
                continue;
            }
            let (what, examples) = (clipped(&cause_of(finding), MAX_TEXT_BYTES), vec![stack.name.clone()]);
            count(
                &mut tally.causes,
                Cause { what, severity: finding.severity, potential: finding.is_potential(), count: 1, examples },
            );
            tally.high.extend((finding.severity == Severity::High).then(|| Headline {
                id: finding.id.clone(),
                account: stack.account.clone(),
                region: stack.region.clone(),
                stack: stack.name.clone(),
                label: clipped(&finding.label(&stack.name), MAX_TEXT_BYTES),
            }));
        }
        tally.trim();
        tally
    }

    pub fn add(&mut self, other: Self) {
        other.causes.into_iter().for_each(|cause| count(&mut self.causes, cause));
        other.others.into_iter().for_each(|cause| count(&mut self.others, cause));
        self.high.extend(other.high);
        self.resolved += other.resolved;
        self.trim();
    }

    fn trim(&mut self) {
        self.shorten(MAX_CAUSES, MAX_HIGH);
    }

    /// The totals stay as they are.
    pub fn shorten(&mut self, causes: usize, high: usize) {
        self.causes.sort_by_key(|cause| Reverse((cause.severity, cause.count)));
        for cause in self.causes.split_off(self.causes.len().min(causes)) {
            count(&mut self.others, Cause { what: "other causes".to_owned(), ..cause });
        }
        self.high.truncate(high);
    }

    pub(super) fn narrow_to(&mut self, severities: &[Severity]) {
        self.causes.retain(|cause| severities.contains(&cause.severity));
        self.others.retain(|cause| severities.contains(&cause.severity));
        self.high.retain(|_| severities.contains(&Severity::High));
    }

    pub fn all_causes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().chain(&self.others)
    }

    fn count_of(&self, is_counted: impl Fn(&Cause) -> bool) -> usize {
        self.all_causes().filter(|cause| is_counted(cause)).map(|cause| cause.count).sum()
    }

    /// Of those that are not resolved.
    pub fn total(&self) -> usize {
        self.count_of(|_| true)
    }

    pub fn potential(&self) -> usize {
        self.count_of(|cause| cause.potential)
    }

    pub fn total_high(&self) -> usize {
        self.count_of(|cause| cause.severity == Severity::High)
    }

    pub fn severity(&self) -> Severity {
        self.all_causes().map(|cause| cause.severity).max().unwrap_or_default()
    }
}

fn count(causes: &mut Vec<Cause>, new: Cause) {
    let is_same = |it: &&mut Cause| (&it.what, it.severity, it.potential) == (&new.what, new.severity, new.potential);
    let Some(known) = causes.iter_mut().find(is_same) else { return causes.push(new) };
    known.count += new.count;
    for example in new.examples {
        if known.examples.len() < MAX_EXAMPLES && !known.examples.contains(&example) {
            known.examples.push(example);
        }
    }
}

/// A tag is one cause on every type, and a position in a list makes no other cause.
pub fn cause_of(finding: &Finding) -> String {
    let (path, resource_type) = (finding.full_path(), &finding.resource.resource_type);
    let tag =
        path.strip_prefix(finding.property()).filter(|key| finding.property().ends_with("Tags") && !key.is_empty());
    match (finding.tier(), tag) {
        (Tier::Deleted | Tier::Added, _) => format!("{} {resource_type}", finding.tier().name()),
        (_, Some(key)) => format!("tag {}", key.trim_matches(['.', '[', ']'])),
        _ => {
            let steps = path.split('.').map(|kind| if kind.parse::<usize>().is_ok() { "*" } else { kind });
            format!("{resource_type} {}", steps.collect::<Vec<_>>().join("."))
        }
    }
}
