//! Syncing and classifying the account and region that a message names.

use std::collections::BTreeSet;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_model::{Finding, GLOBAL, Scan, Tier, Trigger};
use driftfold_store::StoreError;
use driftfold_terraform::{Freshness, Inventory, Reconciliation};
use driftfold_tracking::lifecycle::Resolution;
use driftfold_tracking::{Settling, Tracker};

use driftfold_tracking::trail::names_of;

use super::Reconciler;
use super::noted_calls::{Known, NotedCalls};
use crate::error::Error;
use crate::service::pipeline::{Committed, StoredScan};
use crate::service::request::ReconcileRequest;
use crate::service::resource_index::ResourceIndex;
use crate::service::{MAX_HOPS, stop_reading_at};
use crate::terraform::{Account, InventorySync};

pub(super) const TIME_TO_FINISH: Duration = Duration::from_secs(90);
pub(super) const MAX_LOOKUPS: usize = 20;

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
        let ignore = self.hub.ignore_rules(&request.account, holder).await?;
        if request.is_second_look() {
            // An alert may follow, and the event of a newer state may have been lost.
            self.follow_backends().await?;
        }
        let account = Account::load_with(store, &request.account, ignore, &store.uploads().await?).await?;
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
        let calls = NotedCalls::load(store, &request.target()).await?;
        let mut inventory = self.stored_inventory(request, &calls).await?;
        let last_sync = inventory.synced_at;
        let mut freshness = Freshness { since: request.since.unwrap_or(started), types: request.types.clone() };
        let known: BTreeSet<String> = previous.iter().flat_map(Scan::open).map(|finding| finding.id.clone()).collect();
        let sync = async {
            InventorySync { session, account: &account, freshness: &freshness, only: None, progress: &() }
                .run(&mut inventory)
                .await;
            if let Some(types) = freshness.types.as_mut().filter(|_| !request.is_for_changes) {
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
        calls.name_creators(&mut inventory);
        if let Ok(Err(error)) =
            tokio::time::timeout_at(stop_at, account.name_creators(session, &mut inventory, MAX_LOOKUPS)).await
        {
            tracing::warn!(%error, "CloudTrail names no owner");
        }
        self.save(&inventory).await?;

        let reconciliation = account.reconcile(&inventory);
        let (mut scan, time) =
            (reconciliation.scan(freshness.since), TimeDelta::from_std(self.settle).unwrap_or_default());
        let open = previous.iter().flat_map(Scan::open).map(|finding| (&finding.id, finding)).collect();
        let known = Known { findings: open, since: last_sync.unwrap_or(started).min(started - time * 2) };
        let by_hand = calls.name_actors(&mut scan, &reconciliation.rows, &known, started - time);
        self.index_resources(&reconciliation, &scan).await?;

        let read_again = reconciliation.keys_of(freshness.types.as_ref());
        let was_read = &|finding: &Finding| read_again.contains(&finding.resource.logical_id);
        let is_by_hand = &|finding: &Finding| by_hand.contains(&finding.id);
        let settling = Some(Settling { time, now: Utc::now(), was_read, is_by_hand });
        let (transitions, unsettled) = match self.hub.commit(&scan, Tracker { settling, ..tracker }, holder).await? {
            Committed::Stored(tracked) => (tracked.transitions.len(), tracked.unsettled),
            // What only this sync saw is looked at again.
            Committed::Superseded(unseen) => (0, unseen),
        };
        self.look_again(request, reconciliation.types_of(unsettled.iter())).await?;
        Ok(Reconciled::Classified { resources: reconciliation.rows.len(), transitions, unsettled: unsettled.len() })
    }

    /// So that a call on a resource of a state, or on one that is reported, leads to a read of it.
    async fn index_resources(&self, reconciliation: &Reconciliation<'_>, scan: &Scan) -> Result<(), Error> {
        let watched = reconciliation.rows.iter().filter(|row| row.address.is_some() || row.is_unclaimed());
        let names = watched.flat_map(|row| names_of(row.model_type, &row.cloudtrail_names())).collect();
        let unmanaged = reconciliation.types_of(scan.open().filter(|finding| finding.tier() == Tier::Added));
        Ok(ResourceIndex::enter(&self.hub.store, &scan.target, names, unmanaged).await?)
    }

    pub(super) async fn stored_inventory(
        &self,
        request: &ReconcileRequest,
        calls: &NotedCalls,
    ) -> Result<Inventory, Error> {
        let mut inventory = self.hub.store.inventory(&request.account, &request.region).await?;
        if request.region == GLOBAL {
            inventory.read_in.clone_from(&self.hub.settings.home.region);
        }
        if request.is_for_changes && request.since.is_none() {
            calls.expire(&mut inventory);
        }
        Ok(inventory)
    }

    pub(super) async fn save(&self, inventory: &Inventory) -> Result<(), Error> {
        match self.hub.store.save_inventory(inventory).await {
            // That has an alert of its own, and what is not masked can still be compared.
            Err(error @ StoreError::MaskKey { .. }) => tracing::warn!(%error, "the inventory is not saved"),
            saved => saved?,
        }
        Ok(())
    }

    /// For the types of the findings that have not settled. One that finds no hop left waits for the next schedule.
    pub(super) async fn look_again(&self, request: &ReconcileRequest, types: BTreeSet<String>) -> Result<(), Error> {
        if types.is_empty() || request.hops >= MAX_HOPS {
            return Ok(());
        }
        let again =
            ReconcileRequest { types: Some(types), hops: request.hops, ..ReconcileRequest::new(&request.target()) };
        self.queue_again(again, self.settle).await
    }

    pub(super) async fn queue_again(&self, request: ReconcileRequest, delay: Duration) -> Result<(), Error> {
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
