//! What is kept of a state: its managed instances, with no secret, and with nothing past the limits.

use std::collections::BTreeSet;

use driftfold_drift::value::is_empty;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::secrets;
use crate::state::StateError;

pub(crate) const DEEPEST: usize = 64;
const LONGEST_VALUE: usize = 4000;
const MOST_ATTRIBUTES: usize = 250;
/// These are the last to go when an instance has too many attributes.
const IDENTIFYING: [&str; 5] = ["id", "arn", "name", "region", "tags_all"];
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
    /// The attributes that were cut short or dropped for their size.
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
    pub(crate) fn projected(mut self) -> Result<Self, StateError> {
        if let Some((name, _)) = self.attributes.iter().find(|(_, value)| is_deeper_than(value, DEEPEST)) {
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
        self.drop_surplus(&mut attributes);
        for (name, value) in attributes {
            let kept = self.within_limits(&name, value);
            self.attributes.extend(kept.map(|value| (name, value)));
        }
        secrets::mask_as_in_a_stack(&self.type_name, &mut self.attributes);
        self.attributes.sort_keys();
        Ok(self)
    }

    fn drop_surplus(&mut self, attributes: &mut Map<String, Value>) {
        let mut names: Vec<&String> = attributes.keys().filter(|_| attributes.len() > MOST_ATTRIBUTES).collect();
        names.sort_by_key(|name| (!IDENTIFYING.contains(&name.as_str()), is_empty(&attributes[*name]), *name));
        self.clamped.extend(names.into_iter().skip(MOST_ATTRIBUTES).cloned());
        attributes.retain(|name, _| !self.clamped.contains(name));
    }

    /// A text is masked before it is cut, as half a JSON document could no longer be looked into.
    fn within_limits(&mut self, name: &str, mut value: Value) -> Option<Value> {
        let is_too_long = |text: &str| text.len() > LONGEST_VALUE && text.chars().nth(LONGEST_VALUE).is_some();
        if (value.is_array() || value.is_object()) && is_too_long(&value.to_string()) {
            self.clamped.insert(name.to_owned());
            return None;
        }
        let was_too_long = value.as_str().is_some_and(is_too_long);
        secrets::mask_unmarked(&self.type_name, name, &mut value);
        if let Some(text) = value.as_str().filter(|text| was_too_long || is_too_long(text)) {
            self.clamped.insert(name.to_owned());
            return Some(text.chars().take(LONGEST_VALUE).collect::<String>().into());
        }
        Some(value)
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
