//! The outcome of checking one stack.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::Tool;
use crate::finding::{Finding, Severity, Tier};
use crate::snapshot::StackId;

/// What set a check off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    Sweep,
    StackEvent,
    ChangeEvent,
    Manual,
    Reconcile,
}

impl Trigger {
    pub fn label(self) -> &'static str {
        match self {
            Self::Sweep => "a sweep",
            Self::StackEvent => "the check after a deploy",
            Self::ChangeEvent => "the check after a change",
            Self::Reconcile => "a comparison with Terraform's state",
            Self::Manual => "a check on request",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackResult {
    pub stack: StackId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub managed_by: Option<Tool>,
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
        Self {
            stack,
            status: None,
            managed_by: None,
            checked_at,
            trigger,
            stack_deleted: true,
            baseline: true,
            resources: 0,
            findings,
        }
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
        resources.collect::<BTreeSet<_>>().len()
    }

    pub fn warning(&self) -> Option<String> {
        crate::status::warning(self.status.as_deref()?)
    }

    /// What could not be compared settles nothing, so what was open there stays open. Returns those findings.
    pub fn keep_unchecked_from(&mut self, previous: &Self) -> &mut [Finding] {
        let (seen, unknown): (Vec<&Finding>, Vec<_>) = self.findings.iter().partition(|it| it.tier <= Tier::Ignored);
        let seen: BTreeSet<&String> = seen.into_iter().map(|finding| &finding.id).collect();
        let is_hidden =
            |then: &&Finding| !seen.contains(&then.id) && unknown.iter().any(|now| now.hides(then) || now.blurs(then));
        let (kept, start): (Vec<Finding>, _) =
            (previous.open().filter(is_hidden).cloned().collect(), self.findings.len());
        self.findings.extend(kept);
        &mut self.findings[start..]
    }
}
