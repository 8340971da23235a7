//! Makes a new baseline from the old one, the current read, and someone's choice of what to accept.

mod birth;
mod entry;
mod pending;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use driftfold_model::finding::joined;
use driftfold_model::value::is_empty;
use driftfold_model::{Attribution, Certainty, Finding, Target, Tier};

pub use self::birth::{Birth, Deployed, Evidence};
use crate::baseline::{Baseline, ResourceBaseline};
use crate::diff::findings::APPEARED;
use crate::diff::{Comparison, check, for_each_resource};
use crate::exceptions::Exceptions;
use crate::stack::{Resource, Stack};

/// One difference from the baseline, for someone to accept or leave.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub finding: Finding,
    pub kind: ProposalKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProposalKind {
    New,
    Changed,
    /// The recorded value is gone, or back at its default. To accept that is to stop watching for it.
    Lapsed,
}

/// A new baseline, and what making it did.
#[derive(Debug)]
pub struct Recording {
    pub baseline: Baseline,
    pub accepted: Vec<Proposal>,
    pub declined: Vec<Proposal>,
    /// How many values the baseline holds that no rule would fold.
    pub recorded: usize,
    /// Drift that no record settles.
    pub standing: Vec<Finding>,
    /// The resources that could not be read. Each keeps its earlier baseline, if it had one.
    pub unread: Vec<Finding>,
}

/// Which of the values that no baseline vouches for are put up for acceptance, beside the findings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubts {
    /// Someone who records a resource for the first time takes it as it is.
    OfRecordedResources,
    All,
}

impl Baseline {
    /// The delta that a record would offer.
    pub fn proposals(stack: &Stack, previous: Option<&Baseline>, ignore: &dyn Exceptions) -> Vec<Proposal> {
        let previous = previous.filter(|previous| previous.is_of(&stack.info.id));
        let (unaided, findings) = findings(stack, previous, ignore, Doubts::OfRecordedResources);
        let at_default = at_default(&unaided);
        let open = findings
            .into_iter()
            .filter(|it| matches!(it.tier(), Tier::Undeclared | Tier::Added) && !it.model_read_failed());
        open.map(|finding| Proposal { kind: proposal_kind(&finding, &at_default), finding }).collect()
    }

    /// Who accepted the value that a finding is about.
    pub fn attribution_of(&self, finding: &Finding) -> Option<&Attribution> {
        self.accepted.get(&place_of(finding))
    }

    /// Takes back the acceptance of one value, which is then confirmed drift. `place` is a key of `accepted`.
    pub fn withdraw(&mut self, place: &str) {
        self.accepted.remove(place);
        for (logical_id, entry) in &mut self.resources {
            let rest = place.strip_prefix(logical_id.as_str()).filter(|rest| !rest.starts_with(char::is_alphanumeric));
            match rest.map(|rest| (rest.strip_prefix('.'), rest)) {
                Some((Some(path), _)) => {
                    entry.accept(path);
                    entry.appeared.insert(path.to_owned());
                }
                Some((None, child)) => {
                    entry.children.values_mut().for_each(|it| it.models.retain(|id, _| child.get(1..) != Some(id)));
                }
                None => {}
            }
        }
    }

    /// What is declined or ignored stays reported as it was.
    pub fn record(
        stack: &Stack,
        previous: Option<&Baseline>,
        ignore: &dyn Exceptions,
        accepts: &dyn Fn(&Proposal) -> bool,
        attribution: &Attribution,
    ) -> Recording {
        Self::record_with(stack, previous, ignore, accepts, attribution, Doubts::OfRecordedResources)
    }

