//! A stack that is too slow for one invocation: its reads are saved, and a new message carries on.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use driftfold_aws::{DescribedStack, ReadCheckpoint};
use driftfold_drift::Stack;
use driftfold_drift::read::ResourceRead;
use driftfold_masking::holds_unreadable_mask;
use driftfold_model::{StackId, Target, Trigger};
use driftfold_store::Document;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::StackCheck;
use crate::error::Error;
use crate::service::MAX_HOPS;
use crate::service::request::CheckRequest;

/// The bucket expires it after a day.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::service) struct Progress {
    stack: StackId,
    /// When the check began, and when the stack's last operation did.
    since: DateTime<Utc>,
    deployed_at: Option<DateTime<Utc>>,
    reads: BTreeMap<String, ResourceRead>,
}

impl Document for Progress {
    const FOLDER: &str = "progress";

    fn target(&self) -> Target {
        Target::from(&self.stack)
    }
}

impl StackCheck<'_> {
    /// Another check's reads, or those from before a deploy, are of no use.
    pub(super) async fn checkpoint(self, described: &DescribedStack) -> Result<ReadCheckpoint, Error> {
        let saved = match self.request.since {
            Some(_) => self.hub.store.load::<Progress>(&described.info.id).await?,
            None => None,
        };
        let is_ours = |it: &Progress| {
            (it.since, it.deployed_at, &it.stack) == (self.started, described.deployed_at, &described.info.id)
        };
        Ok(ReadCheckpoint {
            stop_at: Some(self.stop_at),
            earlier: saved.filter(is_ours).map(|it| it.reads).unwrap_or_default(),
        })
    }

    /// With no hop left, the check ends with gaps.
    pub(super) fn should_carry_on(self) -> bool {
        Instant::now() >= self.stop_at && self.request.redos < MAX_HOPS
    }

    pub(super) async fn carry_on(self, described: &DescribedStack, stack: &Stack) -> Result<(), Error> {
        let (id, since, deployed_at) = (&described.info.id, self.started, described.deployed_at);
        let mut reads = ReadCheckpoint::finished(stack);
        reads.retain(|_, read| !holds_unreadable_mask(&serde_json::json!(read)));
        let save = |_| (Some(Progress { stack: id.clone(), since, deployed_at, reads: reads.clone() }), ());
        self.hub.store.update(id, save).await?;
        let rest = CheckRequest {
            stack: id.clone(),
            redos: self.request.redos + 1,
            since: Some(since),
            sweep: None,
            ..*self.request
        };
        let queue =
            if rest.trigger == Trigger::Sweep { &self.stack_checker.sweep_queue } else { &self.stack_checker.queue };
        Ok(queue.send(&[rest.body()]).await?)
    }
}
