//! What an account holds in one region, and who manages each resource.

mod baseline;
mod controllers;
mod share;

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use driftfold_model::{ChangedBy, Gap, Manager, Severity, Source, Target};

pub use self::baseline::InventoryBaseline;
pub use self::controllers::Parent;
pub use self::share::Share;

pub struct Listing {
    pub target: Target,
    pub resources: Vec<Resource>,
    /// The types that were listed in full.
    pub types: BTreeSet<String>,
    /// Those of them whose unmanaged resources the comparison with Terraform reports.
    pub left_to_terraform: BTreeSet<String>,
    /// Each with its type, unless it concerns them all.
    pub gaps: Vec<(Option<String>, Gap)>,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub type_name: String,
    /// Its physical id.
    pub id: String,
    /// Unique within its type and region, as a physical id is not always.
    pub identifier: String,
    /// Its ids, name and ARN.
    pub names: Vec<String>,
    pub manager: Manager,
    /// Its stack was written for SAM.
    pub is_of_sam: bool,
    /// What AWS made it for, which may be gone.
    pub parent: Option<Parent>,
    /// Of a finding about it.
    pub severity: Severity,
    pub first_seen: DateTime<Utc>,
    pub owner: Option<String>,
    pub created_by: Option<ChangedBy>,
}

impl Listing {
    pub fn new(account: &str, region: &str, mut resources: Vec<Resource>) -> Self {
        controllers::follow_parents(&mut resources);
        resources.sort_by(|a, b| (&a.type_name, &a.id).cmp(&(&b.type_name, &b.id)));
        let (types, left_to_terraform, gaps) = Default::default();
        Self { target: Target::new(Source::Inventory, account, region), resources, types, left_to_terraform, gaps }
    }
}

impl Resource {
    /// `TYPE:ID`, which names it in commands, findings and ignore rules.
    pub fn key(&self) -> String {
        format!("{}:{}", self.type_name, self.identifier)
    }

    pub fn is_under_code(&self) -> bool {
        matches!(self.manager, Manager::Stack { .. } | Manager::Terraform { .. })
    }

    /// Nobody manages it, or that cannot be ruled out.
    pub fn may_be_unmanaged(&self) -> bool {
        matches!(self.manager, Manager::Nobody | Manager::Unknown(_))
    }
}
