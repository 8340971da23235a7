//! Checking the stack that a message names.

mod actors;
mod archive;
mod birth;
mod partial;
mod pending;
pub(super) mod progress;
mod resolved;
mod routine;
mod stored;

use std::time::Duration;

use chrono::{DateTime, Utc};
use driftfold_aws::{DescribedStack, Queue, ReadOptions, ReadPlan, Session};
use driftfold_drift::Stack;
use driftfold_model::Trigger;
use driftfold_model::status::StatusGroup;
use driftfold_tracking::trail;
use driftfold_tracking::{FindingState, Tracker};
use serde_json::json;

use self::routine::SharedRules;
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
const MAX_RECHECKS: u32 = 8;
const TIME_TO_FINISH: Duration = Duration::from_secs(60);
/// The queue's own retry comes after half an hour, which is too late for a birth.
const MAX_QUICK_RETRIES: u32 = 3;

#[derive(Debug, PartialEq, Eq)]
pub enum CheckOutcome {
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

pub struct StackChecker {
    hub: Hub,
    queue: Queue,
    sweep_queue: Queue,
    indexer: Indexer,
    shared_rules: SharedRules,
    options: ReadOptions,
}

/// One message's work.
#[derive(Clone, Copy)]
struct StackCheck<'a> {
    stack_checker: &'a StackChecker,
    hub: &'a Hub,
    request: &'a CheckRequest,
    /// The message's id.
    holder: &'a str,
    started: DateTime<Utc>,
    stop_at: tokio::time::Instant,
}

impl StackChecker {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        let read_objects = ENVIRONMENT.optional_switch("ReadObjects")?;
        let options = ReadOptions { read_objects, ..ReadOptions::default() };
        Ok(Self {
            queue: hub.queue("QueueUrl")?,
            sweep_queue: hub.queue("SweepQueueUrl")?,
            hub,
            indexer: Indexer::default(),
            shared_rules: SharedRules::default(),
            options,
        })
    }

    /// The message names a stack to check, or a region whose stacks are to be queued.
    pub async fn handle(&self, body: &str, message_id: &str, deadline: DateTime<Utc>) -> Result<CheckOutcome, Error> {
        match RegionRequest::parse(body) {
            Ok(request) => {
                let sweep = RegionSweep { hub: &self.hub, checks: &self.sweep_queue };
                Box::pin(sweep.run(&request, message_id)).await.map(CheckOutcome::Queued)
            }
            Err(_) => self.scan(&CheckRequest::parse(body)?, message_id, deadline).await,
        }
    }

    /// A message is only a hint, so the stack's state is read again.
    async fn scan(
        &self,
        request: &CheckRequest,
        message_id: &str,
        deadline: DateTime<Utc>,
    ) -> Result<CheckOutcome, Error> {
        tracing::Span::current().record("about", &request.stack.id);
        let (started, stop_at) = (request.since.unwrap_or_else(Utc::now), stop_reading_at(deadline, TIME_TO_FINISH));
        let scan = StackCheck { stack_checker: self, hub: &self.hub, request, holder: message_id, started, stop_at };
        let outcome = match Box::pin(scan.check_routinely()).await {
            Some(outcome) => outcome,
            None if self.hub.watches(&request.stack).await? => Box::pin(scan.check_afresh()).await?,
            None => return Ok(CheckOutcome::PassedOver("its account or region is not enrolled")),
        };
        if let (CheckOutcome::Checked { open, gaps, .. }, Trigger::Sweep) = (&outcome, request.trigger) {
            let (values, stack) =
                ([(Metric::StacksChecked, 1), (Metric::OpenFindings, *open), (Metric::Gaps, *gaps)], &request.stack);
            metrics::emit(&values, json!({ "account": stack.account, "region": stack.region, "stack": stack.name }));
        }
        if request.trigger == Trigger::Sweep && tokio::time::Instant::now() < stop_at {
            // It may write baselines only if it makes them.
            let folders = ["baselines", "archive", "results", "history"];
            self.hub.migrate(&folders[usize::from(self.hub.settings.birth_window.is_none())..]).await;
        }
        Ok(outcome)
    }
}

