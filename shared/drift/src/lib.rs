//! Compares what a CloudFormation template declared with what AWS holds. This crate does no I/O.
//!
//! A [`Snapshot`] becomes a [`Stack`] (resolved, with secrets masked), which [`check`] turns into findings.

pub mod adoption;
mod alone;
pub mod baseline;
pub mod catalog;
pub mod cdkrd;
mod compare;
pub mod deploys;
mod diff;
pub mod finding;
mod gap;
pub mod history;
pub mod ignore;
pub mod json;
pub mod life;
pub mod masking;
pub mod path;
mod preview;
pub mod reading;
pub mod result;
pub mod revert;
pub mod snapshot;
mod stack;
mod stack_id;
pub mod status;
pub mod template;
pub mod text;
mod tool;
pub mod trail;
pub mod unknown;
pub mod value;

pub use alone::Alone;
pub use baseline::Baseline;
pub use catalog::Catalog;
pub use diff::{Comparison, check, could_be_another_stacks};
pub use finding::{Finding, Severity, Tier};
pub use ignore::IgnoreRules;
pub use masking::{MaskKey, UNKNOWN_SECRET, Vault, is_masked};
pub use preview::Local;
pub use result::StackResult;
pub use snapshot::{Snapshot, StackId};
pub use stack::{Resource, Stack};
pub use stack_id::{is_account, is_region};
pub use tool::Tool;
