//! Renderings of a check, for terminals, scripts and SNS.

pub mod explain;
pub mod json;
pub mod revert;
pub mod sns;
pub mod suggestion;
pub mod text;
mod view;

pub use view::View;
