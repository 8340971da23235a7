//! Tracks a scan against the one before it. This is the one place where a finding opens, changes or is resolved.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_drift::{Baseline, Exceptions};
use driftfold_model::{Decision, Finding, GapReason, Scan, Tier, Trigger};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::check_log::CheckLog;
use crate::lifecycle::{Resolution, Transition, TransitionKind};

/// A finding that comes back later than this is opened, and not reopened.
const REMEMBERED_FOR: TimeDelta = TimeDelta::days(90);

/// The last scan of a target, and what the next one needs to know of those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FindingState {
    #[serde(flatten)]
    pub scan: Scan,
    /// When, by finding id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub resolved: BTreeMap<String, DateTime<Utc>>,
    /// When each finding that has not settled was first seen, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unsettled: BTreeMap<String, DateTime<Utc>>,
    /// Of the open and the ignored findings, by id. A decision that is made from the store binds its rule to these.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    fingerprints: BTreeMap<String, String>,
    /// The resources that some scan has read in full.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub readable: BTreeSet<String>,
    /// Those of them that have been denied since.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub newly_denied: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "CheckLog::is_empty")]
    pub checks: CheckLog,
    /// The resources that were checked by themselves since the scan, and when.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rechecked: BTreeMap<String, DateTime<Utc>>,
}

/// What tracking needs besides the two scans.
#[derive(Clone, Copy)]
pub struct Tracker<'a> {
    pub ignore: &'a dyn Exceptions,
    /// It tells a finding that was recorded from one that was undone.
    pub baseline: Option<&'a Baseline>,
    /// The logical ids of the resources of which a new denial is to be noted.
    pub resources: &'a [String],
    /// The logical ids of the only resources that the scan has judged.
    pub focus: Option<&'a BTreeSet<String>>,
    pub settling: Option<Settling<'a>>,
    /// Why every finding is resolved, for a target that is gone.
    pub ending: Option<Resolution>,
    /// Why a finding is gone, where its source knows better than "it matches again".
    pub explain: &'a dyn Fn(&Finding) -> Option<Explanation>,
}

pub type Explanation = (Resolution, Option<Decision>);

/// For a source in which a change is made before it is claimed, as an apply is made before its state is written.
#[derive(Clone, Copy)]
pub struct Settling<'a> {
    /// How long a new finding must last to be opened.
    pub time: TimeDelta,
    pub now: DateTime<Utc>,
    /// Whether the scan has looked at the finding's resource again.
    pub was_read: &'a dyn Fn(&Finding) -> bool,
    /// Whether a person is known to have made the change, so that nothing is to be waited for.
    pub is_by_hand: &'a dyn Fn(&Finding) -> bool,
}

pub struct Tracked {
    pub state: FindingState,
    pub transitions: Vec<Transition>,
    /// They are too new to be opened, so another scan is due.
    pub unsettled: Vec<Finding>,
}

impl FindingState {
    /// When the last reads of the resource began.
    pub fn seen_at(&self, logical_id: &str) -> DateTime<Utc> {
        self.rechecked.get(logical_id).copied().unwrap_or(self.scan.checked_at)
    }

    /// The scan, with what a stored finding lacks put back.
    pub fn restored_scan(&self) -> Scan {
        let mut scan = self.scan.clone();
        for finding in &mut scan.findings {
            if let Some(values) = finding.kind.values_mut() {
                values.fingerprint = self.fingerprints.get(&finding.id).cloned();
            }
        }
        scan
    }

    /// A denial lasts until the resource is read again, or has left the target.
    fn note_denials(&mut self, previous: &Self) {
        let gaps =
            self.scan.findings.iter().filter(|it| it.is_coverage_gap() && previous.readable.contains(it.owner()));
        for gap in gaps {
            self.readable.insert(gap.owner().to_owned());
            if gap.gap() == Some(GapReason::Denied) || previous.newly_denied.contains(gap.owner()) {
                self.newly_denied.insert(gap.owner().to_owned());
            }
        }
    }

