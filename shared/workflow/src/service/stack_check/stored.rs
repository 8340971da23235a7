//! A check's part in the pipeline: what it commits, and the digest that may tell its findings instead of an alert.

use driftfold_alerts::alert::FindingSummary;
use driftfold_model::status::DELETED;
use driftfold_model::{Attribution, Scan, StackId, Target};
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::{FindingState, Tracker};

use super::{CheckOutcome, StackCheck};
use crate::error::Error;
use crate::service::SIGNER;
use crate::service::pipeline::sink::Sink;
use crate::service::pipeline::{Committed, own_entry};

impl CheckOutcome {
    pub(super) fn of(state: &FindingState, transitions: usize) -> Self {
        let denied =
            state.scan.findings.iter().find(|it| it.is_coverage_gap() && state.newly_denied.contains(it.owner()));
        Self::Checked {
            open: state.scan.open().count(),
            gaps: state.scan.unchecked(),
            transitions,
            denial: denied.map(|it| format!("{}: {}", it.resource.logical_id, it.note.as_deref().unwrap_or_default())),
        }
    }
}

impl StackCheck<'_> {
    pub(super) async fn commit(self, scan: &Scan, tracker: Tracker<'_>) -> Result<CheckOutcome, Error> {
        let Committed::Stored(tracked) = self.hub.commit(scan, tracker, self.holder).await? else {
            return Ok(CheckOutcome::PassedOver("a later check has finished"));
        };
        Ok(CheckOutcome::of(&tracked.state, tracked.transitions.len()))
    }

    pub(super) fn attribution(self) -> Attribution {
        Attribution { by: SIGNER.to_owned(), at: self.started, reason: None }
    }

    pub(super) fn entry(self, stack: &StackId, event: Event) -> Entry {
        own_entry(stack.into(), self.started, event)
    }

    /// Empties the stack's outbox, and takes the stack off the list that a digest waits for.
    pub(super) async fn deliver(self, outcome: Option<&CheckOutcome>) -> Result<(), Error> {
        let target = &Target::from(&self.request.stack);
        let mut due = self.hub.due_alerts(target, self.holder).await;
        let first = due.iter_mut().flatten().find(|due| due.item.is_first);
        let summary = first.as_ref().and_then(|due| due.item.alert.as_ref()).map(|alert| alert.tally());
        let (is_digested, digest_delivery) = self.digest(outcome, summary).await?;
        if let Some(first) = first.filter(|_| is_digested) {
            first.sent_to.extend(Sink::ALL);
        }
        let delivery = self.hub.deliver_due(target, due?).await;
        if !matches!(outcome, Some(CheckOutcome::Checked { .. })) {
            self.hub.forget(target, |scan| scan.status.as_deref() == Some(DELETED)).await?;
        }
        delivery.and(digest_delivery)
    }

    /// Returns whether the digest takes the findings, and what came of publishing it.
    async fn digest(
        self,
        outcome: Option<&CheckOutcome>,
        findings: Option<FindingSummary>,
    ) -> Result<(bool, Result<(), Error>), Error> {
        if !self.request.digest || outcome == Some(&CheckOutcome::Continued) {
            return Ok((false, Ok(())));
        }
        let gaps = match outcome {
            Some(CheckOutcome::Checked { gaps, .. }) => Some(*gaps),
            _ => None,
        };
        let (stack, findings) = (&self.request.stack, findings.unwrap_or_default());
        self.hub.note_apart(&stack.account, self.holder, |account| account.digest(stack, gaps, &findings)).await
    }
}
