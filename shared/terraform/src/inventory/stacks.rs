//! Which resources of an inventory belong to a CloudFormation stack.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_catalog::is_custom_resource;
use driftfold_catalog::reading::{Identifier, Scope};
use driftfold_inventory::ClaimIndex;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::items;
use driftfold_model::{Gap, Manager, Tool};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Attempt, Freshness, Inventory, Item, SyncTime};
use crate::View;
use crate::mapping::Mapping;

/// The kind under which a custom resource's physical id is kept, as it may have made anything.
const ANY_TYPE: &str = "*";

/// A resource of some stack.
pub struct Declared {
    /// `STACK/LOGICAL_ID`.
    pub owner: String,
    pub resource_type: String,
    pub physical_id: String,
    pub properties: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StackOwners {
    pub listing: Option<Attempt>,
    /// By CloudFormation type and id, and by Terraform type and claimed key.
    #[serde(serialize_with = "write_owners", deserialize_with = "read_owners")]
    owners: ClaimIndex,
    /// Those whose resources are all among the owners, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub summaries: BTreeMap<String, StackSummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackSummary {
    /// It changes with every deploy. `None` during one.
    pub version: Option<String>,
    pub tool: Tool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_sam: bool,
}

#[derive(Default)]
pub struct StackListing {
    /// The resources of the stacks that were read.
    pub declared: Vec<Declared>,
    pub read: BTreeMap<String, StackSummary>,
    /// The names of those that were not, as no deploy has touched them.
    pub unchanged: BTreeSet<String>,
    /// With a gap, what was known before stays.
    pub gap: Option<Gap>,
}

/// As they are stored: `STACK/LOGICAL_ID`, by type and key.
type StoredOwners = BTreeMap<String, BTreeMap<String, String>>;

fn write_owners<S: serde::Serializer>(index: &ClaimIndex, serializer: S) -> Result<S::Ok, S::Error> {
    let mut stored = StoredOwners::new();
    for (type_name, key, manager) in index.iter() {
        let owner = manager.stack_resource().map(|owner| (key.to_owned(), owner.to_owned()));
        stored.entry(type_name.to_owned()).or_default().extend(owner);
    }
    stored.serialize(serializer)
}

fn read_owners<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<ClaimIndex, D::Error> {
    let mut index = ClaimIndex::default();
    for (type_name, owners) in StoredOwners::deserialize(deserializer)? {
        owners.into_iter().for_each(|(key, owner)| index.add(&type_name, &key, Manager::stack(owner)));
    }
    Ok(index)
}

impl StackOwners {
    fn get(&self, kind: &str, key: &str) -> Option<&str> {
        self.owners.stack_resource(kind, key)
    }

    /// A physical id that is not the identifier, such as a stage's name, may be that of several resources.
    pub fn of_item(&self, model_type: &str, identifier: &str, item: &Item) -> Option<&str> {
        let whole = Mapping::family(model_type).first();
        let is_claimed = whole.is_some_and(|mapping| mapping.rule.claims.contains_key(model_type));
        let by_physical_id = || self.get(model_type, item.physical_id.as_deref().filter(|_| !is_claimed)?);
        let by_arn = || self.get(ANY_TYPE, item.views.first()?.attributes.get("arn")?.as_str()?);
        let by_claim = || self.of_view(whole?, item.views.first()?);
        self.get(model_type, identifier).or_else(by_physical_id).or_else(by_claim).or_else(by_arn)
    }

    pub fn of_view(&self, mapping: &Mapping, view: &View) -> Option<&str> {
        if !self.owners.has_type(&mapping.type_name) {
            return None;
        }
        let mut keys = mapping.key.iter().chain([&mapping.import]).filter_map(|pattern| pattern.fill(&view.attributes));
        keys.find_map(|key| self.get(&mapping.type_name, &key))
    }
}

impl Declared {
    /// Each kind with a key. `scope` is that of the place.
    pub(crate) fn claims(&self, scope: &Scope) -> Vec<(&'static Mapping, String)> {
        let mut claims = Vec::new();
        for (mapping, source) in Mapping::claimed_by(&self.resource_type) {
            // A fault in one template is no reason to stop looking.
            let keys = scope.of_resource(Some(&self.physical_id), &self.properties).evaluate(source).ok().flatten();
            let keys = keys.iter().flat_map(items).flat_map(items).filter_map(Value::as_str);
            claims.extend(keys.filter(|key| Unknown::in_text(key).is_none()).map(|key| (*mapping, key.to_owned())));
        }
        claims
    }
}

impl Inventory {
    pub fn are_stacks_due(&self, freshness: &Freshness) -> bool {
        let is_wanted = freshness.types.as_ref().is_none_or(|types| !types.is_empty());
        self.stacks.listing.as_ref().is_none_or(|last| is_wanted && last.stamp.at < freshness.since)
    }

    /// Whether a stack's resource of this type can account for something here.
    pub fn could_hold(&self, resource_type: &str) -> bool {
        let claimed = Mapping::claimed_by(resource_type).iter().map(|(mapping, _)| *mapping);
        is_custom_resource(resource_type)
            || Mapping::family(resource_type).iter().chain(claimed).any(|it| self.holds(it))
    }

    /// Whether its physical id may be too little to tell what that is.
    pub fn needs_properties(&self, resource_type: &str) -> bool {
        let is_composite = |mapping: &Mapping| self.holds(mapping) && mapping.spec.has_derived_identifier();
        Mapping::claimed_by(resource_type).iter().any(|(mapping, _)| self.holds(mapping))
            || Mapping::family(resource_type).first().is_some_and(is_composite)
    }

    pub fn knows_stack(&self, name: &str, version: &str) -> bool {
        self.stacks.summaries.get(name).is_some_and(|summary| summary.version.as_deref() == Some(version))
    }

    pub fn merge_stacks(&mut self, listing: StackListing, stamp: SyncTime) {
        let StackListing { declared, read, unchanged, gap } = listing;
        let scope = Scope::of_stack(&self.place());
        let StackOwners { owners: before, mut summaries, .. } = std::mem::take(&mut self.stacks);
        let stays = |name: &str| unchanged.contains(name) || gap.is_some() && !read.contains_key(name);
        let mut owners = ClaimIndex::default();
        for (kind, key, manager) in before.iter() {
            if manager.stack_resource().and_then(|owner| owner.split('/').next()).is_some_and(stays) {
                owners.add(kind, key, manager.clone());
            }
        }
        summaries.retain(|name, _| stays(name));
        summaries.extend(read);
        for resource in declared {
            let mut own = |kind: &str, key: String| owners.add(kind, &key, Manager::stack(&resource.owner));
            let Declared { resource_type, physical_id, properties, .. } = &resource;
            // Any other physical id of a custom resource is free text, and may be a secret.
            if is_custom_resource(resource_type) && physical_id.starts_with("arn:") {
                own(ANY_TYPE, physical_id.clone());
            }
            if let Some(mapping) = Mapping::family(resource_type).first().filter(|mapping| self.holds(mapping)) {
                own(resource_type, physical_id.clone());
                let derived = Identifier::derive(&mapping.spec, &scope, physical_id, properties);
                derived.into_iter().for_each(|identifier| own(resource_type, identifier.text));
            }
            let claims = resource.claims(&scope).into_iter().filter(|(mapping, _)| self.holds(mapping));
            claims.for_each(|(mapping, key)| own(&mapping.type_name, key));
        }
        self.stacks = StackOwners { listing: Some(Attempt { stamp, gap }), owners, summaries };
    }
}
