//! The AWS provider's schema of each mapped type. `tools/provider` writes the bundle.

use std::collections::BTreeMap;

use driftfold_model::value::{as_number, as_switch, from_float, scalar_text};
use serde::Deserialize;
use serde_json::Value;

pub(super) type Fields = BTreeMap<String, Field>;

/// An attribute or a block.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Field {
    #[serde(flatten)]
    pub form: Form,
    pub fields: Fields,
    pub deprecated: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Form {
    /// `None` for a block.
    pub scalar: Option<Scalar>,
    pub holder: Option<Holder>,
    /// A list of one block at most.
    pub single: bool,
    pub required: bool,
    /// It cannot be configured.
    pub output: bool,
    pub sensitive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scalar {
    Text,
    Number,
    Switch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Holder {
    List,
    Set,
    Map,
}

pub(super) fn fields_of(type_name: &str) -> Option<Fields> {
    let mut lines = include_str!("../../data/provider.tsv").lines();
    serde_json::from_str(lines.find_map(|line| line.strip_prefix(type_name)?.strip_prefix('\t'))?).ok()
}

impl Form {
    pub fn is_block(self) -> bool {
        self.scalar.is_none()
    }

    pub fn is_sequence(self) -> bool {
        matches!(self.holder, Some(Holder::List | Holder::Set))
    }
}

impl Scalar {
    /// A structure stays one, so that it can be written with `jsonencode`.
    pub fn of(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Text, Value::Object(_) | Value::Array(_)) | (Self::Number, Value::Number(_)) => Some(value.clone()),
            (Self::Text, _) => scalar_text(value).map(Value::from),
            (Self::Number, _) => as_number(value).map(from_float),
            (Self::Switch, _) => as_switch(value).map(Value::from),
        }
    }
}
