//! The baseline that a deploy makes. Its read is watched at once, and what only CloudTrail can vouch for is pending.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{DateTime, Utc};
use driftfold_model::path::is_within;
use driftfold_model::{Attribution, Finding, Scan, Severity};
use serde_json::Value;

use super::{Doubts, Proposal, uncovered};
use crate::baseline::{Baseline, Pending, ResourceBaseline};
use crate::diff::check;
use crate::exceptions::Exceptions;
use crate::stack::{Resource, Stack};

/// What a deploy did to one resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deployed {
    pub physical_id: String,
    /// When it was created or replaced. `None` if it was only updated or imported.
    pub born_at: Option<DateTime<Utc>>,
    /// When it was last touched.
    pub at: DateTime<Utc>,
}

/// What is known of the deploys that the baseline has not taken in.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub deployed: &'a BTreeMap<String, Deployed>,
    pub last_check: Option<&'a Scan>,
    /// When the reads of the stack had all ended.
    pub read_by: DateTime<Utc>,
}

#[derive(Debug)]
pub struct Birth {
    pub baseline: Baseline,
    /// Logical ids.
    pub born: Vec<String>,
    pub updated: Vec<String>,
}

/// A resource whose entry is to be made anew.
#[derive(Clone, Copy)]
struct Due {
    is_new: bool,
    /// A write by hand from then on could be among what is new in its read.
    since: DateTime<Utc>,
    /// The last check compared all of it, so what that had open is older than the deploy.
    was_vouched_for: bool,
}

impl Baseline {
    /// `None` when the deploy leaves nothing to take in, as when it has been taken in already.
    pub fn after_deploy(
        stack: &Stack,
        previous: Option<&Self>,
        ignore: &dyn Exceptions,
        evidence: Evidence,
        attribution: &Attribution,
    ) -> Option<Birth> {
        let previous = previous.filter(|previous| previous.is_of(&stack.info.id));
        let due = stack.resources.iter().filter_map(|it| Some((it.logical_id.as_str(), evidence.due(it, previous)?)));
        let due: BTreeMap<&str, Due> = due.collect();
        if due.is_empty() {
            return None;
        }
        let is_born = |id: &str| due.get(id).is_some_and(|due| due.is_new);
        let before = previous.map(|previous| previous.as_if_replaced(is_born));
        let renewed = renewed(stack, before.as_ref(), ignore, evidence, &due, attribution);

        let mut baseline = Self { resources: BTreeMap::new(), ..renewed.clone() };
        for resource in &stack.resources {
            let id = &resource.logical_id;
            let entry = match due.contains_key(id.as_str()) {
                true => renewed.resources.get(id).cloned(),
                false => previous.and_then(|previous| previous.carried_over(resource)),
            };
            baseline.resources.extend(entry.map(|entry| (id.clone(), entry)));
        }
        let mut missing = uncovered(stack, &baseline.resources);
        if let Some(previous) = previous {
            baseline.known_properties.extend(previous.known_properties.clone());
            baseline.accepted.clone_from(&previous.accepted);
            let is_kept = |id: &str| !is_born(id) && baseline.resources.contains_key(id);
            baseline.accepted.retain(|place, _| place.split(['.', '/']).next().is_some_and(is_kept));
            for newcomer in stack.resources.iter().filter(|resource| previous.is_older_than(resource)) {
                missing.remove(&newcomer.logical_id);
            }
        }
        baseline.uncovered = Some(missing);
        let (born, updated) = due.keys().map(|id| (*id).to_owned()).partition(|id| is_born(id));
        Some(Birth { baseline, born, updated })
    }

    /// A replacement may keep the physical id.
    fn as_if_replaced(&self, is_born: impl Fn(&str) -> bool) -> Self {
        let mut copy = self.clone();
        for (_, entry) in copy.resources.iter_mut().filter(|(id, _)| is_born(id)) {
            *entry = ResourceBaseline { physical_id: None, pending: None, ..std::mem::take(entry) };
        }
        copy
    }
}

