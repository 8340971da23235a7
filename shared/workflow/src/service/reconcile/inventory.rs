//! Keeping the inventory of the account and region that a message names.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::InventoryDigest;
use driftfold_inventory::account::{InventoryBaseline, Listing, Resource};
use driftfold_model::{Finding, Scan};
use driftfold_terraform::Freshness;
use driftfold_tracking::lifecycle::Resolution;
use driftfold_tracking::trail::names_of;
use driftfold_tracking::{Settling, Tracker};

use super::noted_calls::NotedCalls;
use super::region::{MAX_LOOKUPS, TIME_TO_FINISH};
use super::{Reconciled, Reconciler};
use crate::error::Error;
use crate::inventory::default_types;
use crate::service::pipeline::Committed;
use crate::service::request::ReconcileRequest;
use crate::service::resource_index::ResourceIndex;
use crate::service::stop_reading_at;
use crate::terraform::{Account, InventorySync, name_creators_of};

impl Reconciler {
    pub(super) async fn take_inventory(
        &self,
        request: &ReconcileRequest,
        holder: &str,
        deadline: DateTime<Utc>,
    ) -> Result<Reconciled, Error> {
        let (store, started, target) = (&self.hub.store, Utc::now(), &request.target());
        let (stop_at, name) = (stop_reading_at(deadline, TIME_TO_FINISH), &InventoryBaseline::name(target));
        let ignore = self.hub.ignore_rules(&request.account, holder).await?;
        if request.is_second_look() {
            self.follow_backends().await?;
        }
        let account = &Account::load_with(store, &request.account, ignore, &store.uploads().await?).await?;
        let session = &*self.hub.session_in(&request.account, started).await?;
        let calls = NotedCalls::load(store, target).await?;
        let mut inventory = self.stored_inventory(request, &calls).await?;

        let (types, freshness) =
            (&default_types(), &Freshness { since: request.since.unwrap_or(started), types: request.types.clone() });
        let sync = InventorySync { session, account, freshness, only: None, progress: &() };
        if tokio::time::timeout_at(stop_at, sync.identify(&mut inventory, types)).await.is_err() {
            store.save_inventory(&inventory).await?;
            let rest = ReconcileRequest { since: Some(freshness.since), ..request.clone() };
            return self.queue_again(rest, Duration::ZERO).await.map(|()| Reconciled::Continued);
        }

        calls.name_creators(&mut inventory);
        let (listing, baseline) = (account.listing(&inventory, types), store.state::<InventoryBaseline>(name).await?);
        let news = listing.resources.iter().filter(|resource| baseline.is_news(resource)).collect();
        let lookups = name_creators_of(session, &mut inventory, news, MAX_LOOKUPS);
        if let Ok(Err(error)) = tokio::time::timeout_at(stop_at, lookups).await {
            tracing::warn!(%error, "CloudTrail names no creator");
        }
        self.save(&inventory).await?;

        let listing = &account.listing(&inventory, types);
        let follow = store.update_state(name, |baseline: &mut InventoryBaseline| {
            baseline.follow(listing, started);
            baseline.clone()
        });
        let baseline = &follow.await?;
        let mut scan = baseline.scan(listing, freshness.since);
        account.ignore_rules().apply(target, &mut scan.findings);
        self.index_news(listing, baseline, &scan).await?;

        let resources: HashMap<String, &Resource> = listing.resources.iter().map(|it| (it.key(), it)).collect();
        let explain = &|finding: &Finding| match (
            baseline.recorded.get(&finding.resource.logical_id),
            resources.get(&finding.resource.logical_id),
        ) {
            (Some(attribution), _) => Some((Resolution::Recorded, Some(attribution.into()))),
            (None, Some(resource)) => resource.is_under_code().then_some((Resolution::Adopted, None)),
            (None, None) => Some((Resolution::ResourceDeleted, None)),
        };
        let was_read =
            &|it: &Finding| freshness.types.as_ref().is_none_or(|types| types.contains(&it.resource.resource_type));
        let time = TimeDelta::from_std(self.settle).unwrap_or_default();
        let settling = Some(Settling { time, now: Utc::now(), was_read, is_by_hand: &|_| false });
        let tracker = Tracker { settling, explain, ..Tracker::new(account.ignore_rules()) };
        let (transitions, unsettled) = match self.hub.commit(&scan, tracker, holder).await? {
            Committed::Stored(tracked) => (tracked.transitions.len(), tracked.unsettled),
            Committed::Superseded(unseen) => (0, unseen),
        };
        self.look_again(request, unsettled.iter().map(|it| it.resource.resource_type.clone()).collect()).await?;
        if request.types.is_none() {
            let (digest, settings) = (InventoryDigest::of(listing), &self.hub.settings);
            self.hub.note(&request.account, holder, |it| it.inventoried(&request.region, &digest, settings)).await?;
        }
        Ok(Reconciled::Classified { resources: listing.resources.len(), transitions, unsettled: unsettled.len() })
    }

    /// So that the deletion or the import of a reported resource is noticed at once.
    async fn index_news(&self, listing: &Listing, baseline: &InventoryBaseline, scan: &Scan) -> Result<(), Error> {
        let news = listing.resources.iter().filter(|resource| baseline.is_news(resource));
        let names = news.flat_map(|resource| names_of(&resource.type_name, &resource.names)).collect();
        let types: BTreeSet<String> = scan.open().map(|finding| finding.resource.resource_type.clone()).collect();
        Ok(ResourceIndex::enter(&self.hub.store, &listing.target, names, types).await?)
    }
}
