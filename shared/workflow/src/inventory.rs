//! Which types an inventory covers, and accepting what it has found.

use std::collections::BTreeSet;

use driftfold_catalog::Catalog;
use driftfold_inventory::account::{InventoryBaseline, Parent};
use driftfold_model::{Attribution, Finding, Target};
use driftfold_store::Store;
use driftfold_terraform::Mapping;
use driftfold_tracking::history::{Entry, Event};

use crate::error::Error;

/// The CloudFormation types that people make by hand.
pub fn default_types() -> BTreeSet<String> {
    Catalog::listed_type_names().map(str::to_owned).collect()
}

/// With the types whose resources may be what manages these.
pub fn with_parents(types: &BTreeSet<String>) -> BTreeSet<String> {
    let mut all = types.clone();
    for type_name in types {
        let ancestors = std::iter::successors(Mapping::family(type_name).first(), |mapping| mapping.parent());
        all.extend(ancestors.map(|mapping| mapping.model_type().to_owned()));
        all.extend(Parent::types_for(type_name).map(str::to_owned));
    }
    all
}

/// Accepts unmanaged resources for as long as they exist.
pub async fn record(
    store: &Store,
    target: &Target,
    findings: Vec<Finding>,
    attribution: &Attribution,
) -> Result<(), Error> {
    let accept = |baseline: &mut InventoryBaseline| {
        baseline.recorded.extend(findings.iter().map(|it| (it.resource.logical_id.clone(), attribution.clone())));
    };
    store.update_state(&InventoryBaseline::name(target), accept).await?;
    let entry = Entry { target: target.clone(), attribution: attribution.clone(), event: Event::Record { findings } };
    store.add_history(&entry).await.map(drop).map_err(Error::NotInHistory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_least_200_types_are_listed_by_default_and_each_can_be() {
        let types = default_types();
        assert!(types.len() >= 200, "{}", types.len());
        assert_eq!(types.iter().find(|name| Mapping::family(name).is_empty()), None);
    }
}
