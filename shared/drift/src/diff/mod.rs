//! The comparison of a stack with its template and its baseline.

pub(crate) mod absence;
pub(crate) mod added;
pub(crate) mod fold;
mod generated;
mod judge;
pub(crate) mod layout;
pub(crate) mod lists;
pub(crate) mod normalise;
pub(crate) mod ownership;
pub(crate) mod place;
pub(crate) mod recorded;
pub(crate) mod reference;
mod severity;
pub(crate) mod siblings;
pub(crate) mod site;
pub(crate) mod walk;

use std::cell::RefCell;
use std::collections::BTreeSet;

use self::normalise::{Normalised, normalise};
use self::place::Subject;
use self::recorded::Recorded;
use crate::baseline::{Baseline, ResourceBaseline};
use crate::catalog::Catalog;
use crate::finding::{Finding, Severity, Tier};
use crate::masking::holds_mask;
use crate::snapshot::{Gap, GapReason};
use crate::stack::{Resource, Stack};

#[derive(Debug, Default)]
pub struct Comparison {
    pub findings: Vec<Finding>,
    /// The account lookups that would have settled something, by their names in a snapshot's `lookups`.
    pub wanted_lookups: BTreeSet<String>,
}

pub fn check(stack: &Stack, baseline: Option<&Baseline>) -> Comparison {
    let mut findings = Vec::new();
    let wanted_lookups = for_each_resource(stack, |resource, read| {
        let recorded = baseline.and_then(|baseline| baseline.of(resource));
        let Some((subject, normalised)) = read else {
            return findings.push(about(resource, unread(resource, recorded)));
        };
        let known_properties = baseline.and_then(|baseline| baseline.known_properties(resource));
        let then = recorded.map(|recorded| Recorded::new(subject, recorded, known_properties));
        let own = judge::judge(subject, normalised, then).into_iter().chain(unread_properties(resource));
        findings.extend(own.map(|finding| about(resource, finding)));
        findings.extend(added::findings(stack, resource, recorded));
    });
    for finding in &mut findings {
        if let Some(gap) = stack.neighbours.gap.as_ref().filter(|_| could_be_another_stacks(finding)) {
            let note = Some(format!("another stack may declare this, and they could not be read: {gap}"));
            (finding.tier, finding.severity, finding.unrecorded) = (Tier::Skipped, Severity::Info, false);
            (finding.gap, finding.note) = (Some(gap.reason), note);
        }
        finding.redacted = finding.desired.iter().chain(&finding.actual).any(holds_mask);
        finding.stack_path = stack.path.clone().filter(|_| finding.construct_path.is_some());
        finding.assign_id(&stack.info.id);
    }
    Comparison { findings, wanted_lookups }
}

/// Whether a rule or attachment in some other stack could explain the finding.
pub fn could_be_another_stacks(finding: &Finding) -> bool {
    matches!(finding.tier, Tier::Declared | Tier::Undeclared)
        && finding.actual.is_some()
        && Catalog::is_contributed_to(&finding.resource_type, finding.property())
}

/// Visits each resource, with its normalised read if it has one. Returns the lookups that were missed.
pub(crate) fn for_each_resource(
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
    let unexplained = resource.knowledge.lasting_gap().unwrap_or(GapReason::NotRead);
    skipped(resource.read.gap.as_ref().unwrap_or(&Gap::new(unexplained, "")))
}

fn unread_properties(resource: &Resource) -> impl Iterator<Item = Finding> {
    resource.read.unread.iter().map(|(property, gap)| match gap.reason {
        GapReason::OptIn => Finding { tier: Tier::ReadGap, path: property.clone(), gap: None, ..skipped(gap) },
        _ => Finding { path: property.clone(), ..skipped(gap) },
    })
}

fn skipped(gap: &Gap) -> Finding {
    Finding { tier: Tier::Skipped, gap: Some(gap.reason), note: Some(gap.to_string()), ..Finding::default() }
}

fn about(resource: &Resource, finding: Finding) -> Finding {
    Finding {
        logical_id: resource.logical_id.clone(),
        resource_type: resource.knowledge.type_name.clone(),
        physical_id: resource.read.physical_id.clone(),
        construct_path: resource.construct_path.clone(),
        ..finding
    }
}
