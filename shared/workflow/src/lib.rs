//! The jobs that the functions and the CLI share.

pub mod actors;
pub mod adopt;
pub mod audit;
mod check;
pub mod deploy;
mod error;
pub mod exceptions;
mod ignore;
pub mod inventory;
pub mod latest_scans;
pub mod ownership;
mod record;
pub mod report_data;
pub mod revert;
pub mod select;
pub mod service;
mod templates;
pub mod terraform;

pub use self::check::Checker;
pub use self::error::Error;
pub use self::ignore::IgnoreDecision;
