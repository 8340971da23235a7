//! Terraform and OpenTofu state, what is live, and how the two differ. This crate does no I/O.
//!
//! A state becomes a [`Projection`], and what is listed and read an [`Inventory`]. [`reconcile`] gives a [`Row`] for
//! each resource of either, and [`import_blocks`] writes the unmanaged ones as HCL.

mod claims;
mod error;
mod hcl;
mod inventory;
mod mapping;
mod owners;
mod projection;
mod reconcile;
mod secrets;
mod state;
mod tags;
mod uploads;
mod workspace;

pub use self::claims::TerraformClaims;
pub use self::error::{MAX_STATE_BYTES, StateError};
pub use self::hcl::{ImportBlocks, Piece, Remark, heading, import_blocks, pieces};
pub use self::inventory::{
    Declared, Freshness, Inventory, Item, Listed, NamedItem, StackListing, StackSummary, SyncTime, Wanted,
};
pub use self::mapping::{Mapping, MappingExplanation, View};
pub use self::owners::{Owner, OwnerSource, Owners};
pub use self::projection::{Instance, Projection};
pub use self::reconcile::{
    CoverageGap, Difference, MatchedBy, Reconciliation, Row, Status, listing, reconcile, wanted_reads,
};
pub use self::secrets::{mask_attributes, mask_stored_inventory, mask_stored_state};
pub use self::state::parse;
pub use self::uploads::{StateObjectRef, Upload, Uploads};
pub use self::workspace::Workspace;
