//! The part of a rule file that lists a type, and maps it to Terraform. `docs/mappings.md` describes each field.

use std::collections::BTreeMap;

use driftfold_model::Severity;
use serde::Deserialize;
use serde_json::Value;

use crate::read_rules::{Call, Reader};

/// How every resource of a type is found.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InventoryRule {
    /// With none, Cloud Control lists the type.
    #[serde(default)]
    pub calls: Vec<Call>,
    pub within: Option<Within>,
    #[serde(default = "all_that_is_listed")]
    pub found: String,
    #[serde(default)]
    pub global: bool,
    #[serde(default)]
    pub complete: bool,
    /// Adds to each read what the mappings need and the type's schema has no place for.
    pub details: Option<Reader>,
}

fn all_that_is_listed() -> String {
    "$listed".to_owned()
}

/// For a type that Cloud Control lists only within a parent or a scope.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Within {
    /// The type whose listing is `$parents`.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// Returns the `ResourceModel` of each request.
    pub each: String,
}

/// One Terraform type.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct TerraformRule {
    pub part: Option<String>,
    pub incidental: Option<String>,
    pub import: Option<String>,
    pub key: Option<String>,
    pub identifier: Option<String>,
    pub physical_id: Option<String>,
    pub parent: Option<Parent>,
    pub aliases: Vec<String>,
    pub claims: BTreeMap<String, String>,
    pub severity: Option<Severity>,
    pub unwritten: Vec<String>,
    pub attributes: BTreeMap<String, Exception>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parent {
    /// A part's is the type that it is a part of.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub id: String,
    pub inline: Option<String>,
}

/// Where an attribute does not follow the convention.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Exception {
    Mapped(bool),
    Path(String),
    Rule(Box<AttributeRule>),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct AttributeRule {
    pub path: Option<String>,
    pub expr: Option<String>,
    /// The attributes within a block that a function in `expr` returns.
    pub gives: Vec<String>,
    pub absent: Option<Value>,
    pub compare: When,
    pub normal: Option<String>,
    pub exact: bool,
    /// A block that says something by being there, even when it is empty.
    pub marker: bool,
    pub severity: Option<Severity>,
    pub write: When,
    pub variable: bool,
    pub ignore_changes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum When {
    Fixed(bool),
    If(String),
}

impl Default for When {
    fn default() -> Self {
        Self::Fixed(true)
    }
}

impl When {
    pub fn is_never(&self) -> bool {
        *self == Self::Fixed(false)
    }

    pub fn condition(&self) -> Option<&String> {
        if let Self::If(source) = self { Some(source) } else { None }
    }
}

impl InventoryRule {
    pub fn is_by_cloud_control(&self) -> bool {
        self.calls.is_empty()
    }

    pub fn all_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().chain(self.details.iter().flat_map(|details| &details.calls))
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &String> {
        let results = self.details.iter().map(|details| &details.model).chain([&self.found]);
        let results = results.chain(self.within.iter().map(|within| &within.each));
        self.all_calls().flat_map(Call::expressions).chain(results)
    }
}

impl TerraformRule {
    pub fn expressions(&self) -> impl Iterator<Item = &String> {
        let of_attributes = self.attributes.values().flat_map(|exception| match exception {
            Exception::Rule(it) => [it.expr.as_ref(), it.normal.as_ref(), it.compare.condition(), it.write.condition()],
            _ => [None; 4],
        });
        self.part.iter().chain(&self.incidental).chain(self.claims.values()).chain(of_attributes.flatten())
    }
}
