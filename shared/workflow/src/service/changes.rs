//! From a CloudTrail write event to a look at what it touched.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_aws::Queue;
use driftfold_model::{Source, Target, Trigger};
use driftfold_store::Document;
use driftfold_tracking::trail::{Agent, Call, NoCause};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hub::Hub;
use super::index::Index;
use super::request::{CheckRequest, ReconcileRequest};
use super::resource_index::ResourceIndex;
use super::settings::ENVIRONMENT;
use crate::error::{Error, Malformed};

const MAX_CALLS: usize = 100;
/// A check that starts later than this after its first call reads the whole stack.
const NOTED_FOR: TimeDelta = TimeDelta::minutes(30);

/// The latest calls on a target's resources, for its next check to name an actor from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Changes {
    #[serde(rename = "stack")]
    target: Target,
    pub calls: Vec<Call>,
    /// When each recent call was noted, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    noted_at: BTreeMap<String, DateTime<Utc>>,
    /// When the check that was queued last starts. A call until then needs none of its own.
    check_at: DateTime<Utc>,
    /// The call that queues it. Its retry queues it again, as the first try may have failed to.
    queued_by: String,
}

impl Changes {
    /// `None` unless they are all at hand.
    pub fn noted_since(mut self, since: DateTime<Utc>) -> Option<Vec<Call>> {
        self.noted_at.retain(|_, at| *at >= since);
        let is_whole = self.noted_at.len() < MAX_CALLS && since > Utc::now() - NOTED_FOR;
        self.calls.retain(|call| self.noted_at.contains_key(&call.id));
        (is_whole && !self.calls.is_empty() && self.calls.len() == self.noted_at.len()).then_some(self.calls)
    }
}

/// What came of noting a call.
struct Noted {
    at: DateTime<Utc>,
    check_at: DateTime<Utc>,
    /// The check is this call's to queue.
    is_due: bool,
}

impl Document for Changes {
    const FOLDER: &str = "changes";

    /// A stack may have the name of another source.
    fn folder(source: Source) -> &'static str {
        if source == Source::Stack { Self::FOLDER } else { "changes/resources" }
    }

    fn target(&self) -> Target {
        self.target.clone()
    }
}

pub struct ChangeWatcher {
    hub: Hub,
    queue: Queue,
    reconcile_queue: Queue,
    own_roles: Vec<String>,
}

