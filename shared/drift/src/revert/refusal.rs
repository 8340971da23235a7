//! Why a finding is not reverted.

use driftfold_model::{Finding, Tier};

use super::irreversible::Irreversible;

/// Whom something may belong to, when the search for its owner was not complete.
pub const UNREAD_STACKS: &str = "another stack, and not all of them could be read";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is unrecorded, so it may be intended; record it, or pass --remove-unrecorded")]
    Unrecorded,
    #[error("the resource is deleted, and only CloudFormation can make it again")]
    Deleted,
    #[error("the recorded resource is gone; make it again, or drop it with `record --drop`")]
    Gone,
    #[error(
        "the stack was deployed after this value was recorded, and that deploy may have removed it; \
         set it by hand or declare it if it is still wanted, or else run `record`"
    )]
    DeployedSince,
    #[error("it could not be read, so what would be deleted could not be saved first")]
    Unread,
    #[error("an autoscaler or another controller owns the value, and would move it again")]
    Governed,
    #[error("it is create-only, so a change would replace the resource")]
    CreateOnly,
    #[error("it is not a property that can be written; deploy the stack again")]
    NotAProperty,
    #[error("Cloud Control cannot make this change to the type, and driftfold has no writer for it")]
    Unsupported,
    #[error("the value to write is unresolved ({0})")]
    Unresolved(&'static str),
    #[error("the value to write is masked, so the real one is not known; set it by hand")]
    Masked,
    #[error(
        "the declared text has a `?`, which CloudFormation also writes for non-ASCII text; pass --template or --app"
    )]
    QuestionMark,
    #[error("the update would lose {0}, which AWS does not return and whose value is not known")]
    WriteOnly(String),
    #[error("it would remove something that is ignored")]
    HoldsIgnored,
    #[error("what it would touch may belong to {0}")]
    Shared(String),
    #[error("the write {0}, and cannot be undone; pass --allow-irreversible")]
    Irreversible(Irreversible),
    #[error("Terraform manages or uses it, as {address} in the state \"{label}\"; change it there")]
    Terraform { address: String, label: String },
    #[error("Terraform may manage it, and {0}; upload or delete that state, and run revert again")]
    UnreadState(String),
    #[error("its Cloud Control identifier is not known")]
    Unidentified,
    #[error("no write is known that would undo this and nothing else; set it by hand")]
    Unplaced,
    /// In a writer's own words.
    #[error("{0}")]
    ByRule(String),
}

impl Refusal {
    pub(super) fn of_unread_stacks() -> Self {
        Self::Shared(UNREAD_STACKS.to_owned())
    }

    pub(super) fn of_unread_regions() -> Self {
        Self::Shared("a stack in another region, and not all of them could be read".to_owned())
    }

    /// Why it was held back, if consent is all that it lacks.
    pub fn irreversible(&self) -> Option<Irreversible> {
        if let Self::Irreversible(kind) = self { Some(*kind) } else { None }
    }

    /// Whether a `REVERT_DRIFT` change set could undo the finding instead. It knows only what the template declares.
    pub fn suits_a_change_set(&self, finding: &Finding) -> bool {
        matches!(finding.tier(), Tier::Declared | Tier::Deleted)
            && !matches!(self, Self::Governed | Self::HoldsIgnored | Self::Irreversible(_))
            && !matches!(self, Self::Shared(_) | Self::Terraform { .. } | Self::UnreadState(_))
    }
}
