//! Who made a change: from the calls that events have told of, and else from CloudTrail's event history.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use driftfold_aws::{CallError, Lookup, Session};
use driftfold_catalog::trail::recorded_in;
use driftfold_drift::baseline::Pending;
use driftfold_drift::{Baseline, Stack};
use driftfold_model::{ChangedBy, Confidence, Finding};
use driftfold_tracking::trail::{Call, ChangeMatcher, SERVICE_ROLES};

/// A change made this long before a check may have been missed by it.
const PROPAGATION: TimeDelta = TimeDelta::minutes(5);
/// How many lookups are made in one region, at two a second. A third of them go to the account's latest writes.
const LOOKUPS_FOR_A_NAME: usize = 12;
const LOOKUPS_FOR_A_BIRTH: usize = 60;

/// When the change was made.
#[derive(Clone, Copy)]
pub enum Since {
    /// A check that began then did not see it.
    Check(DateTime<Utc>),
    /// Probably after this, as when the stack was last deployed. Older calls are looked at too.
    Likely(Option<DateTime<Utc>>),
}

pub struct ActorLookup<'a> {
    session: &'a Session,
    stack: &'a Stack,
    baseline: Option<&'a Baseline>,
    /// A call before the first is at most probable, and one before the second does not count.
    since: [Option<DateTime<Utc>>; 2],
    /// Set when every call until then is wanted, and not only the one that made a change.
    until: Option<DateTime<Utc>>,
    calls: Vec<Call>,
    /// Why the history could not be read, by region.
    failures: BTreeMap<String, CallError>,
    /// The resources whose calls there were no lookups left for, by logical id.
    unasked: BTreeSet<String>,
}

impl<'a> ActorLookup<'a> {
    pub fn new(session: &'a Session, stack: &'a Stack, since: Since, noted: Vec<Call>) -> Self {
        let since = match since {
            Since::Check(at) => [Some(at), Some(at - PROPAGATION)],
            Since::Likely(at) => [at, None],
        };
        // CloudTrail's times are whole seconds.
        let since = since.map(|at| at.map(|at| at.trunc_subsecs(0)));
        let (failures, unasked) = Default::default();
        Self { session, stack, baseline: None, since, until: None, calls: noted, failures, unasked }
    }

    /// It has the names by which a resource was deleted.
    pub fn with_baseline(self, baseline: Option<&'a Baseline>) -> Self {
        Self { baseline, ..self }
    }

