//! driftfold's own templates, as this version has them.

pub const HUB: &str = include_str!("../../../infra/template.yaml");
pub const MEMBER: &str = include_str!("../../../infra/member.yaml");

/// The logical ids of the hub's roles that read the members.
pub const READING_ROLES: [&str; 4] = ["SweepRole", "CheckStackRole", "ReconcileRole", "IacReconRole"];