    pub(super) fn record_with(
        stack: &Stack,
        previous: Option<&Baseline>,
        ignore: &dyn Exceptions,
        accepts: &dyn Fn(&Proposal) -> bool,
        attribution: &Attribution,
        doubts: Doubts,
    ) -> Recording {
        let previous = previous.filter(|previous| previous.is_of(&stack.info.id));
        let (unaided, findings) = findings(stack, previous, ignore, doubts);
        let mut baseline = Self::of_reads(stack, previous, attribution);
        let still_there: HashSet<String> = unaided.iter().chain(&findings).map(place_of).collect();
        let is_unread =
            |place: &str| findings.iter().any(|it| it.is_coverage_gap() && place.starts_with(&it.resource.logical_id));
        baseline.accepted.retain(|place, _| still_there.contains(place) || is_unread(place));

        let at_default = at_default(&unaided);
        let (mut accepted, mut declined, mut standing, mut unread) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for finding in findings {
            match finding.tier() {
                Tier::Undeclared | Tier::Added if finding.model_read_failed() => {
                    baseline.decline(&finding, previous);
                    standing.push(finding);
                }
                Tier::Undeclared | Tier::Added => {
                    let proposal = Proposal { kind: proposal_kind(&finding, &at_default), finding };
                    if accepts(&proposal) {
                        baseline.accepted.insert(place_of(&proposal.finding), attribution.clone());
                        accepted.push(proposal);
                    } else {
                        baseline.decline(&proposal.finding, previous);
                        declined.push(proposal);
                    }
                }
                Tier::Ignored if finding.kind.unignored().tier() != Tier::Declared => {
                    baseline.decline(&finding, previous)
                }
                Tier::Declared | Tier::Deleted => standing.push(finding),
                _ if finding.is_coverage_gap() => unread.push(finding),
                _ => {}
            }
        }
        baseline.keep_pending(previous, &declined);
        let potential = |findings: &[Finding]| findings.iter().filter(|finding| finding.is_potential()).count();
        let recorded = potential(&unaided).saturating_sub(potential(&check(stack, Some(&baseline)).findings));
        Recording { baseline, accepted, declined, recorded, standing, unread }
    }

    pub fn of_reads(stack: &Stack, previous: Option<&Baseline>, attribution: &Attribution) -> Self {
        let (mut resources, mut known_properties) = (BTreeMap::new(), BTreeMap::new());
        for_each_resource(stack, |resource, read| {
            let type_name = resource.spec.type_name.clone();
            if let Some((_, normalised)) = read {
                resources
                    .insert(resource.logical_id.clone(), ResourceBaseline::new(stack, resource, normalised, previous));
                known_properties.entry(type_name).or_insert_with(|| resource.spec.property_names().cloned().collect());
            } else if let Some(previous) = previous
                && let Some(earlier) = previous.carried_over(resource)
            {
                resources.insert(resource.logical_id.clone(), earlier);
                known_properties.insert(type_name, previous.known_properties(resource).unwrap_or_default().to_vec());
            }
        });
        Self {
            stack: stack.info.id.clone(),
            recorded_at: attribution.at,
            recorded_by: attribution.by.clone(),
            reason: attribution.reason.clone(),
            accepted: previous.map(|previous| previous.accepted.clone()).unwrap_or_default(),
            uncovered: Some(uncovered(stack, &resources)),
            resources,
            known_properties,
        }
    }

    /// Leaves an undeclared or added finding as it stands.
    pub(super) fn decline(&mut self, finding: &Finding, previous: Option<&Baseline>) {
        let Some(resource) = self.resources.get_mut(finding.owner()) else { return };
        if finding.parent_logical_id().is_none() {
            return resource.decline(finding, previous.and_then(|previous| previous.resources.get(finding.owner())));
        }
        let Some(children) = resource.children.get_mut(&finding.resource.resource_type) else { return };
        let id = finding.resource.physical_id.clone().unwrap_or_default();
        children.models.remove(&id);
        children.unrecorded.remove(&id);
        // A child that is in neither of its lists has appeared.
        match finding.desired() {
            Some(recorded) => drop(children.models.insert(id, recorded.clone())),
            None => children.unrecorded.extend(is_potential(finding).then_some(id)),
        }
    }
}

