//! What came of reading a resource, its children, other stacks and the account.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_catalog::{Omission, TypeSpec};
use driftfold_model::{Gap, GapReason};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What came of reading one resource. With neither `live` nor `deleted`, it was not read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceRead {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub physical_id: Option<String>,
    /// By CloudFormation's clock, when a deploy last touched the resource, or may have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deployed_at: Option<DateTime<Utc>>,
    /// For each top-level property that has dynamic references, a digest of them. The resolved template hides them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub references: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<Value>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// The gap is a "not found" under an identifier that we are not sure of.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub not_found: bool,
    /// The properties that a supplement read, so that their absence means something.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub supplied: BTreeSet<String>,
    /// The properties that have the zones which `Fn::GetAZs` gives today.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub confirmed_zones: BTreeSet<String>,
    /// The properties that a supplement could not read.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unread: BTreeMap<String, Gap>,
    /// By the children's type.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub children: BTreeMap<String, Listing>,
}

impl ResourceRead {
    /// Makes a gap of each property that the read plainly could not get.
    pub fn note_omissions(&mut self, spec: &TypeSpec, is_evident: impl Fn(&Omission, &Value) -> bool) {
        for omission in &spec.omissions {
            if self.live.as_ref().is_some_and(|live| is_evident(omission, live)) {
                let why = "Cloud Control left it out, as it does when it may not read it";
                self.withhold(&omission.property, Gap::new(GapReason::Denied, why));
            }
        }
    }

    pub fn withhold(&mut self, property: &str, gap: Gap) {
        self.live.as_mut().and_then(Value::as_object_mut).and_then(|live| live.shift_remove(property));
        self.unread.entry(property.to_owned()).or_insert(gap);
    }

    /// No read has been tried.
    pub fn is_waiting(&self) -> bool {
        self.live.is_none() && !self.deleted && self.gap.is_none()
    }
}

/// One parent's children of one type. With a gap, nothing is known of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub found: Vec<Child>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Child {
    pub id: String,
    /// The resource that declares it. A child with none was added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub live: Value,
    /// `live` is only what the listing said.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub model_read_failed: bool,
    /// Who may own it, although no stack is known to declare it. Only a revert needs to know.
    #[serde(skip)]
    pub possible_owner: Option<String>,
    /// What a claim must equal, where that is not its id. Only a revert needs to know.
    #[serde(skip)]
    pub key: Option<String>,
}

/// What other stacks declare. With a gap, some of them could not be read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Neighbours {
    #[serde(default)]
    pub resources: Vec<Neighbour>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// For each type that a stack with an unreadable template holds, that stack's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unreadable: BTreeMap<String, String>,
    /// Some could not be read, for a passing or a lasting reason. Only a revert needs to know.
    #[serde(skip)]
    pub is_partial: bool,
}

impl Neighbours {
    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.gap.is_none() && self.unreadable.is_empty() && !self.is_partial
    }

    /// The gap of a finding that a resource of one of these types could account for.
    pub fn unreadable_gap(unreadable: &BTreeMap<String, String>, could_own: impl Fn(&str) -> bool) -> Option<Gap> {
        let (_, stack) = unreadable.iter().find(|(type_name, _)| could_own(type_name))?;
        Some(Gap::new(GapReason::Unsupported, format!("the template of {stack} cannot be read")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Neighbour {
    pub stack: String,
    pub logical_id: String,
    pub resource_type: String,
    pub physical_id: Option<String>,
    pub properties: Value,
}

/// Facts about the account. `None` means not looked up, which is not the same as empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lookups {
    /// Alias name to key id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kms_aliases: Option<BTreeMap<String, String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exports: Option<BTreeMap<String, String>>,
    /// The names of those that were tried in vain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    /// Account settings that rules name as `Account.NAME`, such as `ebsEncryptionByDefault`.
    #[serde(flatten)]
    pub settings: BTreeMap<String, Value>,
}

impl Lookups {
    /// `name` is as in `rules/lookups.toml`.
    pub fn set(&mut self, name: &str, value: Value) {
        match name {
            "kmsAliases" => self.kms_aliases = serde_json::from_value(value).ok(),
            _ => drop(self.settings.insert(name.to_owned(), value)),
        }
    }
}
