//! Renderings for terminals, scripts, SNS, email, chat, pull requests, spreadsheets and browsers.

pub mod adopt;
pub mod audit;
mod cdk;
pub mod csv;
pub mod exceptions;
pub mod explain;
pub mod history;
mod hunks;
pub mod inventory;
pub mod json;
pub mod markdown;
pub mod page;
pub mod revert;
pub mod suggestion;
mod target_report;
pub mod terraform;
pub mod text;
pub mod triage;
mod view;

pub use self::target_report::TargetReport;
pub use self::view::View;

/// Text that YAML 1.1 would take for a number, a date or a boolean is quoted.
pub fn yaml(value: &impl serde::Serialize) -> Result<String, String> {
    serde_saphyr::to_string(value).map_err(|error| format!("cannot write YAML: {error}; pass --json"))
}
