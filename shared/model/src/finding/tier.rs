//! The names of a finding's kind and weight, as users read them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Tier {
    Deleted,
    Added,
    Declared,
    Undeclared,
    AtDefault,
    Generated,
    Ignored,
    ReadGap,
    Unresolved,
    #[default]
    Skipped,
}

impl Tier {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The tiers that are listed in full, as against those that a report only counts.
    pub fn is_drift(self) -> bool {
        self <= Self::Undeclared
    }

    /// An undeclared value that a rule has explained.
    pub fn is_folded(self) -> bool {
        matches!(self, Self::AtDefault | Self::Generated)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Severity {
    /// Everything that is not drift.
    #[default]
    Info,
    Low,
    Medium,
    High,
}

impl Severity {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
