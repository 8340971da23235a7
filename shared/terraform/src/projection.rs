//! What is kept of a state: its managed instances, with no secret.

use std::collections::BTreeSet;

use driftfold_catalog::Catalog;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{MAX_DEPTH, StateError};
use crate::secrets;

/// Nothing is known of any other provider's secrets, so its instances keep no attribute.
const AWS_PROVIDERS: [&str; 2] = ["aws", "awscc"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Projection {
    /// Only a state file has these two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub serial: Option<u64>,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Instance {
    /// `module.jobs.aws_sqs_queue.this["eu"]`. A deposed instance shares it with the current one.
    pub address: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// `aws`, whatever its source and alias.
    pub provider: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tainted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposed: Option<String>,
    pub attributes: Map<String, Value>,
    /// The attributes that were dropped as sensitive.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub redacted: BTreeSet<String>,
    /// The attributes that are not here whole: the nested ones of Terraform 0.11, and the long ones of an earlier release.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub clamped: BTreeSet<String>,
}

impl Projection {
    pub fn redacted(&self) -> usize {
        self.instances.iter().map(|instance| instance.redacted.len()).sum()
    }

    pub fn clamped(&self) -> usize {
        self.instances.iter().map(|instance| instance.clamped.len()).sum()
    }
}

impl Instance {
    pub fn is_of_aws(&self) -> bool {
        AWS_PROVIDERS.contains(&self.provider.as_str())
    }

    /// From an instance with all its attributes, of which `redacted` names those that the state marks.
    pub(crate) fn projected(mut self, catalog: &Catalog) -> Result<Self, StateError> {
        if let Some((name, _)) = self.attributes.iter().find(|(_, value)| is_deeper_than(value, MAX_DEPTH)) {
            return Err(StateError::TooDeep(format!("{}.{name}", self.address)));
        }
        self.redacted.extend(secrets::marked_by_the_provider(&self.type_name, &self.attributes));
        // Terraform does not carry the mark over to this copy.
        self.redacted.extend(self.redacted.contains("tags").then(|| "tags_all".to_owned()));
        self.redacted.retain(|name| self.attributes.contains_key(name) || self.clamped.contains(name));
        self.clamped.retain(|name| !self.redacted.contains(name));
        let mut attributes = std::mem::take(&mut self.attributes);
        if !self.is_of_aws() {
            self.clamped.clear();
            return Ok(self);
        }
        attributes.retain(|name, _| !self.redacted.contains(name));
        secrets::mask_attributes(catalog, &self.type_name, &mut attributes);
        self.attributes = attributes;
        self.attributes.sort_keys();
        Ok(self)
    }
}

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    let is_too_deep = |inner| is_deeper_than(inner, levels - 1);
    match value {
        Value::Array(list) => levels == 0 || list.iter().any(is_too_deep),
        Value::Object(fields) => levels == 0 || fields.values().any(is_too_deep),
        _ => false,
    }
}
