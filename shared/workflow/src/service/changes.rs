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

/// The latest calls on a target's resources, for its next check to name an actor from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Changes {
    #[serde(rename = "stack")]
    target: Target,
    pub calls: Vec<Call>,
    /// No check that is queued starts before this, so a call until then needs none of its own.
    check_at: DateTime<Utc>,
    /// The call that queues it. Its retry queues it again, as the first try may have failed to.
    queued_by: String,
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
        let is_due = self.hub.store.update(target, |changes| self.with_call(changes, target, call)).await?;
        if is_due {
            let (queue, body) = match target.stack() {
                Some(stack) => (&self.queue, CheckRequest::new(stack, Trigger::ChangeEvent).body()),
                None => (&self.reconcile_queue, ReconcileRequest::for_changes(target).body()),
            };
            queue.send_later(body, self.hub.settings.debounce).await?;
        }
        tracing::info!(stack = target.id, action = call.action, actor = call.actor.name, is_due, "noted");
        Ok(is_due)
    }

    /// Also returns whether to queue a check.
    fn with_call(&self, changes: Option<Changes>, target: &Target, call: &Call) -> (Option<Changes>, bool) {
        let now = Utc::now();
        let mut changes = changes.unwrap_or_else(|| Changes {
            target: target.clone(),
            calls: Vec::new(),
            check_at: now,
            queued_by: String::new(),
        });
        if changes.calls.iter().any(|known| known.id == call.id) {
            return (None, changes.queued_by == call.id);
        }
        changes.calls.push(call.clone());
        changes.calls.sort_by_key(|call| std::cmp::Reverse(call.time));
        changes.calls.truncate(MAX_CALLS);
        let is_due = changes.check_at <= now;
        if is_due {
            changes.check_at = now + TimeDelta::from_std(self.hub.settings.debounce).unwrap_or_default();
            changes.queued_by.clone_from(&call.id);
        }
        (Some(changes), is_due)
    }
}
