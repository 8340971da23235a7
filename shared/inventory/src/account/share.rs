//! How much of an account is under code.

use std::iter::Sum;

use driftfold_model::Manager;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Resource;

/// Counts of resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Share {
    /// In a stack or a Terraform state.
    pub managed: usize,
    /// Made by AWS, for itself or for a managed resource.
    pub aws: usize,
    pub unmanaged: usize,
    pub unknown: usize,
}

impl Share {
    pub fn of(resource: &Resource) -> Self {
        match resource.manager {
            Manager::Stack { .. } | Manager::Terraform { .. } => Self { managed: 1, ..Self::default() },
            Manager::Aws { .. } | Manager::Controller { .. } => Self { aws: 1, ..Self::default() },
            Manager::Nobody => Self { unmanaged: 1, ..Self::default() },
            Manager::Unknown(_) => Self { unknown: 1, ..Self::default() },
        }
    }

    pub fn total(self) -> usize {
        self.managed + self.aws + self.unmanaged + self.unknown
    }

    /// Of what people made, rounded down. `None` where they made nothing.
    pub fn percent_managed(self) -> Option<usize> {
        (self.managed * 100).checked_div(self.total() - self.aws)
    }
}

impl Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), |sum, share| Self {
            managed: sum.managed + share.managed,
            aws: sum.aws + share.aws,
            unmanaged: sum.unmanaged + share.unmanaged,
            unknown: sum.unknown + share.unknown,
        })
    }
}
