//! The cheap way through a sweep, for a stack with no news. It shares listings and rules with the other stacks.
//!
//! What is shared may be a minute old. So this way tells nobody anything: at any news, the stack is checked afresh.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use driftfold_aws::{DescribedStack, ReadCheckpoint, ReadOptions, ReadPlan, Recent};
use driftfold_catalog::Catalog;
use driftfold_drift::Baseline;
use driftfold_model::status::StatusGroup;
use driftfold_store::team_key;
use driftfold_tracking::{FindingState, IgnoreRules, Tracked, Tracker};

use super::resolved::StoredResolved;
use super::{CheckContext, CheckOutcome, StackCheck, logical_ids};
use crate::check::Checker;
use crate::error::Error;
use crate::service::StoredScan;

#[derive(Default)]
pub(super) struct SharedRules {
    central: Recent<(Arc<Catalog>, IgnoreRules)>,
    /// By account. `None` for one that is not watched, or whose file has a mistake.
    of_team: Recent<Option<IgnoreRules>>,
}

/// Whether a whole check has seen the stack since its last deploy, and has left nothing to settle.
pub(super) fn is_settled(described: &DescribedStack, last: &FindingState, baseline: Option<&Baseline>) -> bool {
    described.status_group() == StatusGroup::Settled
        && (&last.scan.target.id, &last.scan.status) == (&described.info.id.id, &described.info.status)
        && Some(last.scan.checked_at) > described.deployed_at
        && baseline.is_none_or(|it| it.is_of(&described.info.id) && it.pending().next().is_none())
}

impl<'a> StackCheck<'a> {
    /// `None` when the stack needs an ordinary check. That one also reports whatever went wrong here.
    pub(super) async fn check_routinely(self) -> Option<CheckOutcome> {
        let outcome = self.try_routinely(self.request.sweep?).await;
        outcome.inspect_err(|error| tracing::debug!(%error, "checking afresh")).ok()?
    }

    async fn try_routinely(self, sweep: DateTime<Utc>) -> Result<Option<CheckOutcome>, Error> {
        let (id, store) = (&self.request.stack, &self.hub.store);
        let Some(checker) = self.shared_checker(sweep).await? else { return Ok(None) };
        let session = self.hub.session_in(&id.account, DateTime::UNIX_EPOCH).await?;
        let region = session.region(&id.region);
        let stacks = region.stacks_since(Some(sweep)).await?;
        let described = stacks.iter().find(|it| it.info.id.id == id.id && self.hub.settings.filter.admits(it));
        let Some(described) = described else { return Ok(None) };

        let (baseline, stored, recalled) =
            tokio::join!(store.load::<Baseline>(id), store.load_revision::<StoredScan>(id), self.recall(described));
        let (baseline, Some((stored, revision))) = (baseline?, stored?) else { return Ok(None) };
        let is_routine = |last: &FindingState| {
            is_settled(described, last, baseline.as_ref())
                && last.scan.checked_at <= self.started
                && last.newly_denied.is_empty()
        };
        let Some(last) = stored.into_settled().filter(is_routine) else { return Ok(None) };

        let remembered = recalled.as_ref().map(StoredResolved::summary);
        let plan = ReadPlan {
            options: ReadOptions { shared_since: Some(sweep), ..self.stack_checker.options },
            checkpoint: ReadCheckpoint { stop_at: Some(self.stop_at), ..ReadCheckpoint::default() },
            resolved: recalled.and_then(|it| it.resolved),
            ..ReadPlan::default()
        };
        let stack = checker.read_live(&session, described, plan, None, &()).await?;
        if self.should_carry_on() {
            return self.carry_on(described, &stack).await.map(|()| Some(CheckOutcome::Continued));
        }
        let context = CheckContext { checker: &checker, session: &session, stack: &stack, previous: Some(&last) };
        if self.new_deploys(context, &region, described, baseline.as_ref()).await?.is_some() {
            return Ok(None);
        }
        let scan = checker.check_against(&stack, baseline.as_ref(), self.request.trigger, self.started);
        let resources = logical_ids(&stack);
        let tracker = Tracker { baseline: baseline.as_ref(), resources: &resources, ..Tracker::new(&checker) };
        let Tracked { state, transitions, .. } = tracker.track(Some(&last), scan);
        let outcome = CheckOutcome::of(&state, 0);
        if !(transitions.is_empty()
            && state.newly_denied.is_empty()
            && store.replace(StoredScan::from(state), &revision).await?)
        {
            return Ok(None);
        }
        if remembered != Some(StoredResolved::of(described, &stack).summary()) {
            self.index(described, &stack).await?;
        }
        Ok(Some(outcome))
    }

    async fn shared_checker(self, sweep: DateTime<Utc>) -> Result<Option<Checker<'a>>, Error> {
        let (Self { hub, holder, .. }, id, shared) = (self, &self.request.stack, &self.stack_checker.shared_rules);
        let of_team = async {
            let key = team_key(&id.account);
            let bytes = hub.store.get(&key).await?.map(|object| object.bytes).unwrap_or_default();
            let is_enrolled = hub.is_enrolled(&id.account).await?;
            Ok::<_, Error>(hub.store.parse_ignore_rules(&key, &bytes).ok().filter(|_| is_enrolled))
        };
        let of_team = shared.of_team.get(&id.account, Some(sweep), of_team).await?;
        let Some(of_team) = of_team.filter(|_| hub.settings.regions.contains(&id.region)) else { return Ok(None) };
        let (catalog, mut ignore) = shared.central.get("", Some(sweep), hub.central_rules(holder)).await?;
        ignore.add(of_team);
        Ok(Some(Checker::with_catalog(&hub.store, catalog, ignore)))
    }
}
