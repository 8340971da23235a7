//! What a reconciliation could not see.

use std::collections::BTreeMap;

use driftfold_model::{GLOBAL, Gap, GapReason};

use super::row::{CoverageGap, Row};
use crate::inventory::Inventory;
use crate::mapping::Mapping;
use crate::workspace::{Presence, Workspace};

/// Why nothing can be called unmanaged.
pub(super) fn unread_owner(inventory: &Inventory, workspaces: &[Workspace]) -> Option<String> {
    let unread = workspaces.iter().find(|workspace| workspace.problem().is_some());
    let of_state = unread.map(|it| format!("the state \"{}\" could not be read, and may have it", it.upload.label));
    let are_stacks_known = inventory.stacks.listing.as_ref().is_some_and(|listing| listing.gap.is_none());
    of_state.or((!are_stacks_known).then(|| "the stacks could not all be read, and one may have it".to_owned()))
}

pub(super) fn all(inventory: &Inventory, workspaces: &[Workspace], rows: &[Row]) -> Vec<CoverageGap> {
    let here = |type_name: Option<&str>, reason, detail| CoverageGap {
        account: inventory.account.clone(),
        region: Some(inventory.region.clone()),
        type_name: type_name.map(str::to_owned),
        reason,
        detail,
    };
    let mut gaps = Vec::new();
    for workspace in workspaces {
        let detail =
            workspace.problem().map(|why| format!("the state \"{}\" could not be read: {why}", workspace.upload.label));
        gaps.extend(detail.map(|detail| CoverageGap { region: None, ..here(None, GapReason::Failed, detail) }));
    }
    if let Some(gap) = inventory.stacks.listing.as_ref().and_then(|listing| listing.gap.as_ref()) {
        gaps.push(here(None, gap.reason, format!("the stacks could not all be read: {gap}")));
    }
    for mapping in Mapping::types().filter_map(|name| Mapping::family(name).first()).filter(|it| inventory.holds(it)) {
        let listing = inventory.holdings.get(mapping.model_type()).and_then(|holding| holding.listing.as_ref());
        let gap = listing.map_or(Some(Gap::new(GapReason::NotRead, "")), |listing| listing.gap.clone());
        gaps.extend(
            gap.map(|gap| here(Some(&mapping.type_name), gap.reason, format!("it could not be listed: {gap}"))),
        );
    }
    let is_of_terraform = |model_type: &str| {
        Mapping::of(model_type).is_none() || workspaces.iter().any(|it| it.awscc_mapping(model_type).is_some())
    };
    for (model_type, holding) in inventory.holdings.iter().filter(|(model_type, _)| is_of_terraform(model_type)) {
        let reads = holding.items.values().filter_map(|item| item.read.as_ref()).chain(holding.probes.values());
        let failed: Vec<&Gap> = reads.filter_map(|read| read.gap.as_ref()).collect();
        let type_name = Mapping::family(model_type).first().map_or(model_type, |mapping| &mapping.type_name);
        let detail = |gap| format!("{} could not be read: {gap}", failed.len());
        gaps.extend(failed.first().map(|gap| here(Some(type_name), gap.reason, detail(gap))));
    }
    for (type_name, count) in unmapped(inventory, workspaces) {
        let detail = format!("driftfold has no mapping for it, so {count} in the states are not checked");
        gaps.push(here(Some(type_name), GapReason::Unsupported, detail));
    }
    let mut partly_compared: BTreeMap<&str, usize> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.is_partly_compared()) {
        *partly_compared.entry(row.mapped_type).or_default() += 1;
    }
    for (type_name, count) in partly_compared {
        gaps.push(here(Some(type_name), GapReason::NotRead, format!("{count} could be compared only in part")));
    }
    gaps
}

fn unmapped<'w>(inventory: &Inventory, workspaces: &'w [Workspace]) -> BTreeMap<&'w str, usize> {
    let mut counts = BTreeMap::new();
    for workspace in workspaces.iter().filter(|_| inventory.region != GLOBAL) {
        for placed in workspace.instances().iter().filter(|placed| placed.mapping.is_none()) {
            let type_name = placed.instance.type_name.as_str();
            if Mapping::claimed_by(type_name).is_empty()
                && crate::tags::separate(&placed.instance).is_none()
                && workspace.presence(placed, &inventory.account, &inventory.region) != Presence::Elsewhere
            {
                *counts.entry(type_name).or_default() += 1;
            }
        }
    }
    counts
}
