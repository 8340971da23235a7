//! Whom to ask about a resource: whoever a command named, or else a tag, or else whoever made it.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::inventory::{Inventory, Item};
use crate::tags;

/// CloudTrail shows a call some minutes late, so a question about a new resource is asked again.
const TRAIL_LAG: TimeDelta = TimeDelta::hours(1);

/// Those set by a command in one account, by `TYPE:ID`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Owners {
    pub owners: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Owner {
    #[serde(rename = "owner")]
    pub name: String,
    #[serde(rename = "ownerSource")]
    pub source: OwnerSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum OwnerSource {
    Command,
    Tag,
    CloudTrail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Creator {
    /// `None` when CloudTrail does not know.
    name: Option<String>,
    asked_at: DateTime<Utc>,
}

impl Owners {
    /// A part has the owner of its whole, unless it has been given its own.
    pub(crate) fn of(&self, key: &str, item: &Item) -> Option<Owner> {
        let whole = item.views.first()?;
        let by_command =
            || self.owners.get(key).or_else(|| self.owners.get(&format!("{}:{}", whole.type_name, whole.id())));
        let known = [
            (by_command().map(String::as_str), OwnerSource::Command),
            (whole.tags().and_then(tags::owner), OwnerSource::Tag),
            (item.creator.as_ref().and_then(|creator| creator.name.as_deref()), OwnerSource::CloudTrail),
        ];
        known.into_iter().find_map(|(name, source)| Some(Owner { name: name?.to_owned(), source }))
    }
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
