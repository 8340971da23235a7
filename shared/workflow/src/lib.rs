//! The jobs that the functions and the CLI share.

pub mod actors;
pub mod adopt;
mod check;
mod error;
mod ignore;
pub mod inventory;
pub mod ownership;
mod record;
pub mod report_data;
pub mod revert;
pub mod select;
pub mod service;
pub mod terraform;

pub use self::check::Checker;
pub use self::error::Error;
pub use self::ignore::IgnoreDecision;
