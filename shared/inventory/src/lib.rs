//! Who claims a live resource, with the evidence. It does no I/O.

pub mod account;
mod claims;
pub mod ecs;

pub use self::claims::{ClaimIndex, Claimant, is_same_name};
