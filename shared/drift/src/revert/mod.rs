//! Works out the writes that would undo some findings, and why others cannot be undone.

mod guards;
mod literal;
mod patch;
mod refusal;
mod resource;
mod wanted;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::literal::placeholder_in;
pub use self::refusal::Refusal;
use self::resource::Reverter;
use crate::baseline::{Baseline, ResourceBaseline};
use crate::catalog::Call;
use crate::diff::added::Family;
use crate::diff::for_each_resource;
use crate::finding::{Finding, Tier};
use crate::ignore::IgnoreRules;
use crate::reading::{Identifier, Scope};
use crate::snapshot::Child;
use crate::stack::Stack;

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    pub refused: Vec<(Finding, Refusal)>,
}

/// All that is done to one resource.
pub struct Change {
    /// Never empty.
    pub ops: Vec<Op>,
    pub writes: Vec<Write>,
}

/// The undoing of one finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Op {
    pub finding: Finding,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", tag = "action", content = "value")]
pub enum Action {
    /// Writes the declared or recorded value.
    Set(Value),
    /// Takes an undeclared value off, by writing what AWS has without it.
    Reset(Value),
    Remove,
    /// Deletes an added resource.
    Delete,
}

/// It holds secrets in the clear, and so can be neither printed nor stored.
pub enum Write {
    /// An RFC 6902 patch for Cloud Control.
    Patch {
        identifier: String,
        patch: Value,
    },
    Delete {
        identifier: String,
    },
    Calls {
        calls: Vec<Call>,
        scope: Scope,
    },
}

impl Plan {
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.changes.iter().flat_map(|change| &change.ops)
    }

    fn add(&mut self, finding: &Finding, outcome: Result<(Action, Vec<Write>), Refusal>) {
        match outcome {
            Ok((action, writes)) => {
                self.changes.push(Change { ops: vec![Op { finding: finding.clone(), action }], writes })
            }
            Err(refusal) => self.refused.push((finding.clone(), refusal)),
        }
    }
}

impl Change {
    /// Any one of its findings, for what they all say of the resource.
    pub fn resource(&self) -> &Finding {
        &self.ops[0].finding
    }

    pub fn is_deletion(&self) -> bool {
        self.ops[0].action == Action::Delete
    }
}

/// Updates come before deletions, since one may let go of what the other deletes.
pub fn plan(stack: &Stack, baseline: Option<&Baseline>, ignore: &IgnoreRules, findings: &[Finding]) -> Plan {
    let mut plan = Plan::default();
    let (outdated, findings): (Vec<&Finding>, Vec<_>) = findings.iter().partition(|it| is_outdated(it));
    outdated.into_iter().for_each(|finding| plan.add(finding, Err(Refusal::DeployedSince)));
    for_each_resource(stack, |resource, read| {
        let is_own = |finding: &&Finding| finding.logical_id == resource.logical_id;
        let own: Vec<&Finding> = findings.iter().copied().filter(is_own).collect();
        let (Some((subject, _)), Some(raw)) = (read, &resource.read.live) else {
            return own.into_iter().for_each(|finding| plan.add(finding, Err(Refusal::Deleted)));
        };
        let recorded = baseline.and_then(|baseline| baseline.of(resource));
        if let Some(first) = own.first() {
            let is_ignored = &|place: &crate::diff::place::Place| ignore.cover(&stack.info.id, first, place);
            let (scope, declared) = (Scope::of_stack(&stack.info.id), stack.vault.reveal(&resource.declared));
            let physical_id = revealed(stack, resource.read.physical_id.as_deref().unwrap_or_default());
            let identifier = Identifier::derive(&resource.knowledge, &scope, &physical_id, &declared).map(|it| it.text);
            let scope = scope.of_resource(Some(&physical_id), &declared);
            let undone = Reverter { subject, raw, recorded, identifier, scope, is_ignored }.undo(&own);
            plan.changes.extend(undone.changes);
            plan.refused.extend(undone.refused);
        }
        for finding in findings.iter().filter(|it| it.parent_logical_id.as_ref() == Some(&resource.logical_id)) {
            let family = Family { stack, parent: resource, type_name: &finding.resource_type };
            plan.add(finding, undo_added(&family, finding));
        }
    });
    plan.changes.sort_by_key(Change::is_deletion);
    plan
}

/// Whether undoing it would write a recorded value that a deploy may have removed.
fn is_outdated(finding: &Finding) -> bool {
    finding.deployed_since && finding.desired.is_some() && finding.tier != Tier::Declared
}

/// One that was accepted is put back as it was recorded. Any other is deleted.
fn undo_added(family: &Family, finding: &Finding) -> Result<(Action, Vec<Write>), Refusal> {
    let found = family.parent.read.children.get(family.type_name).into_iter().flat_map(|listing| &listing.found);
    let mut found = found.filter(|child| Some(&child.id) == finding.physical_id.as_ref());
    let child = found.next().filter(|_| finding.tier == Tier::Added).ok_or(Refusal::Gone)?;
    if child.model_read_failed {
        return Err(Refusal::Unread);
    }
    if child.may_have_owner {
        return Err(Refusal::of_unread_stacks());
    }
    let (stack, id) = (family.stack, revealed(family.stack, &child.id));
    let model = stack.vault.reveal(finding.desired.as_ref().unwrap_or(&child.live));
    let parent = revealed(stack, family.parent.read.physical_id.as_deref().unwrap_or_default());
    let scope = Scope::of_stack(&stack.info.id).of_resource(Some(&id), &model).with("parent", Value::from(parent));
    if let Some(recorded) = &finding.desired {
        return Ok((Action::Set(recorded.clone()), restore_child(family, child, recorded, id, scope)?));
    }
    let knowledge = stack.child_knowledge(family.type_name);
    let write = match &knowledge.deleter {
        Some(deleter) => Write::Calls { calls: deleter.calls.clone(), scope: scope.with("live", model) },
        None if knowledge.cloud_control_can("delete") => Write::Delete { identifier: id },
        None => return Err(Refusal::Unsupported),
    };
    Ok((Action::Delete, vec![write]))
}

fn restore_child(
    family: &Family,
    child: &Child,
    then: &Value,
    id: String,
    scope: Scope,
) -> Result<Vec<Write>, Refusal> {
    let changes = family.changes(child, then);
    let recorded = ResourceBaseline { live: then.clone(), ..ResourceBaseline::default() };
    let undone = family.as_resource(child, |subject, _| {
        let (raw, recorded, identifier) = (&child.live, Some(&recorded), Some(id));
        let reverter = Reverter { subject, raw, recorded, identifier, scope, is_ignored: &|_| false };
        reverter.undo(&changes.iter().collect::<Vec<_>>())
    });
    match undone.refused.into_iter().next() {
        Some((_, refusal)) => Err(refusal),
        None => Ok(undone.changes.into_iter().flat_map(|change| change.writes).collect()),
    }
}

fn revealed(stack: &Stack, id: &str) -> String {
    stack.vault.reveal(&id.into()).as_str().unwrap_or(id).to_owned()
}
