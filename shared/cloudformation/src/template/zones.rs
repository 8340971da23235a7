//! `Fn::GetAZs` was answered at deploy time. Its answer moves when AWS adds a zone, or a default subnet is deleted.
//!
//! So today's answer can show that a value is as declared, and never that it is not. That is left to a baseline.

use std::collections::BTreeSet;

use driftfold_model::unknown::Unknown;
use driftfold_model::value::any_leaf;
use serde_json::Value;

use super::resolve::Declaration;
use crate::snapshot::Snapshot;

/// Its name in `rules/lookups.toml`.
pub const ZONES_LOOKUP: &str = "availabilityZones";

/// The top-level properties in which only zones were unknown, and the read has the zones that `resolved` gives.
pub(super) fn confirmed(declared: &Declaration, resolved: &Declaration, snapshot: &Snapshot) -> BTreeSet<String> {
    let region = &snapshot.stack.id.region;
    let live = snapshot.resources.get(&declared.logical_id).and_then(|read| read.live.as_ref()).unwrap_or(&Value::Null);
    let is_confirmed = |(name, with_zones): &(&String, &Value)| {
        Unknown::within(&declared.properties[name]).is_some()
            && Unknown::within(with_zones).is_none()
            && zones_in(with_zones, region) == zones_in(&live[name], region)
    };
    resolved.properties.as_object().into_iter().flatten().filter(is_confirmed).map(|(name, _)| name.clone()).collect()
}

/// Their letters, each as often as it is named, in order.
fn zones_in(value: &Value, region: &str) -> Vec<char> {
    let mut letters = Vec::new();
    any_leaf(value, &mut |leaf| {
        let after_region = leaf.as_str().into_iter().flat_map(|text| text.split(region).skip(1));
        letters.extend(after_region.filter_map(|rest| rest.chars().next().filter(char::is_ascii_lowercase)));
        false
    });
    letters.sort_unstable();
    letters
}