impl ResourceBaseline {
    fn decline(&mut self, finding: &Finding, earlier: Option<&Self>) {
        let path = &finding.path;
        self.accept(path);
        match (finding.desired(), is_potential(finding)) {
            (Some(recorded), false) => {
                self.kept.insert(path.clone(), recorded.clone());
                // To decline a change is not to accept the value before it.
                let was_doubtful = |then: &Self| then.unvouched.contains(path) && !then.kept.contains_key(path);
                if earlier.is_some_and(|then| then.unrecorded.contains(path) || was_doubtful(then)) {
                    self.unrecorded.insert(path.clone());
                }
            }
            (Some(recorded), true) if finding.actual().is_none_or(is_empty) => {
                self.kept.insert(path.clone(), recorded.clone());
                self.unvouched.insert(path.clone());
            }
            (None, false) => drop(self.appeared.insert(path.clone())),
            // With no note, it is potential drift only because no rule folds it, and a rule may come to.
            (None, true) if finding.note.as_deref().is_none_or(|note| note == APPEARED) => {
                self.unrecorded.insert(path.clone());
            }
            (_, true) => drop(self.unvouched.insert(path.clone())),
        }
        if finding.deployed_since() && self.kept.contains_key(path) {
            self.outdated.insert(path.clone());
        }
    }

    /// Lets the recorded read stand at a path.
    pub(super) fn accept(&mut self, path: &str) {
        self.kept.remove(path);
        for paths in [&mut self.unrecorded, &mut self.unvouched, &mut self.outdated, &mut self.appeared] {
            paths.remove(path);
        }
    }
}

pub(super) fn uncovered(stack: &Stack, entries: &BTreeMap<String, ResourceBaseline>) -> BTreeSet<String> {
    let readable = stack.resources.iter().filter(|resource| resource.spec.lasting_gap().is_none());
    readable.map(|resource| &resource.logical_id).filter(|id| !entries.contains_key(*id)).cloned().collect()
}

/// Those with no baseline and no ignore rules, and those with both.
fn findings(
    stack: &Stack,
    previous: Option<&Baseline>,
    ignore: &dyn Exceptions,
    wanted: Doubts,
) -> (Vec<Finding>, Vec<Finding>) {
    let unaided = check(stack, None).findings;
    let Comparison { mut findings, mut doubts, .. } = check(stack, previous);
    let is_recorded = |resource: &&Resource| previous.is_some_and(|previous| previous.of(resource).is_some());
    let recorded: HashSet<&String> = stack.resources.iter().filter(is_recorded).map(|it| &it.logical_id).collect();
    let open: HashSet<&String> = findings.iter().filter(|it| it.is_drift()).map(|it| &it.id).collect();
    doubts.retain(|doubt| {
        !open.contains(&doubt.id) && (wanted == Doubts::All || recorded.contains(&doubt.resource.logical_id))
    });
    findings.append(&mut doubts);
    ignore.mark(&Target::from(&stack.info.id), &mut findings);
    (unaided, findings)
}

fn at_default(findings: &[Finding]) -> HashSet<&str> {
    findings.iter().filter(|finding| finding.tier() == Tier::AtDefault).map(|finding| finding.id.as_str()).collect()
}

/// Potential drift with a recorded value is something that a deploy or AWS has probably changed.
fn proposal_kind(finding: &Finding, at_default: &HashSet<&str>) -> ProposalKind {
    let has_lapsed = finding.actual().is_none_or(is_empty) || at_default.contains(finding.id.as_str());
    match finding.desired() {
        None => ProposalKind::New,
        Some(_) if has_lapsed && finding.is_confirmed() => ProposalKind::Lapsed,
        Some(_) => ProposalKind::Changed,
    }
}

pub(super) fn place_of(finding: &Finding) -> String {
    joined(&finding.resource.logical_id, &finding.path)
}

/// When its rule is gone, an ignored finding is to be what it was before.
fn is_potential(finding: &Finding) -> bool {
    finding.kind.unignored().certainty() != Certainty::Confirmed
}
