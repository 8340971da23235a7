//! Taking a deploy that has just ended into the baseline.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use driftfold_aws::{CallError, DescribedStack, Region};
use driftfold_drift::baseline::{Birth, Evidence};
use driftfold_drift::deploys::{Deployed, deployed_since};
use driftfold_drift::history::Event;
use driftfold_drift::snapshot::GapReason;
use driftfold_drift::{Baseline, Finding, Stack};

use super::{Case, Scan};
use crate::Error;
use crate::who::Since;

/// A stack says when its last deploy began, and only its events say when that ended.
const LONGEST_DEPLOY: TimeDelta = TimeDelta::hours(12);

impl Scan<'_> {
    /// By CloudFormation's own events and clock, so that it does not matter what set the check off, or how late.
    pub(super) async fn just_deployed(
        self,
        region: &Region,
        stack: &DescribedStack,
        baseline: Option<&Baseline>,
    ) -> Result<BTreeMap<String, Deployed>, Error> {
        let Some(not_before) = self.hub.settings.birth_window.map(|window| self.started - window) else {
            return Ok(BTreeMap::new());
        };
        // A baseline from well after the deploy began is of a deploy that has ended too long ago.
        let is_recent = |began| {
            began > not_before - LONGEST_DEPLOY
                && baseline.is_none_or(|it| it.recorded_at < began || it.recorded_at > not_before)
        };
        if !stack.deployed_at.is_some_and(is_recent) {
            return Ok(BTreeMap::new());
        }
        let events = self.unless_worth_waiting(region.stack_events(&stack.info.id.id, not_before).await)?;
        Ok(deployed_since(&events.unwrap_or_default(), not_before))
    }

    /// A passing fault is worth another try soon. Otherwise the check goes on, and records nothing.
    fn unless_worth_waiting<T>(self, outcome: Result<T, CallError>) -> Result<Option<T>, Error> {
        match outcome {
            Err(error) if error.is_passing() && self.may_try_again_soon() => Err(error.into()),
            outcome => Ok(outcome.inspect_err(|error| tracing::warn!(%error, "no birth baseline can be made")).ok()),
        }
    }

    /// Returns the baseline to check against.
    pub(super) async fn take_in(
        self,
        case: Case<'_>,
        baseline: Option<Baseline>,
        deployed: &BTreeMap<String, Deployed>,
    ) -> Result<Option<Baseline>, Error> {
        let Case { checker, stack, previous, .. } = case;
        let (open, signature) = (previous.map_or(&[][..], |it| &it.result.findings), self.signature());
        let birth = |baseline: Option<&Baseline>, touched: &BTreeSet<String>| {
            Baseline::after_deploy(
                stack,
                baseline,
                &checker.ignore_rules(),
                Evidence { deployed, open, touched },
                &signature,
            )
        };
        let Some(hoped) = birth(baseline.as_ref(), &BTreeSet::new()) else { return Ok(baseline) };
        let Some(touched) = self.unless_worth_waiting(self.touched(case, &hoped, deployed).await)? else {
            return Ok(baseline);
        };
        // The entry comes first, so that nothing is accepted unseen. It has the deploy's time, so a retry adds no other.
        if let Some(Birth { born, updated, accepted, .. }) = birth(baseline.as_ref(), &touched) {
            let mut entry = self.entry(&stack.info.id, Event::Birth { born, updated, findings: accepted });
            entry.signature.at = deployed.values().map(|it| it.at).max().unwrap_or(self.started);
            checker.store.add_history(&entry).await?;
        }
        let update = checker.store.update(&stack.info.id, |current: Option<Baseline>| {
            let next = birth(current.as_ref(), &touched).map(|birth| birth.baseline);
            (next.clone(), next.or(current))
        });
        Ok(update.await?)
    }

    /// The resources on which a value may be someone's work: since their birth, or for an older one the last check.
    async fn touched(
        self,
        case: Case<'_>,
        hoped: &Birth,
        deployed: &BTreeMap<String, Deployed>,
    ) -> Result<BTreeSet<String>, CallError> {
        let last_check = case.previous.map(|previous| previous.result.checked_at);
        let watched_from = |finding: &Finding| {
            let deployed = deployed.get(finding.owner())?;
            let born_at = deployed.born_at.filter(|_| hoped.born.iter().any(|id| id == finding.owner()));
            born_at.or(last_check.into_iter().chain([deployed.at]).min())
        };
        let values: Vec<_> =
            hoped.accepted.iter().filter_map(|finding| Some((finding, watched_from(finding)?))).collect();
        match values.iter().map(|(_, since)| *since).min() {
            Some(since) => self.inquiry(case, Since::Check(since)).await.touched(&values).await,
            None => Ok(BTreeSet::new()),
        }
    }
}

/// Whether a passing fault has kept a new resource from its baseline.
pub(super) fn is_incomplete(stack: &Stack, deployed: &BTreeMap<String, Deployed>) -> bool {
    let born = stack.resources.iter().filter(|it| deployed.get(&it.logical_id).is_some_and(|it| it.born_at.is_some()));
    born.filter_map(|resource| resource.read.gap.as_ref())
        .any(|gap| matches!(gap.reason, GapReason::Throttled | GapReason::Failed))
}
