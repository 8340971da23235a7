//! How hard one service of one account and region is called.

mod budget;
mod quotas;
mod rate_limiter;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until};

pub(crate) use self::budget::{Allowances, Cost};
pub use self::budget::{Budget, Ledger};
use self::rate_limiter::{AdaptiveRateLimiter, Turn};
use crate::error::CallError;

/// Small enough that a first burst hurts no service. It grows by half with each round of answers.
const FIRST_AT_ONCE: usize = 4;
pub const MAX_CONCURRENCY: usize = 64;
/// Its operations have a fixed quota of 10 calls a second, which deploys share.
const CLOUDFORMATION: &str = "cloudformation";

/// For each service, account and region.
#[derive(Clone)]
pub struct Pace {
    pub max_concurrency: usize,
    pub budget: Option<Budget>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { max_concurrency: MAX_CONCURRENCY, budget: None }
    }
}

impl Pace {
    pub(crate) fn in_account(&self, account: &str) -> Self {
        Self { budget: self.budget.clone().map(|budget| Budget { account: account.to_owned(), ..budget }), ..*self }
    }

    pub(crate) fn gate(&self, service: &str) -> Arc<Gate> {
        let most =
            if service == CLOUDFORMATION { self.max_concurrency.min(FIRST_AT_ONCE) } else { self.max_concurrency };
        let first = most.min(FIRST_AT_ONCE);
        Arc::new(Gate { slots: Semaphore::new(first), limiter: Mutex::new(AdaptiveRateLimiter::new(most - first)) })
    }
}

pub(crate) struct Gate {
    slots: Semaphore,
    limiter: Mutex<AdaptiveRateLimiter>,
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
            let turn = self.limiter().turn(Instant::now());
            match turn {
                Turn::Now => break,
                Turn::NotBefore(time) => sleep_until(time).await,
                Turn::Never(cause) => return Err(cause),
            }
        }
        let started = Instant::now();
        let outcome = attempt.await;
        let widens = self.limiter().learn(started, Instant::now(), outcome.as_ref().err());
        self.slots.add_permits(widens.into());
        Ok(outcome)
    }

    fn limiter(&self) -> MutexGuard<'_, AdaptiveRateLimiter> {
        self.limiter.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
