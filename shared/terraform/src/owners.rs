//! Whom to ask about a resource: whoever a command named, or else a tag, or else whoever made it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::inventory::Item;
use crate::tags;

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
