//! Storing a result, and then telling the history and the subscribers what is different in it.

use driftfold_alerts::alert::{Alert, Commands, FindingSummary, FindingsAlert};
use driftfold_drift::Baseline;
use driftfold_model::status::DELETED;
use driftfold_model::{Attribution, StackId};
use driftfold_store::Document;
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::lifecycle::FindingState;
use serde::{Deserialize, Serialize};

use super::{CheckOutcome, StackCheck};
use crate::check::Checker;
use crate::error::Error;
use crate::service::SIGNER;
use crate::service::outbox::Outbox;
use crate::service::publish::Sink;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredResult {
    #[serde(flatten)]
    pub tracked: FindingState,
    #[serde(default, skip_serializing_if = "Outbox::is_empty")]
    outbox: Outbox<PendingAlert>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PendingAlert {
    entry: Entry,
    alert: Alert,
    /// Of the stack's first check, so that a digest may tell it instead.
    is_first: bool,
}

impl Document for StoredResult {
    const FOLDER: &str = "results";

    fn stack(&self) -> &StackId {
        &self.tracked.result.stack
    }
}

impl StackCheck<'_> {
    /// The transitions are worked out against the very result that is replaced, so two checks never both claim one.
    pub(super) async fn commit(
        self,
        fresh: &FindingState,
        baseline: Option<&Baseline>,
        checker: Option<&Checker<'_>>,
    ) -> Result<CheckOutcome, Error> {
        let (store, stack) = (&self.hub.store, &fresh.result.stack);
        let update = store.update(stack, |stored: Option<StoredResult>| {
            if stored.as_ref().is_some_and(|stored| stored.tracked.result.checked_at > self.started) {
                return (None, CheckOutcome::PassedOver("a later check has finished"));
            }
            let (previous, outbox) = stored.map(|stored| (stored.tracked, stored.outbox)).unzip();
            let (mut tracked, mut outbox) = (fresh.clone(), outbox.unwrap_or_default());
            let (ignore, none) = (checker.map(Checker::ignore_rules), IgnoreRules::default());
            let findings = tracked.follow(previous.as_ref(), baseline, ignore.as_deref().unwrap_or(&none));
            let (result, transitions) = (&tracked.result, findings.len());
            if transitions > 0 {
                let commands = Commands::new(stack, &self.hub.settings.store_url, self.hub.role_in(&stack.account));
                let news = FindingsAlert::new(result, &findings, store.locate(&StoredResult::key(stack)), commands);
                let alert = Alert::new(&stack.account, self.started, news.into());
                let entry =
                    self.entry(stack, Event::Check { trigger: result.trigger, alert_id: alert.id.clone(), findings });
                outbox.hold(PendingAlert { entry, alert, is_first: previous.is_none() }, self.holder);
            }
            let denied =
                result.findings.iter().find(|it| it.is_coverage_gap() && tracked.newly_denied.contains(it.owner()));
            let denial = denied.map(|it| format!("{}: {}", it.logical_id, it.note.as_deref().unwrap_or_default()));
            let scanned =
                CheckOutcome::Checked { open: result.open().count(), gaps: result.unchecked(), transitions, denial };
            (Some(StoredResult { tracked, outbox }), scanned)
        });
        Ok(update.await?)
    }

    pub(super) fn attribution(self) -> Attribution {
        Attribution { by: SIGNER.to_owned(), at: self.started, reason: None }
    }

    pub(super) fn entry(self, stack: &StackId, event: Event) -> Entry {
        Entry { stack: stack.clone(), attribution: self.attribution(), event }
    }

    /// Empties the stack's outbox, and takes the stack off the list that a digest waits for.
    pub(super) async fn deliver(self, scanned: Option<&CheckOutcome>) -> Result<(), Error> {
        let (store, stack) = (&self.hub.store, &self.request.stack);
        let stored = store.load::<StoredResult>(stack).await;
        let mut due = stored.iter().flatten().flat_map(|stored| stored.outbox.due(self.holder)).collect::<Vec<_>>();
        for due in &due {
            store.add_history(&due.item.entry).await?;
        }
        let first = due.iter_mut().find(|due| due.item.is_first);
        let (is_digested, digest_delivery) =
            self.digest(scanned, first.as_ref().map(|it| it.item.alert.tally())).await?;
        if let Some(first) = first.filter(|_| is_digested) {
            first.sent_to.extend(Sink::ALL);
        }
        let delivery = self.hub.publisher.deliver(&mut due, |untold| &untold.alert).await;
        if !due.is_empty() {
            let settled = |mut stored: StoredResult| {
                stored.outbox.settle(&due);
                stored
            };
            store.update(stack, |stored| (stored.map(settled), ())).await?;
        }
        let is_of_deleted = |stored: &StoredResult| stored.tracked.result.status.as_deref() == Some(DELETED);
        if stored?.as_ref().is_some_and(is_of_deleted) {
            store.remove(stack, |stored| is_of_deleted(stored) && stored.outbox.is_empty()).await?;
        }
        delivery.and(digest_delivery)
    }

    /// Returns whether the digest takes the findings, and what came of publishing it.
    async fn digest(
        self,
        scanned: Option<&CheckOutcome>,
        findings: Option<FindingSummary>,
    ) -> Result<(bool, Result<(), Error>), Error> {
        if !self.request.digest || scanned == Some(&CheckOutcome::Continued) {
            return Ok((false, Ok(())));
        }
        let gaps = match scanned {
            Some(CheckOutcome::Checked { gaps, .. }) => Some(*gaps),
            _ => None,
        };
        let (stack, findings) = (&self.request.stack, findings.unwrap_or_default());
        self.hub.note_apart(&stack.account, self.holder, |account| account.digest(stack, gaps, &findings)).await
    }
}
