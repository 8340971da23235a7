//! Reading one resource again just before its write, and telling whether it has moved.

use std::collections::HashSet;
use std::sync::Arc;

use driftfold_catalog::TypeSpec;
use driftfold_catalog::reading::{Identifier, Scope};
use driftfold_masking::mask_id;
use driftfold_model::Finding;
use driftfold_model::value::{embedded_json, scalar_text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Op, revealed};
use crate::read::{Child, ResourceRead};
use crate::secrets::no_echo::mask_no_echo_values;
use crate::secrets::tags::mask_stack_tags;
use crate::secrets::{mask_ruled, mask_text};
use crate::stack::{Resource, Stack};

/// What it takes to read a finding's resource. It holds secrets in the clear.
pub struct Reread {
    /// This and the next four are of the template's resource: for an added one, its parent.
    pub spec: Arc<TypeSpec>,
    pub physical_id: String,
    pub declared: Value,
    pub identifier: Option<Identifier>,
    pub scope: Scope,
    /// The type and the id of an added resource.
    pub child: Option<(String, String)>,
}

/// A new read, not yet masked.
pub enum Fresh {
    Resource(ResourceRead),
    /// `None` when it is gone. The value is what its rule's `backup` gave.
    Child(Option<(Child, Option<Value>)>),
}

impl Reread {
    pub fn of(stack: &Stack, finding: &Finding) -> Option<Self> {
        let resource = stack.resources.iter().find(|resource| resource.logical_id == finding.owner())?;
        let (of_stack, declared) = (Scope::of_stack(&stack.info.id), stack.secret_table.reveal(&resource.declared));
        let physical_id = revealed(stack, resource.read.physical_id.as_deref()?);
        let scope = of_stack.of_resource(Some(&physical_id), &declared).with("peers", Value::from([&*physical_id]));
        let child_id = finding.resource.physical_id.as_ref().filter(|_| finding.parent_logical_id().is_some());
        Some(Self {
            spec: Arc::clone(&resource.spec),
            identifier: Identifier::derive(&resource.spec, &of_stack, &physical_id, &declared),
            scope: match child_id {
                Some(_) => scope.with("live", stack.secret_table.reveal(resource.read.live.as_ref()?)),
                None => scope,
            },
            child: child_id.map(|id| (finding.resource.resource_type.clone(), revealed(stack, id))),
            physical_id,
            declared,
        })
    }
}

/// All that is known of a resource before it is deleted, with its secrets masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backup {
    /// As it was read, before anything was folded away.
    pub model: Value,
    /// What the service's own API says of it, where the model leaves something out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

impl Stack {
    /// Masks a new read of the finding's resource, and puts it in place of the old one. An added one gives its backup.
    pub fn merge_fresh(&mut self, finding: &Finding, fresh: Fresh) -> Option<Backup> {
        let index = self.resources.iter().position(|resource| resource.logical_id == finding.owner())?;
        match fresh {
            Fresh::Resource(read) => {
                self.merge_read(index, read);
                None
            }
            Fresh::Child(found) => {
                let masked = found.map(|(child, details)| self.masked_child(index, finding, child, details));
                let listing = self.resources[index].read.children.get_mut(&finding.resource.resource_type)?;
                listing.found.retain(|child| Some(&child.id) != finding.resource.physical_id.as_ref());
                let (child, backup) = masked?;
                listing.found.push(child);
                Some(backup)
            }
        }
    }

    fn merge_read(&mut self, index: usize, read: ResourceRead) {
        let plain = read.live.clone();
        let Resource { read: old, spec, .. } = &mut self.resources[index];
        let mut secret_id = old.physical_id.as_deref().filter(|_| spec.secret_id).map(Value::from);
        secret_id = secret_id.map(|id| self.secret_table.reveal(&id));
        *old =
            ResourceRead { physical_id: old.physical_id.take(), children: std::mem::take(&mut old.children), ..read };
        if let Some(Value::String(id)) = &mut secret_id {
            mask_id(self.secret_table.key(), id, old.live.as_mut(), None);
        }
        mask_no_echo_values(self);
        mask_stack_tags(self);
        let Resource { read, spec, .. } = &mut self.resources[index];
        mask_ruled(spec, &mut Value::Null, read.live.as_mut());
        plain.iter().zip(&read.live).for_each(|(plain, masked)| self.secret_table.learn(plain, masked));
    }

    fn masked_child(
        &mut self,
        parent: usize,
        finding: &Finding,
        mut child: Child,
        mut details: Option<Value>,
    ) -> (Child, Backup) {
        let (spec, plain) = (self.child_spec(&finding.resource.resource_type), child.live.clone());
        if spec.secret_id {
            mask_id(self.secret_table.key(), &mut child.id, Some(&mut child.live), child.label.as_mut());
        }
        child.label.iter_mut().for_each(|label| mask_text(self.secret_table.key(), label));
        mask_ruled(&spec, &mut Value::Null, Some(&mut child.live));
        self.secret_table.learn(&plain, &child.live);
        if let Some(details) = &mut details {
            // They may repeat the parent's configuration, as a function's version does.
            for spec in [&spec, &self.resources[parent].spec] {
                mask_ruled(spec, &mut Value::Null, Some(details));
            }
        }
        let backup = Backup { model: child.live.clone(), details };
        (child, backup)
    }
}

/// Whether the finding's live value holds nothing but what the ops were to overwrite or to write.
///
/// That is how a resource looks when a part of the same revert has reached it already.
pub fn holds_nothing_new<'o>(finding: &Finding, known: impl IntoIterator<Item = &'o Op>) -> bool {
    let (mut old, mut new) = (HashSet::new(), HashSet::new());
    for op in known {
        let values = [op.finding.actual(), op.finding.desired(), op.action.value()];
        values.into_iter().flatten().for_each(|value| add_leaves("", value, &mut old));
    }
    finding.actual().into_iter().for_each(|value| add_leaves("", value, &mut new));
    new.is_subset(&old)
}

/// Each scalar, with the keys that lead to it.
fn add_leaves(trail: &str, value: &Value, leaves: &mut HashSet<(String, String)>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_leaves(trail, item, leaves)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| add_leaves(&format!("{trail}/{name}"), field, leaves));
        }
        scalar => match scalar.as_str().and_then(embedded_json) {
            Some(inner) => add_leaves(trail, &inner, leaves),
            None => leaves.extend(scalar_text(scalar).map(|text| (trail.to_owned(), text.into_owned()))),
        },
    }
}

/// Whether a write to the first finding's resource can show in a read of the second's.
pub fn shows_in(stack: &Stack, written: &Finding, read: &Finding) -> bool {
    let resource = stack.resources.iter().find(|resource| resource.logical_id == written.resource.logical_id);
    let spec = resource.map_or_else(|| stack.child_spec(&written.resource.resource_type), |it| Arc::clone(&it.spec));
    let is_kin = written.parent_logical_id().is_some() && written.parent_logical_id() == read.parent_logical_id();
    is_kin || spec.contributions.iter().any(|rule| rule.to == read.resource.resource_type)
}
