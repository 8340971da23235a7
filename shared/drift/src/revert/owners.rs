//! What belongs to another stack, account or tool. A revert neither deletes nor overwrites it.

use std::collections::HashSet;

use driftfold_catalog::reading::Scope;
use driftfold_catalog::{Catalog, TypeSpec};
use driftfold_inventory::{ClaimIndex, Claimant};
use driftfold_model::arn::last_segment;
use driftfold_model::value::{any_leaf, items, scalar_text};
use driftfold_model::{Finding, Tier};
use serde_json::Value;

use super::refusal::Refusal;
use super::resource::Reverter;
use crate::diff::added::Family;
use crate::diff::could_be_another_stacks;
use crate::node::effect::{Effect, EffectKind};
use crate::node::layout::Layout;
use crate::read::{Child, Neighbours};
use crate::siblings::effects_with;
use crate::stack::{Resource, Stack};

const STACK_ID_TAG: &str = "aws:cloudformation:stack-id";
const STACK_NAME_TAG: &str = "aws:cloudformation:stack-name";
const MIN_ID_DIGITS: usize = 8;

/// What a write would delete or overwrite. It holds secrets in the clear.
pub struct Loss<'a> {
    pub type_name: &'a str,
    pub physical_id: &'a str,
    /// With `$id` and `$live`. An added resource also has `$parent`, and an element of a list is `$item`.
    pub scope: Scope,
    pub kind: LossKind<'a>,
}

pub enum LossKind<'a> {
    /// An added resource, with those of its ids that nothing else has.
    Resource { unique_ids: &'a [&'a str] },
    /// The value of a top-level property, or one element of it.
    Property { name: &'a str, is_declared: bool },
}

/// A record of what another tool manages.
pub trait OtherTool {
    /// Why the loss must not happen, if the tool manages the thing or might.
    fn objection(&self, loss: &Loss) -> Option<Refusal>;
}

/// What a revert knows of other owners, beyond what a check has read.
#[derive(Default)]
pub struct Owners {
    tool: Option<Box<dyn OtherTool>>,
    same_region: Vec<Resource>,
    other_regions: Vec<Resource>,
    has_unread_region: bool,
}

impl Owners {
    pub fn with_tool(self, tool: impl OtherTool + 'static) -> Self {
        Self { tool: Some(Box::new(tool)), ..self }
    }

    pub fn with_same_region(self, stacks: Neighbours, catalog: &Catalog) -> Self {
        Self { same_region: resources_of(stacks, catalog), ..self }
    }

    pub fn with_other_regions(self, stacks: Neighbours, catalog: &Catalog) -> Self {
        Self { has_unread_region: stacks.is_partial, other_regions: resources_of(stacks, catalog), ..self }
    }

    /// Whether a stack in another region could account for the finding, as it is about a global resource.
    pub fn spans_regions(finding: &Finding, catalog: &Catalog) -> bool {
        is_global(&catalog.get(&finding.resource.resource_type))
            && (finding.tier() == Tier::Added || could_be_another_stacks(finding))
    }

    /// For each of the stack's resources, the elements that stacks in other regions may have put in it.
    pub(super) fn remote_effects(&self, stack: &Stack) -> Vec<Vec<Effect>> {
        if self.other_regions.is_empty() {
            return vec![Vec::new(); stack.resources.len()];
        }
        let possible = |effect: Effect| match effect.kind {
            EffectKind::Element(element) | EffectKind::PossibleElement(element) => {
                Some(Effect { kind: EffectKind::PossibleElement(element), ..effect })
            }
            _ => None,
        };
        let remote: HashSet<&String> = self.other_regions.iter().map(|other| &other.logical_id).collect();
        let of_resource = |(resource, effects): (&Resource, Vec<Effect>)| {
            let is_remote = |effect: &Effect| is_global(&resource.spec) && remote.contains(&effect.by);
            effects.into_iter().filter(is_remote).filter_map(possible).collect()
        };
        stack.resources.iter().zip(effects_with(stack, &self.other_regions)).map(of_resource).collect()
    }

    /// `id` and `parent_id` are unmasked.
    pub(super) fn ensure_unowned(
        &self,
        family: &Family,
        child: &Child,
        id: &str,
        parent_id: &str,
    ) -> Result<(), Refusal> {
        let stack = family.stack;
        if let Some(owner) = child.possible_owner.clone().or_else(|| stack_in_tags(stack, &child.live)) {
            return Err(Refusal::Shared(owner));
        }
        if is_global(&stack.child_spec(family.type_name)) {
            self.ensure_unclaimed_elsewhere(family, child.key.as_deref().unwrap_or(id))?;
        }
        let is_own_id = |part: &&str| is_unique_id(part) && last_segment(part) != last_segment(parent_id);
        let unique_ids: Vec<&str> = id.split('|').filter(is_own_id).collect();
        // To delete a listener is to delete its rules, whoever declared them.
        let mut names_it = |leaf: &Value| leaf.as_str().is_some_and(|text| unique_ids.contains(&text));
        if let Some(user) = self.same_region.iter().find(|other| any_leaf(&other.declared, &mut names_it)) {
            return Err(Refusal::Shared(user.logical_id.clone()));
        }
        let scope = Scope::of_stack(&stack.info.id)
            .with("id", Value::from(id))
            .with("parent", Value::from(parent_id))
            .with("live", stack.secret_table.reveal(&child.live));
        let kind = LossKind::Resource { unique_ids: &unique_ids };
        self.ask_tool(&Loss { type_name: family.type_name, physical_id: id, scope, kind })
    }

