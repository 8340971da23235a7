//! Taking the deploys that the baseline has not seen into it.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_aws::{CallError, DescribedStack, Region};
use driftfold_cloudformation::deploys::deployed_since;
use driftfold_drift::record::{Birth, Deployed, Evidence};
use driftfold_drift::{Baseline, Resource, Stack};
use driftfold_model::GapReason;
use driftfold_model::status::StatusGroup;
use driftfold_tracking::history::Event;

use super::pending::TRAIL_HISTORY;
use super::{CheckContext, StackCheck};
use crate::error::Error;
use crate::service::account::Account;

/// A resource's time may be that of the start of its deploy, and only the stack's events say when that ended.
const MAX_DEPLOY: TimeDelta = TimeDelta::hours(12);
/// A resource that an earlier check has seen and given no baseline is tried again for this long. It may be imported.
const RETRY_BIRTH_FOR: TimeDelta = TimeDelta::days(2);

/// By logical id.
type Deploys = BTreeMap<String, Deployed>;

impl StackCheck<'_> {
    /// By CloudFormation's own events and clock, so that it does not matter what set the check off, or how late.
    /// `None` when there is nothing to take in.
    pub(super) async fn new_deploys(
        self,
        context: CheckContext<'_>,
        region: &Region,
        described: &DescribedStack,
        baseline: Option<&Baseline>,
    ) -> Result<Option<Deploys>, Error> {
        let Some(window) = self.hub.settings.birth_window else { return Ok(None) };
        let is_key_missing = context.stack.secret_table.key().is_missing() && context.stack.holds_masks();
        if described.status_group() != StatusGroup::Settled || is_key_missing {
            return Ok(None);
        }
        let baseline = baseline.filter(|baseline| baseline.is_of(&described.info.id));
        let last_check = context.previous.map(|previous| previous.scan.checked_at);
        let horizon = last_check.map_or(self.started - TRAIL_HISTORY, |at| at.min(self.started - RETRY_BIRTH_FOR));
        let is_recent =
            |resource: &Resource, since: DateTime<Utc>| resource.read.deployed_at > Some(since - MAX_DEPLOY);
        let read = || context.stack.resources.iter().filter(|resource| resource.read.live.is_some());
        let is_unborn = |resource: &&Resource| baseline.is_none_or(|baseline| baseline.of(resource).is_none());
        let unborn = || read().chain(context.stack.resources.iter().filter(has_transient_gap)).filter(is_unborn);
        let is_behind = read().any(|resource| baseline.is_some_and(|baseline| baseline.is_behind(resource)));
        if !is_behind && !unborn().any(|resource| is_recent(resource, horizon)) {
            return Ok(None);
        }
        // What was there before driftfold is for its owners to record.
        let account = self.hub.store.state::<Account>(&described.info.id.account).await?;
        let not_before = horizon.max(account.digested_at.unwrap_or(self.started) - window);
        if !is_behind && !unborn().any(|resource| is_recent(resource, not_before)) {
            return Ok(None);
        }
        let events = self.retry_if_transient(region.stack_events(&described.info.id.id, not_before).await)?;
        Ok(events.map(|events| deployed_since(&events, not_before)))
    }

    /// A passing fault is worth another try soon. Otherwise the check goes on, and leaves the matter to a later one.
    pub(super) fn retry_if_transient<T>(self, outcome: Result<T, CallError>) -> Result<Option<T>, Error> {
        match outcome {
            Err(error) if error.is_transient() && self.may_try_again_soon() => Err(error.into()),
            outcome => Ok(outcome.inspect_err(|error| tracing::warn!(%error, "cannot take a deploy in yet")).ok()),
        }
    }

    /// Returns the baseline to check against. `read_by` is when the stack's reads had ended.
    pub(super) async fn update_baseline(
        self,
        context: CheckContext<'_>,
        baseline: Option<Baseline>,
        deployed: &Deploys,
        read_by: DateTime<Utc>,
    ) -> Result<Option<Baseline>, Error> {
        let CheckContext { checker, stack, previous, .. } = context;
        let evidence = Evidence { deployed, last_check: previous.map(|previous| &previous.scan), read_by };
        let birth = |baseline: Option<&Baseline>| {
            Baseline::after_deploy(stack, baseline, &*checker.ignore_rules(), evidence, &self.attribution())
        };
        let Some(Birth { born, updated, .. }) = birth(baseline.as_ref()) else { return Ok(baseline) };
        if let Some(void) = baseline.as_ref().filter(|baseline| !baseline.is_of(&stack.info.id)) {
            checker.store.archive(void).await?;
        }
        // The entry has the deploy's time, so a retry adds no other.
        let mut entry = self.entry(&stack.info.id, Event::Birth { born, updated, findings: Vec::new() });
        entry.attribution.at =
            stack.resources.iter().filter_map(|it| it.read.deployed_at).max().unwrap_or(self.started);
        checker.store.add_history(&entry).await?;
        let update = checker.store.update(&stack.info.id, |current: Option<Baseline>| {
            let next = birth(current.as_ref()).map(|birth| birth.baseline);
            (next.clone(), next.or(current))
        });
        Ok(update.await?)
    }
}

/// Whether a passing fault has kept a new resource from its baseline.
pub(super) fn is_incomplete(stack: &Stack, deployed: &Deploys) -> bool {
    let mut born =
        stack.resources.iter().filter(|it| deployed.get(&it.logical_id).is_some_and(|it| it.born_at.is_some()));
    born.any(|resource| has_transient_gap(&resource))
}

fn has_transient_gap(resource: &&Resource) -> bool {
    resource.read.gap.as_ref().is_some_and(|gap| matches!(gap.reason, GapReason::Throttled | GapReason::Failed))
}
