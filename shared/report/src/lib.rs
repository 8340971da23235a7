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

/// Text that YAML 1.1 would take for a number, a date or a boolean is quoted.
pub fn yaml(value: &impl serde::Serialize) -> Result<String, String> {
    serde_saphyr::to_string(value).map_err(|error| format!("cannot write YAML: {error}; pass --json"))
}
