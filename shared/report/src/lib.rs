//! Renderings for terminals, scripts, SNS, email and chat.

pub mod alert;
pub mod explain;
pub mod history;
pub mod json;
pub mod notice;
pub mod revert;
pub mod suggestion;
pub mod terraform;
pub mod text;
mod view;

pub use view::View;
