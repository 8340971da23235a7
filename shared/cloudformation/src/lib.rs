//! Templates and stacks. It does no I/O, and knows nothing of Terraform.
//!
//! A [`Snapshot`] holds a template and the reads of its resources. It becomes a stack that can be compared.

pub mod adoption;
pub mod cdkrd;
pub mod deploys;
pub mod focus;
pub mod import;
mod load;
mod preview;
mod resolved;
mod scan;
mod snapshot;
pub mod template;

pub use self::preview::Local;
pub use self::resolved::ResolvedStack;
pub use self::scan::tool_of_stack;
pub use self::snapshot::{SNAPSHOT_VERSION, Snapshot, SnapshotError};
