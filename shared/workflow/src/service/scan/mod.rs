//! Checking the stack that a message names.

mod actors;
mod archive;
mod birth;
mod pending;
pub(super) mod progress;
mod stored;

use std::time::Duration;

use chrono::{DateTime, Utc};
use driftfold_aws::{DescribedStack, Queue, ReadOptions, Session};
use driftfold_drift::Stack;
use driftfold_model::Trigger;
use driftfold_model::status::StatusGroup;
use driftfold_tracking::lifecycle::Tracked;
use driftfold_tracking::trail;
use serde_json::json;

pub(crate) use self::stored::StoredResult;
use super::account::{ROLE, scope_of};
use super::hub::Hub;
use super::index::Indexer;
use super::metrics::{self, Metric};
use super::request::{CheckRequest, RegionRequest};
use super::settings::ENVIRONMENT;
use super::stop_reading_at;
use super::sweep::RegionSweep;
use crate::check::Checker;
use crate::error::Error;

/// This leaves some hops for carrying on.
const MOST_REDOS: u32 = 8;
const TIME_TO_FINISH: Duration = Duration::from_secs(60);
/// The queue's own retry comes after half an hour, which is too late for a birth.
const MOST_QUICK_RETRIES: u32 = 3;

#[derive(Debug, PartialEq, Eq)]
pub enum Scanned {
    Checked {
        open: usize,
        gaps: usize,
        transitions: usize,
        /// Why a resource that was read before could not be.
        denial: Option<String>,
    },
    Archived,
    /// It was a region, with this many stacks.
    Queued(usize),
    /// It ran out of time, saved what it had read, and queued the rest.
    Continued,
    /// A deploy or a passing fault was in the way, so the check is to be done again.
    Postponed,
    PassedOver(&'static str),
    /// AWS turned us away. That is lost coverage, which no retry mends.
    Refused {
        scope: String,
        cause: String,
    },
}

pub struct Scanner {
    hub: Hub,
    queue: Queue,
    sweep_queue: Queue,
    indexer: Indexer,
    options: ReadOptions,
}

/// One message's work.
#[derive(Clone, Copy)]
struct Scan<'a> {
    scanner: &'a Scanner,
    hub: &'a Hub,
    request: &'a CheckRequest,
    /// The message's id.
    holder: &'a str,
    started: DateTime<Utc>,
    stop_at: tokio::time::Instant,
}

impl Scanner {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        let read_objects = ENVIRONMENT.optional_switch("ReadObjects")?;
        let options = ReadOptions { read_objects, ..ReadOptions::default() };
        Ok(Self {
            queue: hub.queue("QueueUrl")?,
            sweep_queue: hub.queue("SweepQueueUrl")?,
            hub,
            indexer: Indexer::default(),
            options,
        })
    }

    /// The message names a stack to check, or a region whose stacks are to be queued.
    pub async fn handle(&self, body: &str, message_id: &str, deadline: DateTime<Utc>) -> Result<Scanned, Error> {
        match RegionRequest::parse(body) {
            Ok(request) => {
                let sweep = RegionSweep { hub: &self.hub, checks: &self.sweep_queue };
                Box::pin(sweep.run(&request, message_id)).await.map(Scanned::Queued)
            }
            Err(_) => self.scan(&CheckRequest::parse(body)?, message_id, deadline).await,
        }
    }

    /// A message is only a hint, so the stack's state is read again.
    async fn scan(&self, request: &CheckRequest, message_id: &str, deadline: DateTime<Utc>) -> Result<Scanned, Error> {
        tracing::Span::current().record("about", &request.stack.id);
        if !self.hub.watches(&request.stack).await? {
            return Ok(Scanned::PassedOver("its account or region is not enrolled"));
        }
        let (started, stop_at) = (request.since.unwrap_or_else(Utc::now), stop_reading_at(deadline, TIME_TO_FINISH));
        let scan = Scan { scanner: self, hub: &self.hub, request, holder: message_id, started, stop_at };
        self.hub.store.unlock().await?;
        let outcome = scan.as_member().await;
        // An earlier try may have left an alert behind, so this is done whatever came of the check.
        let delivery = scan.deliver(outcome.as_ref().ok()).await;
        let scanned = outcome?;
        scan.follow_up(&scanned).await?;
        if request.trigger == Trigger::Sweep && tokio::time::Instant::now() < stop_at {
            // It may write baselines only if it makes them.
            let folders = ["baselines", "archive", "results", "history"];
            self.hub.migrate(&folders[usize::from(self.hub.settings.birth_window.is_none())..]).await;
        }
        delivery.map(|()| scanned)
    }
}

