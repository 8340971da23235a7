//! What becomes of a finding from one scan to the next. It does no I/O, and does not know which tool made a scan.

pub mod check_log;
pub mod exception;
pub mod history;
pub mod ignore;
pub mod lifecycle;
pub mod routes;
mod state;
pub mod trail;

pub use self::ignore::IgnoreRules;
pub use self::state::{FindingState, Settling, Tracked, Tracker};
