//! A stack that CloudFormation no longer has.

use driftfold_aws::Region;
use driftfold_drift::Baseline;
use driftfold_model::status::DELETED;
use driftfold_model::{Scan, StackId};
use driftfold_tracking::history::Event;
use driftfold_tracking::lifecycle::Resolution;
use driftfold_tracking::{FindingState, IgnoreRules, Tracker};

use super::{CheckOutcome, StackCheck};
use crate::error::Error;
use crate::service::pipeline::StoredScan;

/// What the store has under a stack's name.
type Stored = (Option<Baseline>, Option<FindingState>);

fn owner((baseline, state): &Stored) -> Option<StackId> {
    baseline.as_ref().map(|it| it.stack.clone()).or_else(|| state.as_ref()?.scan.target.stack())
}

impl StackCheck<'_> {
    async fn stored(self) -> Result<Stored, Error> {
        let (name, store) = (&self.request.stack, &self.hub.store);
        let (baseline, stored) = tokio::try_join!(store.load::<Baseline>(name), store.load::<StoredScan>(name))?;
        Ok((baseline, stored.map(|stored| stored.state)))
    }

    /// What a deleted namesake has left behind is archived first, in case the event of its deletion was lost.
    pub(super) async fn stored_for(self, region: &Region, stack: &StackId) -> Result<Stored, Error> {
        let stored = self.stored().await?;
        let Some(other) = owner(&stored).filter(|owner| owner.id != stack.id) else { return Ok(stored) };
        if !region.stack(&other.id).await?.is_some_and(|other| other.is_deleted()) {
            return Ok(stored);
        }
        let result = stored.1.clone().filter(|tracked| tracked.scan.target.id == other.id);
        self.put_away(&other, &(stored.0.clone(), result)).await?;
        self.stored().await
    }

    /// Quietly, if CloudFormation confirms that it deleted the stack. It forgets that after 90 days.
    pub(super) async fn archive(self, region: &Region) -> Result<CheckOutcome, Error> {
        let stored = self.stored().await?;
        let Some(stack) = &owner(&stored) else { return Ok(CheckOutcome::PassedOver("it no longer exists")) };
        match region.stack(&stack.id).await? {
            Some(found) if !found.is_deleted() => return Ok(CheckOutcome::Postponed),
            Some(_) => {}
            None => {
                let checker = self.hub.checker(&stack.account, self.holder).await?;
                if let Some(result) = checker.check_deleted(stack, self.request.trigger).await? {
                    let result = Scan { checked_at: self.started, ..result };
                    return self.commit_deleted(&result).await;
                }
            }
        }
        self.put_away(stack, &stored).await.map(|()| CheckOutcome::Archived)
    }

    async fn commit_deleted(self, scan: &Scan) -> Result<CheckOutcome, Error> {
        let no_rules = IgnoreRules::default();
        self.commit(scan, Tracker { ending: Some(Resolution::StackDeleted), ..Tracker::new(&no_rules) }).await
    }

    /// The baseline goes last, so that a retry finds it.
    async fn put_away(self, stack: &StackId, (baseline, tracked): &Stored) -> Result<(), Error> {
        let store = &self.hub.store;
        if tracked.is_some() {
            let result = Scan {
                status: Some(DELETED.to_owned()),
                baseline: false,
                findings: Vec::new(),
                ..Scan::of_deleted(stack.clone(), "", self.request.trigger, self.started)
            };
            self.commit_deleted(&result).await?;
        }
        let place = match baseline {
            Some(baseline) => Some(store.archive(baseline).await?),
            None => None,
        };
        let checks = tracked.as_ref().map(|state| state.checks.clone()).unwrap_or_default();
        store.add_history(&self.entry(stack, Event::Archive { baseline: place, checks })).await?;
        self.stack_checker.indexer.remove(store, stack).await?;
        Ok(store.remove(stack, |current: &Baseline| Some(current) == baseline.as_ref()).await?)
    }
}
