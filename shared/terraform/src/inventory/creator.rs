//! Who made a resource, by CloudTrail.

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_model::{ChangedBy, Confidence};
use driftfold_tracking::trail::{Agent, Call};
use serde::{Deserialize, Serialize};

use super::{Inventory, Item};

/// CloudTrail shows a call some minutes late, so a question about a new resource is asked again.
const TRAIL_LAG: TimeDelta = TimeDelta::hours(1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Creator {
    /// `None` when CloudTrail does not know.
    pub name: Option<String>,
    asked_at: DateTime<Utc>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<ChangedBy>,
    #[serde(default, skip_serializing_if = "Agent::is_person")]
    pub agent: Agent,
}

impl Item {
    pub(crate) fn needs_creator_lookup(&self) -> bool {
        let first_seen = self.views.first().map(|view| view.first_seen).unwrap_or_default();
        self.creator.as_ref().is_none_or(|it| it.name.is_none() && it.asked_at - first_seen < TRAIL_LAG)
    }
}

impl Inventory {
    pub fn needs_creator_lookup(&self, model_type: &str, identifier: &str) -> bool {
        self.holdings.get(model_type).and_then(|it| it.items.get(identifier)).is_some_and(Item::needs_creator_lookup)
    }

    pub fn set_creator(&mut self, model_type: &str, identifier: &str, call: Option<&Call>, asked_at: DateTime<Utc>) {
        if let Some(item) = self.holdings.get_mut(model_type).and_then(|holding| holding.items.get_mut(identifier)) {
            item.creator = Some(Creator {
                name: call.map(|call| call.actor.name.clone()),
                asked_at,
                call: call.map(|call| call.changed_by(Confidence::Exact)),
                agent: call.map(|call| call.agent).unwrap_or_default(),
            });
        }
    }
}
