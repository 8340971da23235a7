//! Turns one resource's findings into writes, each by Cloud Control or by a writer.

use driftfold_catalog::reading::Scope;
use driftfold_model::path::select;
use driftfold_model::{Finding, Tier};
use serde_json::Value;

use super::guards::name_of;
use super::irreversible::Irreversible;
use super::refusal::Refusal;
use super::wanted::rivals;
use super::{Action, Change, Op, Plan, Planner, Write};
use crate::baseline::ResourceBaseline;
use crate::diff::ownership;
use crate::diff::raw_pointer::{Edit, RawPointer, at_finding, edited};
use crate::node::{Basis, DiffNode, Subject};

pub(super) struct Reverter<'a> {
    pub planner: &'a Planner<'a>,
    pub subject: &'a Subject<'a>,
    /// The read before it was normalised.
    pub raw: &'a Value,
    pub recorded: Option<&'a ResourceBaseline>,
    pub identifier: Option<String>,
    /// With its `$id` and `$declared`.
    pub scope: Scope,
    /// Whether an ignore rule covers a place in the resource.
    pub is_ignored: &'a dyn Fn(&DiffNode) -> bool,
}

struct Step {
    op: Op,
    edits: Vec<Edit>,
    /// Its position among the type's writers. `None` is Cloud Control.
    writer: Option<usize>,
}

impl Reverter<'_> {
    /// The plan has one change at most.
    pub fn undo(&self, findings: &[&Finding]) -> Plan {
        let (mut plan, mut steps) = (Plan::default(), Vec::new());
        for finding in findings {
            match at_finding(self.subject, finding, &|node| self.step(node, finding)) {
                Ok(step) => steps.push(step),
                Err(refusal) => plan.refused.push(((*finding).clone(), refusal)),
            }
        }
        // Cloud Control goes first, since its patch is tested against the read as it is now.
        steps.sort_by_key(|step| step.writer);
        let mut change = Change { ops: Vec::new(), writes: Vec::new(), first_step: (0, 0) };
        let mut live = self.raw.clone();
        for steps in steps.chunk_by(|a, b| a.writer == b.writer) {
            let write = |steps: &[&Step]| {
                let wanted = edited(&live, steps.iter().flat_map(|step| &step.edits));
                self.write(steps.first().and_then(|step| step.writer), &live, &wanted).map(|write| (write, wanted))
            };
            let mut steps: Vec<&Step> = steps.iter().collect();
            // Some findings can only be undone together. Failing that, one that is refused holds up no other.
            let outcome = write(&steps).or_else(|why| {
                steps.retain(|step| {
                    write(&[step]).map_err(|why| plan.refused.push((step.op.finding.clone(), why))).is_ok()
                });
                if steps.is_empty() { Err(why) } else { write(&steps) }
            });
            match outcome {
                Ok((write, wanted)) => {
                    if change.writes.is_empty() {
                        change.first_step = (steps.len(), 1);
                    }
                    change.writes.push(write);
                    change.ops.extend(steps.iter().map(|step| step.op.clone()));
                    live = wanted;
                }
                Err(why) => plan.refused.extend(steps.iter().map(|step| (step.op.finding.clone(), why.clone()))),
            }
        }
        plan.changes.extend((!change.ops.is_empty()).then_some(change));
        plan
    }

    fn step(&self, node: &DiffNode, finding: &Finding) -> Result<Step, Refusal> {
        if node.ancestry().any(|above| ownership::of(above).is_some()) {
            return Err(Refusal::Governed);
        }
        let writer = self.writer_of(node)?;
        let pointer = RawPointer::of(node, self.raw).ok_or(Refusal::Unplaced)?;
        if pointer.raw.is_none() {
            self.is_no_namesake(node)?;
            if finding.tier() == Tier::Declared
                && node.ancestry().filter_map(name_of).any(|name| self.is_doubtful(name))
            {
                return Err(Refusal::QuestionMark);
            }
        }
        let (action, value) = match finding.desired() {
            Some(declared) if finding.tier() == Tier::Declared => {
                (Action::Set(declared.clone()), self.restored_at(node, &pointer)?)
            }
            Some(recorded) => {
                (Action::Set(recorded.clone()), self.restored_at(&node.against(recorded, Basis::Record), &pointer)?)
            }
            None => {
                let value = self.cleared(node, pointer.raw)?;
                let removal = || value.clone().filter(|it| !it.is_array()).map_or(Action::Remove, Action::Reset);
                (self.stack_tag(node).map_or_else(removal, Action::Set), value)
            }
        };
        if value.as_ref() == pointer.raw {
            return Err(Refusal::Unplaced);
        }
        let removal = |name: String| Some(RawPointer::of(&node.up?.key(&name), self.raw)?.edit(None));
        let edits: Vec<Edit> = rivals(node).into_iter().filter_map(removal).chain([pointer.edit(value)]).collect();
        let wanted = edited(self.raw, &edits);
        if writer.is_none() && self.changes_create_only(&wanted) {
            return Err(Refusal::CreateOnly);
        }
        self.ensure_loses_only_ours(finding, &wanted)?;
        let op = self.planner.op(finding, action, Irreversible::of_update(self.subject, self.raw, &wanted))?;
        Ok(Step { op, edits, writer })
    }

    fn writer_of(&self, node: &DiffNode) -> Result<Option<usize>, Refusal> {
        let spec = &self.subject.resource.spec;
        let is_inside = |path: &String| node.ancestry().any(|above| above.is_at(path));
        match spec.writers.iter().position(|writer| writer.properties.iter().any(is_inside)) {
            Some(writer) => Ok(Some(writer)),
            None if !spec.can_set(node.path().property()) => Err(Refusal::NotAProperty),
            None if node.rules.is_create_only() => Err(Refusal::CreateOnly),
            None if spec.cloud_control_can("update") => Ok(None),
            None => Err(Refusal::Unsupported),
        }
    }

    fn changes_create_only(&self, wanted: &Value) -> bool {
        let schema = &self.subject.resource.spec.schema;
        schema.create_only.iter().any(|path| select(self.raw, path) != select(wanted, path))
    }

    fn write(&self, writer: Option<usize>, live: &Value, wanted: &Value) -> Result<Write, Refusal> {
        let Some(writer) = writer.map(|index| &self.subject.resource.spec.writers[index]) else {
            let identifier = self.identifier.clone().ok_or(Refusal::Unidentified)?;
            return Ok(Write::Patch { identifier, patch: self.patch(wanted)? });
        };
        let secret_table = &self.subject.stack.secret_table;
        let scope =
            self.scope.clone().with("live", secret_table.reveal(live)).with("wanted", secret_table.reveal(wanted));
        let objection = writer.refuse.as_deref().map(|source| scope.evaluate(source)).transpose();
        match objection.map_err(|gap| Refusal::ByRule(secret_table.scrub(&gap.detail)))?.flatten() {
            Some(Value::String(reason)) => Err(Refusal::ByRule(secret_table.scrub(&reason))),
            _ => Ok(Write::Calls { calls: writer.calls.clone(), scope }),
        }
    }
}
