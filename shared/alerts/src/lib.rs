//! What subscribers are told. It does not know how a finding was found.

pub mod alert;
pub mod links;
pub mod notice;
pub mod pagerduty;
pub mod security_hub;
pub mod sentence;
mod text;
