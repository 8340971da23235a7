//! The format of a baseline that cdk-real-drift wrote.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_model::StackId;
use driftfold_model::text::{NotText, decode};
use serde::Deserialize;
use serde_json::Value;

const NEWEST_VERSION: u64 = 2;

#[derive(Debug, thiserror::Error)]
pub enum CdkrdError {
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
    #[error("it has schemaVersion {0}, and driftfold reads up to {NEWEST_VERSION}")]
    Version(u64),
    #[error("its {0} is `{1}`, which is not this stack's")]
    Foreign(&'static str, String),
    #[error("it records {0} twice")]
    Repeated(String),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CdkrdBaseline {
    #[serde(rename = "schemaVersion")]
    _version: Option<u64>,
    stack_name: Option<String>,
    region: Option<String>,
    account_id: Option<String>,
    pub(super) captured_at: Option<DateTime<Utc>>,
    #[serde(rename = "templateHash")]
    _template_hash: Option<String>,
    #[serde(alias = "accepted")]
    pub(super) recorded: Vec<Entry>,
    #[serde(default)]
    pub(super) complete_resources: BTreeSet<String>,
    #[serde(default)]
    pub(super) recorded_physical_ids: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) recorded_source_fingerprints: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) observed_defaults: Vec<Mention>,
    #[serde(default)]
    pub(super) enumerated_parents: Vec<Mention>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Entry {
    pub logical_id: String,
    pub resource_type: String,
    pub path: String,
    pub value: Value,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Mention {
    pub logical_id: String,
    pub resource_type: String,
    #[serde(default)]
    pub path: String,
}

impl CdkrdBaseline {
    pub fn parse(bytes: &[u8], stack: &StackId) -> Result<Self, CdkrdError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Header {
            schema_version: Option<u64>,
        }
        let text = decode(bytes)?;
        if let Some(newer) = serde_json::from_str::<Header>(&text)?.schema_version.filter(|it| *it > NEWEST_VERSION) {
            return Err(CdkrdError::Version(newer));
        }
        let file: Self = serde_json::from_str(&text)?;
        for (field, stated, ours) in [
            ("stackName", &file.stack_name, &stack.name),
            ("accountId", &file.account_id, &stack.account),
            ("region", &file.region, &stack.region),
        ] {
            if let Some(other) = stated.as_ref().filter(|stated| !stated.is_empty() && *stated != ours) {
                return Err(CdkrdError::Foreign(field, other.clone()));
            }
        }
        let mut seen = BTreeSet::new();
        if let Some(entry) = file.recorded.iter().find(|it| !seen.insert((&it.logical_id, &it.path, &it.resource_type)))
        {
            return Err(CdkrdError::Repeated(driftfold_model::finding::joined(&entry.logical_id, &entry.path)));
        }
        Ok(file)
    }
}
