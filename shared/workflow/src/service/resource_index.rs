//! Which calls bear on an account's Terraform resources or on its inventory: one document for each account.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_catalog::Catalog;
use driftfold_model::{GLOBAL, Source, Target};
use driftfold_store::{State, Store, StoreError};
use driftfold_tracking::trail::{Call, Names};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ResourceIndex {
    /// By the target's id.
    targets: BTreeMap<String, Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    target: Target,
    /// Digests, with spaces between them.
    names: String,
    /// The types of the resources that are reported as unmanaged, which a deploy may import.
    unmanaged_types: BTreeSet<String>,
}

impl State for ResourceIndex {
    const FOLDER: &str = "index";
}

fn name(account: &str) -> String {
    format!("{account}-resources")
}

impl ResourceIndex {
    pub async fn load(store: &Store, account: &str) -> Result<Self, StoreError> {
        store.state(&name(account)).await
    }

    pub async fn enter(
        store: &Store,
        target: &Target,
        names: Names,
        unmanaged_types: BTreeSet<String>,
    ) -> Result<(), StoreError> {
        let entry = Entry { target: target.clone(), names: Vec::from_iter(names).join(" "), unmanaged_types };
        let enter = |index: &mut Self| drop(index.targets.insert(target.id.clone(), entry.clone()));
        store.update_state(&name(&target.account), enter).await
    }

    pub async fn remove(store: &Store, target: &Target) -> Result<(), StoreError> {
        store.update_state(&name(&target.account), |index: &mut Self| drop(index.targets.remove(&target.id))).await
    }

    fn near<'i>(&'i self, region: &'i str) -> impl Iterator<Item = &'i Entry> {
        self.targets.values().filter(move |entry| [region, GLOBAL].contains(&entry.target.region.as_str()))
    }

    /// Each target that has something which the call names, with those names.
    pub fn named_by(&self, call: &Call, region: &str) -> Vec<(Target, Names)> {
        let named = |entry: &Entry| {
            let names: Names = entry.names.split(' ').filter_map(|name| call.names.get(name).cloned()).collect();
            (!names.is_empty()).then(|| (entry.target.clone(), names))
        };
        self.near(region).filter_map(named).collect()
    }

    /// The target that reports a new resource of this type, if one does.
    pub fn reporter_of(&self, type_name: &str, region: &str, catalog: &Catalog) -> Option<&Target> {
        let spec = catalog.get(type_name);
        let region = if spec.inventory.as_ref()?.global { GLOBAL } else { region };
        let of_source = |source: Source| {
            self.targets.values().map(|entry| &entry.target).find(|it| it.source == source && it.region == region)
        };
        of_source(Source::Terraform).filter(|_| !spec.terraform.is_empty()).or_else(|| of_source(Source::Inventory))
    }

    /// The targets with an unmanaged resource that a stack of this region could take, each with their types.
    pub fn importable<'i>(&'i self, region: &'i str) -> impl Iterator<Item = (&'i Target, &'i BTreeSet<String>)> {
        self.near(region).filter(|entry| !entry.unmanaged_types.is_empty()).map(|it| (&it.target, &it.unmanaged_types))
    }
}
