//! What subscribers are told. It does not know how a finding was found.

pub mod alert;
pub mod notice;
