//! The three steps. Each gives clues, and none knows of another.

pub(crate) mod names;
pub(crate) mod stacks;
pub(crate) mod tags;

use driftfold_model::Tool;

use super::schema::{Confidence, Evidence, EvidenceType};

pub(crate) struct Clue {
    pub tool: Tool,
    pub confidence: Confidence,
    pub evidence: Evidence,
}

impl Clue {
    fn new(tool: Tool, confidence: Confidence, kind: EvidenceType, detail: String) -> Self {
        Self { tool, confidence, evidence: Evidence { kind, detail } }
    }
}
