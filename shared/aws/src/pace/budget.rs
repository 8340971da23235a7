//! A ceiling on calls a second, which processes can share through a ledger.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

#[derive(Clone)]
pub struct Budget {
    pub per_second: u32,
    /// Without one, the budget is this process's alone.
    pub ledger: Option<Arc<dyn Ledger>>,
    pub account: String,
}

pub trait Ledger: Send + Sync {
    /// Books the next free stretch of time under that name, and returns how long it is until that begins.
    fn book<'a>(&'a self, name: &'a str, length: Duration) -> BoxFuture<'a, Duration>;
}

/// One service's part of a budget.
pub(super) struct Allowance {
    name: String,
    ledger: Option<Arc<dyn Ledger>>,
    /// How many calls are booked at a time, and the time that they stand for.
    booking: (u32, Duration),
    /// How many are left, and when the next booking may begin.
    left: Mutex<(u32, Instant)>,
}

impl Budget {
    pub(super) fn allowance(&self, region: &str, service: &str, share: f64) -> Allowance {
        let per_second = f64::from(self.per_second.max(1)) * share;
        // A booking in a ledger costs a write, so it is of a second's calls.
        let calls = if self.ledger.is_some() { per_second.ceil() } else { 1.0 };
        Allowance {
            name: format!("{}-{region}-{service}", self.account),
            ledger: self.ledger.clone(),
            booking: (calls as u32, Duration::from_secs_f64(calls / per_second)),
            left: Mutex::new((0, Instant::now())),
        }
    }
}

impl Allowance {
    pub async fn spend(&self) {
        let ((calls, length), mut left) = (self.booking, self.left.lock().await);
        if left.0 == 0 {
            let wait = match &self.ledger {
                Some(ledger) => ledger.book(&self.name, length).await,
                None => Duration::ZERO,
            };
            let start = left.1.max(Instant::now() + wait);
            sleep_until(start).await;
            *left = (calls, start + length);
        }
        left.0 -= 1;
    }
}
