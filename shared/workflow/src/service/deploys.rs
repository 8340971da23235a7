//! From a stack's status event to a check of it.

use std::collections::BTreeSet;

use driftfold_aws::Queue;
use driftfold_model::status::{DELETED, StatusGroup};
use driftfold_model::{StackId, Trigger};
use serde::Deserialize;
use serde_json::Value;

use super::hub::Hub;
use super::request::{CheckRequest, ReconcileRequest, stack_of};
use super::resource_index::ResourceIndex;
use crate::error::{Error, Malformed};

/// A "CloudFormation Stack Status Change" event. AWS may add keys.
#[derive(Deserialize)]
struct Event {
    account: String,
    detail: Detail,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Detail {
    stack_id: String,
    status_details: StatusDetails,
}

#[derive(Deserialize)]
struct StatusDetails {
    status: String,
}

pub struct DeployWatcher {
    hub: Hub,
    queue: Queue,
    reconcile_queue: Queue,
}

impl DeployWatcher {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        Ok(Self { queue: hub.queue("QueueUrl")?, reconcile_queue: hub.queue("ReconcileQueueUrl")?, hub })
    }

    /// Queues the stack if it has come to rest, or is gone. The event has no tags, so the check itself filters on those.
    pub async fn on_event(&self, event: &Value) -> Result<usize, Error> {
        let Event { account, detail } = Event::deserialize(event).map_err(Malformed::from)?;
        let (stack, status) = (stack_of(&detail.stack_id)?, detail.status_details.status);
        let is_at_rest = StatusGroup::of(&status).can_be_checked() || status == DELETED;
        if !(is_at_rest && self.hub.settings.filter.admits_name(&stack.name)) {
            return Ok(0);
        }
        if !(self.hub.watches(&stack).await? && (account == stack.account || self.hub.is_enrolled(&account).await?)) {
            tracing::warn!(account, stack = stack.id, "an event came from an account or region that is not enrolled");
            return Ok(0);
        }
        self.queue.send(&[CheckRequest::new(stack.clone(), Trigger::StackEvent).body()]).await?;
        self.look_for_imports(&stack).await.map(|()| 1)
    }

    /// The deploy may have imported a resource that is reported as unmanaged.
    async fn look_for_imports(&self, stack: &StackId) -> Result<(), Error> {
        let index = ResourceIndex::load(&self.hub.store, &stack.account).await?;
        let request = |(target, types): (_, &BTreeSet<String>)| {
            ReconcileRequest { types: Some(types.clone()), ..ReconcileRequest::new(target) }.body()
        };
        let bodies: Vec<String> = index.importable(&stack.region).map(request).collect();
        Ok(self.reconcile_queue.send(&bodies).await?)
    }
}
