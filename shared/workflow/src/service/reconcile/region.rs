//! Syncing and classifying the account and region that a message names.

use std::collections::BTreeSet;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_model::{Finding, GLOBAL, Scan, Trigger};
use driftfold_store::StoreError;
use driftfold_terraform::{Freshness, Inventory};
use driftfold_tracking::lifecycle::Resolution;
use driftfold_tracking::{Settling, Tracker};

use super::Reconciler;
use crate::error::Error;
use crate::service::pipeline::{Committed, StoredScan};
use crate::service::request::ReconcileRequest;
use crate::service::{MAX_HOPS, stop_reading_at};
use crate::terraform::{Account, InventorySync};

const TIME_TO_FINISH: Duration = Duration::from_secs(90);
const MAX_LOOKUPS: usize = 20;

#[derive(Debug)]
pub enum Reconciled {
    Classified {
        resources: usize,
        transitions: usize,
        unsettled: usize,
    },
    /// It ran out of time, saved what it had read, and queued the rest.
    Continued,
    /// None is in scope for its account, so what was open there is resolved.
    NoState,
    PassedOver(&'static str),
    Refused(String),
}

impl Reconciler {
    pub(super) async fn reconcile(
        &self,
        request: &ReconcileRequest,
        holder: &str,
        deadline: DateTime<Utc>,
    ) -> Result<Reconciled, Error> {
        let (store, started) = (&self.hub.store, Utc::now());
        let stop_at = stop_reading_at(deadline, TIME_TO_FINISH);
        let ignore = self.hub.ignore_rules(holder).await?;
        if request.is_second_look() {
            // An alert may follow, and the event of a newer state may have been lost.
            self.follow_backends().await?;
        }
        let account = Account::load_with(store, &request.account, ignore).await?;
        let newest = account.workspaces.iter().map(|workspace| &workspace.upload).find(|it| it.source.is_some());
        if request.after_upload.as_ref().zip(newest).is_some_and(|(meant, newest)| *meant != newest.id) {
            return Ok(Reconciled::PassedOver("a later state has a message of its own"));
        }
        let previous = store.load::<StoredScan>(request.target()).await?.map(|stored| stored.state.scan);
        let tracker = Tracker::new(account.ignore_rules());
        if account.workspaces.is_empty() {
            if previous.is_some() {
                let empty = Scan::new(request.target(), Trigger::Reconcile, started);
                self.hub.commit(&empty, Tracker { ending: Some(Resolution::StateDeleted), ..tracker }, holder).await?;
            }
            return Ok(Reconciled::NoState);
        }
        let session = &*self.hub.session_in(&request.account, started).await?;
        let mut inventory = store.inventory(&request.account, &request.region).await?;
        if request.region == GLOBAL {
            inventory.read_in.clone_from(&self.hub.settings.home.region);
        }
        let mut freshness = Freshness { since: request.since.unwrap_or(started), types: request.types.clone() };
        let known: BTreeSet<String> = previous.iter().flat_map(Scan::open).map(|finding| finding.id.clone()).collect();
        let sync = async {
            InventorySync { session, account: &account, freshness: &freshness, only: None, progress: &() }
                .run(&mut inventory)
                .await;
            if let Some(types) = &mut freshness.types {
                // What an apply has destroyed is still in the inventory, and would seem unmanaged.
                types.extend(new_types(&account, &inventory, &known));
                InventorySync { session, account: &account, freshness: &freshness, only: None, progress: &() }
                    .run(&mut inventory)
                    .await;
            }
        };
        if tokio::time::timeout_at(stop_at, sync).await.is_err() {
            store.save_inventory(&inventory).await?;
            let rest = ReconcileRequest { since: Some(freshness.since), after_upload: None, ..request.clone() };
            return self.queue_again(rest, Duration::ZERO).await.map(|()| Reconciled::Continued);
        }
        if let Ok(Err(error)) =
            tokio::time::timeout_at(stop_at, account.name_creators(session, &mut inventory, MAX_LOOKUPS)).await
        {
            tracing::warn!(%error, "CloudTrail names no owner");
        }
        match store.save_inventory(&inventory).await {
            // That has an alert of its own, and what is not masked can still be compared.
            Err(error @ StoreError::MaskKey { .. }) => tracing::warn!(%error, "the inventory is not saved"),
            saved => saved?,
        }
        let reconciliation = account.reconcile(&inventory);
        let read_again = reconciliation.keys_of(freshness.types.as_ref());
        let was_read = &|finding: &Finding| read_again.contains(&finding.resource.logical_id);
        let settling =
            Some(Settling { time: TimeDelta::from_std(self.settle).unwrap_or_default(), now: Utc::now(), was_read });
        let (transitions, unsettled) = match self
            .hub
            .commit(&reconciliation.scan(freshness.since), Tracker { settling, ..tracker }, holder)
            .await?
        {
            Committed::Stored(tracked) => (tracked.transitions.len(), tracked.unsettled),
            // What only this sync saw is looked at again.
            Committed::Superseded(unseen) => (0, unseen),
        };
        if !unsettled.is_empty() {
            let types = Some(reconciliation.types_of(unsettled.iter()));
            let again = ReconcileRequest { types, since: None, after_upload: None, ..request.clone() };
            // A finding that finds no hop left waits for the next schedule.
            if request.hops < MAX_HOPS {
                self.queue_again(again, self.settle).await?;
            }
        }
        Ok(Reconciled::Classified { resources: reconciliation.rows.len(), transitions, unsettled: unsettled.len() })
    }

    async fn queue_again(&self, request: ReconcileRequest, delay: Duration) -> Result<(), Error> {
        if request.hops >= MAX_HOPS {
            return Err(Error::SyncTooLong(MAX_HOPS));
        }
        Ok(self.queue.send_later(ReconcileRequest { hops: request.hops + 1, ..request }.body(), delay).await?)
    }
}

fn new_types(account: &Account, inventory: &Inventory, known: &BTreeSet<String>) -> BTreeSet<String> {
    let reconciliation = account.reconcile(inventory);
    let findings = reconciliation.findings();
    reconciliation.types_of(findings.iter().filter(|it| it.is_drift() && !known.contains(&it.id)))
}
