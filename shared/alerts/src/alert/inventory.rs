//! What an account held when it was first listed.

use std::collections::BTreeMap;
use std::iter::Sum;

use driftfold_inventory::account::{Listing, Share};
use driftfold_model::Manager;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InventoryDigest {
    pub resources: Share,
    pub unmanaged_by_type: BTreeMap<String, usize>,
    /// How many listings failed.
    pub gaps: usize,
}

impl InventoryDigest {
    pub fn of(listing: &Listing) -> Self {
        let mut unmanaged_by_type = BTreeMap::new();
        for resource in listing.resources.iter().filter(|resource| resource.manager == Manager::Nobody) {
            *unmanaged_by_type.entry(resource.type_name.clone()).or_default() += 1;
        }
        Self { resources: listing.resources.iter().map(Share::of).sum(), unmanaged_by_type, gaps: listing.gaps.len() }
    }
}

impl Sum for InventoryDigest {
    fn sum<I: Iterator<Item = Self>>(digests: I) -> Self {
        digests.fold(Self::default(), |mut sum, digest| {
            for (type_name, count) in digest.unmanaged_by_type {
                *sum.unmanaged_by_type.entry(type_name).or_default() += count;
            }
            Self { resources: [sum.resources, digest.resources].into_iter().sum(), gaps: sum.gaps + digest.gaps, ..sum }
        })
    }
}
