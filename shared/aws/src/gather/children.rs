//! Lists what lives under each resource, and finds out who declared it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use driftfold_catalog::reading::{Found, Identifier, Scope, conform};
use driftfold_catalog::{Children, TypeSpec, is_custom_resource};
use driftfold_cloudformation::Snapshot;
use driftfold_cloudformation::template::Declaration;
use driftfold_drift::read::{Child, Listing, Neighbours};
use driftfold_drift::revert::UNREAD_STACKS;
use driftfold_inventory::{ClaimIndex, Claimant};
use driftfold_model::{Gap, GapReason, is_region};
use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::Value;

use super::resource::ReadTarget;
use super::rounds::physical_id;
use super::{Gatherer, RESOURCES_AT_ONCE};
use crate::session::Region;

/// For more children than this, reading the other stacks' templates takes fewer calls than asking about each.
const MAX_LOOKUPS: usize = 20;

/// A listed child, and what is known of its owner.
struct Claimed {
    found: Found,
    /// The resource that declares it.
    owner: Option<String>,
    possible_owner: Option<String>,
}

impl Gatherer<'_> {
    pub(super) async fn list_children(&self, declarations: &[Declaration], snapshot: &mut Snapshot) {
        let mut due = Vec::new();
        for parent in declarations.iter().filter(|it| self.judges(it)) {
            let (spec, read) = (self.spec(&parent.resource_type, snapshot), snapshot.resources.get(&parent.logical_id));
            let is_unlisted = read.is_some_and(|read| read.live.is_some() && read.children.is_empty());
            due.extend((0..spec.children.len()).filter(|_| is_unlisted).map(|rule| (parent, Arc::clone(&spec), rule)));
        }
        // What the stack itself claims is the same under each parent of a type.
        let claims: HashMap<_, _> =
            due.iter().map(|(parent, _, rule)| ((&parent.resource_type, *rule), OnceCell::new())).collect();
        let list = async |(parent, spec, index): (&Declaration, Arc<TypeSpec>, usize)| {
            let (rule, live) = (&spec.children[index], snapshot.resources[&parent.logical_id].live.clone());
            let scope = self.scope_of(parent, declarations, snapshot).with("live", live.unwrap_or_default());
            let ours = || {
                claims[&(&parent.resource_type, index)].get_or_init(|| self.own_claims(rule, declarations, snapshot))
            };
            let found = self.in_time(self.children(rule, scope, ours)).await.flatten();
            (parent.logical_id.clone(), rule.type_name.clone(), found)
        };
        let at_once = if self.options.serial_children { 1 } else { RESOURCES_AT_ONCE };
        let listings: Vec<_> = stream::iter(due).map(list).buffered(at_once).collect().await;
        for (logical_id, type_name, found) in listings {
            let listing: &mut Listing =
                snapshot.resources.entry(logical_id).or_default().children.entry(type_name).or_default();
            match found {
                Ok(found) => listing.found.extend(found),
                Err(gap) => listing.gap = Some(gap),
            }
        }
    }

    fn own_claims(
        &self,
        rule: &Children,
        declarations: &[Declaration],
        snapshot: &Snapshot,
    ) -> Result<ClaimIndex, Gap> {
        let mut ours = ClaimIndex::default();
        for declaration in declarations {
            let claimant = Claimant {
                name: &declaration.logical_id,
                type_name: &declaration.resource_type,
                physical_id: physical_id(declaration, snapshot),
                declared: &declaration.properties,
            };
            ours.add_children(rule, claimant, &self.scope)?;
        }
        Ok(ours)
    }

    async fn children<'c>(
        &self,
        rule: &Children,
        parent: Scope,
        ours: impl FnOnce() -> &'c Result<ClaimIndex, Gap>,
    ) -> Result<Vec<Child>, Gap> {
        let found = Found::all(rule, &self.answers.about_existing(&rule.calls, parent).await?)?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        let ours = ours().as_ref().map_err(Gap::clone)?;
        self.identify(rule, found, ours).await
    }

    /// Finds the owner of each child, and reads those that have none.
    pub(super) async fn identify(
        &self,
        rule: &Children,
        found: Vec<Found>,
        ours: &ClaimIndex,
    ) -> Result<Vec<Child>, Gap> {
        let claimed = |found: Found| Claimed {
            owner: ours.possible_stack_resource(&rule.type_name, found.key()).map(str::to_owned),
            possible_owner: found.account_other_than(&self.stack.info.id.account).map(|id| format!("account {id}")),
            found,
        };
        let mut children: Vec<Claimed> = found.into_iter().map(claimed).collect();
        let unclaimed = children.iter_mut().filter(|child| child.owner.is_none()).collect();
        let unsettled = self.ask_for_owners(rule, unclaimed).await?;
        if !unsettled.is_empty() {
            self.search_other_templates(rule, unsettled).await?;
        }
        Ok(join_all(children.into_iter().map(|child| self.read_child(rule, child))).await)
    }

    /// Asks CloudFormation, and returns the children that a stack of this region may still declare.
    async fn ask_for_owners<'c>(
        &self,
        rule: &Children,
        unclaimed: Vec<&'c mut Claimed>,
    ) -> Result<Vec<&'c mut Claimed>, Gap> {
        let is_few = rule.is_claimed_by_physical_id() && unclaimed.len() <= MAX_LOOKUPS;
        let ask = |child: &'c mut Claimed| async move {
            // Only this region's templates are read, so CloudFormation is the one source for any other.
            if let Some(region) = child.found.region.clone().filter(|it| is_region(it) && *it != self.region.name) {
                match self.ask_for_owner(&self.session.region(&region), rule, &child.found).await? {
                    Owner::Known(owner) => child.owner = owner,
                    Owner::Unsure => {
                        child.possible_owner.get_or_insert(format!("a stack in {region}, which could not be asked"));
                    }
                }
            }
            if child.owner.is_none() && is_few {
                let Owner::Known(owner) = self.ask_for_owner(&self.region, rule, &child.found).await? else {
                    return Ok(Some(child));
                };
                child.owner = owner;
                return Ok(None);
            }
            Ok(child.owner.is_none().then_some(child))
        };
        join_all(unclaimed.into_iter().map(ask)).await.into_iter().filter_map(Result::transpose).collect()
    }

    async fn search_other_templates(&self, rule: &Children, mut children: Vec<&mut Claimed>) -> Result<(), Gap> {
        let (neighbours, mut theirs) = (self.neighbours().await, ClaimIndex::default());
        let mut unread = neighbours.is_partial.then(|| UNREAD_STACKS.to_owned());
        for other in &neighbours.resources {
            let owner = format!("{}/{}", other.stack, other.logical_id);
            let claimant = Claimant {
                name: &owner,
                type_name: &other.resource_type,
                physical_id: other.physical_id.as_deref(),
                declared: &other.properties,
            };
            // A fault in another team's template is no reason to stop looking.
            if theirs.add_children(rule, claimant, &self.scope).is_err() {
                unread = Some(owner);
            }
        }
        for Claimed { found, owner, possible_owner } in children.iter_mut().map(|child| &mut **child) {
            *owner = theirs.stack_resource(&rule.type_name, found.key()).map(str::to_owned);
            let possible = theirs.possible_stack_resource(&rule.type_name, found.key()).or(unread.as_deref());
            *possible_owner = possible_owner.take().or(possible.map(str::to_owned));
        }
        let is_open = children.iter().any(|child| child.owner.is_none());
        let could_claim = |type_name: &str| rule.claims().iter().any(|(claimant, _)| *claimant == type_name);
        let gap = neighbours.gap.clone().or_else(|| Neighbours::unreadable_gap(&neighbours.unreadable, could_claim));
        gap.filter(|_| is_open).map_or(Ok(()), Err)
    }

    async fn ask_for_owner(&self, region: &Region, rule: &Children, child: &Found) -> Result<Owner, Gap> {
        match region.resources_with_id(child.key()).await {
            Ok(None) => Ok(Owner::Known(None)),
            Ok(Some(resources)) => {
                let can_claim = |type_name: &str| {
                    is_custom_resource(type_name) || rule.claims().iter().any(|(it, _)| *it == type_name)
                };
                let owner = resources.into_iter().find(|resource| can_claim(&resource.resource_type));
                // CloudFormation names one stack, although several may use a name for different things.
                Ok(owner.map_or(Owner::Unsure, |owner| Owner::Known(Some(owner.label))))
            }
            Err(error) if error.is_transient() => Err(error.gap_of_action()),
            Err(error) => {
                tracing::warn!(%error, "cannot ask which stack has a resource");
                Ok(Owner::Unsure)
            }
        }
    }

    async fn read_child(&self, rule: &Children, Claimed { found, owner, possible_owner }: Claimed) -> Child {
        if owner.is_some() {
            return Child { id: found.id, owner, ..Child::default() };
        }
        let spec = self.catalog.get(&rule.type_name);
        let listed =
            conform(&spec, if found.model.is_object() { found.model } else { Value::Object(Default::default()) });
        let read = match rule.complete {
            true => None,
            false => {
                let scope =
                    self.scope.of_resource(Some(&found.id), &listed).with("peers", Value::from([found.id.as_str()]));
                let identifier = Some(Identifier { text: found.id.clone(), is_sure: true });
                let target = ReadTarget { spec: &spec, declared: &listed, identifier, physical_id: &found.id, scope };
                let read = self.read(&target).await;
                // With a part missing, the model would seem to have changed.
                read.live.filter(|_| read.unread.values().all(|gap| gap.reason == GapReason::OptIn))
            }
        };
        let model_read_failed = !rule.complete && read.is_none();
        Child {
            id: found.id,
            owner: None,
            label: found.label,
            live: read.unwrap_or(listed),
            model_read_failed,
            possible_owner,
            key: found.key,
        }
    }
}

enum Owner {
    Known(Option<String>),
    Unsure,
}
