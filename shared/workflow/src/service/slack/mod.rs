//! Posts alerts to Slack, no faster than it allows, and a storm of them as summaries.

pub(super) mod channel;
mod routes;
mod webhooks;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::Alert;
use driftfold_alerts::notice::{Notice, slack};
use driftfold_aws::{ErrorKind, Posted, Queue};
use driftfold_model::json::{self, MAX_DOCUMENT_DEPTH};
use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use self::channel::Channel;
pub(crate) use self::routes::Routes;
pub(super) use self::webhooks::Webhooks;
use super::hub::Hub;
use crate::error::{Error, Malformed};

const TRIES_ON_A_FAULT: usize = 3;

pub struct SlackSender {
    hub: Hub,
    queue: Queue,
}

impl SlackSender {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        Ok(Self { queue: hub.queue("QueueUrl")?, hub })
    }

    /// The message is an alert, a CloudWatch alarm, or our own reminder to post a summary.
    pub async fn deliver(&self, body: &str, deadline: DateTime<Utc>) -> Result<(), Error> {
        let message: Value = json::parse(body, MAX_DOCUMENT_DEPTH).map_err(Malformed::from)?;
        if let Some(channel) = message["summarise"].as_str() {
            return self.summarise(channel, deadline).await;
        }
        if let Some(name) = message["AlarmName"].as_str() {
            let notice = Notice::of_alarm(name, message["AlarmDescription"].as_str().unwrap_or_default());
            return self.post(routes::DEFAULT, &notice, |_| true, deadline).await;
        }
        let alert = Alert::deserialize(&message).map_err(Malformed::from)?;
        let routed = self.hub.settings.slack_routes.of(&alert);
        // A channel that fails stops no other, and the retry passes over those that have it.
        join_all(routed.iter().map(|(channel, alert)| self.tell(channel, alert, deadline))).await.into_iter().collect()
    }

    async fn tell(&self, name: &str, alert: &Alert, deadline: DateTime<Utc>) -> Result<(), Error> {
        let wait = |summaries| TimeDelta::from_std(self.hub.settings.backoff(summaries)).unwrap_or_default();
        let (is_due, summary_at) =
            self.update(name, |it| (it.admit(alert, Utc::now()), it.plan_summary(alert, Utc::now(), wait))).await?;
        if let Some(at) = summary_at {
            let delay = (at - Utc::now()).to_std().unwrap_or_default();
            self.queue.send_later(json!({ "summarise": name }).to_string(), delay).await?;
        }
        if is_due {
            self.post(name, &Notice::of(alert), |channel| channel.is_due(alert), deadline).await?;
            self.update(name, |channel| channel.posted(alert)).await?;
        }
        tracing::info!(alert = alert.id, channel = name, is_posted = is_due, "told");
        Ok(())
    }

    /// One that an earlier try left unposted goes first.
    async fn summarise(&self, name: &str, deadline: DateTime<Utc>) -> Result<(), Error> {
        let left_over = self.update(name, |channel| channel.has_summary()).await?;
        for _ in 0..=usize::from(left_over) {
            let Some(summary) = self.update(name, Channel::summary).await? else { break };
            let notice = summary.notice(&self.hub.settings.store_url);
            self.post(name, &notice, |channel| channel.is_sending(&summary), deadline).await?;
            self.update(name, |channel| channel.summarised(&summary)).await?;
        }
        Ok(())
    }

    /// The secret is fetched for each post, so that a new webhook applies at once.
    ///
    /// `is_due` is asked before each try, since another invocation may post the same while this one waits.
    async fn post(
        &self,
        name: &str,
        notice: &Notice,
        is_due: impl Fn(&Channel) -> bool,
        deadline: DateTime<Utc>,
    ) -> Result<(), Error> {
        let (webhooks, message) = (Webhooks::fetch(&self.hub).await?, slack::message(notice));
        let (webhook, mut faults) = (webhooks.of(name)?, 0);
        loop {
            let turn = self.update(name, |channel| is_due(channel).then(|| channel.take_turn(Utc::now()))).await?;
            let Some(turn) = turn else { return Ok(()) };
            match turn {
                Err(turn) if turn > deadline => return Err(Error::SlackBusy(turn)),
                Err(turn) => tokio::time::sleep((turn - Utc::now()).to_std().unwrap_or_default()).await,
                Ok(()) => match webhook.post(&message).await {
                    Ok(Posted::Accepted) => return Ok(()),
                    Ok(Posted::RetryAfter(wait)) => {
                        let until = Utc::now() + TimeDelta::from_std(wait).unwrap_or_default();
                        self.update(name, |channel| channel.hold_until(until)).await?;
                    }
                    Err(error) if error.kind == ErrorKind::Transient && faults + 1 < TRIES_ON_A_FAULT => faults += 1,
                    Err(error) => return Err(error.into()),
                },
            }
        }
    }

    async fn update<T>(&self, name: &str, change: impl Fn(&mut Channel) -> T) -> Result<T, Error> {
        Ok(self.hub.store.update_state(name, change).await?)
    }
}
