//! The jobs that the functions and the CLI share.

mod check;
mod decide;
mod error;
pub mod estate;
mod ignore;
pub mod ownership;
pub mod revert;
pub mod select;
pub mod service;
pub mod terraform;
pub mod who;

pub use self::check::Checker;
pub use self::error::Error;
pub use self::ignore::Ignoring;
