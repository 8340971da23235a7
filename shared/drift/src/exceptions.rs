//! The findings that someone has decided not to hear about. A record and a revert leave them alone.

use driftfold_model::{Finding, Target};

use crate::node::DiffNode;

pub trait Exceptions {
    /// Marks the findings that are covered as ignored.
    fn mark(&self, target: &Target, findings: &mut [Finding]);

    /// Whether an exception holds for a place in the finding's resource, as the place is now.
    fn cover(&self, target: &Target, finding: &Finding, node: &DiffNode) -> bool;
}