impl ChangeWatcher {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        let own_roles = [ENVIRONMENT.list("OwnRoles"), vec![hub.settings.role_name.clone()]].concat();
        Ok(Self { queue: hub.queue("QueueUrl")?, reconcile_queue: hub.queue("ReconcileQueueUrl")?, hub, own_roles })
    }

    /// Returns how many checks were queued.
    pub async fn on_event(&self, event: &Value) -> Result<usize, Error> {
        let lacks = |what: &str| Malformed(format!("the event has no {what}"));
        let account = event["account"].as_str().ok_or_else(|| lacks("account"))?;
        let region = event["detail"]["awsRegion"].as_str().ok_or_else(|| lacks("detail.awsRegion"))?;
        let skip = |why: &str| {
            tracing::debug!(account, why, "skipped");
            Ok(0)
        };
        let call = match Call::parse(&event["detail"]) {
            Ok(call) => call,
            Err(NoCause::Lacks(field)) => return Err(lacks(&format!("detail.{field}")).into()),
            Err(why) => return skip(&why.to_string()),
        };
        if call.actor.role.as_ref().is_some_and(|role| self.own_roles.contains(role)) {
            return skip("driftfold made the call");
        }
        if !self.hub.is_enrolled(account).await? {
            tracing::warn!(account, "an event came from an account that is not enrolled");
            return Ok(0);
        }
        let mut queued = 0;
        for (target, call) in self.concerned(account, region, &call, &event["detail"]).await? {
            queued += usize::from(self.note(&target, &call).await?);
        }
        Ok(queued)
    }

    /// Each target with the call as it is to be noted there.
    async fn concerned(
        &self,
        account: &str,
        region: &str,
        call: &Call,
        record: &Value,
    ) -> Result<BTreeMap<Target, Call>, Error> {
        let store = &self.hub.store;
        let (stacks, resources) = tokio::try_join!(store.state::<Index>(account), ResourceIndex::load(store, account))?;
        let of_stacks = stacks.owners(call, region).into_iter().map(|(stack, names)| (stack.into(), names));
        // Only the names that are a resource's are kept. The others could be digests of secrets.
        let named = of_stacks.chain(resources.named_by(call, region));
        let mut concerned: BTreeMap<_, _> = named.map(|(target, names)| (target, call.clone().naming(names))).collect();
        // What AWS makes is no finding, and an Auto Scaling group would set off listings all day.
        if let Some(creation) = Call::of_creation(record).filter(|_| call.agent != Agent::Service) {
            for type_name in &creation.makes {
                let Some(target) = resources.reporter_of(type_name, region, &store.catalog()) else { continue };
                let noted = concerned.entry(target.clone()).or_insert_with(|| call.clone().naming(Default::default()));
                noted.names.extend(creation.names.iter().cloned());
                noted.makes.push(type_name.clone());
            }
        }
        Ok(concerned)
    }

    /// Returns whether it queued a check.
    async fn note(&self, target: &Target, call: &Call) -> Result<bool, Error> {
        let noted = self.hub.store.update(target, |changes| self.with_call(changes, target, call)).await?;
        let wait = (noted.check_at - Utc::now()).to_std().unwrap_or_default();
        // The check that was to cover it may have begun before the note was written.
        let is_due = noted.is_due || wait.is_zero() && noted.at < noted.check_at;
        if is_due {
            let check =
                |stack| CheckRequest { calls_from: Some(noted.at), ..CheckRequest::new(stack, Trigger::ChangeEvent) };
            let (queue, body) = match target.stack() {
                Some(stack) => (&self.queue, check(stack).body()),
                None => (&self.reconcile_queue, ReconcileRequest::for_changes(target).body()),
            };
            queue.send_later(body, wait).await?;
        }
        tracing::info!(stack = target.id, action = call.action, actor = call.actor.name, is_due, "noted");
        Ok(is_due)
    }

    /// A stack's first call is checked at once, and those that follow it share a check.
    fn with_call(&self, changes: Option<Changes>, target: &Target, call: &Call) -> (Option<Changes>, Noted) {
        let (now, debounce) = (Utc::now(), TimeDelta::from_std(self.hub.settings.debounce).unwrap_or_default());
        let mut changes = changes.unwrap_or_else(|| Changes {
            target: target.clone(),
            calls: Vec::new(),
            noted_at: BTreeMap::new(),
            check_at: DateTime::UNIX_EPOCH,
            queued_by: String::new(),
        });
        if changes.calls.iter().any(|known| known.id == call.id) {
            let at = changes.noted_at.get(&call.id).copied().unwrap_or(DateTime::UNIX_EPOCH);
            let is_due = changes.queued_by == call.id;
            return (None, Noted { at, check_at: if is_due { changes.check_at } else { at }, is_due });
        }
        changes.calls.push(call.clone());
        changes.calls.sort_by_key(|call| std::cmp::Reverse(call.time));
        changes.calls.truncate(MAX_CALLS);
        changes.noted_at.insert(call.id.clone(), now);
        let mut times: Vec<DateTime<Utc>> = changes.noted_at.values().copied().collect();
        times.sort();
        let oldest = times[times.len().saturating_sub(MAX_CALLS)].max(now - NOTED_FOR);
        changes.noted_at.retain(|_, at| *at >= oldest);
        let is_due = changes.check_at <= now;
        if is_due {
            // Any other source waits for the apply that may be behind the call.
            let from = if target.source == Source::Stack { changes.check_at } else { now };
            changes.check_at = now.max(from + debounce);
            changes.queued_by.clone_from(&call.id);
        }
        let noted = Noted { at: now, check_at: changes.check_at, is_due };
        (Some(changes), noted)
    }
}
