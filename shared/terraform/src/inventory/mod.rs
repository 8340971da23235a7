//! What one account holds in one region, as it was last listed and read.

mod changes;
mod creator;
mod merge;
mod stacks;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_model::{GLOBAL, Gap, Source, StackId, Target};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::changes::NamedItem;
use self::creator::Creator;
pub use self::merge::Listed;
use self::stacks::StackOwners;
pub use self::stacks::{Declared, StackListing, StackSummary};
use crate::View;
use crate::mapping::Mapping;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    pub account: String,
    pub region: String,
    /// The region whose endpoints were called, which differs for the global types.
    pub read_in: String,
    /// When the last whole sync began.
    pub synced_at: Option<DateTime<Utc>>,
    /// By CloudFormation type.
    pub(crate) holdings: BTreeMap<String, TypeInventory>,
    pub(crate) stacks: StackOwners,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct TypeInventory {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listing: Option<Attempt>,
    /// By identifier.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub items: BTreeMap<String, Item>,
    /// The reads of what a state has and the listing lacks. One without a gap shows that it is gone.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub probes: BTreeMap<String, Attempt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    #[serde(flatten)]
    pub stamp: SyncTime,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
}

/// When a sync began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncTime {
    pub at: DateTime<Utc>,
    /// The time of the newest upload that there was then, by its uploader's clock.
    pub states_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Item {
    /// The first is of the type that is no part. Until a read succeeds, it holds only what the listing said.
    pub(crate) views: Vec<View>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) read: Option<Attempt>,
    /// The last listing lacks it, so only a read says that it exists.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unlisted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) physical_id: Option<String>,
    /// What the listing said, for a reader's `$declared`.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(crate) listed: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) made_by: Option<String>,
    /// AWS made it, and people add parts to it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) open: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) incidental: bool,
    /// The properties that are set, and that no mapping reads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unmapped: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) creator: Option<Creator>,
}

/// What a sync takes to be out of date.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freshness {
    pub since: DateTime<Utc>,
    /// Of the other CloudFormation types, only what was never looked at. `None` means all.
    pub types: Option<BTreeSet<String>>,
}

/// A read to be made.
#[derive(Debug)]
pub struct Wanted {
    /// An awscc one where an awscc resource gave the identifier, which is then Cloud Control's.
    pub mapping: &'static Mapping,
    pub identifier: String,
    pub physical_id: String,
    pub declared: Value,
}

impl Freshness {
    pub(crate) fn is_due(&self, model_type: &str, last: Option<&Attempt>) -> bool {
        let is_meant = self.types.as_ref().is_none_or(|types| types.contains(model_type));
        last.is_none_or(|last| is_meant && last.stamp.at < self.since)
    }
}

impl Attempt {
    /// A read from before an upload says nothing about that state.
    pub fn follows(&self, uploaded_at: DateTime<Utc>) -> bool {
        self.stamp.states_at >= Some(uploaded_at)
    }
}

impl Item {
    pub(crate) fn wanted(&self, mapping: &'static Mapping, identifier: &str) -> Wanted {
        let physical_id = self.physical_id.as_deref().unwrap_or(identifier).to_owned();
        Wanted { mapping, identifier: identifier.to_owned(), physical_id, declared: self.listed.clone() }
    }

    /// Why its views cannot be trusted.
    pub(crate) fn doubt(&self) -> Option<String> {
        match &self.read {
            None => Some("it has not been read".to_owned()),
            Some(read) => read.gap.as_ref().map(|gap| format!("it could not be read ({gap})")),
        }
    }
}

impl Inventory {
    pub fn empty(account: &str, region: &str) -> Self {
        Self { account: account.to_owned(), region: region.to_owned(), read_in: region.to_owned(), ..Self::default() }
    }

    pub fn target(&self) -> Target {
        Target::new(Source::Terraform, &self.account, &self.region)
    }

    /// For expressions and comparisons, which need a real region.
    pub fn place(&self) -> StackId {
        StackId::unnamed(&self.account, &self.read_in)
    }

    pub fn holds_any(&self, types: &BTreeSet<String>) -> bool {
        types.iter().filter_map(|model_type| Mapping::family(model_type).first()).any(|mapping| self.holds(mapping))
    }

    /// How to read a resource that is here.
    pub fn wanted(&self, mapping: &'static Mapping, identifier: &str) -> Option<Wanted> {
        Some(self.holdings.get(mapping.model_type())?.items.get(identifier)?.wanted(mapping, identifier))
    }

    pub fn holds(&self, mapping: &Mapping) -> bool {
        mapping.is_global() == (self.region == GLOBAL)
    }

    /// Those of these CloudFormation types that are to be listed, each by its mapping that is no part.
    pub fn due_listings<'t>(
        &self,
        types: impl Iterator<Item = &'t str>,
        freshness: &Freshness,
    ) -> Vec<&'static Mapping> {
        let is_due = |mapping: &&Mapping| {
            let last = self.holdings.get(mapping.model_type()).and_then(|holding| holding.listing.as_ref());
            self.holds(mapping) && freshness.is_due(mapping.model_type(), last)
        };
        types.filter_map(|model_type| Mapping::family(model_type).first()).filter(is_due).collect()
    }

    /// The reads that are needed whatever the states hold. What a stack or AWS made is left alone.
    pub fn due_reads(&self, freshness: &Freshness) -> Vec<Wanted> {
        self.reads(|mapping, item| !mapping.is_bare() && freshness.is_due(mapping.model_type(), item.read.as_ref()))
    }

    /// The reads that tell who manages a resource: one for its tags, and one to confirm that it is gone.
    pub fn identifying_reads(&self, freshness: &Freshness) -> Vec<Wanted> {
        self.reads(|mapping, item| {
            let is_unsure = item.unlisted || item.doubt().is_some();
            is_unsure && freshness.is_due(mapping.model_type(), item.read.as_ref())
        })
    }

    fn reads(&self, is_due: impl Fn(&Mapping, &Item) -> bool) -> Vec<Wanted> {
        let due = self.items().filter_map(|(model_type, identifier, item)| {
            let mapping = Mapping::family(model_type).first().filter(|mapping| self.holds(mapping))?;
            let is_due = is_due(mapping, item) && !self.is_accounted_for(model_type, identifier, item);
            is_due.then(|| item.wanted(mapping, identifier))
        });
        due.collect()
    }

    fn is_accounted_for(&self, model_type: &str, identifier: &str, item: &Item) -> bool {
        item.incidental
            || item.made_by.is_some() && !item.open
            || self.stacks.of_item(model_type, identifier, item).is_some()
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = (&str, &str, &Item)> {
        let holdings = self.holdings.iter();
        holdings.flat_map(|(name, holding)| holding.items.iter().map(|(id, item)| (name.as_str(), id.as_str(), item)))
    }
}