    fn ensure_unclaimed_elsewhere(&self, family: &Family, key: &str) -> Result<(), Refusal> {
        let Some(rule) = family.rule() else { return Ok(()) };
        let (scope, mut claims) = (Scope::of_stack(&family.stack.info.id), ClaimIndex::default());
        for other in &self.other_regions {
            let claimant = Claimant {
                name: &other.logical_id,
                type_name: &other.spec.type_name,
                physical_id: other.read.physical_id.as_deref(),
                declared: &other.declared,
            };
            claims.add_children(rule, claimant, &scope).map_err(|_| Refusal::Shared(other.logical_id.clone()))?;
        }
        match claims.possible_stack_resource(&rule.type_name, key) {
            Some(owner) => Err(Refusal::Shared(owner.to_owned())),
            None if self.has_unread_region => Err(Refusal::of_unread_regions()),
            None => Ok(()),
        }
    }

    fn ask_tool(&self, loss: &Loss) -> Result<(), Refusal> {
        self.tool.as_ref().and_then(|tool| tool.objection(loss)).map_or(Ok(()), Err)
    }
}

impl Reverter<'_> {
    /// Refuses if `wanted` lacks a part of the finding's property that is, or may be, another's.
    pub(super) fn ensure_loses_only_ours(&self, finding: &Finding, wanted: &Value) -> Result<(), Refusal> {
        let (root, name) = (self.subject.root(), finding.property());
        let (list, before, after) = (root.key(name), self.raw.get(name), wanted.get(name));
        let Some(Value::Array(elements)) = before else {
            // A list or a document may hold more than the template's part.
            let is_scalar = finding.actual().is_none_or(|actual| scalar_text(actual).is_some());
            let is_declared = finding.tier() == Tier::Declared && is_scalar;
            return before.map_or(Ok(()), |_| self.ensure_may_lose(name, None, is_declared));
        };
        let layout = Layout::of(&list);
        let declared_names: HashSet<_> =
            list.declared.map_or(&[][..], items).iter().filter_map(|element| layout.identity(element)).collect();
        let kept: HashSet<&Value> = after.map_or(&[][..], items).iter().collect();
        for element in elements.iter().filter(|element| !kept.contains(element)) {
            let identity = layout.identity(element);
            let is_declared = identity.as_ref().is_some_and(|name| declared_names.contains(name));
            if !is_declared {
                self.is_no_namesake(&list.child(layout.step(None, None, identity.as_deref()), None, Some(element)))?;
            }
            self.ensure_may_lose(name, Some(element), is_declared)?;
        }
        Ok(())
    }

    fn ensure_may_lose(&self, name: &str, element: Option<&Value>, is_declared: bool) -> Result<(), Refusal> {
        let (stack, resource, owners) = (self.subject.stack, self.subject.resource, self.planner.owners);
        let type_name = &resource.spec.type_name;
        let is_contributed = || !is_declared && Catalog::is_contributed_to(type_name, name);
        if stack.neighbours.is_partial && is_contributed() {
            return Err(Refusal::of_unread_stacks());
        }
        if owners.has_unread_region && is_global(&resource.spec) && is_contributed() {
            return Err(Refusal::of_unread_regions());
        }
        let item = element.map(|element| stack.secret_table.reveal(element)).unwrap_or_default();
        owners.ask_tool(&Loss {
            type_name,
            physical_id: &crate::revert::revealed(stack, resource.read.physical_id.as_deref().unwrap_or_default()),
            scope: self.scope.clone().with("live", stack.secret_table.reveal(self.raw)).with("item", item),
            kind: LossKind::Property { name, is_declared },
        })
    }
}

/// An ARN, a URL or an id that AWS drew at random, as against a name that many things may have.
pub fn is_unique_id(text: &str) -> bool {
    let tail = text.rsplit('-').next().unwrap_or_default();
    let is_random = tail.len() >= MIN_ID_DIGITS && tail.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_hosted_zone = text.len() > MIN_ID_DIGITS
        && text.starts_with('Z')
        && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    text.starts_with("arn:")
        || text.starts_with("https://")
        || is_random && !driftfold_model::is_account(text)
        || is_hosted_zone
}

fn is_global(spec: &TypeSpec) -> bool {
    spec.inventory.as_ref().is_some_and(|listing| listing.global)
}

fn resources_of(stacks: Neighbours, catalog: &Catalog) -> Vec<Resource> {
    stacks.resources.into_iter().map(|other| Resource::of_neighbour(other, catalog)).collect()
}

/// The stack that CloudFormation's own tags name, unless it is this one.
fn stack_in_tags(stack: &Stack, model: &Value) -> Option<String> {
    let tag = |key: &str| {
        let in_list = |tags: &'_ Value| {
            items(tags).iter().find(|tag| tag["Key"] == key).and_then(|tag| tag["Value"].as_str()).map(str::to_owned)
        };
        let tags = model.get("Tags")?;
        tags[key].as_str().map(str::to_owned).or_else(|| in_list(tags))
    };
    let id = &stack.info.id;
    let (theirs, ours) = tag(STACK_ID_TAG).map(|it| (it, &id.id)).or_else(|| Some((tag(STACK_NAME_TAG)?, &id.name)))?;
    (theirs != *ours).then(|| format!("the stack {theirs}, which its tags name"))
}
