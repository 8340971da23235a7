//! What every other crate speaks of. It knows no resource type, no tool and no I/O.

pub mod arn;
mod attribution;
pub mod finding;
mod gap;
pub mod json;
pub mod names;
pub mod path;
pub mod resource;
mod scan;
mod stack_id;
pub mod status;
mod target;
pub mod team;
pub mod text;
mod tool;
pub mod unknown;
pub mod value;

pub use self::attribution::{Attribution, ChangedBy, Confidence, Decision, SIGNER};
pub use self::finding::{Certainty, Finding, FindingKind, Severity, Tier};
pub use self::gap::{Gap, GapReason};
pub use self::resource::{Manager, ResourceRef};
pub use self::scan::{Scan, Trigger};
pub use self::stack_id::{GLOBAL, Partition, StackId, is_account, is_region};
pub use self::target::{Source, Target};
pub use self::tool::Tool;
