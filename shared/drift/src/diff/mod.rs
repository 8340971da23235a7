//! The comparison of a stack with its template and its baseline.

pub(crate) mod absence;
pub mod added;
pub(crate) mod finding_builder;
pub mod fingerprint;
pub mod fold;
mod generated;
mod keyless;
pub mod lists;
pub(crate) mod normalise;
pub(crate) mod ownership;
pub mod raw_pointer;
pub(crate) mod recorded;
mod severity;
mod stale;
pub(crate) mod walk;
mod watch;

use std::cell::RefCell;
use std::collections::BTreeSet;

use driftfold_catalog::Catalog;
use driftfold_masking::holds_mask;
use driftfold_model::{Finding, Gap, GapReason, Severity, Tier};

use self::finding_builder::ResourceFindings;
use self::keyless::Unreadable;
use self::normalise::{Normalised, normalise};
use self::recorded::Recorded;
use crate::baseline::{Baseline, ResourceBaseline};
use crate::node::Subject;
use crate::read::Neighbours;
use crate::siblings;
use crate::stack::{Resource, Stack};

#[derive(Debug, Default)]
pub struct Comparison {
    pub findings: Vec<Finding>,
    /// The values that a deploy may have set, and that no baseline vouches for, each as potential drift.
    pub doubts: Vec<Finding>,
    /// The account lookups that would have settled something, by their names in a snapshot's `lookups`.
    pub wanted_lookups: BTreeSet<String>,
}

pub fn check(stack: &Stack, stored: Option<&Baseline>) -> Comparison {
    let baseline = stored.filter(|baseline| baseline.is_of(&stack.info.id));
    let (mut findings, mut doubts) = (Vec::new(), Vec::new());
    let wanted_lookups = for_each_resource(stack, |resource, read| {
        let recorded = baseline.and_then(|baseline| baseline.of(resource));
        let entry = baseline.and_then(|baseline| baseline.resources.get(&resource.logical_id));
        let unreadable = Unreadable::of(resource, entry);
        if unreadable.has_id {
            return findings.push(Finding { physical_id: None, ..about(resource, unreadable.gap()) });
        }
        let Some((subject, normalised)) = read else {
            let watched = entry.is_some();
            let finding = unread(resource, recorded);
            return findings
                .push(about(resource, Finding { watched: watched && finding.is_coverage_gap(), ..finding }));
        };
        let then = baseline.zip(recorded).map(|(baseline, recorded)| {
            let redeploy = baseline.redeploy(resource, recorded);
            Recorded::new(subject, recorded, baseline.known_properties(resource), redeploy)
        });
        let ResourceFindings { findings: mut own, doubts: own_doubts } =
            finding_builder::build_findings(subject, normalised, then);
        let mut children = added::findings(stack, resource, recorded);
        match (stored, recorded) {
            (None, _) => {}
            (Some(_), Some(_)) => own.extend(own_doubts.iter().map(stale::of_value)),
            (Some(_), None) => {
                own.iter_mut().chain(&mut children).for_each(|finding| stale::confirm(finding, resource, baseline));
                own.push(stale::of_resource(resource, baseline));
            }
        }
        own.retain(|finding| !unreadable.depends_on_mask(finding));
        own.retain(|it| it.tier != Tier::Unresolved || !resource.read.confirmed_zones.contains(it.property()));
        children.retain(|finding| !unreadable.depends_on_mask(finding));
        own.extend(unread_properties(resource, recorded).chain(unreadable.gaps()));
        findings.extend(own.into_iter().map(|finding| about(resource, finding)).chain(children));
        doubts.extend(own_doubts.into_iter().map(|doubt| about(resource, doubt)));
    });
    for finding in &mut findings {
        let could_own = |type_name: &str| Catalog::contributes(type_name, &finding.resource_type, finding.property());
        let unreadable = || Neighbours::unreadable_gap(&stack.neighbours.unreadable, could_own);
        if let Some(gap) = stack.neighbours.gap.clone().or_else(unreadable).filter(|_| could_be_another_stacks(finding))
        {
            let note = Some(format!("another stack may declare this, and they could not be read: {gap}"));
            finding.watched = baseline.is_some_and(|baseline| baseline.resources.contains_key(&finding.logical_id));
            (finding.tier, finding.severity, finding.unrecorded) = (Tier::Skipped, Severity::Info, false);
            (finding.gap, finding.note) = (Some(gap.reason), note);
        }
    }
    for finding in findings.iter_mut().chain(&mut doubts) {
        finding.redacted = finding.desired.iter().chain(&finding.actual).any(holds_mask);
        finding.stack_path = stack.path.clone().filter(|_| finding.construct_path.is_some());
        finding.assign_id(&stack.info.id);
    }
    Comparison { findings, doubts, wanted_lookups }
}

/// Whether a rule or attachment in some other stack could explain the finding.
pub fn could_be_another_stacks(finding: &Finding) -> bool {
    matches!(finding.tier, Tier::Declared | Tier::Undeclared)
        && finding.actual.is_some()
        && Catalog::is_contributed_to(&finding.resource_type, finding.property())
}

/// Visits each resource, with its normalised read if it has one. Returns the lookups that were missed.
pub fn for_each_resource(
    stack: &Stack,
    mut visit: impl FnMut(&Resource, Option<(&Subject, &Normalised)>),
) -> BTreeSet<String> {
    let wanted = RefCell::default();
    for (resource, effects) in stack.resources.iter().zip(siblings::effects(stack)) {
        let Some(live) = resource.read.live.as_ref().filter(|live| live.is_object() && !resource.read.deleted) else {
            visit(resource, None);
            continue;
        };
        let raw = Subject { stack, resource, declared: &resource.declared, live, effects: &effects, wanted: &wanted };
        let normalised = normalise(&raw);
        visit(resource, Some((&Subject { live: &normalised.live, ..raw }, &normalised)));
    }
    wanted.into_inner()
}

fn unread(resource: &Resource, recorded: Option<&ResourceBaseline>) -> Finding {
    // A baseline proves that the identifier once found this very resource.
    if resource.read.deleted || resource.read.not_found && recorded.is_some() {
        let note = Some("deleted outside CloudFormation".to_owned());
        return Finding { tier: Tier::Deleted, severity: Severity::High, note, ..Finding::default() };
    }
    let unexplained = resource.spec.lasting_gap().unwrap_or(GapReason::NotRead);
    skipped(resource.read.gap.as_ref().unwrap_or(&Gap::new(unexplained, "")))
}

fn unread_properties(resource: &Resource, recorded: Option<&ResourceBaseline>) -> impl Iterator<Item = Finding> {
    resource.read.unread.iter().map(move |(property, gap)| match gap.reason {
        GapReason::OptIn => Finding { tier: Tier::ReadGap, path: property.clone(), gap: None, ..skipped(gap) },
        _ => {
            let watched = recorded.is_some_and(|recorded| recorded.has_read(property));
            Finding { path: property.clone(), watched, ..skipped(gap) }
        }
    })
}

fn skipped(gap: &Gap) -> Finding {
    Finding { tier: Tier::Skipped, gap: Some(gap.reason), note: Some(gap.to_string()), ..Finding::default() }
}

fn about(resource: &Resource, finding: Finding) -> Finding {
    Finding {
        logical_id: resource.logical_id.clone(),
        resource_type: resource.spec.type_name.clone(),
        physical_id: resource.read.physical_id.clone(),
        construct_path: resource.construct_path.clone(),
        ..finding
    }
}
