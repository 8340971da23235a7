//! Settling the values that came with a deploy, once CloudTrail can show whether someone set them by hand.

use std::collections::HashSet;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_drift::Baseline;
use driftfold_drift::baseline::Pending;
use driftfold_model::{Certainty, Scan, Trigger};
use driftfold_tracking::history::Event;

use super::{CheckContext, MAX_RECHECKS, StackCheck};
use crate::actors::Since;
use crate::error::Error;
use crate::service::request::CheckRequest;

/// How far back CloudTrail's event history goes.
pub(super) const TRAIL_HISTORY: TimeDelta = TimeDelta::days(90);

impl StackCheck<'_> {
    /// When CloudTrail has every call that could have set the values.
    fn settles_at(self, pending: &Pending) -> DateTime<Utc> {
        pending.until + self.hub.settings.trail_lag
    }

    fn is_waiting(self, pending: &Pending) -> bool {
        self.settles_at(pending) > self.started
    }

    /// Returns the baseline to check against. Where CloudTrail may not be asked, it is left as it is for a later check.
    pub(super) async fn settle(
        self,
        context: CheckContext<'_>,
        baseline: Option<Baseline>,
    ) -> Result<Option<Baseline>, Error> {
        let id = &context.stack.info.id;
        let ours = baseline.iter().filter(|baseline| baseline.is_of(id) && self.hub.settings.birth_window.is_some());
        let due: Vec<(&String, &Pending)> =
            ours.flat_map(Baseline::pending).filter(|(_, pending)| !self.is_waiting(pending)).collect();
        let Some(until) = due.iter().map(|(_, pending)| pending.until).max() else { return Ok(baseline) };
        let is_in_history = |pending: &Pending| pending.since > self.started - TRAIL_HISTORY;
        let asked: Vec<&Pending> = due.iter().map(|(_, pending)| *pending).filter(|it| is_in_history(it)).collect();
        let since = asked.iter().map(|pending| pending.since).min().unwrap_or(self.started);
        let touched = self.actor_lookup(context, Since::Check(since)).await.touched(&asked).await;
        let Some(touched) = self.retry_if_transient(touched)? else { return Ok(baseline) };
        let (cleared, doubtful): (Vec<_>, Vec<_>) =
            due.into_iter().partition(|(logical_id, pending)| is_in_history(pending) && !touched.contains(*logical_id));

        // The entry comes first, so that nothing is accepted unseen. It has the read's time, so a retry adds no other.
        if !cleared.is_empty() {
            let updated = cleared.iter().map(|(logical_id, _)| (*logical_id).clone()).collect();
            let findings = cleared.iter().flat_map(|(_, pending)| pending.findings.clone()).collect();
            let mut entry = self.entry(id, Event::Birth { born: Vec::new(), updated, findings });
            entry.attribution.at = until;
            self.hub.store.add_history(&entry).await?;
        }
        let update = self.hub.store.update(id, |mut current: Option<Baseline>| {
            if let Some(current) = &mut current {
                cleared.iter().for_each(|(id, pending)| current.accept_pending(id, pending, &self.attribution()));
                doubtful.iter().for_each(|(id, pending)| current.reject_pending(id, pending));
            }
            (current.clone(), current)
        });
        Ok(update.await?)
    }

    /// Keeps what is likely a deploy's own work out of the alerts, until CloudTrail has caught up.
    pub(super) fn hold_back(self, result: &mut Scan, baseline: Option<&Baseline>) {
        let held = self.waiting(baseline).flat_map(|pending| &pending.findings);
        let held: HashSet<&String> = held.map(|finding| &finding.id).collect();
        for finding in result.findings.iter_mut().filter(|it| it.is_potential() && held.contains(&it.id)) {
            finding.kind.set_certainty(Certainty::Pending);
        }
    }

    /// Queues the check that will settle them. Should that be lost, the next sweep does.
    pub(super) async fn queue_settling(self, baseline: Option<&Baseline>) -> Result<(), Error> {
        let due = self.waiting(baseline).map(|pending| self.settles_at(pending)).min();
        let Some(due) = due.filter(|_| self.request.redos < MAX_RECHECKS) else { return Ok(()) };
        let CheckRequest { stack, redos, .. } = self.request;
        let again = CheckRequest { redos: redos + 1, ..CheckRequest::new(stack.clone(), Trigger::StackEvent) };
        let delay = (due - Utc::now()).to_std().unwrap_or_default().max(Duration::from_secs(1));
        Ok(self.stack_checker.queue.send_later(again.body(), delay).await?)
    }

    fn waiting(self, baseline: Option<&Baseline>) -> impl Iterator<Item = &Pending> {
        let pending = baseline.into_iter().flat_map(Baseline::pending).map(|(_, pending)| pending);
        pending.filter(move |pending| self.is_waiting(pending))
    }
}
