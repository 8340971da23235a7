//! What is said again, with no new change behind it.

use std::collections::BTreeMap;

use driftfold_model::Decision;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FindingSummary;

/// An ignore rule whose time is nearly up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExpiringException {
    pub path: String,
    #[serde(rename = "stackName", default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    pub decision: Decision,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WeeklySummary {
    /// All that is open.
    pub summary: FindingSummary,
    /// The same for each Slack channel, with fewer causes named.
    pub by_channel: BTreeMap<String, FindingSummary>,
    pub store: String,
}

impl WeeklySummary {
    pub(super) fn for_channel(&self, channel: &str) -> Self {
        let summary = self.by_channel.get(channel).cloned().unwrap_or_default();
        Self { summary, by_channel: BTreeMap::new(), store: self.store.clone() }
    }
}
