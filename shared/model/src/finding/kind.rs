//! What is wrong at a place, or why nothing can be said of it.

use serde_json::Value;

use super::{ArrayDelta, Tier};
use crate::gap::GapReason;

#[derive(Clone, Debug, PartialEq)]
pub enum FindingKind {
    /// The code has the resource, and AWS does not.
    Deleted,
    /// AWS has the resource, and no code does.
    Added {
        values: Values,
        certainty: Certainty,
        /// It exists, but `actual` is only what its listing said.
        model_read_failed: bool,
    },
    /// The live value differs from the code.
    Declared {
        values: Values,
        /// A controller sets this value, and it has left the range that the code gives.
        is_out_of_range: bool,
    },
    Undeclared(UndeclaredValue),
    /// An undeclared value that a rule has explained.
    Folded {
        values: Values,
        rule: String,
        is_default: bool,
        nested: bool,
    },
    /// What it would be without its ignore rule.
    Ignored(Box<FindingKind>),
    /// It is declared, and AWS does not return it.
    Unreturned {
        values: Values,
        write_only: bool,
        watched: bool,
    },
    /// The declared value is not known.
    Unresolved {
        values: Values,
        watched: bool,
    },
    Skipped(Skipped),
}

/// The two sides. `None` is an absent value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    pub desired: Option<Value>,
    pub actual: Option<Value>,
    /// One of them holds a mask.
    pub redacted: bool,
    /// Where the live value probably came from.
    pub hint: Option<String>,
    /// Stands for the live value in an ignore rule's hash. Without it `actual` does, in any order of its lists.
    pub fingerprint: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Certainty {
    #[default]
    Confirmed,
    /// No baseline says whether the value is intended.
    Potential,
    /// Potential, and not announced yet, as CloudTrail may still show it to be a deploy's own work.
    Pending,
}

/// A value that the code leaves open, and that the baseline does not have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UndeclaredValue {
    pub values: Values,
    pub certainty: Certainty,
    pub array_delta: Option<ArrayDelta>,
    /// The template declares it, in a way that both values fit. `desired` is the recorded one.
    pub loosely_declared: bool,
    /// A deploy may have touched the resource since `desired` was recorded, and may be what removed that value.
    pub deployed_since: bool,
    pub nested: bool,
    pub free_form_key: bool,
}

/// Something that was not read, or that the baseline cannot vouch for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skipped {
    pub reason: Option<GapReason>,
    /// What was seen, where that is not enough to judge by.
    pub values: Values,
    /// The gap is in the listing of these children alone.
    pub child_type: Option<String>,
    /// The baseline holds what could not be read.
    pub watched: bool,
    pub model_read_failed: bool,
}

impl Values {
    pub fn new(desired: Option<Value>, actual: Option<Value>) -> Self {
        Self { desired, actual, ..Self::default() }
    }
}

impl Certainty {
    pub fn confirmed_if(is_confirmed: bool) -> Self {
        if is_confirmed { Self::Confirmed } else { Self::Potential }
    }
}

impl Skipped {
    pub fn because(reason: GapReason) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }
}

impl Default for FindingKind {
    fn default() -> Self {
        Self::Skipped(Skipped::default())
    }
}

impl From<UndeclaredValue> for FindingKind {
    fn from(value: UndeclaredValue) -> Self {
        Self::Undeclared(value)
    }
}

impl From<Skipped> for FindingKind {
    fn from(skipped: Skipped) -> Self {
        Self::Skipped(skipped)
    }
}

impl FindingKind {
    pub fn tier(&self) -> Tier {
        match self {
            Self::Deleted => Tier::Deleted,
            Self::Added { .. } => Tier::Added,
            Self::Declared { .. } => Tier::Declared,
            Self::Undeclared(_) => Tier::Undeclared,
            Self::Folded { is_default: true, .. } => Tier::AtDefault,
            Self::Folded { .. } => Tier::Generated,
            Self::Ignored(_) => Tier::Ignored,
            Self::Unreturned { .. } => Tier::ReadGap,
            Self::Unresolved { .. } => Tier::Unresolved,
            Self::Skipped(_) => Tier::Skipped,
        }
    }

    /// What it is, or would be with no ignore rule.
    pub fn unignored(&self) -> &Self {
        if let Self::Ignored(kind) = self { kind } else { self }
    }

    pub fn certainty(&self) -> Certainty {
        match self {
            Self::Added { certainty, .. } | Self::Undeclared(UndeclaredValue { certainty, .. }) => *certainty,
            _ => Certainty::Confirmed,
        }
    }

    /// Only what a baseline decides has a certainty to set.
    pub fn set_certainty(&mut self, new: Certainty) {
        if let Self::Added { certainty, .. } | Self::Undeclared(UndeclaredValue { certainty, .. }) = self {
            *certainty = new;
        }
    }

    pub fn values(&self) -> Option<&Values> {
        match self {
            Self::Deleted => None,
            Self::Ignored(kind) => kind.values(),
            Self::Added { values, .. }
            | Self::Declared { values, .. }
            | Self::Undeclared(UndeclaredValue { values, .. })
            | Self::Folded { values, .. }
            | Self::Unreturned { values, .. }
            | Self::Unresolved { values, .. }
            | Self::Skipped(Skipped { values, .. }) => Some(values),
        }
    }

    pub fn values_mut(&mut self) -> Option<&mut Values> {
        match self {
            Self::Deleted => None,
            Self::Ignored(kind) => kind.values_mut(),
            Self::Added { values, .. }
            | Self::Declared { values, .. }
            | Self::Undeclared(UndeclaredValue { values, .. })
            | Self::Folded { values, .. }
            | Self::Unreturned { values, .. }
            | Self::Unresolved { values, .. }
            | Self::Skipped(Skipped { values, .. }) => Some(values),
        }
    }
}