    /// A lookup that fails loses the name, and nothing else.
    pub async fn name_actors(mut self, findings: impl Iterator<Item = &'a mut Finding>) {
        let mut matchers: Vec<(ChangeMatcher, &mut Finding)> =
            findings.map(|it| (ChangeMatcher::of(self.stack, it, self.baseline), it)).collect();
        matchers.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.severity));
        let unsure = matchers.iter().filter(|(matcher, _)| self.best_actor(matcher).confidence != Confidence::Exact);
        self.look_up(unsure.map(|(matcher, finding)| (matcher, &**finding)).collect(), LOOKUPS_FOR_A_NAME).await;
        for (matcher, finding) in matchers {
            let mut by = self.best_actor(&matcher);
            let failure = self.failures.get(self.region_of(finding)).filter(|_| by.actor.is_none());
            by.note = failure.map(ToString::to_string);
            finding.changed_by = Some(by);
        }
    }

    /// For a finding that was seen by `seen_at`: a better actor than it has, if a call's event has come late.
    pub(crate) fn late_actor(&self, finding: &Finding, seen_at: DateTime<Utc>) -> Option<ChangedBy> {
        let known = finding.changed_by.as_ref()?;
        let late = self.calls.iter().filter(|call| Some(call.time) > known.time && call.time <= seen_at);
        let by = ChangeMatcher::of(self.stack, finding, self.baseline).best_actor(late);
        (by.confidence == Confidence::Exact).then_some(by)
    }

    /// The resources that may have been written to while their values were in doubt, by anyone but AWS and the stack's
    /// own roles. Where the lookups run out, a write is assumed.
    pub(crate) async fn touched(mut self, pending: &[&Pending]) -> Result<BTreeSet<String>, CallError> {
        let findings =
            pending.iter().flat_map(|pending| pending.findings.iter().map(move |finding| (finding, pending)));
        let matchers: Vec<_> =
            findings.map(|(it, pending)| (ChangeMatcher::of(self.stack, it, self.baseline), it, pending)).collect();
        self.until = pending.iter().map(|pending| pending.until).max();
        self.look_up(matchers.iter().map(|(matcher, finding, _)| (matcher, *finding)).collect(), LOOKUPS_FOR_A_BIRTH)
            .await;
        if let Some((_, error)) = self.failures.pop_first() {
            return Err(error);
        }
        let is_ours = |role: &String| self.stack.resources.iter().any(|it| it.read.physical_id.as_ref() == Some(role));
        self.calls
            .retain(|call| !call.actor.role.as_ref().is_some_and(|it| it.starts_with(SERVICE_ROLES) || is_ours(it)));
        let mut touched = self.unasked;
        for (matcher, finding, pending) in matchers {
            let period = pending.since.trunc_subsecs(0)..=pending.until;
            if self.calls.iter().any(|call| period.contains(&call.time) && matcher.is_named_by(call)) {
                touched.insert(finding.owner().to_owned());
            }
        }
        Ok(touched)
    }

    fn best_actor(&self, matcher: &ChangeMatcher) -> ChangedBy {
        let [recent, any] =
            self.since.map(|since| matcher.best_actor(self.calls.iter().filter(|call| Some(call.time) >= since)));
        match recent.confidence >= any.confidence {
            true => recent,
            false => ChangedBy { confidence: Confidence::Probable, ..any },
        }
    }

    fn region_of(&self, finding: &Finding) -> &'a str {
        recorded_in(&finding.resource.resource_type, &self.stack.info.id.region)
    }

    async fn look_up(&mut self, wanted: Vec<(&ChangeMatcher, &Finding)>, lookups: usize) {
        for region in wanted.iter().map(|(_, finding)| self.region_of(finding)).collect::<BTreeSet<_>>() {
            let here: Vec<_> =
                wanted.iter().copied().filter(|(_, finding)| self.region_of(finding) == region).collect();
            if let Err(error) = self.look_up_in(region, &here, lookups).await {
                tracing::warn!(%error, region, "cannot look up who made a change");
                self.failures.insert(region.to_owned(), error);
            }
        }
    }

    /// All writes first, since not every service files a call under its resource's name.
    async fn look_up_in(
        &mut self,
        region: &str,
        wanted: &[(&ChangeMatcher, &Finding)],
        lookups: usize,
    ) -> Result<(), CallError> {
        let (region, [_, since], max_pages) = (self.session.region(region), self.since, lookups / 3);
        let until = self.until;
        let everything = Lookup { resource_name: None, since, until, max_pages, is_enough: &|_| false };
        let writes = region.writes(everything).await?;
        self.calls.extend(writes.calls);
        let (mut left, mut asked) = (lookups - max_pages, BTreeSet::new());
        for (matcher, finding) in wanted.iter().filter(|_| !writes.is_whole) {
            let owner = self.stack.resources.iter().find(|resource| resource.logical_id == finding.owner());
            let Some(name) = owner.and_then(|resource| resource.read.physical_id.as_deref()) else { continue };
            if until.is_none() && self.best_actor(matcher).confidence == Confidence::Exact || !asked.insert(name) {
                continue;
            }
            let is_enough =
                &|calls: &[Call]| until.is_none() && matcher.best_actor(calls).confidence == Confidence::Exact;
            let own = region
                .writes(Lookup { resource_name: Some(name), max_pages: left.min(max_pages), is_enough, ..everything })
                .await?;
            left -= own.pages;
            self.calls.extend(own.calls);
            self.unasked.extend((!own.is_whole).then(|| finding.owner().to_owned()));
        }
        Ok(())
    }
}
