//! What was done to a stack. An entry is written once, and never changed.

use serde::{Deserialize, Serialize};

use crate::baseline::Signature;
use crate::revert::Op;
use crate::snapshot::StackId;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub stack: StackId,
    #[serde(flatten)]
    pub signature: Signature,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum Event {
    /// Written before the first write to AWS. Each finding's `actual` is what was about to be overwritten.
    Revert { ops: Vec<Op> },
}
