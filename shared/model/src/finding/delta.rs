//! Which elements of a recorded list changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArrayDelta {
    pub identity_field: String,
    pub added: Vec<Element>,
    pub changed: Vec<ChangedElement>,
    pub removed: Vec<Element>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Element {
    pub id: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChangedElement {
    pub id: String,
    pub recorded: Value,
    pub actual: Value,
}
