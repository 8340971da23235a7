//! What only a deploy can change of a stack, in a form that is safe to store.

use std::collections::BTreeMap;

use driftfold_drift::read::ResourceRead;
use driftfold_drift::{Resource, Stack};
use driftfold_masking::holds_mask;
use driftfold_model::GapReason;
use driftfold_model::unknown::Unknown;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::snapshot::Snapshot;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResolvedStack {
    /// With plain values only. A template that has a secret, or a value that is not known, is fetched each time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<Value>,
    /// As CloudFormation lists them, with nothing read.
    pub resources: BTreeMap<String, ResourceRead>,
}

impl ResolvedStack {
    /// `None` if an id is a secret, or may be one as its resource was not read.
    pub fn of(stack: &Stack) -> Option<Self> {
        let has_plain_id = |it: &Resource| {
            let is_settled = it.read.live.is_some() || it.read.deleted || it.spec.lasting_gap().is_some();
            is_settled && !holds_mask(&json!(it.read.physical_id))
        };
        let unread = |Resource { logical_id, read, .. }: &Resource| {
            let (physical_id, gap) = (read.physical_id.clone(), read.gap.clone());
            let gap = gap.filter(|gap| gap.reason == GapReason::NotDeployed);
            (logical_id.clone(), ResourceRead { physical_id, gap, deployed_at: read.deployed_at, ..Default::default() })
        };
        stack.resources.iter().all(has_plain_id).then(|| Self {
            template: stack.resources.iter().all(is_plain).then(|| Snapshot::of(stack).template),
            resources: stack.resources.iter().map(unread).collect(),
        })
    }
}

/// Whether the template of a snapshot says all that the deployed one does of it.
fn is_plain(resource: &Resource) -> bool {
    match resource.read.live {
        Some(_) => !holds_mask(&resource.declared) && Unknown::within(&resource.declared).is_none(),
        None => matches!(resource.spec.lasting_gap(), Some(GapReason::CustomResource | GapReason::NothingToRead)),
    }
}
