//! The findings of one account and region from one sync to the next, and what is to be told of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::{Alert, Commands, FindingsAlert};
use driftfold_model::{Attribution, Finding, Scan, StackId, Tier, Trigger};
use driftfold_store::Document;
use driftfold_terraform::{Freshness, Reconciliation};
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::lifecycle::{FindingState, Resolution, Transition};
use serde::{Deserialize, Serialize};

use super::Reconciler;
use crate::error::Error;
use crate::service::SIGNER;
use crate::service::outbox::Outbox;
use crate::terraform::Account;

#[derive(Serialize, Deserialize)]
pub(in crate::service) struct StoredReconciliation {
    #[serde(flatten)]
    tracked: FindingState,
    /// When each finding that is not yet announced was first seen, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    unsettled: BTreeMap<String, DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Outbox::is_empty")]
    outbox: Outbox<PendingAlert>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct PendingAlert {
    entry: Entry,
    alert: Alert,
}

impl Document for StoredReconciliation {
    const FOLDER: &str = "reconciled";

    fn stack(&self) -> &StackId {
        &self.tracked.result.stack
    }
}

impl Reconciler {
    pub(super) async fn open_findings(&self, place: &StackId) -> Result<BTreeSet<String>, Error> {
        let stored = self.hub.store.load::<StoredReconciliation>(place).await?;
        Ok(stored.iter().flat_map(|it| it.tracked.result.open()).map(|finding| finding.id.clone()).collect())
    }

    /// For a place that no state is in scope for any more.
    pub(super) async fn resolve_all(&self, place: &StackId, started: DateTime<Utc>, holder: &str) -> Result<(), Error> {
        let resolved = |mut stored: StoredReconciliation| {
            let result = &mut stored.tracked.result;
            let transitions = result.open().map(|it| Transition::resolved(it, Resolution::StateDeleted)).collect();
            (result.checked_at, result.resources, result.findings) = (started, 0, Vec::new());
            stored.unsettled.clear();
            self.hold(&mut stored.outbox, result, transitions, holder);
            stored
        };
        // A sync that began later has seen a new state.
        let is_older = |stored: &StoredReconciliation| stored.tracked.result.checked_at <= started;
        Ok(self.hub.store.update(place, |stored| (stored.filter(is_older).map(resolved), ())).await?)
    }

    /// Only once nothing is open, and nothing is left to send.
    pub(super) async fn forget(&self, place: &StackId) -> Result<(), Error> {
        let is_done = |it: &StoredReconciliation| it.outbox.is_empty() && it.tracked.result.findings.is_empty();
        Ok(self.hub.store.remove(place, is_done).await?)
    }

    fn hold(&self, outbox: &mut Outbox<PendingAlert>, result: &Scan, findings: Vec<Transition>, holder: &str) {
        if findings.is_empty() {
            return;
        }
        let Scan { stack, checked_at, .. } = result;
        let commands = Commands::for_terraform(stack, &self.hub.settings.store_url);
        let stored_at = self.hub.store.locate(&StoredReconciliation::key(stack));
        let alert =
            Alert::new(&stack.account, *checked_at, FindingsAlert::new(result, &findings, stored_at, commands).into());
        let attribution = Attribution { by: SIGNER.to_owned(), at: *checked_at, reason: None };
        let event = Event::Check { trigger: Trigger::Reconcile, alert_id: alert.id.clone(), findings };
        outbox.hold(PendingAlert { entry: Entry { stack: stack.clone(), attribution, event }, alert }, holder);
    }

    /// Returns the number of transitions, and the findings that are too new to be announced.
    pub(super) async fn commit(
        &self,
        account: &Account,
        reconciliation: &Reconciliation<'_>,
        freshness: &Freshness,
        holder: &str,
    ) -> Result<(usize, Vec<Finding>), Error> {
        let (store, stack, seen) = (&self.hub.store, &reconciliation.inventory.as_stack(), reconciliation.findings());
        let (now, was_read_again) = (Utc::now(), reconciliation.keys_of(freshness.types.as_ref()));
        let is_blind = account.workspaces.iter().any(|workspace| workspace.problem().is_some());
        let update = store.update(stack, |stored: Option<StoredReconciliation>| {
            if stored.as_ref().is_some_and(|stored| stored.tracked.result.checked_at > freshness.since) {
                // Another sync began later and ended first. What only this one saw is looked at again.
                let open: HashSet<&String> =
                    stored.iter().flat_map(|it| it.tracked.result.open()).map(|it| &it.id).collect();
                return (
                    None,
                    (0, seen.iter().filter(|it| it.tier.is_drift() && !open.contains(&it.id)).cloned().collect()),
                );
            }
            let (previous, waiting, mut outbox) = match stored {
                Some(stored) => (Some(stored.tracked), stored.unsettled, stored.outbox),
                None => Default::default(),
            };
            let open: Vec<&Finding> = previous.iter().flat_map(|previous| previous.result.open()).collect();
            let mut findings = with_what_bears_on(&open, &seen, is_blind);
            let open: HashSet<&String> = open.iter().map(|finding| &finding.id).collect();
            let has_lasted = |finding: &Finding| {
                let is_old = waiting.get(&finding.id).is_some_and(|since| *since + self.settle <= freshness.since);
                is_old && was_read_again.contains(&finding.logical_id)
            };
            let is_new = |it: &mut Finding| it.tier.is_drift() && !open.contains(&it.id) && !has_lasted(it);
            let held: Vec<Finding> = findings.extract_if(.., is_new).collect();
            let unsettled = held.iter().map(|it| (it.id.clone(), *waiting.get(&it.id).unwrap_or(&now))).collect();
            let result = Scan {
                stack: stack.clone(),
                status: None,
                managed_by: None,
                checked_at: freshness.since,
                trigger: Trigger::Reconcile,
                stack_deleted: false,
                baseline: false,
                resources: reconciliation.rows.len(),
                findings,
            };
            let mut tracked = FindingState::new(result, []);
            let findings = tracked.follow(previous.as_ref(), None, account.ignore_rules());
            let transitions = findings.len();
            self.hold(&mut outbox, &tracked.result, findings, holder);
            (Some(StoredReconciliation { tracked, unsettled, outbox }), (transitions, held))
        });
        Ok(update.await?)
    }

    pub(super) async fn deliver(&self, place: &StackId, holder: &str) -> Result<(), Error> {
        let store = &self.hub.store;
        let mut due =
            store.load::<StoredReconciliation>(place).await?.map(|it| it.outbox.due(holder)).unwrap_or_default();
        if due.is_empty() {
            return Ok(());
        }
        for due in &due {
            store.add_history(&due.item.entry).await?;
        }
        let delivery = self.hub.publisher.deliver(&mut due, |untold| &untold.alert).await;
        let settled = |mut stored: StoredReconciliation| {
            stored.outbox.settle(&due);
            stored
        };
        store.update(place, |stored| (stored.map(settled), ())).await?;
        delivery
    }
}

/// The findings, and of the gaps only those that keep an open finding open. An unread state keeps all of its own so.
fn with_what_bears_on(open: &[&Finding], seen: &[Finding], is_blind: bool) -> Vec<Finding> {
    let has_open: HashSet<&String> = open.iter().map(|finding| &finding.logical_id).collect();
    let kept = seen.iter().filter(|it| it.tier.is_drift() || has_open.contains(&it.logical_id)).cloned();
    let of_a_state = open.iter().filter(|finding| is_blind && finding.tier != Tier::Added);
    kept.chain(of_a_state.map(|it| Finding { logical_id: it.logical_id.clone(), ..Finding::default() })).collect()
}
