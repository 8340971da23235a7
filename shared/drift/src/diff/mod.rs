//! The comparison of a stack with its template and its baseline.

pub(crate) mod absence;
pub mod added;
pub(crate) mod finding_builder;
pub(crate) mod findings;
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
use driftfold_model::finding::{Skipped, Values};
use driftfold_model::{Finding, FindingKind, Gap, GapReason, ResourceRef, Severity, Target, Tier};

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
        let own = check_resource(stack, resource, read, stored);
        // A finding is large, so the first resource's stay where they are.
        match findings.is_empty() {
            true => findings = own.findings,
            false => findings.extend(own.findings),
        }
        doubts.extend(own.doubts);
    });
    for finding in findings.iter_mut().filter(|finding| could_be_another_stacks(finding)) {
        skip_if_other_stacks_are_unread(finding, stack, baseline);
    }
    let target = Target::from(&stack.info.id);
    for finding in findings.iter_mut().chain(&mut doubts) {
        if let Some(values) = finding.kind.values_mut() {
            values.redacted = values.desired.iter().chain(&values.actual).any(holds_mask);
        }
        finding.resource.stack_path = stack.path.clone().filter(|_| finding.resource.construct_path.is_some());
        finding.assign_id(&target);
    }
    Comparison { findings, doubts, wanted_lookups }
}

/// `stored` may be of an earlier stack of this name.
fn check_resource(
    stack: &Stack,
    resource: &Resource,
    read: Option<(&Subject, &Normalised)>,
    stored: Option<&Baseline>,
) -> ResourceFindings {
    let baseline = stored.filter(|baseline| baseline.is_of(&stack.info.id));
    let recorded = baseline.and_then(|baseline| baseline.of(resource));
    let entry = baseline.and_then(|baseline| baseline.resources.get(&resource.logical_id));
    let only = |finding| ResourceFindings { findings: vec![finding], doubts: Vec::new() };

    let unreadable = Unreadable::of(resource, entry);
    if unreadable.has_id {
        let resource = ResourceRef { physical_id: None, ..resource.reference() };
        return only(Finding { resource, ..unreadable.gap("", None) });
    }
    let Some((subject, normalised)) = read else {
        return only(Finding {
            resource: resource.reference(),
            ..unread(resource, recorded.is_some(), entry.is_some())
        });
    };

    let then = baseline.zip(recorded).map(|(baseline, recorded)| {
        Recorded::new(subject, recorded, baseline.known_properties(resource), baseline.redeploy(resource, recorded))
    });
    let ResourceFindings { findings: mut own, mut doubts } = finding_builder::build_findings(subject, normalised, then);
    let mut children = added::findings(stack, resource, recorded);
    match (stored, recorded) {
        (None, _) => {}
        (Some(_), Some(_)) => own.extend(doubts.iter().map(stale::of_value)),
        (Some(_), None) => {
            own.iter_mut().chain(&mut children).for_each(|finding| stale::confirm(finding, resource, baseline));
            own.push(stale::of_resource(resource, baseline));
        }
    }
    own.retain(|finding| !unreadable.depends_on_mask(finding));
    own.retain(|it| it.tier() != Tier::Unresolved || !resource.read.confirmed_zones.contains(it.property()));
    children.retain(|finding| !unreadable.depends_on_mask(finding));
    own.extend(unread_properties(resource, recorded).chain(unreadable.gaps()));
    own.iter_mut().chain(&mut doubts).for_each(|finding| finding.resource = resource.reference());
    own.extend(children);
    ResourceFindings { findings: own, doubts }
}

fn skip_if_other_stacks_are_unread(finding: &mut Finding, stack: &Stack, baseline: Option<&Baseline>) {
    let ResourceRef { logical_id, resource_type, .. } = &finding.resource;
    let could_own = |type_name: &str| Catalog::contributes(type_name, resource_type, finding.property());
    let unreadable = || Neighbours::unreadable_gap(&stack.neighbours.unreadable, could_own);
    let Some(gap) = stack.neighbours.gap.clone().or_else(unreadable) else { return };
    let watched = baseline.is_some_and(|baseline| baseline.resources.contains_key(logical_id));
    let note = format!("another stack may declare this, and they could not be read: {gap}");
    finding.skip(Skipped { watched, ..Skipped::because(gap.reason) }, note);
}

/// Whether a rule or attachment in some other stack could explain the finding.
pub fn could_be_another_stacks(finding: &Finding) -> bool {
    matches!(finding.tier(), Tier::Declared | Tier::Undeclared)
        && finding.actual().is_some()
        && Catalog::is_contributed_to(&finding.resource.resource_type, finding.property())
}

/// Visits each resource, with its normalised read if it has one. Returns the lookups that were missed.
pub fn for_each_resource(
    stack: &Stack,
    mut visit: impl FnMut(&Resource, Option<(&Subject, &Normalised)>),
) -> BTreeSet<String> {
    let wanted = RefCell::default();
    for (resource, effects) in stack.resources.iter().zip(siblings::effects(stack)).filter(|it| stack.judges(it.0)) {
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

/// `is_recorded` is of this very resource, and `has_entry` of its logical id.
fn unread(resource: &Resource, is_recorded: bool, has_entry: bool) -> Finding {
    // A baseline proves that the identifier once found this very resource.
    if resource.read.deleted || resource.read.not_found && is_recorded {
        let finding = Finding::new(FindingKind::Deleted, "").with_note("deleted outside CloudFormation");
        return Finding { severity: Severity::High, ..finding };
    }
    let unexplained = Gap::new(resource.spec.lasting_gap().unwrap_or(GapReason::NotRead), "");
    let gap = resource.read.gap.as_ref().unwrap_or(&unexplained);
    skipped(gap, "", has_entry && skipped(gap, "", false).is_coverage_gap())
}

fn unread_properties(resource: &Resource, recorded: Option<&ResourceBaseline>) -> impl Iterator<Item = Finding> {
    resource.read.unread.iter().map(move |(property, gap)| match gap.reason {
        GapReason::OptIn => {
            let kind = FindingKind::Unreturned { values: Values::default(), write_only: false, watched: false };
            Finding::new(kind, property).with_note(gap.to_string())
        }
        _ => skipped(gap, property, recorded.is_some_and(|recorded| recorded.has_read(property))),
    })
}

fn skipped(gap: &Gap, path: &str, watched: bool) -> Finding {
    Finding::new(Skipped { watched, ..Skipped::because(gap.reason) }, path).with_note(gap.to_string())
}
