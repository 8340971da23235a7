//! Sends alerts to the three topics, each on its own.
//!
//! One topic with a body for each protocol would not do, as SNS documents that such a message loses its attributes.

use std::collections::BTreeSet;
use std::time::Duration;

use driftfold_alerts::alert::Alert;
use driftfold_alerts::notice::{Notice, amazon_q, email};
use driftfold_aws::{Session, Topic};
use driftfold_store::{State, Store};
use futures::future::join_all;
use serde::{Deserialize, Serialize};

use super::outbox::{Due, Outbox};
use crate::error::Error;

/// A topic that does not answer must leave time to note what the others have taken.
const PUBLISH_TIMEOUT: Duration = Duration::from_secs(20);

/// One of the topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Sink {
    Json,
    Email,
    Chat,
}

impl Sink {
    pub const ALL: [Self; 3] = [Self::Json, Self::Email, Self::Chat];

    fn body(self, alert: &Alert) -> String {
        match self {
            Self::Json => serde_json::to_string(alert).unwrap_or_default(),
            Self::Email => email::body(&Notice::of(alert)),
            Self::Chat => amazon_q::message(alert).to_string(),
        }
    }
}

pub(super) struct Publisher {
    /// In the order of [`Sink::ALL`].
    pub topics: [Topic; 3],
}

impl Publisher {
    pub fn new(session: &Session, arns: &[String; 3]) -> Self {
        Self { topics: arns.clone().map(|arn| Topic::new(session, arn)) }
    }

    /// For an alert that no outbox holds.
    pub async fn publish(&self, alert: Alert) -> Result<(), Error> {
        self.deliver(&mut [Due { item: alert, sent_to: BTreeSet::new() }], |alert| alert).await
    }

    /// As [`Publisher::deliver`], for what is due in the outbox of a stored document.
    pub async fn deliver_from<S: State>(
        &self,
        store: &Store,
        name: &str,
        mut due: Vec<Due<Alert>>,
        outbox_of: fn(&mut S) -> &mut Outbox<Alert>,
    ) -> Result<(), Error> {
        if due.is_empty() {
            return Ok(());
        }
        let delivery = self.deliver(&mut due, |alert| alert).await;
        store.update_state(name, |stored| outbox_of(stored).settle(&due)).await?;
        delivery
    }

    /// Sends each alert to the topics that lack it, and notes in `due` which have taken it, also on an error.
    pub async fn deliver<T>(&self, due: &mut [Due<T>], alert_of: fn(&T) -> &Alert) -> Result<(), Error> {
        let sendings =
            Sink::ALL.into_iter().zip(&self.topics).map(|(sink, topic)| send_in_order(sink, topic, due, alert_of));
        let sendings = join_all(sendings).await;
        let mut outcome = Ok(());
        for (sink, (taken, sending)) in Sink::ALL.into_iter().zip(sendings) {
            due[..taken].iter_mut().for_each(|due| _ = due.sent_to.insert(sink));
            outcome = outcome.and(sending.inspect_err(|error| tracing::error!(%error, ?sink, "cannot publish")));
        }
        outcome
    }
}

/// Stops at the first failure. Returns how many of the alerts the topic has by then.
async fn send_in_order<T>(
    sink: Sink,
    topic: &Topic,
    due: &[Due<T>],
    alert_of: fn(&T) -> &Alert,
) -> (usize, Result<(), Error>) {
    for (index, due) in due.iter().enumerate().filter(|(_, due)| !due.sent_to.contains(&sink)) {
        let alert = alert_of(&due.item);
        let (subject, body, attributes) = (alert.subject(), sink.body(alert), alert.attributes());
        match tokio::time::timeout(PUBLISH_TIMEOUT, topic.publish(&subject, &body, &attributes)).await {
            Ok(Ok(())) => {
                tracing::info!(alert = alert.id, kind = alert.news.kind(), account = alert.account, ?sink, "published");
            }
            Ok(Err(error)) => return (index, Err(error.into())),
            Err(_) => return (index, Err(Error::PublishTimeout(PUBLISH_TIMEOUT.as_secs()))),
        }
    }
    (due.len(), Ok(()))
}
