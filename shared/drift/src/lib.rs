//! Folds and compares one resource with its declaration and its baseline, and plans its revert.
//!
//! It does no I/O, and knows no template, no Terraform state and no alert. [`check`] turns a [`Stack`] into findings.

pub mod baseline;
mod compare;
pub mod diff;
mod exceptions;
pub mod gate;
pub mod node;
pub mod read;
pub mod record;
pub mod revert;
pub mod secrets;
mod siblings;
mod stack;
mod standalone;

pub use self::baseline::Baseline;
pub use self::diff::{Comparison, check, could_be_another_stacks};
pub use self::exceptions::Exceptions;
pub use self::stack::{NextDeploy, OtherStacks, Resource, Stack, StackInfo};
pub use self::standalone::StandaloneResource;
