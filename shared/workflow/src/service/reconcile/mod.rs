//! Lists each account and region: for a comparison with Terraform's states, and for the inventory.

mod backends;
mod inventory;
mod noted_calls;
mod region;

use std::collections::BTreeSet;
use std::time::Duration;

use chrono::{DateTime, Utc};
use driftfold_aws::Queue;
use driftfold_model::{GLOBAL, Source, Target};
use serde_json::Value;

use self::backends::{Backends, announce_unreadable};
pub use self::region::Reconciled;
use super::hub::Hub;
use super::pipeline::StoredScan;
use super::request::ReconcileRequest;
use super::resource_index::ResourceIndex;
use super::settings::ENVIRONMENT;
use crate::error::Error;

pub struct Reconciler {
    hub: Hub,
    queue: Queue,
    backends: Backends,
    /// How long a finding must last to be announced, since an apply changes AWS before it writes its state.
    settle: Duration,
}

impl Reconciler {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        Ok(Self {
            queue: hub.queue("QueueUrl")?,
            backends: Backends::new(&hub, &ENVIRONMENT),
            settle: ENVIRONMENT.delay("SettleSeconds")?,
            hub,
        })
    }

    /// A state was written, or else it is time to sync. Returns how many pairs of an account and a region were queued.
    pub async fn on_event(&self, event: &Value, holder: &str) -> Result<usize, Error> {
        if event["inventory"] == true {
            let places = self.places(Source::Inventory, |_| true).await?;
            self.queue.send(&places.iter().map(ReconcileRequest::body).collect::<Vec<_>>()).await?;
            return Ok(places.len());
        }
        let is_of_backend = event["source"] == "aws.s3";
        if is_of_backend && !self.backends.is_about_a_state(event) {
            return Ok(0);
        }
        self.hub.ignore_rules(&self.hub.settings.home.account, holder).await?;
        let queued = if is_of_backend { self.follow_backends().await? } else { self.queue_all().await? };
        announce_unreadable(&self.hub, holder).await?;
        self.hub.migrate(&["terraform", "inventory", "reconciled"]).await;
        Ok(queued)
    }

    async fn queue_all(&self) -> Result<usize, Error> {
        self.backends.refresh(&self.hub).await?;
        let store = &self.hub.store;
        let (uploads, tracked) =
            tokio::try_join!(store.uploads(), store.targets_with::<StoredScan>(Source::Terraform))?;
        let tracked: BTreeSet<String> = tracked.into_iter().map(|place| place.account).collect();
        let is_due = |account: &str| tracked.contains(account) || uploads.current().any(|it| it.applies_to(account));
        let bodies: Vec<String> =
            self.places(Source::Terraform, is_due).await?.iter().map(ReconcileRequest::body).collect();
        self.queue.send(&bodies).await?;
        Ok(bodies.len())
    }

    /// An event is only a hint, so every state that has changed is read. Only what those bear on is then read live.
    async fn follow_backends(&self) -> Result<usize, Error> {
        let changed = self.backends.refresh(&self.hub).await?;
        let places =
            self.places(Source::Terraform, |account| changed.iter().any(|upload| upload.applies_to(account))).await?;
        let uploads = self.hub.store.uploads().await?;
        for place in &places {
            let newest = uploads.current().find(|it| it.source.is_some() && it.applies_to(&place.account));
            let after_upload = newest.map(|upload| upload.id.clone());
            let request = ReconcileRequest { types: Some(BTreeSet::new()), after_upload, ..place.clone() };
            self.queue.send_later(request.body(), self.hub.settings.debounce).await?;
        }
        Ok(places.len())
    }

    async fn places(&self, source: Source, is_due: impl Fn(&str) -> bool) -> Result<Vec<ReconcileRequest>, Error> {
        let accounts = self.hub.accounts().await?;
        let regions = || self.hub.settings.regions.iter().map(String::as_str).chain([GLOBAL]);
        let due = accounts.iter().filter(|account| is_due(account));
        Ok(due
            .flat_map(|account| {
                regions().map(move |region| ReconcileRequest::new(&Target::new(source, account, region)))
            })
            .collect())
    }

    pub async fn on_message(
        &self,
        request: &ReconcileRequest,
        holder: &str,
        deadline: DateTime<Utc>,
    ) -> Result<Reconciled, Error> {
        let ReconcileRequest { account, region, .. } = request;
        tracing::Span::current().record("about", format!("{account} {region}"));
        let is_watched = region == GLOBAL || self.hub.settings.regions.contains(region);
        if !(is_watched && self.hub.is_enrolled(account).await?) {
            return Ok(Reconciled::PassedOver("its account or region is not enrolled"));
        }
        self.hub.store.unlock().await?;
        let outcome = match request.is_inventory {
            true => Box::pin(self.take_inventory(request, holder, deadline)).await,
            false => Box::pin(self.reconcile(request, holder, deadline)).await,
        };
        // An earlier try may have left an alert behind, so this is done whatever came of the sync.
        let mut delivery = self.hub.deliver(&request.target(), holder).await;
        if request.is_second_look() {
            delivery = delivery.and(announce_unreadable(&self.hub, holder).await);
        }
        if matches!(outcome, Ok(Reconciled::NoState)) {
            self.hub.forget(&request.target(), |scan| scan.findings.is_empty()).await?;
            ResourceIndex::remove(&self.hub.store, &request.target()).await?;
        }
        match outcome {
            // The sweep announces that as lost coverage.
            Err(error @ Error::Role { .. }) if error.is_refusal() => {
                delivery.map(|()| Reconciled::Refused(error.to_string()))
            }
            outcome => outcome.and_then(|reconciled| delivery.map(|()| reconciled)),
        }
    }
}
