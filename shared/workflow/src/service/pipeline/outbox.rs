//! What is still to be sent. It is stored in the same write as its cause, so a failure may repeat it, and cannot lose it.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::Alert;
use driftfold_tracking::history::Entry;
use serde::{Deserialize, Serialize};

use super::sink::Sink;

/// Sending follows the write at once, and takes far less.
const HELD_FOR: TimeDelta = TimeDelta::minutes(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outbox<T>(Vec<Held<T>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Held<T> {
    /// The id of the message or invocation that is sending it, which a retry has too.
    holder: String,
    since: DateTime<Utc>,
    item: T,
    /// The topics that have taken it, which a retry passes over.
    #[serde(default, rename = "sentTo", skip_serializing_if = "BTreeSet::is_empty")]
    sent_to: BTreeSet<Sink>,
}

/// What an outbox can hold.
pub(crate) trait Outgoing {
    fn alert(&self) -> Option<&Alert>;

    /// What the history is to have before the alert is sent.
    fn entry(&self) -> Option<&Entry> {
        None
    }
}

impl Outgoing for Alert {
    fn alert(&self) -> Option<&Alert> {
        Some(self)
    }
}

/// An item on its way out.
pub(crate) struct Due<T> {
    pub item: T,
    pub sent_to: BTreeSet<Sink>,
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
        self.0.push(Held { holder: holder.to_owned(), since: Utc::now(), item, sent_to: BTreeSet::new() });
    }

    /// The holder's own, and what another has abandoned, oldest first.
    pub fn due(&self, holder: &str) -> Vec<Due<T>> {
        let is_due = |held: &&Held<T>| held.holder == holder || Utc::now() - held.since > HELD_FOR;
        self.0
            .iter()
            .filter(is_due)
            .map(|held| Due { item: held.item.clone(), sent_to: held.sent_to.clone() })
            .collect()
    }

    /// Notes where each item has got to, and lets go of those that every topic has.
    pub fn settle(&mut self, due: &[Due<T>]) {
        for held in &mut self.0 {
            held.sent_to.extend(due.iter().filter(|due| due.item == held.item).flat_map(|due| &due.sent_to));
        }
        self.0.retain(|held| held.sent_to.len() < Sink::ALL.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_holders_item_is_due_only_once_it_is_abandoned() {
        let mut outbox = Outbox::default();
        outbox.hold(1, "first");
        assert_eq!((outbox.due("first").len(), outbox.due("second").len()), (1, 0));
        outbox.0[0].since -= TimeDelta::minutes(6);
        assert_eq!(outbox.due("second")[0].item, 1);
    }

    #[test]
    fn an_item_stays_until_every_topic_has_it() {
        let mut outbox = Outbox::default();
        outbox.hold(1, "first");
        outbox.settle(&[Due { item: 1, sent_to: [Sink::Json, Sink::Chat].into() }]);
        assert_eq!(outbox.due("first")[0].sent_to, [Sink::Json, Sink::Chat].into());
        outbox.settle(&[Due { item: 1, sent_to: [Sink::Email].into() }]);
        assert!(outbox.is_empty());
    }
}