impl StackCheck<'_> {
    async fn check_afresh(self) -> Result<CheckOutcome, Error> {
        self.hub.store.unlock().await?;
        let outcome = self.as_member().await;
        // An earlier try may have left an alert behind, so this is done whatever came of the check.
        let delivery = self.deliver(outcome.as_ref().ok()).await;
        let outcome = outcome?;
        self.follow_up(&outcome).await?;
        delivery.map(|()| outcome)
    }

    async fn as_member(self) -> Result<CheckOutcome, Error> {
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
                Ok(CheckOutcome::Refused { scope, cause: error.to_string() })
            }
            Err(error) if error.is_transient() && self.may_try_again_soon() => {
                tracing::warn!(%error, "trying again soon");
                Ok(CheckOutcome::Postponed)
            }
            outcome => outcome,
        }
    }

    fn may_try_again_soon(self) -> bool {
        self.request.trigger != Trigger::Sweep && self.request.redos < MAX_QUICK_RETRIES
    }

    async fn queue_again(self) -> Result<(), Error> {
        let CheckRequest { stack, trigger, redos, .. } = self.request;
        let again = CheckRequest { redos: redos + 1, ..CheckRequest::new(stack.clone(), *trigger) };
        Ok(self.stack_checker.queue.send_later(again.body(), self.hub.settings.backoff(*redos)).await?)
    }

    async fn check(self, session: &Session) -> Result<CheckOutcome, Error> {
        let (id, filter) = (&self.request.stack, &self.hub.settings.filter);
        let region = session.region(&id.region);
        // The store goes by names, and a new stack may have taken this one's.
        let Some(described) = region.stack(&id.name).await?.filter(|stack| !stack.is_deleted()) else {
            return if filter.admits_name(&id.name) { self.archive(&region).await } else { Ok(FILTERED_OUT) };
        };
        match described.status_group() {
            _ if !filter.admits(&described) => Ok(FILTERED_OUT),
            StatusGroup::NothingDeployed => Ok(CheckOutcome::PassedOver("it has nothing deployed")),
            StatusGroup::Moving => Ok(CheckOutcome::Postponed),
            StatusGroup::Settled | StatusGroup::Failed => self.compare(session, &described).await,
        }
    }

    async fn compare(self, session: &Session, described: &DescribedStack) -> Result<CheckOutcome, Error> {
        let id = &described.info.id;
        let (region, checker) = (session.region(&id.region), self.hub.checker(&id.account, self.holder).await?);
        let stack = match self.read_what_changed(&checker, session, described).await? {
            Some(stack) => stack,
            None => {
                let plan =
                    ReadPlan { checkpoint: self.checkpoint(described).await?, ..self.stack_checker.options.into() };
                checker.read_live(session, described, plan, None, &()).await?
            }
        };
        if self.should_carry_on() && stack.focus.is_none() {
            return self.carry_on(described, &stack).await.map(|()| CheckOutcome::Continued);
        }
        let read_by = Utc::now();
        let (baseline, previous) = self.stored_for(&region, id).await?;
        let context = CheckContext { checker: &checker, session, stack: &stack, previous: previous.as_ref() };
        let deployed = match &stack.focus {
            Some(_) if previous.is_none() => return Ok(CheckOutcome::Postponed),
            Some(_) => None,
            None => self.new_deploys(context, &region, described, baseline.as_ref()).await?,
        };
        if !region.stack(&id.id).await?.is_some_and(|now| described.is_unchanged_in(&now)) {
            return Ok(CheckOutcome::Postponed);
        }
        let mut baseline = self.settle(context, baseline).await?;
        if let Some(deployed) = &deployed {
            baseline = self.update_baseline(context, baseline, deployed, read_by).await?;
        }
        let mut result = checker.check_against(&stack, baseline.as_ref(), self.request.trigger, self.started);
        self.hold_back(&mut result, baseline.as_ref());
        let (resources, focus) = (logical_ids(&stack), stack.focus.as_ref());
        let tracker = Tracker { baseline: baseline.as_ref(), resources: &resources, focus, ..Tracker::new(&checker) };
        if !self.request.digest || previous.is_some() {
            self.name_actors(context, described, tracker, &mut result).await;
        }
        let scanned = self.commit(&result, tracker).await?;
        self.index(described, &stack).await?;
        match deployed.is_some_and(|deployed| birth::is_incomplete(&stack, &deployed)) && self.may_try_again_soon() {
            true => self.queue_again().await?,
            false => self.queue_settling(baseline.as_ref()).await?,
        }
        Ok(scanned)
    }

    /// Notes the names by which a call can be traced to the stack, and then what else later checks can use.
    async fn index(self, described: &DescribedStack, stack: &Stack) -> Result<(), Error> {
        let (indexer, store, names) = (&self.stack_checker.indexer, &self.hub.store, trail::names_in(stack));
        match &stack.focus {
            _ if !self.hub.settings.has_change_events => {}
            Some(_) => indexer.add(store, &stack.info.id, &names).await?,
            None => indexer.enter(store, &stack.info.id, names).await?,
        }
        if stack.focus.is_none() {
            self.remember(described, stack).await;
        }
        Ok(())
    }

    async fn follow_up(self, scanned: &CheckOutcome) -> Result<(), Error> {
        let CheckRequest { stack, trigger, redos, .. } = self.request;
        let scope = scope_of(stack);
        let loss = match scanned {
            CheckOutcome::Postponed if *redos < MAX_RECHECKS => return self.queue_again().await,
            CheckOutcome::Postponed
            | CheckOutcome::Continued
            | CheckOutcome::PassedOver(_)
            | CheckOutcome::Queued(_) => return Ok(()),
            CheckOutcome::Refused { scope, cause } => Some((scope, cause)),
            CheckOutcome::Checked { denial, .. } => denial.as_ref().map(|cause| (&scope, cause)),
            CheckOutcome::Archived => None,
        };
        let note = self.hub.note(&stack.account, self.holder, |account| {
            if matches!(trigger, Trigger::StackEvent | Trigger::ChangeEvent) {
                account.hear(&stack.region);
            }
            match loss {
                Some((scope, cause)) => account.lose(scope, cause),
                None => account.regain(&scope),
            }
        });
        note.await
    }
}

fn logical_ids(stack: &Stack) -> Vec<String> {
    stack.resources.iter().map(|resource| resource.logical_id.clone()).collect()
}

const FILTERED_OUT: CheckOutcome = CheckOutcome::PassedOver("it is filtered out");

/// A stack that has been read, with what is needed to judge it.
#[derive(Clone, Copy)]
struct CheckContext<'a> {
    checker: &'a Checker<'a>,
    session: &'a Session,
    stack: &'a Stack,
    previous: Option<&'a FindingState>,
}
