//! From a CloudTrail write event to a check of the stack that it touched.

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_aws::Queue;
use driftfold_model::{StackId, Target, Trigger};
use driftfold_store::Document;
use driftfold_tracking::trail::{Call, NoCause};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hub::Hub;
use super::index::Index;
use super::request::CheckRequest;
use super::settings::ENVIRONMENT;
use crate::error::{Error, Malformed};

const MAX_CALLS: usize = 100;

/// The latest calls on a stack's resources, for its next check to name an actor from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Changes {
    stack: StackId,
    pub calls: Vec<Call>,
    /// No check that is queued starts before this, so a call until then needs none of its own.
    check_at: DateTime<Utc>,
    /// The call that queues it. Its retry queues it again, as the first try may have failed to.
    queued_by: String,
}

impl Document for Changes {
    const FOLDER: &str = "changes";

    fn target(&self) -> Target {
        Target::from(&self.stack)
    }
}

pub struct ChangeWatcher {
    hub: Hub,
    queue: Queue,
    own_roles: Vec<String>,
}

impl ChangeWatcher {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        let own_roles = [ENVIRONMENT.list("OwnRoles"), vec![hub.settings.role_name.clone()]].concat();
        Ok(Self { queue: hub.queue("QueueUrl")?, hub, own_roles })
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
        for (stack, names) in self.hub.store.state::<Index>(account).await?.owners(&call, region) {
            // Only the names that are a resource's are kept. The others could be digests of secrets.
            let call = call.clone().naming(names);
            let is_due = self.hub.store.update(&stack, |changes| self.with_call(changes, &stack, &call)).await?;
            if is_due {
                let request = CheckRequest::new(stack.clone(), Trigger::ChangeEvent);
                self.queue.send_later(request.body(), self.hub.settings.debounce).await?;
                queued += 1;
            }
            tracing::info!(stack = stack.id, action = call.action, actor = call.actor.name, is_due, "noted");
        }
        Ok(queued)
    }

    /// Also returns whether to queue a check.
    fn with_call(&self, changes: Option<Changes>, stack: &StackId, call: &Call) -> (Option<Changes>, bool) {
        let now = Utc::now();
        let mut changes = changes.unwrap_or_else(|| Changes {
            stack: stack.clone(),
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
