//! `Fn::GetAZs` was answered at deploy time. Its answer moves when AWS adds a zone, or a default subnet is deleted.

use serde_json::Value;

use super::Declaration;
use crate::snapshot::Snapshot;
use crate::value::any_leaf;

/// Its name in `rules/lookups.toml`.
pub const LOOKUP: &str = "availabilityZones";

/// Takes each top-level property from `resolved` if the read has the same zones there.
///
/// Any other stays unknown, since today's answer cannot be the deploy's. A baseline then tells a change.
pub(super) fn adopt_where_live_agrees(declared: &mut [Declaration], resolved: Vec<Declaration>, snapshot: &Snapshot) {
    let region = &snapshot.stack.id.region;
    for (declaration, resolved) in declared.iter_mut().zip(resolved).filter(|(a, b)| a.logical_id == b.logical_id) {
        let Some(live) = snapshot.resources.get(&resolved.logical_id).and_then(|read| read.live.as_ref()) else { continue };
        for (name, value) in declaration.properties.as_object_mut().into_iter().flatten() {
            let with_zones = &resolved.properties[name];
            if with_zones != value && zones_in(with_zones, region) == zones_in(&live[name], region) {
                value.clone_from(with_zones);
            }
        }
    }
}

/// Each as often as it is named, in order.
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
