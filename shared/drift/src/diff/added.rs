//! Resources that live under one of the stack's, and that no template declares.

use std::cell::RefCell;

use driftfold_catalog::{Children, evaluate};
use driftfold_model::finding::{Skipped, Values};
use driftfold_model::resource::{CHILD_MARK, ParentRef};
use driftfold_model::value::items;
use driftfold_model::{Certainty, Finding, FindingKind, ResourceRef, Severity};
use serde_json::{Value, json};

use super::finding_builder::build_findings;
use super::findings::{APPEARED, CHANGED, REMOVED};
use super::fingerprint::fingerprint_at;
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
        let recorded = baseline.and_then(|then| then.children.get(type_name));
        let Some(gap) = &listing.gap else {
            findings.extend(Family { stack, parent, type_name }.compare(listing, recorded));
            continue;
        };
        let child_type = Some(type_name.clone());
        let skipped = Skipped { child_type, watched: recorded.is_some(), ..Skipped::because(gap.reason) };
        let finding = Finding::new(skipped, "").with_note(format!("cannot list its {type_name}: {gap}"));
        findings.push(Finding { resource: parent.reference(), ..finding });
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
    fn compare(&self, listing: &Listing, recorded: Option<&RecordedChildren>) -> Vec<Finding> {
        let added = listing.found.iter().filter(|child| child.owner.is_none());
        let mut findings: Vec<Finding> = added.filter_map(|child| self.compare_child(child, recorded)).collect();
        for (id, model) in recorded.into_iter().flat_map(|recorded| &recorded.models) {
            if !listing.found.iter().any(|child| child.id == *id) {
                let values = Values::new(Some(model.clone()), None);
                let kind = FindingKind::Added { values, certainty: Certainty::Confirmed, model_read_failed: false };
                findings.push(self.finding(id, None, kind).with_note(REMOVED));
            }
        }
        findings
    }

    fn compare_child(&self, child: &Child, recorded: Option<&RecordedChildren>) -> Option<Finding> {
        let finding = |kind| self.finding(&child.id, child.label.as_deref(), kind);
        let then = recorded.and_then(|recorded| recorded.models.get(&child.id));
        let (note, certainty) = match (then, recorded) {
            (Some(_), _) if child.model_read_failed => {
                let skipped = Skipped { model_read_failed: true, watched: true, ..Skipped::default() };
                let gap = finding(skipped.into()).with_note("its model could not be read, so a change would not show");
                return Some(Finding { severity: Severity::Info, ..gap });
            }
            (Some(then), _) if self.changes(child, then).is_empty() => return None,
            (Some(_), _) => (CHANGED, Certainty::Confirmed),
            (None, Some(recorded)) if !recorded.unrecorded.contains(&child.id) => (APPEARED, Certainty::Confirmed),
            (None, _) => (UNRECORDED, Certainty::Potential),
        };
        let fingerprint = Some(self.as_resource(child, |subject, _| fingerprint_at(&subject.root())));
        let values = Values { fingerprint, ..Values::new(then.cloned(), Some(self.model(child))) };
        let kind = FindingKind::Added { values, certainty, model_read_failed: child.model_read_failed };
        Some(finding(kind).with_note(note))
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

    fn finding(&self, id: &str, label: Option<&str>, kind: FindingKind) -> Finding {
        let Resource { logical_id: parent_id, construct_path, spec, .. } = self.parent;
        let parent_path = construct_path.as_ref().unwrap_or(parent_id);
        let resource = ResourceRef {
            logical_id: format!("{parent_id}/{id}"),
            resource_type: self.type_name.to_owned(),
            physical_id: Some(id.to_owned()),
            construct_path: Some(format!("{parent_path}{CHILD_MARK}{}", label.unwrap_or(id))),
            stack_path: None,
            parent: Some(ParentRef { logical_id: parent_id.clone(), resource_type: spec.type_name.clone() }),
        };
        Finding {
            resource,
            severity: self.rule().and_then(|rule| rule.severity).unwrap_or(Severity::Medium),
            aliases: self.cdkrd_ids(id).iter().map(|id| format!("{parent_id}/{id}")).collect(),
            ..Finding::new(kind, "")
        }
    }
}
