//! Why something was not read.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    pub reason: GapReason,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GapReason {
    CustomResource,
    NothingToRead,
    Unsupported,
    Denied,
    Throttled,
    Failed,
    UnsureIdentifier,
    NotDeployed,
    /// It needs access to data, which was not asked for.
    OptIn,
    /// A transform makes something else of it at deploy time.
    Transformed,
    /// Only the template on disk has it.
    New,
    /// It was read, and a deploy has made or changed it since the baseline.
    StaleBaseline,
    /// It holds secrets, and the key to compare their masks with is not at hand.
    MaskKey,
    #[serde(other)]
    NotRead,
}

impl Gap {
    pub fn new(reason: GapReason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into() }
    }
}

impl GapReason {
    pub fn label(self) -> &'static str {
        match self {
            Self::CustomResource => "custom resource",
            Self::NothingToRead => "nothing to read",
            Self::Unsupported => "type cannot be read",
            Self::Denied => "access denied",
            Self::Throttled => "throttled",
            Self::Failed => "read failed",
            Self::UnsureIdentifier => "identifier unknown",
            Self::NotDeployed => "not fully deployed",
            Self::OptIn => "needs --read-objects",
            Self::Transformed => "expanded at deploy time",
            Self::New => "not deployed yet",
            Self::StaleBaseline => "needs a record",
            Self::MaskKey => "mask key missing",
            Self::NotRead => "not read",
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.reason.label(), if self.detail.is_empty() { "" } else { ": " }, self.detail)
    }
}
