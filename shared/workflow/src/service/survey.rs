//! The stored survey of one account and region, which is the baseline of who manages its ECS services.

use driftfold_alerts::alert::Alert;
use driftfold_inventory::ecs::{Register, Survey};
use driftfold_model::Target;
use driftfold_store::State;
use serde::{Deserialize, Serialize};

use super::pipeline::outbox::Outbox;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSurvey {
    #[serde(flatten)]
    pub survey: Survey,
    pub register: Register,
    /// Format 1 kept its unsent alerts here.
    #[serde(default, skip_serializing_if = "Outbox::is_empty")]
    pub outbox: Outbox<Alert>,
}

impl State for StoredSurvey {
    const FOLDER: &str = "ownership";
}

impl StoredSurvey {
    pub fn name(target: &Target) -> String {
        format!("{}-{}", target.account, target.region)
    }
}