    /// Returns the findings that are new or different.
    fn open_findings(&mut self, before: &[&Finding]) -> Vec<Transition> {
        let known: HashMap<&str, &Finding> = before.iter().map(|finding| (finding.id.as_str(), *finding)).collect();
        let mut transitions = Vec::new();
        for finding in self.scan.findings.iter_mut().filter(|it| it.is_drift() && !it.is_pending()) {
            let then = known.get(finding.id.as_str());
            finding.opened_at = then.and_then(|then| then.opened_at).or(Some(self.scan.checked_at));
            let kind = match then {
                Some(then) if finding.model_read_failed() => {
                    *finding = (*then).clone();
                    continue;
                }
                Some(then) if says_the_same(then, finding) => {
                    finding.changed_by = finding.changed_by.take().or_else(|| then.changed_by.clone());
                    continue;
                }
                Some(_) => TransitionKind::Changed,
                None if self.resolved.remove(&finding.id).is_some() => TransitionKind::Reopened,
                None => TransitionKind::Opened,
            };
            transitions.push(Transition { kind, resolution: None, finding: finding.clone() });
        }
        transitions
    }
}

impl<'a> Tracker<'a> {
    pub fn new(ignore: &'a dyn Exceptions) -> Self {
        Self { ignore, baseline: None, resources: &[], focus: None, settling: None, ending: None, explain: &|_| None }
    }

    /// After a scan with a focus, the state keeps the time of the last whole one.
    pub fn track(self, previous: Option<&FindingState>, mut scan: Scan) -> Tracked {
        let now = scan.checked_at;
        let last_scan = previous.map(FindingState::restored_scan);
        if let Some((previous, last_scan)) = previous.zip(last_scan.as_ref()).filter(|_| self.ending.is_none()) {
            let stands = |it: &Finding| {
                self.focus.is_some_and(|focus| !focus.contains(it.owner()))
                    || previous.rechecked.get(it.owner()).is_some_and(|at| *at > now)
            };
            scan.findings.retain(|finding| !stands(finding));
            scan.findings.extend(last_scan.findings.iter().filter(|finding| stands(finding)).cloned());
        }
        let mut state = self.first_state(scan);
        let unsettled = self.settling.map_or_else(Vec::new, |settling| settling.hold_back(&mut state, previous));
        if let Some((previous, last_scan)) = previous.zip(last_scan.as_ref()) {
            self.ignore.mark(&last_scan.target, state.scan.keep_unchecked_from(last_scan));
            state.note_denials(previous);
            state.checks.clone_from(&previous.checks);
            state.resolved.clone_from(&previous.resolved);
            state.resolved.retain(|_, at| now - *at < REMEMBERED_FOR);
        }
        // A check after a change may read only what has changed.
        if self.ending.is_none() && state.scan.trigger != Trigger::ChangeEvent && !state.scan.read_nothing() {
            state.checks.add(now, state.scan.unchecked() == 0 && state.scan.gaps.is_empty());
        }
        let before: Vec<&Finding> = last_scan.iter().flat_map(Scan::announced).collect();
        let mut transitions = state.open_findings(&before);
        transitions.extend(self.resolve_findings(&mut state, &before));
        let fingerprint = |finding: &Finding| Some((finding.id.clone(), finding.kind.values()?.fingerprint.clone()?));
        state.fingerprints =
            state.scan.findings.iter().filter(|it| it.tier() <= Tier::Ignored).filter_map(fingerprint).collect();
        if let Some(previous) = previous {
            self.note_rechecks(&mut state, previous);
        }
        Tracked { state, transitions, unsettled }
    }

    fn note_rechecks(self, state: &mut FindingState, previous: &FindingState) {
        let now = state.scan.checked_at;
        state.rechecked.clone_from(&previous.rechecked);
        match self.focus {
            Some(focus) => {
                state.rechecked.extend(focus.iter().map(|it| (it.clone(), now.max(previous.seen_at(it)))));
                (state.scan.checked_at, state.scan.resources) = (previous.scan.checked_at, previous.scan.resources);
            }
            None => state.rechecked.retain(|_, at| *at > now),
        }
    }

