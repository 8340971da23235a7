//! An inventory as its resources and their managers, in CloudFormation's names.

use std::collections::{BTreeSet, HashMap};

use driftfold_catalog::Catalog;
use driftfold_inventory::account::{Listing, Parent, Resource};
use driftfold_model::{ChangedBy, Gap, GapReason, Manager, Severity, Tool};
use driftfold_tracking::trail::Agent;

use super::gaps;
use super::matching::Matching;
use super::row::{Row, Status};
use super::row_builder::RowBuilder;
use super::sides::Live;
use crate::inventory::Inventory;
use crate::mapping::{Mapping, squashed};
use crate::owners::{OwnerSource, Owners};
use crate::workspace::{Presence, Workspace};

/// `types` are the CloudFormation types that are meant.
pub fn listing(
    inventory: &Inventory,
    workspaces: &[Workspace],
    owners: &Owners,
    catalog: &Catalog,
    types: &BTreeSet<String>,
) -> Listing {
    let (matching, unread_owner) = (Matching::new(inventory, workspaces), gaps::unread_owner(inventory, workspaces));
    let builder = RowBuilder::new(inventory, &matching, owners, catalog, unread_owner.clone());
    let finder =
        ManagerFinder { inventory, has_states: !workspaces.is_empty(), unmapped: unmapped(inventory, workspaces) };
    let is_meant = |live: &Live| !live.mapping.is_part() && types.contains(live.mapping.model_type());
    let meant = (0..matching.live.len()).filter(|index| is_meant(&matching.live[*index]));
    let mut rows: Vec<Row> = meant.filter_map(|index| builder.uncompared(index)).collect();
    // The aws and the awscc provider may both have it.
    rows.dedup_by_key(|row| row.live.map(|live| std::ptr::from_ref(live.item)));
    let resources = rows.iter().filter_map(|row| Some(finder.resource(row, row.live?))).collect();

    let mut listing = Listing::new(&inventory.account, &inventory.region, resources);
    let owner_gap = inventory.stacks.listing.as_ref().and_then(|stacks| stacks.gap.as_ref());
    listing.gaps.extend(unread_owner.map(|why| match owner_gap {
        Some(gap) => (None, Gap::new(gap.reason, format!("{why}: {}", gap.detail))),
        None => (None, Gap::new(GapReason::Failed, why)),
    }));
    for whole in types.iter().filter_map(|name| Mapping::family(name).first()).filter(|whole| inventory.holds(whole)) {
        let type_name = whole.model_type().to_owned();
        listing.left_to_terraform.extend((finder.has_states && !whole.is_bare()).then(|| type_name.clone()));
        match listing_gap(inventory, &type_name) {
            Some(gap) => listing.gaps.push((Some(type_name), gap)),
            None => drop(listing.types.insert(type_name)),
        }
    }
    listing
}

fn listing_gap(inventory: &Inventory, model_type: &str) -> Option<Gap> {
    let listing = inventory.holdings.get(model_type).and_then(|holding| holding.listing.as_ref());
    listing.map_or(Some(Gap::new(GapReason::NotRead, "it has not been listed")), |listing| listing.gap.clone())
}

/// The instances that have no mapping, by their `id` and their `arn`: each one's type, and it as a manager.
type Unmapped<'w> = HashMap<&'w str, Vec<(&'w str, Manager)>>;

fn unmapped<'w>(inventory: &Inventory, workspaces: &'w [Workspace]) -> Unmapped<'w> {
    let mut unmapped = Unmapped::new();
    for workspace in workspaces {
        for placed in workspace.instances().iter().filter(|placed| placed.mapping.is_none()) {
            if workspace.presence(placed, &inventory.account, &inventory.region) == Presence::Elsewhere {
                continue;
            }
            let instance = &placed.instance;
            let manager =
                Manager::Terraform { address: instance.address.clone(), label: workspace.upload.label.clone() };
            for id in ["id", "arn"].into_iter().filter_map(|name| instance.attributes.get(name)?.as_str()) {
                unmapped.entry(id).or_default().push((&instance.type_name, manager.clone()));
            }
        }
    }
    unmapped
}

