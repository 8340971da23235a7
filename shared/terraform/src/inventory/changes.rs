//! Marks what a call may have changed, so that the next sync looks at that alone.

use chrono::{DateTime, Utc};

use super::{Inventory, Item};

pub struct NamedItem<'a> {
    pub model_type: &'a str,
    pub identifier: &'a str,
    pub names: Vec<String>,
    pub read_at: Option<DateTime<Utc>>,
}

impl Item {
    /// Its ids, name and ARN.
    pub(crate) fn names(&self, identifier: &str) -> Vec<String> {
        let of_view = ["id", "name", "arn"].map(|name| self.views.first()?.attributes.get(name)?.as_str());
        let mut names: Vec<String> = Vec::new();
        for name in [self.physical_id.as_deref(), Some(identifier)].into_iter().chain(of_view).flatten() {
            names.extend((!names.iter().any(|known| known == name)).then(|| name.to_owned()));
        }
        names
    }
}

impl Inventory {
    pub fn named_items(&self) -> impl Iterator<Item = NamedItem<'_>> {
        self.items().map(|(model_type, identifier, item)| NamedItem {
            model_type,
            identifier,
            names: item.names(identifier),
            read_at: item.read.as_ref().map(|read| read.stamp.at),
        })
    }

    pub fn expire_read(&mut self, model_type: &str, identifier: &str) {
        if let Some(item) = self.holdings.get_mut(model_type).and_then(|holding| holding.items.get_mut(identifier)) {
            item.read = None;
        }
    }

    /// Does nothing to a listing that began at `time` or later. The stacks are listed again too, as one may have it.
    pub fn expire_listing(&mut self, model_type: &str, time: DateTime<Utc>) {
        let listing = self.holdings.get_mut(model_type).map(|holding| &mut holding.listing);
        if listing.and_then(|listing| listing.take_if(|listing| listing.stamp.at < time)).is_some() {
            self.stacks.listing = None;
        }
    }
}
