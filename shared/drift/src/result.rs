//! The outcome of checking one stack.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Severity, Tier};
use crate::snapshot::StackId;

/// What set a check off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    Sweep,
    StackEvent,
    Manual,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackResult {
    pub stack: StackId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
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
}

impl StackResult {
    pub fn of_deleted(stack: StackId, baseline_at: &str, trigger: Trigger, checked_at: DateTime<Utc>) -> Self {
        let mut finding = Finding {
            tier: Tier::Deleted,
            severity: Severity::High,
            logical_id: stack.name.clone(),
            resource_type: "AWS::CloudFormation::Stack".to_owned(),
            note: Some(format!("the stack is gone; if that is intended, delete its baseline {baseline_at}")),
            ..Finding::default()
        };
        finding.assign_id(&stack);
        let findings = vec![finding];
        Self { stack, status: None, checked_at, trigger, stack_deleted: true, baseline: true, resources: 0, findings }
    }

    pub fn drifted(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_confirmed()).count()
    }

    pub fn potential(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_potential()).count()
    }

    /// Confirmed and potential drift.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.tier.is_drift())
    }

    /// How many resources have a gap that someone could close.
    pub fn unchecked(&self) -> usize {
        let gaps = self.findings.iter().filter(|finding| finding.is_coverage_gap());
        let resources = gaps.map(Finding::owner);
        resources.collect::<std::collections::BTreeSet<_>>().len()
    }

    pub fn severity(&self) -> Severity {
        self.open().map(|finding| finding.severity).max().unwrap_or_default()
    }

    pub fn warning(&self) -> Option<String> {
        crate::status::warning(self.status.as_deref()?)
    }

    /// A failed read settles nothing, so what was open on a resource that is now skipped stays open.
    pub fn keep_unchecked_from(&mut self, previous: &Self) {
        let is_hidden = |then: &&Finding| {
            self.findings.iter().any(|now| now.hides(then)) && !self.open().any(|now| now.id == then.id)
        };
        let kept: Vec<Finding> = previous.open().filter(is_hidden).cloned().collect();
        self.findings.extend(kept);
    }

    /// Whether anything is open that was not open, just so, in the previous result.
    pub fn has_news_since(&self, previous: Option<&Self>) -> bool {
        let essence =
            |finding: &Finding| (finding.id.clone(), finding.tier, finding.unrecorded, finding.actual.clone());
        let known: Vec<_> = previous.into_iter().flat_map(Self::open).map(essence).collect();
        self.open().any(|finding| !known.contains(&essence(finding)))
    }
}
