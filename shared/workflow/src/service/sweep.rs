//! A sweep: one message for each account and region, and from each of those, one for each stack.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chrono::{DateTime, Utc};
use driftfold_aws::{DescribedStack, Queue};
use driftfold_drift::Baseline;
use driftfold_model::{StackId, Trigger};
use driftfold_store::Document;
use serde_json::json;

use super::StoredScan;
use super::account::{ROLE, scope_of};
use super::hub::{Hub, ORGANIZATION};
use super::metrics::{self, Metric};
use super::request::{CheckRequest, Known, RegionRequest};
use crate::error::Error;

pub struct Sweeper {
    hub: Hub,
    queue: Queue,
}

impl Sweeper {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        Ok(Self { queue: hub.queue("QueueUrl")?, hub })
    }

    /// Returns how many pairs of an account and a region were queued. `holder` is the invocation's id.
    pub async fn start(&self, holder: &str) -> Result<usize, Error> {
        let started_at = Utc::now();
        // Those that were enrolled before are swept whatever comes of this.
        let enrolment = if self.hub.settings.has_organization { self.enrol(holder).await } else { Ok(()) };
        let (accounts, mut known) = tokio::try_join!(self.hub.accounts(), self.known())?;
        let mut bodies = Vec::new();
        for (account, region) in accounts.iter().flat_map(|it| self.hub.settings.regions.iter().map(move |r| (it, r))) {
            let place = (account.clone(), region.clone());
            let known = known.remove(&place).unwrap_or_default();
            bodies.push(RegionRequest::new(place, started_at, known).body());
        }
        self.queue.send(&bodies).await?;
        metrics::emit(&[(Metric::SweepsStarted, 1)], json!({ "accounts": accounts.len() }));
        self.hub.review_baselines(holder).await?;
        self.hub.routing(holder).await?;
        enrolment.map(|()| bodies.len())
    }

    async fn enrol(&self, holder: &str) -> Result<(), Error> {
        let home = &self.hub.settings.home.account;
        match self.hub.enrol().await {
            Ok(()) => self.hub.note(home, holder, |account| account.regain(ORGANIZATION)).await,
            Err(error) if error.is_transient() => Err(error),
            Err(error) => {
                tracing::error!(%error, "cannot list the organization");
                self.hub.note(home, holder, |account| account.lose(ORGANIZATION, &error.to_string())).await
            }
        }
    }

    /// By account and region. The store is listed once for all of them.
    async fn known(&self) -> Result<BTreeMap<(String, String), Known>, Error> {
        let store = &self.hub.store;
        let (recorded, results) =
            tokio::try_join!(store.stacks_with::<Baseline>(), store.list_starting(StoredScan::FOLDER, ""))?;
        let checked = results.iter().filter_map(|it| Some((StoredScan::stack_of(&it.key)?, Some(it.written_at))));
        let mut known: BTreeMap<_, Known> = BTreeMap::new();
        for (stack, at) in recorded.into_iter().map(|stack| (stack, None)).chain(checked) {
            known.entry((stack.account, stack.region)).or_default().insert(stack.name, at);
        }
        Ok(known)
    }
}

/// The second step, which is taken by whoever serves the queue.
pub(super) struct RegionSweep<'a> {
    pub hub: &'a Hub,
    pub checks: &'a Queue,
}

impl RegionSweep<'_> {
    /// Queues every watched stack there, and each that is gone. A refusal is lost coverage, and no error.
    pub async fn run(&self, request: &RegionRequest, holder: &str) -> Result<usize, Error> {
        let (RegionRequest { account, region, known, .. }, settings) = (request, &self.hub.settings);
        tracing::Span::current().record("about", format!("{account} {region}"));
        if !self.hub.watches_place(account, region).await? {
            return Ok(0);
        }
        let stacks = match self.list(request).await {
            Err(error) if error.is_refusal() => return self.lose(request, &error, holder).await.map(|()| 0),
            stacks => stacks?,
        };
        let due = stacks.iter().filter(|it| it.status_group().can_be_checked() && settings.filter.admits(it));
        let due: Vec<StackId> = due.map(|stack| stack.info.id.clone()).collect();
        let listed: BTreeSet<&String> = stacks.iter().map(|stack| &stack.info.id.name).collect();
        let gone = known.keys().filter(|name| !listed.contains(name) && settings.filter.admits_name(name));
        let gone = gone.filter_map(|name| StackId::named(name, account, region));

        let watched = || stacks.iter().filter(|stack| settings.filter.admits(stack)).map(|stack| &stack.info.id);
        let noted = self.hub.note_apart(account, holder, |it| {
            it.reached(region, &watched().map(scope_of).collect(), settings);
            (it.listed(region, &settings.regions, Some(&due.iter().map(scope_of).collect())), it.lost.clone())
        });
        let noted = noted.await;
        // The checks go ahead even if that failed, though without a digest.
        let digest = noted.as_ref().is_ok_and(|((is_first, _), _)| *is_first);
        let is_routine = |stack: &StackId| {
            known.get(&stack.name).is_some_and(Option::is_some)
                && noted.as_ref().is_ok_and(|((_, lost), _)| !digest && !lost.contains_key(&scope_of(stack)))
        };
        let check = |stack| {
            let sweep = is_routine(&stack).then_some(request.started_at);
            CheckRequest { digest, sweep, ..CheckRequest::new(stack, Trigger::Sweep) }.body()
        };
        let bodies: Vec<String> = due.into_iter().chain(gone).map(check).collect();
        // An account's checks share its budget of calls, so it must not fill the head of the queue.
        self.checks.send_spread(&bodies).await?;

        if let Some(oldest) = watched().filter_map(|stack| *known.get(&stack.name)?).min() {
            emit_age(request, oldest);
        }
        noted?.1.map(|()| bodies.len())
    }

    /// Each sweep assumes the role anew, so that cached credentials cannot hide its loss.
    async fn list(&self, request: &RegionRequest) -> Result<Arc<[DescribedStack]>, Error> {
        let session = self.hub.session_in(&request.account, request.started_at).await?;
        Ok(session.region(&request.region).stacks_since(Some(request.started_at)).await?)
    }

    async fn lose(&self, request: &RegionRequest, error: &Error, holder: &str) -> Result<(), Error> {
        let RegionRequest { account, region, known, .. } = request;
        tracing::error!(account, region, %error, "cannot sweep");
        if let Some(oldest) = known.values().flatten().min() {
            emit_age(request, *oldest);
        }
        let scope = if matches!(error, Error::Role { .. }) { ROLE } else { region };
        let lose = self.hub.note(account, holder, |it| {
            it.lose(scope, &error.to_string());
            it.listed(region, &self.hub.settings.regions, None);
        });
        lose.await
    }
}

fn emit_age(RegionRequest { account, region, .. }: &RegionRequest, oldest: DateTime<Utc>) {
    let age = (Utc::now() - oldest).num_seconds().try_into().unwrap_or_default();
    metrics::emit(&[(Metric::OldestCheckAge, age)], json!({ "account": account, "region": region }));
}