struct ManagerFinder<'a> {
    inventory: &'a Inventory,
    has_states: bool,
    unmapped: Unmapped<'a>,
}

impl ManagerFinder<'_> {
    fn resource(&self, row: &Row, live: Live) -> Resource {
        let Live { mapping, identifier, item, view } = live;
        let (id, names) = (item.physical_id.as_deref().unwrap_or(identifier), item.names(identifier));
        let stack = row.stack.and_then(|owner| self.inventory.stacks.summaries.get(owner.split('/').next()?));
        let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
        let manager = match row.status {
            Status::Managed | Status::Drifted => {
                Manager::Terraform { address: text(row.address), label: text(row.label) }
            }
            Status::ManagedElsewhere => {
                Manager::Stack { resource: text(row.stack), tool: stack.map_or(Tool::CloudFormation, |it| it.tool) }
            }
            Status::AwsDefault => {
                Manager::Aws { maker: text(row.note.as_deref().and_then(|it| it.strip_suffix(" made it"))) }
            }
            _ if let Some(manager) = self.in_a_state(mapping.model_type(), &names) => manager.clone(),
            Status::Unmanaged if !row.is_doubtful => self.doubt(live).map_or(Manager::Nobody, Manager::Unknown),
            _ => Manager::Unknown(Gap::new(GapReason::NotRead, text(row.note.as_deref()))),
        };
        let creator = item.creator.as_ref();
        let by_name = || Some(ChangedBy { actor: Some(creator?.name.clone()?), ..ChangedBy::default() });
        Resource {
            type_name: mapping.model_type().to_owned(),
            id: id.to_owned(),
            identifier: identifier.to_owned(),
            manager,
            is_of_sam: stack.is_some_and(|stack| stack.is_of_sam),
            parent: Parent::of(mapping.model_type(), id, &view.attributes),
            severity: mapping.rule.severity.unwrap_or(Severity::Low),
            first_seen: view.first_seen,
            owner: row.owner.as_ref().filter(|owner| owner.source != OwnerSource::CloudTrail).map(|it| it.name.clone()),
            created_by: creator.and_then(|creator| creator.call.clone()).or_else(by_name),
            names,
        }
    }

    /// Many a Terraform type has its parent's id for its own, so the two types must end in the same word.
    fn in_a_state(&self, model_type: &str, names: &[String]) -> Option<&Manager> {
        let noun = squashed(model_type.rsplit("::").next().unwrap_or_default());
        let is_alike = |type_name: &str| noun.ends_with(type_name.rsplit('_').next().unwrap_or(type_name));
        let mut candidates = names.iter().filter_map(|name| self.unmapped.get(name.as_str())).flatten();
        candidates.find(|(type_name, _)| is_alike(type_name)).map(|(_, manager)| manager)
    }

    /// Why a resource that no stack or state has may have a manager all the same.
    fn doubt(&self, Live { mapping, item, .. }: Live) -> Option<Gap> {
        if !self.has_states && item.creator.as_ref().is_some_and(|creator| creator.agent == Agent::Terraform) {
            return Some(Gap::new(GapReason::NotRead, "Terraform made it, and the store has no state of this account"));
        }
        let unread = item.read.as_ref().and_then(|read| read.gap.as_ref());
        if let Some(gap) = unread.filter(|gap| gap.reason != GapReason::Unsupported) {
            return Some(Gap::new(gap.reason, format!("its tags may name a manager: {}", gap.detail)));
        }
        let parent = mapping.parent().filter(|parent| self.inventory.holds(parent))?.model_type();
        listing_gap(self.inventory, parent)
            .map(|gap| Gap::new(gap.reason, format!("its parent, an {parent}, was not listed")))
    }
}
