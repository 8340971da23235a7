//! A finding's life, from one check to the next: opened, changed, resolved, reopened.

use driftfold_model::{Decision, Finding};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum TransitionKind {
    Opened,
    Changed,
    Reopened,
    Resolved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Resolution {
    /// The change was undone, or the template has caught up with it.
    Matches,
    Recorded,
    Ignored,
    StackDeleted,
    /// The account's last Terraform state is gone.
    StateDeleted,
    /// Of a resource that nobody managed.
    ResourceDeleted,
    /// A stack or a state has the resource now.
    Adopted,
}

impl TransitionKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Resolution {
    pub fn label(self) -> &'static str {
        match self {
            Self::Matches => "it matches again",
            Self::Recorded => "it was recorded",
            Self::Ignored => "it is ignored",
            Self::ResourceDeleted => "the resource was deleted",
            Self::Adopted => "code manages it now",
            Self::StackDeleted => "the stack was deleted",
            Self::StateDeleted => "the account has no Terraform state any more",
        }
    }
}

/// A resolved finding is as it was last seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transition {
    #[serde(rename = "transition")]
    pub kind: TransitionKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
    #[serde(flatten)]
    pub finding: Finding,
}

impl Transition {
    pub fn resolved(finding: &Finding, why: Resolution, decision: Option<Decision>) -> Self {
        Self {
            kind: TransitionKind::Resolved,
            resolution: Some(why),
            finding: Finding { changed_by: None, decision, ..finding.clone() },
        }
    }
}
