//! The `iac` object. Its schema is fixed, so whatever else is known goes beside it.

use driftfold_model::Tool;
use serde::{Deserialize, Serialize};

/// What `undetermined` means. Terraform leaves no mark, so it never proves that no tool is in use.
pub const UNDETERMINED: &str =
    "no detectable IaC markers — likely Terraform without tagging conventions, or console-managed";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Iac {
    Assessed { detected_tools: Vec<Detected>, undetermined: bool, error: Option<String> },
    Unavailable { unavailable: bool, reason: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detected {
    pub tool: Tool,
    pub confidence: Confidence,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// Inferred from a related resource.
    Low,
    /// A name has the tool's shape.
    Medium,
    High,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    #[serde(rename = "type")]
    pub kind: EvidenceType,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceType {
    ResourceTags,
    StackAssociation,
    NamingPattern,
}

impl Iac {
    /// The surest first, and then the most specific.
    pub fn tools(&self) -> &[Detected] {
        match self {
            Self::Assessed { detected_tools, .. } => detected_tools,
            Self::Unavailable { .. } => &[],
        }
    }

    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Assessed { error, .. } => error.as_deref(),
            Self::Unavailable { reason, .. } => Some(reason),
        }
    }

    pub fn is_undetermined(&self) -> bool {
        matches!(self, Self::Assessed { undetermined: true, .. })
    }
}
