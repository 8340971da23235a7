//! What is still to be sent. It is stored in the same write as its cause, so a failure may repeat it, and cannot lose it.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

/// Sending follows the write at once, and takes far less.
const HELD_FOR: TimeDelta = TimeDelta::minutes(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Outbox<T>(Vec<Held<T>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Held<T> {
    /// The id of the message or invocation that is sending it, which a retry has too.
    holder: String,
    since: DateTime<Utc>,
    item: T,
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq> Outbox<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hold(&mut self, item: T, holder: &str) {
        self.0.push(Held { holder: holder.to_owned(), since: Utc::now(), item });
    }

    /// The holder's own, and what another has abandoned, oldest first.
    pub fn due(&self, holder: &str) -> Vec<T> {
        let is_due = |held: &&Held<T>| held.holder == holder || Utc::now() - held.since > HELD_FOR;
        self.0.iter().filter(is_due).map(|held| held.item.clone()).collect()
    }

    pub fn remove(&mut self, sent: &[T]) {
        self.0.retain(|held| !sent.contains(&held.item));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_holders_item_is_due_only_once_it_is_abandoned() {
        let mut outbox = Outbox::default();
        outbox.hold(1, "first");
        assert_eq!((outbox.due("first"), outbox.due("second")), (vec![1], vec![]));
        outbox.0[0].since -= TimeDelta::minutes(6);
        assert_eq!(outbox.due("second"), [1]);
    }
}
