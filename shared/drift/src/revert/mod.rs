//! Works out the writes that would undo some findings, and why others cannot be undone.

mod guards;
mod irreversible;
mod literal;
mod owners;
mod patch;
mod refusal;
mod reread;
mod resource;
mod wanted;

use driftfold_catalog::Call;
use driftfold_catalog::reading::{Identifier, Scope};
use driftfold_model::{Finding, Target, Tier};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::irreversible::Irreversible;
pub use self::literal::placeholder_in;
pub use self::owners::{Loss, LossKind, OtherTool, Owners, is_unique_id};
pub use self::refusal::{Refusal, UNREAD_STACKS};
pub use self::reread::{Backup, Fresh, Reread, holds_nothing_new, shows_in};
use self::resource::Reverter;
use crate::baseline::{Baseline, ResourceBaseline};
use crate::diff::added::Family;
use crate::diff::for_each_resource;
use crate::exceptions::Exceptions;
use crate::node::{DiffNode, Subject};
use crate::read::Child;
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
    /// How many ops and how many writes [`Change::first_step`] has.
    first_step: (usize, usize),
}

/// The undoing of one finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Op {
    pub finding: Finding,
    #[serde(flatten)]
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub irreversible: Option<Irreversible>,
    /// Of a resource that is deleted. Only the history has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backup: Option<Backup>,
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

impl Op {
    /// Whether agreeing to this one is agreeing to the other.
    pub fn covers(&self, other: &Self) -> bool {
        self.finding.id == other.finding.id
            && self.action == other.action
            && (other.irreversible.is_none() || self.irreversible.is_some())
    }
}