/// A baseline of today's reads that accepts nothing, with what the deploy may have set as pending.
fn renewed(
    stack: &Stack,
    before: Option<&Baseline>,
    ignore: &dyn Exceptions,
    evidence: Evidence,
    due: &BTreeMap<&str, Due>,
    attribution: &Attribution,
) -> Baseline {
    let comparison = check(stack, before);
    let doubts: HashSet<&String> = comparison.doubts.iter().map(|doubt| &doubt.id).collect();
    let reported: HashSet<&String> =
        comparison.findings.iter().filter(|it| it.is_potential()).map(|it| &it.id).collect();
    let mut open: HashMap<&str, Vec<&Finding>> = HashMap::new();
    for finding in evidence.last_check.into_iter().flat_map(Scan::announced) {
        open.entry(&finding.resource.logical_id).or_default().push(finding);
    }
    let recording = Baseline::record_with(stack, before, ignore, &|_| false, attribution, Doubts::All);
    let mut baseline = recording.baseline;
    for Proposal { finding, .. } in recording.declined.into_iter().filter(|it| it.finding.is_potential()) {
        let Some(due) = due.get(finding.owner()) else { continue };
        let earlier =
            open.get(finding.resource.logical_id.as_str()).filter(|_| !due.is_new).map_or(&[][..], Vec::as_slice);
        let is_same_drift =
            |then: &&&Finding| then.is_confirmed() && then.id == finding.id && then.actual() == finding.actual();
        if let Some(drift) = earlier.iter().find(is_same_drift).filter(|drift| drift.tier() == finding.tier()) {
            baseline.decline(&Finding::clone(drift).with_undeclared(|value| value.deployed_since = true), before);
            continue;
        }
        // A digest or an unknown that the deploy resolved anew is the deploy's, whatever it was before.
        let is_reported = reported.contains(&finding.id);
        let is_older = is_reported && due.was_vouched_for && earlier.iter().any(|then| overlaps(then, &finding));
        let is_risky = is_reported && finding.severity == Severity::High;
        if (due.is_new || doubts.contains(&finding.id)) && !is_older && !is_risky {
            add_pending(&mut baseline, finding, due.since, evidence.read_by);
        }
    }
    baseline
}

fn overlaps(one: &Finding, other: &Finding) -> bool {
    is_within(&one.path, &other.path) || is_within(&other.path, &one.path)
}

fn add_pending(baseline: &mut Baseline, finding: Finding, since: DateTime<Utc>, until: DateTime<Utc>) {
    let Some(resource) = baseline.resources.get_mut(finding.owner()) else { return };
    let pending = resource.pending.get_or_insert(Pending { since, until, findings: Vec::new() });
    (pending.since, pending.until) = (pending.since.min(since), until);
    pending.findings.retain(|known| known.id != finding.id);
    pending.findings.push(finding);
}

impl Evidence<'_> {
    /// `None` for a resource whose entry is to stay as it is, or to stay absent.
    fn due(&self, resource: &Resource, previous: Option<&Baseline>) -> Option<Due> {
        if !resource.read.live.as_ref().is_some_and(Value::is_object) || resource.read.deleted {
            return None;
        }
        let recorded = previous.and_then(|previous| Some((previous, previous.of(resource)?)));
        // An id that is a secret is masked on our side.
        let is_that_one = |deployed: &&Deployed| {
            resource.spec.secret_id || resource.read.physical_id.as_ref() == Some(&deployed.physical_id)
        };
        let born_at = self.deployed.get(&resource.logical_id).filter(is_that_one).and_then(|it| it.born_at);
        if let Some(since) = born_at.filter(|at| recorded.is_none_or(|(previous, _)| *at > previous.recorded_at)) {
            return Some(Due { is_new: true, since, was_vouched_for: false });
        }
        let (previous, entry) = recorded.filter(|(previous, _)| previous.is_behind(resource))?;
        let is_gap = |it: &Finding| it.owner() == resource.logical_id && (it.is_stale() || it.is_coverage_gap());
        let vouching = self.last_check.filter(|check| check.baseline && !check.findings.iter().any(is_gap));
        let since = vouching.map_or_else(|| previous.deployed_at(entry), |check| check.checked_at);
        Some(Due { is_new: false, since, was_vouched_for: vouching.is_some() })
    }
}
