//! Putting checks on a queue.

use driftfold_aws::{Queue, Region, Session};
use driftfold_drift::StackId;
use driftfold_drift::result::Trigger;
use driftfold_drift::status::{DELETED, StatusGroup};
use driftfold_store::Store;
use futures::future::join_all;

use super::filter::StackFilter;
use super::{CheckRequest, settings};
use crate::Error;
use crate::select::recorded_stacks;

pub struct Dispatcher {
    session: Session,
    queue: Queue,
    filter: StackFilter,
}

impl Dispatcher {
    pub async fn from_env() -> Result<Self, Error> {
        let session = Session::load(None, None).await;
        let queue = Queue::new(&session, settings::required("DRIFTFOLD_QUEUE_URL")?);
        Ok(Self { session, queue, filter: StackFilter::from_env() })
    }

    /// Queues every watched stack. A region that fails stops no other, but fails the sweep in the end.
    pub async fn sweep(&self) -> Result<usize, Error> {
        let mut names = settings::list("DRIFTFOLD_REGIONS");
        names.sort();
        names.dedup();
        let regions = match names.is_empty() {
            true => vec![self.session.home()?],
            false => names.iter().map(|name| self.session.region(name)).collect(),
        };
        let store = settings::store(&self.session).await?;
        let outcomes = join_all(regions.iter().map(|region| async {
            let outcome = self.sweep_region(region, &store).await;
            match &outcome {
                Ok(queued) => tracing::info!(region = region.name, queued, "swept"),
                Err(error) => tracing::error!(region = region.name, %error, "cannot sweep"),
            }
            outcome.map_err(|error| Error::Sweep { region: region.name.clone(), cause: error.into() })
        }));
        outcomes.await.into_iter().sum()
    }

    /// The stacks that exist come first, so that a fault in the store cannot keep them from being checked.
    async fn sweep_region(&self, region: &Region, store: &Store) -> Result<usize, Error> {
        let stacks = region.stacks().await?;
        let due = stacks.iter().filter(|stack| stack.status_group().can_be_checked() && self.filter.admits(stack));
        let queued = self.enqueue(due.map(|stack| &stack.info.id)).await?;
        let mut gone = recorded_stacks(&self.session, region, store, None).await?;
        gone.retain(|id| {
            self.filter.admits_name(&id.name) && !stacks.iter().any(|stack| stack.info.id.name == id.name)
        });
        Ok(queued + self.enqueue(gone.iter()).await?)
    }

    async fn enqueue(&self, stacks: impl Iterator<Item = &StackId>) -> Result<usize, Error> {
        let bodies: Vec<String> =
            stacks.map(|stack| CheckRequest { stack: stack.clone(), trigger: Trigger::Sweep }.body()).collect();
        self.queue.send(&bodies).await?;
        Ok(bodies.len())
    }

    /// Queues the stack if it has come to rest, or is gone. The event has no tags, so the check itself filters on those.
    pub async fn on_status(&self, stack: StackId, status: &str) -> Result<usize, Error> {
        let is_at_rest = StatusGroup::of(status).can_be_checked() || status == DELETED;
        if !(is_at_rest && self.filter.admits_name(&stack.name)) {
            return Ok(0);
        }
        self.queue.send(&[CheckRequest { stack, trigger: Trigger::StackEvent }.body()]).await?;
        Ok(1)
    }
}
