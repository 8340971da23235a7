//! Resources that live under one of the stack's, and that no template declares.

use std::cell::RefCell;

use driftfold_catalog::{Children, evaluate};
use driftfold_model::finding::CHILD_MARK;
use driftfold_model::value::items;
use driftfold_model::{Finding, Severity, Tier};
use serde_json::{Value, json};

use super::finding_builder::{APPEARED, CHANGED, REMOVED, build_findings};
use super::normalise::{Normalised, normalise};
use super::recorded::Recorded;
use crate::baseline::redeploy::Redeploy;
use crate::baseline::{RecordedChildren, ResourceBaseline};
use crate::node::Subject;
use crate::read::{Child, Listing, ResourceRead};
use crate::stack::{Resource, Stack};

const UNRECORDED: &str = "created outside CloudFormation";

pub(super) fn findings(stack: &Stack, parent: &Resource, baseline: Option<&ResourceBaseline>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (type_name, listing) in &parent.read.children {
        let family = Family { stack, parent, type_name };
        match &listing.gap {
            Some(gap) => findings.push(crate::diff::about(
                parent,
                Finding {
                    note: Some(format!("cannot list its {type_name}: {gap}")),
                    child_type: Some(type_name.clone()),
                    watched: baseline.is_some_and(|then| then.children.contains_key(type_name)),
                    ..crate::diff::skipped(gap)
                },
            )),
            None => {
                findings.extend(family.build_findings(listing, baseline.and_then(|then| then.children.get(type_name))))
            }
        }
    }
    findings
}

/// One parent's children of one type.
pub struct Family<'a> {
    pub stack: &'a Stack,
    pub parent: &'a Resource,
    pub type_name: &'a str,
}

impl Family<'_> {
    fn build_findings(&self, listing: &Listing, recorded: Option<&RecordedChildren>) -> Vec<Finding> {
        let added = listing.found.iter().filter(|child| child.owner.is_none());
        let present = added.filter_map(|child| self.judge_child(child, recorded));
        let is_gone = |id: &String| !listing.found.iter().any(|child| child.id == *id);
        let gone = recorded.into_iter().flat_map(|recorded| &recorded.models).filter(|(id, _)| is_gone(id));
        let gone = gone.map(|(id, model)| Finding { desired: Some(model.clone()), ..self.finding(id, None, REMOVED) });
        present.chain(gone).collect()
    }

    fn judge_child(&self, child: &Child, recorded: Option<&RecordedChildren>) -> Option<Finding> {
        let then = recorded.and_then(|recorded| recorded.models.get(&child.id));
        let (note, unrecorded) = match (then, recorded) {
            (Some(_), _) if child.model_read_failed => {
                let note = "its model could not be read, so a change would not show";
                let finding = self.finding(&child.id, child.label.as_deref(), note);
                return Some(Finding {
                    tier: Tier::Skipped,
                    severity: Severity::Info,
                    model_read_failed: true,
                    watched: true,
                    ..finding
                });
            }
            (Some(then), _) => (!self.changes(child, then).is_empty()).then_some((CHANGED, false))?,
            (None, Some(recorded)) if !recorded.unrecorded.contains(&child.id) => (APPEARED, false),
            (None, _) => (UNRECORDED, true),
        };
        Some(Finding {
            unrecorded,
            desired: then.cloned(),
            actual: Some(self.model(child)),
            fingerprint: Some(
                self.as_resource(child, |subject, _| crate::diff::fingerprint::fingerprint_at(&subject.root())),
            ),
            model_read_failed: child.model_read_failed,
            ..self.finding(&child.id, child.label.as_deref(), note)
        })
    }

    /// The child's read, without what is not configuration.
    pub fn model(&self, child: &Child) -> Value {
        self.as_resource(child, |_, normalised| normalised.live.clone())
    }

    /// By its type's own rules, as if it were in the template with nothing declared.
    pub fn changes(&self, child: &Child, then: &Value) -> Vec<Finding> {
        let baseline = ResourceBaseline { declared: json!({}), live: then.clone(), ..ResourceBaseline::default() };
        self.as_resource(child, |subject, normalised| {
            let redeploy = Redeploy::new(subject.resource, &baseline, false);
            let findings =
                build_findings(subject, normalised, Some(Recorded::new(subject, &baseline, None, redeploy))).findings;
            findings.into_iter().filter(Finding::is_confirmed).collect()
        })
    }

    pub fn as_resource<T>(&self, child: &Child, then: impl FnOnce(&Subject, &Normalised) -> T) -> T {
        let resource = Resource {
            logical_id: String::new(),
            construct_path: None,
            spec: self.stack.child_spec(self.type_name),
            declared: json!({}),
            conditionals: Vec::new(),
            read: ResourceRead { physical_id: Some(child.id.clone()), ..ResourceRead::default() },
        };
        let (stack, declared, wanted) = (self.stack, &resource.declared, &RefCell::default());
        let raw = Subject { stack, resource: &resource, declared, live: &child.live, effects: &[], wanted };
        let normalised = normalise(&raw);
        then(&Subject { live: &normalised.live, ..raw }, &normalised)
    }

    pub fn rule(&self) -> Option<&Children> {
        self.parent.spec.children.iter().find(|rule| rule.type_name == self.type_name)
    }

    pub fn cdkrd_ids(&self, id: &str) -> Vec<String> {
        let source = self.rule().and_then(|rule| rule.cdkrd_ids.as_deref());
        let ids = source.and_then(|source| evaluate(source, &json!({}), &[("id", &id.into())])).unwrap_or_default();
        items(&ids).iter().filter_map(Value::as_str).map(str::to_owned).collect()
    }

    fn finding(&self, id: &str, label: Option<&str>, note: &str) -> Finding {
        let (parent, rule) = (self.parent, self.rule());
        let parent_path = parent.construct_path.as_ref().unwrap_or(&parent.logical_id);
        Finding {
            tier: Tier::Added,
            severity: rule.and_then(|rule| rule.severity).unwrap_or(Severity::Medium),
            logical_id: format!("{}/{id}", parent.logical_id),
            resource_type: self.type_name.to_owned(),
            physical_id: Some(id.to_owned()),
            construct_path: Some(format!("{parent_path}{CHILD_MARK}{}", label.unwrap_or(id))),
            parent_logical_id: Some(parent.logical_id.clone()),
            parent_resource_type: Some(parent.spec.type_name.clone()),
            note: Some(note.to_owned()),
            aliases: self.cdkrd_ids(id).iter().map(|id| format!("{}/{id}", parent.logical_id)).collect(),
            ..Finding::default()
        }
    }
}
