//! Everything that one comparison needs, as gathered from AWS or read from a file.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::catalog::{Knowledge, Schema};
pub use crate::gap::{Gap, GapReason};
use crate::masking::stored::decode_masks;
use crate::masking::{MaskKey, holds_mask};
pub use crate::stack_id::{Partition, StackId};

pub const SNAPSHOT_VERSION: u64 = 1;
const LARGEST_MIB: usize = 128;
/// Room for a value or a template of 128 levels.
const MAX_DEPTH: usize = 144;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub snapshot_version: u64,
    /// The id of the key that its masks were made with. Those of a snapshot that names none have no key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask_key: Option<String>,
    pub stack: StackInfo,
    /// An object, or the body as JSON or YAML text.
    pub template: Value,
    pub resources: BTreeMap<String, ResourceRead>,
    #[serde(default)]
    pub lookups: Lookups,
    #[serde(default, skip_serializing_if = "Neighbours::is_empty")]
    pub other_stacks: Neighbours,
    /// Registry schemas of the types that the bundle lacks.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub schemas: BTreeMap<String, Schema>,
}

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error(transparent)]
    NotText(#[from] crate::text::NotText),
    #[error("it is not a valid snapshot ({}); make a new one with `driftfold snapshot`", crate::json::without_value(.0))]
    Malformed(#[from] serde_json::Error),
    #[error("it has snapshotVersion {0}, and this driftfold reads version {SNAPSHOT_VERSION}; upgrade driftfold")]
    Version(u64),
}

impl Snapshot {
    pub fn parse(bytes: &[u8]) -> Result<Self, SnapshotError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Header {
            snapshot_version: u64,
        }
        let text = crate::text::decode_up_to(LARGEST_MIB, bytes)?;
        match serde_json::from_str::<Header>(&text)?.snapshot_version {
            SNAPSHOT_VERSION => Ok(crate::json::parse(&text, MAX_DEPTH)?),
            other => Err(SnapshotError::Version(other)),
        }
    }

    /// Gives a key to the masks that an earlier release made with none.
    pub fn adopt_key(&mut self, key: &MaskKey) -> Result<(), SnapshotError> {
        if self.mask_key.is_some() {
            return Ok(());
        }
        let mut document = serde_json::json!(self);
        decode_masks(&mut document);
        if holds_mask(&document) {
            key.rekey(&mut document, None);
            *self = Self::deserialize(document)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackInfo {
    #[serde(flatten)]
    pub id: StackId,
    #[serde(default)]
    pub tags: BTreeMap<String, String>,
    /// For an SSM-typed parameter, the value that the stack resolved.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notification_arns: Option<Vec<String>>,
}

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

impl ResourceRead {
    /// Makes a gap of each property that the read plainly could not get.
    pub fn note_evident_omissions(&mut self, knowledge: &Knowledge) {
        for omission in &knowledge.omissions {
            if let Some(gap) = self.live.as_ref().and_then(|live| omission.evident_gap(live)) {
                self.withhold(&omission.property, gap);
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
