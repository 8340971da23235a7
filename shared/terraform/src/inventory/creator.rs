//! Who made a resource, by CloudTrail.

use chrono::{DateTime, TimeDelta, Utc};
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
}

impl Item {
    pub(crate) fn needs_creator_lookup(&self) -> bool {
        let first_seen = self.views.first().map(|view| view.first_seen).unwrap_or_default();
        self.creator.as_ref().is_none_or(|it| it.name.is_none() && it.asked_at - first_seen < TRAIL_LAG)
    }
}

impl Inventory {
    pub fn set_creator(&mut self, model_type: &str, identifier: &str, name: Option<String>, asked_at: DateTime<Utc>) {
        if let Some(item) = self.holdings.get_mut(model_type).and_then(|holding| holding.items.get_mut(identifier)) {
            item.creator = Some(Creator { name, asked_at });
        }
    }
}
