//! Reading a stack within a time limit, and carrying on from there.

use std::collections::BTreeMap;

use driftfold_cloudformation::Snapshot;
use driftfold_drift::read::ResourceRead;
use driftfold_drift::{Resource, Stack};
use driftfold_model::unknown::Unknown;
use driftfold_model::value::any_leaf;
use driftfold_model::{Gap, GapReason};
use tokio::time::{Instant, timeout_at};

use super::Gatherer;

/// By default it has no end, and starts from nothing.
#[derive(Default)]
pub struct ReadCheckpoint {
    /// What is not read by then is a gap.
    pub stop_at: Option<Instant>,
    /// From [`ReadCheckpoint::finished`].
    pub earlier: BTreeMap<String, ResourceRead>,
}

fn out_of_time() -> Gap {
    Gap::new(GapReason::NotRead, "the check ran out of time")
}

impl ReadCheckpoint {
    /// The reads that need not be made again. They come from a stack, so their secrets are masked.
    pub fn finished(stack: &Stack) -> BTreeMap<String, ResourceRead> {
        let is_unread = |resource: &Resource| resource.read.gap == Some(out_of_time());
        let has_unread = stack.resources.iter().any(is_unread);
        // Whether its read holds a secret may depend on an attribute that is still to be read.
        let mut is_pending =
            |leaf: &serde_json::Value| leaf.as_str().is_some_and(|it| it.contains(Unknown::Attribute.mark()));
        let done = stack
            .resources
            .iter()
            .filter(|it| !(is_unread(it) || has_unread && any_leaf(&it.declared, &mut is_pending)));
        let kept = |resource: &Resource| {
            let mut read = resource.read.clone();
            if read.children.values().any(|listing| listing.gap == Some(out_of_time())) {
                read.children.clear();
            }
            (resource.logical_id.clone(), read)
        };
        done.map(kept).collect()
    }

    pub(super) fn resume(self, snapshot: &mut Snapshot) {
        for (logical_id, read) in self.earlier {
            if let Some(unread) =
                snapshot.resources.get_mut(&logical_id).filter(|it| it.physical_id == read.physical_id)
            {
                *unread = read;
            }
        }
    }
}

impl Gatherer<'_> {
    pub(super) async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Gap> {
        match self.stop_at {
            None => Ok(work.await),
            Some(end) if end <= Instant::now() => Err(out_of_time()),
            Some(end) => timeout_at(end, work).await.map_err(|_| out_of_time()),
        }
    }
}
