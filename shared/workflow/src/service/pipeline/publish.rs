//! Sends alerts to the three topics, each on its own.
//!
//! One topic with a body for each protocol would not do, as SNS documents that such a message loses its attributes.

use std::collections::BTreeSet;
use std::time::Duration;

use driftfold_alerts::alert::Alert;
use driftfold_aws::{Session, Topic};
use driftfold_model::arn::Arn;
use driftfold_store::{State, Store, StoreError};
use futures::future::join_all;

use super::outbox::{Due, Outbox, Outgoing};
use super::sink::Sink;
use crate::error::Error;
use crate::service::directory::Directory;

/// A topic that does not answer must leave time to note what the others have taken.
const PUBLISH_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct Publisher {
    /// In the order of [`Sink::ALL`].
    pub topics: [Topic; 3],
    region: String,
}

impl Publisher {
    pub fn new(session: &Session, arns: &[String; 3]) -> Self {
        let region = Arn::parse(&arns[0]).map_or("", |arn| arn.region).to_owned();
        Self { region, topics: arns.clone().map(|arn| Topic::new(session, arn)) }
    }

    /// For an alert that no outbox holds.
    pub async fn publish(&self, store: &Store, alert: Alert) -> Result<(), Error> {
        self.send(&mut [Due { item: alert, sent_to: BTreeSet::new() }], &self.directory(store).await?).await
    }

    /// Without its routes an alert misses the subscribers that filter on them, so it waits out a passing fault.
    async fn directory(&self, store: &Store) -> Result<Directory, Error> {
        match Box::pin(Directory::load(store, &self.region)).await {
            Err(Error::Store(error)) if error.may_pass() => Err(error.into()),
            loaded => Ok(loaded.inspect_err(|error| tracing::warn!(%error, "no routes or names")).unwrap_or_default()),
        }
    }

    /// As [`Publisher::deliver`], for what is due in the outbox of a stored document.
    pub async fn deliver_from<S: State>(
        &self,
        store: &Store,
        name: &str,
        due: Vec<Due<Alert>>,
        outbox_of: fn(&mut S) -> &mut Outbox<Alert>,
    ) -> Result<(), Error> {
        self.deliver(store, due, async |due| store.update_state(name, |stored| outbox_of(stored).settle(due)).await)
            .await
    }

    /// Empties an outbox. `save` stores how far each item has got, also when a sink has failed.
    pub async fn deliver<T: Outgoing>(
        &self,
        store: &Store,
        mut due: Vec<Due<T>>,
        save: impl AsyncFnOnce(&[Due<T>]) -> Result<(), StoreError>,
    ) -> Result<(), Error> {
        if due.is_empty() {
            return Ok(());
        }
        for entry in due.iter().filter_map(|due| due.item.entry()) {
            store.add_history(entry).await?;
        }
        let sent = self.send(&mut due, &self.directory(store).await?).await;
        save(&due).await?;
        sent
    }

    /// Sends each alert to the sinks that lack it, and notes in `due` which have taken it.
    async fn send<T: Outgoing>(&self, due: &mut [Due<T>], directory: &Directory) -> Result<(), Error> {
        let sendings =
            Sink::ALL.into_iter().zip(&self.topics).map(|(sink, topic)| send_in_order(sink, topic, due, directory));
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
async fn send_in_order<T: Outgoing>(
    sink: Sink,
    topic: &Topic,
    due: &[Due<T>],
    directory: &Directory,
) -> (usize, Result<(), Error>) {
    for (index, due) in due.iter().enumerate().filter(|(_, due)| !due.sent_to.contains(&sink)) {
        let Some(alert) = due.item.alert() else { continue };
        let alert = &directory.name(alert.clone());
        let (subject, body, attributes) = (alert.subject(), sink.body(alert), alert.attributes(&directory.routing));
        match tokio::time::timeout(PUBLISH_TIMEOUT, topic.publish(&subject, &body, &attributes)).await {
            Ok(Ok(())) => {
                tracing::info!(alert = alert.id, kind = alert.body.kind(), account = alert.account, ?sink, "published");
            }
            Ok(Err(error)) => return (index, Err(error.into())),
            Err(_) => return (index, Err(Error::PublishTimeout(PUBLISH_TIMEOUT.as_secs()))),
        }
    }
    (due.len(), Ok(()))
}
