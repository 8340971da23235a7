//! The budget of calls, shared among invocations through the store.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_aws::Ledger;
use driftfold_store::{State, Store};
use futures::FutureExt;
use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

/// Each invocation books a second at a time, so a longer line is the work of a wrong clock.
const MAX_BACKLOG: TimeDelta = TimeDelta::minutes(20);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Bookings {
    free_from: DateTime<Utc>,
}

impl State for Bookings {
    const FOLDER: &str = "budget";
}

pub(super) struct StoredLedger(pub Arc<Store>);

impl Ledger for StoredLedger {
    /// If the store fails, the invocation keeps to the budget by itself, as no check should be lost over it.
    fn book<'a>(&'a self, name: &'a str, length: Duration) -> BoxFuture<'a, Duration> {
        let booked = self.0.update_state(name, move |bookings: &mut Bookings| {
            let now = Utc::now();
            let start = if bookings.free_from > now + MAX_BACKLOG { now } else { bookings.free_from.max(now) };
            bookings.free_from = start + length;
            start
        });
        let wait = |start: DateTime<Utc>| (start - Utc::now()).to_std().unwrap_or_default();
        booked
            .map(move |it| {
                it.inspect_err(|error| tracing::warn!(%error, "the budget is not shared")).map_or(Duration::ZERO, wait)
            })
            .boxed()
    }
}