    fn first_state(self, mut scan: Scan) -> FindingState {
        scan.findings.retain(|finding| !finding.tier().is_folded());
        let mut readable: BTreeSet<String> = self.resources.iter().cloned().collect();
        for gap in scan.findings.iter().filter(|finding| finding.is_coverage_gap()) {
            readable.remove(gap.owner());
        }
        let (resolved, unsettled, fingerprints, newly_denied, checks, rechecked) = Default::default();
        FindingState { scan, resolved, unsettled, fingerprints, readable, newly_denied, checks, rechecked }
    }

    fn resolve_findings(self, state: &mut FindingState, before: &[&Finding]) -> Vec<Transition> {
        let FindingState { scan, resolved, .. } = state;
        let open: HashSet<&String> = scan.announced().map(|it| &it.id).collect();
        let ignored: HashMap<&String, &Finding> =
            scan.findings.iter().filter(|it| it.tier() == Tier::Ignored).map(|it| (&it.id, it)).collect();
        let mut transitions = Vec::new();
        for then in before.iter().filter(|then| !open.contains(&then.id)) {
            let accepted = self.baseline.and_then(|baseline| baseline.attribution_of(then));
            let accepted = accepted.filter(|attribution| Some(attribution.at) >= then.opened_at);
            let (resolution, decision) = match (self.ending, ignored.get(&then.id), accepted) {
                (Some(ending), ..) => (ending, None),
                (None, Some(now), _) => (Resolution::Ignored, now.decision.clone()),
                (None, None, Some(attribution)) => (Resolution::Recorded, Some(attribution.into())),
                (None, None, None) => (self.explain)(then).unwrap_or((Resolution::Matches, None)),
            };
            resolved.insert(then.id.clone(), scan.checked_at);
            transitions.push(Transition::resolved(then, resolution, decision));
        }
        transitions
    }
}

impl Settling<'_> {
    /// Takes the findings that are too new out of the scan, and returns them.
    fn hold_back(self, state: &mut FindingState, previous: Option<&FindingState>) -> Vec<Finding> {
        let open: Vec<&Finding> = previous.iter().flat_map(|previous| previous.scan.open()).collect();
        let open_ids: HashSet<&String> = open.iter().map(|finding| &finding.id).collect();
        let first_seen = |finding: &Finding| previous?.unsettled.get(&finding.id).copied();
        let Scan { findings, checked_at, .. } = &mut state.scan;
        let has_lasted =
            |it: &Finding| first_seen(it).is_some_and(|at| at + self.time <= *checked_at) && (self.was_read)(it);
        let is_new =
            |it: &mut Finding| it.is_drift() && !open_ids.contains(&it.id) && !has_lasted(it) && !(self.is_by_hand)(it);
        let held: Vec<Finding> = findings.extract_if(.., is_new).collect();
        state.unsettled = held.iter().map(|it| (it.id.clone(), first_seen(it).unwrap_or(self.now))).collect();

        // Such a source keeps its own account of what it read, so a gap is stored only to keep a finding open.
        let has_open: HashSet<&String> = open.iter().map(|finding| &finding.resource.logical_id).collect();
        findings.retain(|it| it.tier() <= Tier::Ignored || has_open.contains(&it.resource.logical_id));
        held
    }
}

/// AWS returns many lists in any order, which is no change.
fn says_the_same(then: &Finding, now: &Finding) -> bool {
    let essence =
        |it: &Finding| (it.tier(), it.is_potential(), [it.desired(), it.actual()].map(|it| it.map(unordered)));
    essence(then) == essence(now)
}

fn unordered(value: &Value) -> String {
    let mut parts: Vec<String> = match value {
        Value::Array(list) => list.iter().map(unordered).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| format!("{name:?}:{}", unordered(field))).collect(),
        scalar => return scalar.to_string(),
    };
    parts.sort();
    format!("[{}]", parts.join(","))
}
