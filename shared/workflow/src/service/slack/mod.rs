//! Posts alerts to Slack, no faster than it allows, and a storm of them as summaries.

mod buttons;
pub(super) mod channel;
mod threads;
mod workspace;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::{Alert, AlertBody};
use driftfold_alerts::notice::buttons::settle;
use driftfold_alerts::notice::{Answer, Notice, slack};
use driftfold_aws::{ErrorKind, Posted, Queue};
use driftfold_model::json::{self, MAX_DOCUMENT_DEPTH};
use driftfold_model::{Decision, Source, Target, Trigger};
use driftfold_tracking::routes::DEFAULT_CHANNEL;
use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use self::buttons::Decided;
pub use self::buttons::SlackButtons;
use self::channel::Channel;
use self::threads::{Message, Threads};
pub(super) use self::workspace::Workspace;
use super::hub::Hub;
use super::request::{CheckRequest, ReconcileRequest};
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

    /// The message is an alert, a CloudWatch alarm, a decision made with a button, or our own reminder to post a summary.
    pub async fn deliver(&self, body: &str, holder: &str, deadline: DateTime<Utc>) -> Result<(), Error> {
        let message: Value = json::parse(body, MAX_DOCUMENT_DEPTH).map_err(Malformed::from)?;
        if let Some(channel) = message["summarise"].as_str() {
            return self.summarise(channel, deadline).await;
        }
        if let Some(decided) = message.get("decided") {
            return self.on_decision(Decided::deserialize(decided).map_err(Malformed::from)?).await;
        }
        if let Some(name) = message["AlarmName"].as_str() {
            let notice = Notice::of_alarm(name, message["AlarmDescription"].as_str().unwrap_or_default());
            return self.post(DEFAULT_CHANNEL, &notice, None, |_| true, deadline).await;
        }
        let alert = Alert::deserialize(&message).map_err(Malformed::from)?;
        let routed = alert.by_channel(&self.hub.routing(holder).await?);
        self.update_earlier(&alert).await;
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
            self.post(name, &Notice::of(alert), Some(alert), |channel| channel.is_due(alert), deadline).await?;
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
            self.post(name, &notice, None, |channel| channel.is_sending(&summary), deadline).await?;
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
        alert: Option<&Alert>,
        is_due: impl Fn(&Channel) -> bool,
        deadline: DateTime<Utc>,
    ) -> Result<(), Error> {
        let (poster, mut faults) = (Workspace::fetch(&self.hub).await?.poster(name)?, 0);
        let content = slack::message(notice, poster.channel_id.is_some() && !self.hub.settings.slack_users.is_empty());
        let (mut message, body) = (content.clone(), alert.and_then(|alert| alert.body.findings()));
        if let Some(channel) = &poster.channel_id {
            message["channel"] = channel.as_str().into();
            if let Some(body) = body
                && let Some(thread) =
                    self.hub.store.state::<Threads>(&Threads::name(&body.target)).await?.thread_of(channel, body)
            {
                // Nobody watches an old thread, so only a resolution stays inside it.
                message["reply_broadcast"] = body.open().next().is_some().into();
                message["thread_ts"] = thread.into();
            }
        }
        loop {
            let turn = self.update(name, |channel| is_due(channel).then(|| channel.take_turn(Utc::now()))).await?;
            let Some(turn) = turn else { return Ok(()) };
            match turn {
                Err(turn) if turn > deadline => return Err(Error::Busy("Slack", turn)),
                Err(turn) => tokio::time::sleep((turn - Utc::now()).to_std().unwrap_or_default()).await,
                Ok(()) => match poster.webhook.post(&message).await {
                    Ok(Posted::Accepted(answer)) => {
                        let (Some(body), Some(channel), Some(ts)) = (body, &poster.channel_id, answer["ts"].as_str())
                        else {
                            return Ok(());
                        };
                        let posted = Message {
                            channel: channel.clone(),
                            ts: ts.to_owned(),
                            thread: message["thread_ts"].as_str().unwrap_or(ts).to_owned(),
                            findings: body.findings.iter().map(|it| it.finding.id.clone()).collect(),
                            content,
                            time: body.checked_at,
                        };
                        let add = |threads: &mut Threads| threads.add(posted.clone());
                        return Ok(self.hub.store.update_state(&Threads::name(&body.target), add).await?);
                    }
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

    /// The check that follows resolves the finding, in every sink.
    async fn on_decision(&self, Decided { answer, choice, decision }: Decided) -> Result<(), Error> {
        let (target, outcome) = (&choice.target, if answer == Answer::Accept { "Accepted" } else { "Snoozed" });
        let updated =
            self.replace_buttons(target, &[(&choice.finding, outcome.to_owned(), Some(&decision))], None).await;
        let (queue, body) = match target.stack() {
            Some(stack) => ("PriorityQueueUrl", CheckRequest::new(stack, Trigger::Manual).body()),
            None if target.source == Source::Ecs => return updated,
            None => ("ReconcileQueueUrl", ReconcileRequest::for_changes(target).body()),
        };
        self.hub.queue(queue)?.send(&[body]).await?;
        updated
    }

    /// Buttons that are out of date decide nothing, so a failure here holds up no alert.
    async fn update_earlier(&self, alert: &Alert) {
        let (AlertBody::Drift(body) | AlertBody::Resolved(body)) = &alert.body else { return };
        let outcomes = body.findings.iter().map(|it| {
            let outcome =
                it.resolution.map_or("It has changed since".to_owned(), |why| format!("Resolved, as {}", why.label()));
            (&it.finding.id, outcome, it.finding.decision.as_ref())
        });
        if let Err(error) =
            self.replace_buttons(&body.target, &outcomes.collect::<Vec<_>>(), Some(body.checked_at)).await
        {
            tracing::warn!(%error, "cannot update an earlier message");
        }
    }

    /// Each outcome has a finding's id. With `before`, only the messages of older alerts change.
    async fn replace_buttons(
        &self,
        target: &Target,
        outcomes: &[(&String, String, Option<&Decision>)],
        before: Option<DateTime<Utc>>,
    ) -> Result<(), Error> {
        if self.hub.settings.slack_users.is_empty() {
            return Ok(());
        }
        let (store, name) = (&self.hub.store, &Threads::name(target));
        for mut message in store
            .state::<Threads>(name)
            .await?
            .messages
            .into_iter()
            .filter(|it| before.is_none_or(|time| it.time < time))
        {
            let settled =
                outcomes.iter().filter(|(id, outcome, decision)| settle(&mut message.content, id, outcome, *decision));
            if settled.count() == 0 {
                continue;
            }
            let mut update = message.content.clone();
            (update["channel"], update["ts"]) = (message.channel.as_str().into(), message.ts.as_str().into());
            if let Posted::RetryAfter(wait) =
                Workspace::fetch(&self.hub).await?.method("chat.update")?.post(&update).await?
            {
                return Err(Error::Busy("Slack", Utc::now() + wait));
            }
            store.update_state(name, |threads: &mut Threads| threads.add(message.clone())).await?;
        }
        Ok(())
    }

    async fn update<T>(&self, name: &str, change: impl Fn(&mut Channel) -> T) -> Result<T, Error> {
        Ok(self.hub.store.update_state(name, change).await?)
    }
}
