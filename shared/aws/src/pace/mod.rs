//! How hard one service of one account and region is called.

mod budget;
mod flow;
mod quotas;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until};

pub(crate) use self::budget::{Allowances, Cost};
pub use self::budget::{Budget, Ledger};
use self::flow::{Flow, Turn};
use crate::error::CallError;

/// Small enough that a first burst hurts no service. It grows by half with each round of answers.
const FIRST_AT_ONCE: usize = 4;
pub const MOST_AT_ONCE: usize = 40;
/// Its operations have a fixed quota of 10 calls a second, which deploys share.
const CLOUDFORMATION: &str = "cloudformation";

/// For each service, account and region.
#[derive(Clone)]
pub struct Pace {
    pub most_at_once: usize,
    pub budget: Option<Budget>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { most_at_once: MOST_AT_ONCE, budget: None }
    }
}

impl Pace {
    pub(crate) fn in_account(&self, account: &str) -> Self {
        Self { budget: self.budget.clone().map(|budget| Budget { account: account.to_owned(), ..budget }), ..*self }
    }

    pub(crate) fn gate(&self, service: &str) -> Arc<Gate> {
        let most = if service == CLOUDFORMATION { self.most_at_once.min(FIRST_AT_ONCE) } else { self.most_at_once };
        let first = most.min(FIRST_AT_ONCE);
        Arc::new(Gate { slots: Semaphore::new(first), flow: Mutex::new(Flow::new(most - first)) })
    }
}

pub(crate) struct Gate {
    slots: Semaphore,
    flow: Mutex<Flow>,
}

impl Gate {
    /// A call holds its slot through all its tries.
    pub async fn slot(&self) -> Option<SemaphorePermit<'_>> {
        self.slots.acquire().await.ok()
    }

    /// Makes one try when its turn has come, and learns from it.
    pub async fn pass<T>(
        &self,
        attempt: impl Future<Output = Result<T, CallError>>,
    ) -> Result<Result<T, CallError>, CallError> {
        loop {
            let turn = self.flow().turn(Instant::now());
            match turn {
                Turn::Now => break,
                Turn::NotBefore(time) => sleep_until(time).await,
                Turn::Never(cause) => return Err(cause),
            }
        }
        let started = Instant::now();
        let outcome = attempt.await;
        let widens = self.flow().learn(started, Instant::now(), outcome.as_ref().err());
        self.slots.add_permits(widens.into());
        Ok(outcome)
    }

    fn flow(&self) -> MutexGuard<'_, Flow> {
        self.flow.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
