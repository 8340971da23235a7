//! Classifies an inventory against the states that are in scope for its account.

mod difference;
mod findings;
mod gaps;
mod listing;
mod matching;
mod row;
mod row_builder;
pub(crate) mod sides;

use std::collections::BTreeMap;

use driftfold_catalog::Catalog;
use driftfold_tracking::IgnoreRules;

pub use self::difference::Difference;
pub use self::listing::listing;
pub use self::matching::MatchedBy;
use self::matching::Matching;
pub use self::row::{CoverageGap, Row, Status};
use self::row_builder::RowBuilder;
use self::sides::Entry;
use crate::inventory::{Attempt, Freshness, Inventory, Wanted};
use crate::mapping::Mapping;
use crate::owners::Owners;
use crate::workspace::Workspace;

pub struct Reconciliation<'a> {
    pub inventory: &'a Inventory,
    pub rows: Vec<Row<'a>>,
    pub gaps: Vec<CoverageGap>,
}

pub fn reconcile<'a>(
    inventory: &'a Inventory,
    workspaces: &'a [Workspace],
    owners: &Owners,
    ignore: &IgnoreRules,
    catalog: &Catalog,
) -> Reconciliation<'a> {
    let matching = Matching::new(inventory, workspaces);
    let builder = RowBuilder::new(inventory, &matching, owners, catalog, gaps::unread_owner(inventory, workspaces));
    let mapped = (0..matching.live.len()).filter(|index| !matching.live[*index].mapping.is_bare());
    let of_live = mapped.filter_map(|index| builder.of_live(index));
    let mut rows: Vec<Row> = of_live.chain(matching.untaken().map(|entry| builder.of_untaken(entry))).collect();
    let target = inventory.target();
    let ignore = ignore.for_target(&target);
    if !ignore.is_empty() {
        rows.iter_mut().for_each(|row| row.apply(&ignore, &target));
    }
    rows.sort_by(|a, b| (a.status, a.type_name, &a.id).cmp(&(b.status, b.type_name, &b.id)));
    Reconciliation { inventory, gaps: gaps::all(inventory, workspaces, &rows), rows }
}

/// The reads that the states call for: of what they match, and of what they have and the inventory lacks.
pub fn wanted_reads(inventory: &Inventory, workspaces: &[Workspace], freshness: &Freshness) -> Vec<Wanted> {
    let matching = Matching::new(inventory, workspaces);
    let matched = matching
        .live
        .iter()
        .enumerate()
        .flat_map(|(index, live)| matching.entries_of(index).map(|entry| (entry, Some(live.identifier))));
    let mut wanted = BTreeMap::new();
    for (entry, identifier) in matched.chain(matching.untaken().map(|entry| (entry, matching.identifier_of(entry)))) {
        let (Some(identifier), model_type) = (identifier, entry.mapping.model_type()) else { continue };
        let holding = inventory.holdings.get(model_type);
        let item = holding.and_then(|holding| holding.items.get(identifier));
        let last = item.map_or_else(|| holding?.probes.get(identifier), |item| item.read.as_ref());
        if freshness.is_due(model_type, last) || !last.is_some_and(|it: &Attempt| it.follows(entry.upload.uploaded_at))
        {
            let whole = Mapping::family(model_type).first();
            let read = match item.zip(whole) {
                Some((item, whole)) if !(item.unlisted && entry.mapping.is_of_awscc()) => {
                    with_omissible_values(item.wanted(whole, identifier), entry)
                }
                _ => probe(entry, whole, identifier),
            };
            wanted.insert((model_type, identifier), read);
        }
    }
    wanted.into_values().collect()
}

/// The read makes sure of an absence only if it knows that the value should be there.
fn with_omissible_values(mut wanted: Wanted, Entry { mapping, attributes, .. }: &Entry) -> Wanted {
    let omissions = &wanted.mapping.spec.omissions;
    if !omissions.is_empty() && !mapping.is_part() {
        let stated = mapping.model_of(attributes);
        let mut declared = wanted.declared.as_object().cloned().unwrap_or_default();
        declared
            .extend(omissions.iter().filter_map(|it| Some((it.property.clone(), stated.get(&it.property)?.clone()))));
        wanted.declared = declared.into();
    }
    wanted
}

fn probe(Entry { mapping, attributes, .. }: &Entry, whole: Option<&'static Mapping>, identifier: &str) -> Wanted {
    let physical_id = mapping.physical_id.as_ref().and_then(|pattern| pattern.fill(attributes));
    Wanted {
        mapping: whole.filter(|_| !mapping.is_of_awscc()).unwrap_or(mapping),
        identifier: identifier.to_owned(),
        physical_id: physical_id.unwrap_or_else(|| identifier.to_owned()),
        declared: mapping.model_of(attributes),
    }
}
