//! The elements of `--json` output, one for each stack. Fields may be added, never removed.

use driftfold_drift::revert::{Irreversible, Op, Plan};
use driftfold_model::{Finding, Scan, Tool};
use serde::Serialize;

use crate::suggestion::Suggestion;
use crate::view::View;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    pub stack: String,
    pub drifted: usize,
    #[serde(flatten)]
    pub coverage: Option<Coverage>,
    /// Absent when the baseline was not consulted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_by: Option<Tool>,
    pub findings: Vec<Finding>,
    /// Only with `--pre-deploy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_alone: Option<Vec<Finding>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stack_deleted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<Suggestion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// The counts are of resources.
#[derive(Debug, Serialize)]
pub struct Coverage {
    resources: usize,
    compared: usize,
    unchecked: usize,
    stale: usize,
    /// There is no gap of any kind.
    complete: bool,
}

impl Coverage {
    fn of(result: &Scan) -> Self {
        Self {
            resources: result.resources,
            compared: result.compared(),
            unchecked: result.unchecked(),
            stale: result.stale(),
            complete: !result.has_gaps(),
        }
    }
}

impl Checked {
    pub fn new(result: Scan, view: View) -> Self {
        let (stack, drifted) = (result.target.label(), result.drifted());
        match result.stack_deleted {
            true => Self { stack, drifted, stack_deleted: true, ..Self::default() },
            false => {
                let baseline = view.consults_baseline().then_some(result.baseline);
                Self {
                    stack,
                    drifted,
                    baseline,
                    coverage: Some(Coverage::of(&result)),
                    managed_by: result.managed_by,
                    findings: result.findings,
                    left_alone: view.pre_deploy.then_some(result.left_alone),
                    ..Self::default()
                }
            }
        }
    }
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recorded {
    pub stack: String,
    pub recorded: usize,
    pub wrote: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_path: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Finding>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Ignored {
    pub stack: String,
    pub added: usize,
    pub wrote: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reverted {
    pub stack: String,
    pub reverted: usize,
    pub failed: usize,
    pub aborted: bool,
    pub exit: u8,
    /// How many resources could not be read, so that their drift is not known.
    pub unchecked: usize,
    pub plan: Vec<Op>,
    pub not_revertable: Vec<NotRevertable>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct NotRevertable {
    pub finding: Finding,
    pub reason: String,
    /// Set when `--allow-irreversible` would put it in the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub irreversible: Option<Irreversible>,
}

impl Reverted {
    /// With nothing done yet.
    pub fn new(stack: String, plan: &Plan) -> Self {
        let refused = plan.refused.iter().map(|(finding, why)| NotRevertable {
            finding: finding.clone(),
            reason: why.to_string(),
            irreversible: why.irreversible(),
        });
        Self { stack, plan: plan.ops().cloned().collect(), not_revertable: refused.collect(), ..Self::default() }
    }
}
