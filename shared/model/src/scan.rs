//! The outcome of looking at one target.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::Finding;
use crate::gap::Gap;
use crate::stack_id::StackId;
use crate::target::Target;
use crate::tool::Tool;
use crate::{FindingKind, Severity, Tier};

/// What set a check off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    Sweep,
    StackEvent,
    ChangeEvent,
    Manual,
    Reconcile,
    Inventory,
}

impl Trigger {
    pub fn label(self) -> &'static str {
        match self {
            Self::Sweep => "a sweep",
            Self::StackEvent => "the check after a deploy",
            Self::ChangeEvent => "the check after a change",
            Self::Reconcile => "a comparison with Terraform's state",
            Self::Inventory => "an inventory",
            Self::Manual => "a check on request",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scan {
    #[serde(rename = "stack")]
    pub target: Target,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub managed_by: Option<Tool>,
    /// Those of the stack.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, String>,
    /// When the reads began.
    pub checked_at: DateTime<Utc>,
    pub trigger: Trigger,
    /// The stack is gone and its baseline is not. The one finding says so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stack_deleted: bool,
    /// Whether the stack has one.
    pub baseline: bool,
    /// How many the stack has, read or not.
    pub resources: usize,
    pub findings: Vec<Finding>,
    /// What could not be read of the target as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<Gap>,
    /// Before a deploy: the drift that it does not touch.
    #[serde(skip)]
    pub left_alone: Vec<Finding>,
}

impl Scan {
    /// With nothing found yet.
    pub fn new(target: Target, trigger: Trigger, checked_at: DateTime<Utc>) -> Self {
        Self {
            target,
            status: None,
            managed_by: None,
            tags: BTreeMap::new(),
            checked_at,
            trigger,
            stack_deleted: false,
            baseline: false,
            resources: 0,
            findings: Vec::new(),
            gaps: Vec::new(),
            left_alone: Vec::new(),
        }
    }

    pub fn of_deleted(stack: StackId, baseline_at: &str, trigger: Trigger, checked_at: DateTime<Utc>) -> Self {
        let note = format!("the stack is gone; if that is intended, delete its baseline {baseline_at}");
        let mut finding =
            Finding { severity: Severity::High, ..Finding::new(FindingKind::Deleted, "").with_note(note) };
        finding.resource.logical_id.clone_from(&stack.name);
        finding.resource.resource_type = "AWS::CloudFormation::Stack".to_owned();
        let target = Target::from(stack);
        finding.assign_id(&target);
        Self { stack_deleted: true, baseline: true, findings: vec![finding], ..Self::new(target, trigger, checked_at) }
    }

    pub fn drifted(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_confirmed()).count()
    }

    pub fn potential(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_potential()).count()
    }

    /// Confirmed and potential drift.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_drift())
    }

    pub fn worst_severity(&self) -> Option<Severity> {
        self.open().map(|finding| finding.severity).max()
    }

    pub fn open_but_not_in(&self, other: &Self) -> impl Iterator<Item = &Finding> {
        let known: BTreeSet<String> = other.open().map(|finding| finding.id.clone()).collect();
        self.open().filter(move |finding| !known.contains(&finding.id))
    }

    /// The open findings that an alert has told of, or is about to.
    pub fn announced(&self) -> impl Iterator<Item = &Finding> {
        self.open().filter(|finding| !finding.is_pending())
    }

    /// How many resources were not read in full, and could be.
    pub fn unchecked(&self) -> usize {
        self.resources_with(Finding::is_coverage_gap)
    }

    /// How many resources were read and compared in full.
    pub fn compared(&self) -> usize {
        self.resources.saturating_sub(self.resources_with(|it| it.tier() == Tier::Skipped && !it.is_stale()))
    }

    /// How many resources the baseline cannot vouch for, after a deploy.
    pub fn stale(&self) -> usize {
        self.resources_with(Finding::is_stale)
    }

    /// How many live values neither the template nor a baseline could be compared with.
    pub fn uncompared(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_uncompared()).count()
    }

    /// Whether drift could have gone unseen.
    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty() || self.findings.iter().any(Finding::is_gap)
    }

    /// Whether some resource could have been read, and none was.
    pub fn read_nothing(&self) -> bool {
        let is_whole =
            |it: &Finding| it.path.is_empty() && it.child_type().is_none() && it.parent_logical_id().is_none();
        let unread = self.resources_with(|it| it.tier() == Tier::Skipped && !it.is_stale() && is_whole(it));
        self.unchecked() > 0 && unread == self.resources
    }

    /// How many resources were not read in some part that the baseline holds.
    pub fn lost(&self) -> usize {
        self.resources_with(|finding| finding.is_coverage_gap() && finding.is_watched())
    }

    fn resources_with(&self, test: impl Fn(&Finding) -> bool) -> usize {
        self.findings.iter().filter(|finding| test(finding)).map(Finding::owner).collect::<BTreeSet<_>>().len()
    }

    pub fn warning(&self) -> Option<String> {
        crate::status::warning(self.status.as_deref()?)
    }

    /// What could not be compared settles nothing, so what was open there stays open. Returns those findings.
    pub fn keep_unchecked_from(&mut self, previous: &Self) -> &mut [Finding] {
        let (seen, unknown): (Vec<&Finding>, Vec<_>) = self.findings.iter().partition(|it| it.tier() <= Tier::Ignored);
        let seen: BTreeSet<&String> = seen.into_iter().map(|finding| &finding.id).collect();
        // A resource that is gone is known to be so, whatever else could not be read.
        let is_behind_a_gap = |then: &Finding| !self.gaps.is_empty() && then.tier() != Tier::Added;
        let is_hidden = |then: &&Finding| {
            !seen.contains(&then.id)
                && (is_behind_a_gap(then) || unknown.iter().any(|now| now.hides(then) || now.leaves_uncompared(then)))
        };
        let kept: Vec<Finding> = previous.open().filter(is_hidden).cloned().collect();
        let start = self.findings.len();
        self.findings.extend(kept);
        &mut self.findings[start..]
    }
}