impl Scan<'_> {
    async fn as_member(self) -> Result<Scanned, Error> {
        let account = &self.request.stack.account;
        let attempt = async |not_before| self.check(&*self.hub.session_in(account, not_before).await?).await;
        let mut outcome = attempt(DateTime::UNIX_EPOCH).await;
        if matches!(&outcome, Err(Error::Call(error)) if error.is_refusal()) && self.hub.role_in(account).is_some() {
            // Cached credentials die with a role that is made anew.
            outcome = attempt(self.started).await;
        }
        match outcome {
            Err(error) if error.is_refusal() => {
                let scope =
                    if matches!(error, Error::Role { .. }) { ROLE.to_owned() } else { scope_of(&self.request.stack) };
                Ok(Scanned::Refused { scope, cause: error.to_string() })
            }
            Err(error) if error.is_passing() && self.may_try_again_soon() => {
                tracing::warn!(%error, "trying again soon");
                Ok(Scanned::Postponed)
            }
            outcome => outcome,
        }
    }

    fn may_try_again_soon(self) -> bool {
        self.request.trigger != Trigger::Sweep && self.request.redos < MOST_QUICK_RETRIES
    }

    async fn queue_again(self) -> Result<(), Error> {
        let CheckRequest { stack, trigger, redos, .. } = self.request;
        let again = CheckRequest { redos: redos + 1, ..CheckRequest::new(stack.clone(), *trigger) };
        Ok(self.scanner.queue.send_later(again.body(), self.hub.settings.backoff(*redos)).await?)
    }

    async fn check(self, session: &Session) -> Result<Scanned, Error> {
        let (id, filter) = (&self.request.stack, &self.hub.settings.filter);
        let region = session.region(&id.region);
        // The store goes by names, and a new stack may have taken this one's.
        let Some(described) = region.stack(&id.name).await?.filter(|stack| !stack.is_deleted()) else {
            return if filter.admits_name(&id.name) { self.archive(&region).await } else { Ok(FILTERED_OUT) };
        };
        match described.status_group() {
            _ if !filter.admits(&described) => Ok(FILTERED_OUT),
            StatusGroup::NothingDeployed => Ok(Scanned::PassedOver("it has nothing deployed")),
            StatusGroup::Moving => Ok(Scanned::Postponed),
            StatusGroup::Settled | StatusGroup::Failed => self.compare(session, &described).await,
        }
    }

    async fn compare(self, session: &Session, described: &DescribedStack) -> Result<Scanned, Error> {
        let (id, store) = (&described.info.id, &self.hub.store);
        let (region, checker) = (session.region(&id.region), self.hub.checker(self.holder).await?);
        let options = (self.scanner.options, self.stint(described).await?);
        let stack = checker.read_live(session, described, options, None, &()).await?;
        if self.should_carry_on() {
            return self.carry_on(described, &stack).await.map(|()| Scanned::Continued);
        }
        let read_by = Utc::now();
        let (baseline, previous) = self.stored_for(&region, id).await?;
        let case = Case { checker: &checker, session, stack: &stack, previous: previous.as_ref() };
        let deployed = self.new_deploys(case, &region, described, baseline.as_ref()).await?;
        if !region.stack(&id.id).await?.is_some_and(|now| described.is_unchanged_in(&now)) {
            return Ok(Scanned::Postponed);
        }
        let mut baseline = self.settle(case, baseline).await?;
        if let Some(deployed) = &deployed {
            baseline = self.take_in(case, baseline, deployed, read_by).await?;
        }
        let mut result = checker.check_against(&stack, baseline.as_ref(), self.request.trigger, self.started);
        self.hold_back(&mut result, baseline.as_ref());
        let mut tracked = Tracked::new(result, stack.resources.iter().map(|resource| &resource.logical_id));
        if !self.request.digest || previous.is_some() {
            self.name_actors(case, described, baseline.as_ref(), &mut tracked).await;
        }
        let scanned = self.commit(&tracked, baseline.as_ref(), Some(&checker)).await?;
        if self.hub.settings.has_change_events {
            self.scanner.indexer.enter(store, id, trail::names_in(&stack)).await?;
        }
        match deployed.is_some_and(|deployed| birth::is_incomplete(&stack, &deployed)) && self.may_try_again_soon() {
            true => self.queue_again().await?,
            false => self.queue_settling(baseline.as_ref()).await?,
        }
        Ok(scanned)
    }

    async fn follow_up(self, scanned: &Scanned) -> Result<(), Error> {
        let CheckRequest { stack, trigger, redos, .. } = self.request;
        let scope = scope_of(stack);
        let loss = match scanned {
            Scanned::Postponed if *redos < MOST_REDOS => return self.queue_again().await,
            Scanned::Postponed | Scanned::Continued | Scanned::PassedOver(_) | Scanned::Queued(_) => return Ok(()),
            Scanned::Refused { scope, cause } => Some((scope, cause)),
            Scanned::Checked { denial, .. } => denial.as_ref().map(|cause| (&scope, cause)),
            Scanned::Archived => None,
        };
        if let (Scanned::Checked { open, gaps, .. }, Trigger::Sweep) = (scanned, trigger) {
            let values = [(Metric::StacksChecked, 1), (Metric::OpenFindings, *open), (Metric::Gaps, *gaps)];
            metrics::emit(&values, json!({ "account": stack.account, "region": stack.region, "stack": stack.name }));
        }
        let note = self.hub.note(&stack.account, self.holder, |account| match loss {
            Some((scope, cause)) => account.lose(scope, cause),
            None => account.regain(&scope),
        });
        note.await
    }
}

const FILTERED_OUT: Scanned = Scanned::PassedOver("it is filtered out");

/// A stack that has been read, with what is needed to judge it.
#[derive(Clone, Copy)]
struct Case<'a> {
    checker: &'a Checker<'a>,
    session: &'a Session,
    stack: &'a Stack,
    previous: Option<&'a Tracked>,
}
