//! Makes one resource's entry in a baseline from its read.

use std::collections::BTreeSet;

use driftfold_catalog::trail;
use driftfold_model::path::top_property;
use driftfold_model::unknown::spelled_out;
use driftfold_model::value::sorted;
use serde_json::Value;

use crate::baseline::{Baseline, RecordedChildren, ResourceBaseline};
use crate::diff::added::Family;
use crate::diff::normalise::Normalised;
use crate::read::Listing;
use crate::stack::{Resource, Stack};

impl ResourceBaseline {
    /// What could not be read this time is taken from `previous`.
    pub(super) fn new(
        stack: &Stack,
        resource: &Resource,
        normalised: &Normalised,
        previous: Option<&Baseline>,
    ) -> Self {
        let mut new = Self {
            resource_type: resource.spec.type_name.clone(),
            physical_id: resource.read.physical_id.clone(),
            deployed_at: resource.read.deployed_at,
            references: resource.read.references.clone(),
            declared: sorted(&spelled_out(&resource.declared)),
            live: normalised.live.clone(),
            names: names_lacking_in(resource, &normalised.live),
            ..Self::default()
        };
        for (property, key, _) in &normalised.stack_tags {
            new.stack_tags.entry(property.clone()).or_default().insert(key.clone());
        }
        let earlier = previous.and_then(|previous| previous.of(resource));
        for property in resource.read.unread.keys() {
            // A deploy since then may have changed it.
            match earlier.filter(|_| previous.is_some_and(|previous| !previous.is_behind(resource))) {
                Some(earlier) => new.take_over(property, earlier),
                None => drop(new.unrecorded.insert(property.clone())),
            }
        }
        new.live.sort_all_objects();
        new.children = earlier.map(|then| then.children.clone()).unwrap_or_default();
        for (type_name, listing) in resource.read.children.iter().filter(|(_, listing)| listing.gap.is_none()) {
            let then = new.children.remove(type_name).unwrap_or_default();
            let family = Family { stack, parent: resource, type_name };
            new.children.insert(type_name.clone(), RecordedChildren::new(&family, listing, then));
        }
        new
    }

    /// Takes all that an earlier entry says of a top-level property.
    fn take_over(&mut self, property: &str, earlier: &Self) {
        if let Some(value) = earlier.live.get(property) {
            self.live[property] = value.clone();
        }
        let inside = |paths: &BTreeSet<String>| -> Vec<String> {
            paths.iter().filter(|path| top_property(path) == property).cloned().collect()
        };
        self.kept.extend(earlier.kept.clone().into_iter().filter(|(path, _)| top_property(path) == property));
        self.unrecorded.extend(inside(&earlier.unrecorded));
        self.unvouched.extend(inside(&earlier.unvouched));
        self.outdated.extend(inside(&earlier.outdated));
        self.appeared.extend(inside(&earlier.appeared));
    }
}

impl RecordedChildren {
    fn new(family: &Family, listing: &Listing, mut earlier: Self) -> Self {
        let mut new = Self::default();
        for child in &listing.found {
            let model = match child.model_read_failed {
                _ if child.owner.is_some() => None,
                true => earlier.models.remove(&child.id),
                false => Some(sorted(&family.model(child))),
            };
            match model {
                Some(model) => drop(new.models.insert(child.id.clone(), model)),
                None => drop(new.unrecorded.insert(child.id.clone())),
            }
        }
        new
    }
}

/// The read's values of the naming properties that `kept` does not have.
fn names_lacking_in(resource: &Resource, kept: &Value) -> Vec<String> {
    let lacking = trail::naming_properties(&resource.spec.type_name).iter().filter(|it| kept.get(it).is_none());
    lacking.filter_map(|property| Some(resource.read.live.as_ref()?[property].as_str()?.to_owned())).collect()
}
