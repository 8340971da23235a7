//! Everything that one comparison needs, as gathered from AWS or read from a file.

use std::collections::BTreeMap;

use driftfold_catalog::Schema;
use driftfold_drift::StackInfo;
use driftfold_drift::read::{Lookups, Neighbours, ResourceRead};
use driftfold_drift::secrets::stored::decode_masks;
use driftfold_masking::{MaskKey, holds_mask};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const SNAPSHOT_VERSION: u64 = 1;
const MAX_MIB: usize = 128;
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
    NotText(#[from] driftfold_model::text::NotText),
    #[error("it is not a valid snapshot ({}); make a new one with `driftfold snapshot`", driftfold_model::json::without_value(.0))]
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
        let text = driftfold_model::text::decode_up_to(MAX_MIB, bytes)?;
        match serde_json::from_str::<Header>(&text)?.snapshot_version {
            SNAPSHOT_VERSION => Ok(driftfold_model::json::parse(&text, MAX_DEPTH)?),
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