impl Action {
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Set(value) | Self::Reset(value) => Some(value),
            Self::Remove | Self::Delete => None,
        }
    }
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

    fn add(&mut self, finding: &Finding, outcome: Result<Change, Refusal>) {
        match outcome {
            Ok(change) => self.changes.push(change),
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

    /// The writes to make before the resource is read again, and the ops that they carry out.
    pub fn first_step(&self) -> (&[Op], &[Write]) {
        (&self.ops[..self.first_step.0], &self.writes[..self.first_step.1])
    }
}

/// The plan by what a check has read, with nothing held back.
pub fn plan(stack: &Stack, baseline: Option<&Baseline>, ignore: &dyn Exceptions, findings: &[Finding]) -> Plan {
    Planner { stack, baseline, ignore, owners: &Owners::default(), allow_irreversible: true }.plan(findings)
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub stack: &'a Stack,
    pub baseline: Option<&'a Baseline>,
    pub ignore: &'a dyn Exceptions,
    pub owners: &'a Owners,
    pub allow_irreversible: bool,
}

impl Planner<'_> {
    /// Updates come before deletions, since one may let go of what the other deletes.
    pub fn plan(&self, findings: &[Finding]) -> Plan {
        let (stack, mut plan) = (self.stack, Plan::default());
        let (outdated, findings): (Vec<&Finding>, Vec<_>) = findings.iter().partition(|it| is_outdated(it));
        outdated.into_iter().for_each(|finding| plan.add(finding, Err(Refusal::DeployedSince)));
        let mut remote_effects = self.owners.remote_effects(stack).into_iter();
        for_each_resource(stack, |resource, read| {
            let remote_effects = remote_effects.next().unwrap_or_default();
            let is_own = |finding: &&Finding| finding.resource.logical_id == resource.logical_id;
            let own: Vec<&Finding> = findings.iter().copied().filter(is_own).collect();
            let (Some((subject, _)), Some(raw)) = (read, &resource.read.live) else {
                return own.into_iter().for_each(|finding| plan.add(finding, Err(Refusal::Deleted)));
            };
            if !own.is_empty() {
                let effects = [subject.effects, &remote_effects].concat();
                let undone = self.undo_own(&Subject { effects: &effects, ..*subject }, raw, &own);
                plan.changes.extend(undone.changes);
                plan.refused.extend(undone.refused);
            }
            for finding in findings.iter().filter(|it| it.parent_logical_id() == Some(&resource.logical_id)) {
                let family = Family { stack, parent: resource, type_name: &finding.resource.resource_type };
                plan.add(finding, self.undo_added(&family, finding));
            }
        });
        plan.changes.sort_by_key(Change::is_deletion);
        plan
    }

    fn undo_own(&self, subject: &Subject, raw: &Value, findings: &[&Finding]) -> Plan {
        let (stack, resource) = (self.stack, subject.resource);
        let recorded = self.baseline.and_then(|baseline| baseline.of(resource));
        let target = Target::from(&stack.info.id);
        let is_ignored = &|node: &DiffNode| self.ignore.cover(&target, findings[0], node);
        let (scope, declared) = (Scope::of_stack(&stack.info.id), stack.secret_table.reveal(&resource.declared));
        let physical_id = revealed(stack, resource.read.physical_id.as_deref().unwrap_or_default());
        let identifier = Identifier::derive(&resource.spec, &scope, &physical_id, &declared).map(|it| it.text);
        let scope = scope.of_resource(Some(&physical_id), &declared);
        Reverter { planner: self, subject, raw, recorded, identifier, scope, is_ignored }.undo(findings)
    }

    /// One that was accepted is put back as it was recorded. Any other is deleted.
    fn undo_added(&self, family: &Family, finding: &Finding) -> Result<Change, Refusal> {
        let found = family.parent.read.children.get(family.type_name).into_iter().flat_map(|listing| &listing.found);
        let mut found = found.filter(|child| Some(&child.id) == finding.resource.physical_id.as_ref());
        let child = found.next().filter(|_| finding.tier() == Tier::Added).ok_or(Refusal::Gone)?;
        let (stack, id) = (self.stack, revealed(self.stack, &child.id));
        let parent = revealed(stack, family.parent.read.physical_id.as_deref().unwrap_or_default());
        self.owners.ensure_unowned(family, child, &id, &parent)?;
        if child.model_read_failed {
            return Err(Refusal::Unread);
        }
        let model = stack.secret_table.reveal(finding.desired().unwrap_or(&child.live));
        let scope = Scope::of_stack(&stack.info.id).of_resource(Some(&id), &model).with("parent", Value::from(parent));
        let (action, irreversible, writes) = match finding.desired() {
            Some(recorded) => {
                let restored = self.restore_child(family, child, recorded, id, scope)?;
                let irreversible = restored.ops().find_map(|op| op.irreversible);
                let writes = restored.changes.into_iter().flat_map(|change| change.writes).collect();
                (Action::Set(recorded.clone()), irreversible, writes)
            }
            None => {
                let spec = stack.child_spec(family.type_name);
                let write = match &spec.deleter {
                    Some(deleter) => Write::Calls { calls: deleter.calls.clone(), scope: scope.with("live", model) },
                    None if spec.cloud_control_can("delete") => Write::Delete { identifier: id },
                    None => return Err(Refusal::Unsupported),
                };
                (Action::Delete, Some(Irreversible::Deletion), vec![write])
            }
        };
        let op = self.op(finding, action, irreversible)?;
        Ok(Change { ops: vec![op], first_step: (1, writes.len()), writes })
    }

    fn restore_child(
        &self,
        family: &Family,
        child: &Child,
        then: &Value,
        id: String,
        scope: Scope,
    ) -> Result<Plan, Refusal> {
        let changes = family.changes(child, then);
        let recorded = ResourceBaseline { live: then.clone(), ..ResourceBaseline::default() };
        let undone = family.as_resource(child, |subject, _| {
            let (raw, recorded, identifier) = (&child.live, Some(&recorded), Some(id));
            let reverter =
                Reverter { planner: self, subject, raw, recorded, identifier, scope, is_ignored: &|_| false };
            reverter.undo(&changes.iter().collect::<Vec<_>>())
        });
        match undone.refused.first() {
            Some((_, refusal)) => Err(refusal.clone()),
            None => Ok(undone),
        }
    }

    fn op(&self, finding: &Finding, action: Action, irreversible: Option<Irreversible>) -> Result<Op, Refusal> {
        match irreversible {
            Some(kind) if !self.allow_irreversible => Err(Refusal::Irreversible(kind)),
            _ => Ok(Op { finding: finding.clone(), action, irreversible, backup: None }),
        }
    }
}

/// Whether undoing it would write a recorded value that a deploy may have removed.
fn is_outdated(finding: &Finding) -> bool {
    finding.deployed_since() && finding.desired().is_some() && finding.tier() != Tier::Declared
}

fn revealed(stack: &Stack, id: &str) -> String {
    stack.secret_table.reveal(&id.into()).as_str().unwrap_or(id).to_owned()
}
