//! What a channel has been sent lately, which every invocation must know.

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::Alert;
use driftfold_alerts::notice::AlertBacklog;
use driftfold_model::Decision;
use driftfold_store::State;
use serde::{Deserialize, Serialize};

/// More alerts than this within `STORM_WINDOW` are a storm.
const MAX_SINGLE_POSTS: usize = 10;
/// So many new high-severity findings get a message of their own within `STORM_WINDOW`, whatever else is going on.
const MAX_URGENT_POSTS: usize = 10;
/// Decisions this close together, by one person for one reason, are one.
const ONE_DECISION: TimeDelta = TimeDelta::minutes(10);
const MAX_DECISIONS: usize = 50;
const STORM_WINDOW: TimeDelta = TimeDelta::minutes(10);
/// An alert that comes again is known for this long, which outlasts the queue's retries.
const REMEMBERED_FOR: TimeDelta = TimeDelta::hours(3);
const MAX_REMEMBERED: usize = 1000;
const BETWEEN_POSTS: TimeDelta = TimeDelta::seconds(1);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::service) struct Channel {
    not_before: DateTime<Utc>,
    /// Newest first.
    seen: Vec<Seen>,
    /// When the last high-severity alerts were admitted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    urgent: Vec<DateTime<Utc>>,
    /// Those that have had their message, newest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    decisions: Vec<Decision>,
    storm: AlertBacklog,
    /// The summary that is being posted.
    sending: Option<AlertBacklog>,
    /// How many summaries this storm has had. Each waits twice as long as the last.
    summaries: u32,
    next_summary: Option<Appointment>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Seen {
    id: String,
    at: DateTime<Utc>,
    /// It is to be posted by itself, and that has not been done.
    due: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Appointment {
    at: DateTime<Utc>,
    /// The alert that queues it. Its retry queues it again, as the first try may have failed to.
    by: String,
}

impl State for Channel {
    const FOLDER: &str = "slack";
}

impl Channel {
    /// Returns whether to post the alert by itself. Otherwise it has been posted, or is in the next summary.
    pub fn admit(&mut self, alert: &Alert, now: DateTime<Utc>) -> bool {
        if let Some(seen) = self.seen.iter().find(|seen| seen.id == alert.id) {
            return seen.due;
        }
        if alert.decision().is_some_and(|decision| self.has_told(decision)) {
            return false;
        }
        self.urgent.retain(|at| now - *at < STORM_WINDOW);
        let is_urgent = alert.is_urgent() && self.urgent.len() < MAX_URGENT_POSTS;
        self.urgent.extend(is_urgent.then_some(now));
        let is_calm = self.seen.iter().take_while(|seen| now - seen.at < STORM_WINDOW).count() < MAX_SINGLE_POSTS;
        let due = is_calm || is_urgent || alert.is_test() || alert.is_about_configuration();
        if is_calm {
            self.summaries = 0;
        } else if !due {
            self.storm.add(alert);
        }
        self.seen.insert(0, Seen { id: alert.id.clone(), at: now, due });
        self.seen.retain(|seen| now - seen.at < REMEMBERED_FOR);
        self.seen.truncate(MAX_REMEMBERED);
        due
    }

    /// Whether another alert was the first of this decision's. If not, this one is.
    fn has_told(&mut self, decision: &Decision) -> bool {
        let is_near =
            |known: &Decision| known.at.zip(decision.at).is_some_and(|(one, other)| (one - other).abs() < ONE_DECISION);
        let has_told =
            self.decisions.iter().any(|it| (&it.by, &it.reason) == (&decision.by, &decision.reason) && is_near(it));
        if !has_told {
            self.decisions.insert(0, decision.clone());
            self.decisions.truncate(MAX_DECISIONS);
        }
        has_told
    }

    pub fn is_due(&self, alert: &Alert) -> bool {
        !self.seen.iter().any(|seen| seen.id == alert.id && !seen.due)
    }

    pub fn is_sending(&self, summary: &AlertBacklog) -> bool {
        self.sending.as_ref() == Some(summary)
    }

    pub fn posted(&mut self, alert: &Alert) {
        self.seen.iter_mut().filter(|seen| seen.id == alert.id).for_each(|seen| seen.due = false);
    }

    /// Returns when a summary is due, if it falls to this alert to queue it.
    pub fn plan_summary(
        &mut self,
        alert: &Alert,
        now: DateTime<Utc>,
        wait: impl Fn(u32) -> TimeDelta,
    ) -> Option<DateTime<Utc>> {
        let is_planned = self.next_summary.as_ref().is_some_and(|next| next.at > now);
        if !is_planned && self.storm != AlertBacklog::default() {
            self.next_summary = Some(Appointment { at: now + wait(self.summaries), by: alert.id.clone() });
            self.summaries += 1;
        }
        self.next_summary.as_ref().filter(|next| next.by == alert.id).map(|next| next.at)
    }

    pub fn has_summary(&self) -> bool {
        self.sending.is_some()
    }

    /// The same one until it is `summarised`.
    pub fn summary(&mut self) -> Option<AlertBacklog> {
        if self.sending.is_none() && self.storm != AlertBacklog::default() {
            self.sending = Some(std::mem::take(&mut self.storm));
        }
        self.sending.clone()
    }

    pub fn summarised(&mut self, summary: &AlertBacklog) {
        self.sending.take_if(|sending| sending == summary);
    }

    /// Takes the turn to post, or says when to ask again.
    pub fn take_turn(&mut self, now: DateTime<Utc>) -> Result<(), DateTime<Utc>> {
        if self.not_before > now {
            return Err(self.not_before);
        }
        self.not_before = now + BETWEEN_POSTS;
        Ok(())
    }

    pub fn hold_until(&mut self, time: DateTime<Utc>) {
        self.not_before = self.not_before.max(time);
    }
}

#[cfg(test)]
mod tests {
    use driftfold_alerts::alert::{AlertBody, Coverage, Links};
    use driftfold_model::{Finding, FindingKind, Scan, Severity, Source, Target, Trigger};
    use driftfold_tracking::lifecycle::{Transition, TransitionKind};

    use super::*;

    /// How many messages come of an alert every so many seconds, as the function would post them.
    fn messages(alerts: i64, seconds_apart: i64) -> usize {
        let (mut channel, mut posts, mut summarised, mut summary_at) = (Channel::default(), 0, 0, None);
        let wait = |summaries: u32| TimeDelta::seconds((60 << summaries.min(4)).min(900));
        for number in 0..=alerts {
            let now = DateTime::UNIX_EPOCH + TimeDelta::seconds(number * seconds_apart);
            if summary_at.take_if(|at| *at <= now || number == alerts).is_some() {
                let summary = channel.summary().unwrap();
                summarised += serde_json::json!(summary)["alerts"].as_i64().unwrap();
                channel.summarised(&summary);
                posts += 1;
            }
            let news = AlertBody::Coverage(Coverage::Restored { since: now });
            let alert = Alert::new("111122223333", now, news);
            if number < alerts {
                let is_posted = channel.admit(&alert, now);
                (posts, summarised) = (posts + usize::from(is_posted), summarised + i64::from(is_posted));
                summary_at = channel.plan_summary(&alert, now, wait).or(summary_at);
            }
        }
        assert_eq!(summarised, alerts, "an alert was lost or told twice");
        posts
    }

    #[test]
    fn a_storm_of_an_hour_is_17_messages_and_a_trickle_is_posted_alert_by_alert() {
        assert_eq!(messages(3000, 1), 17);
        assert_eq!(messages(50, 120), 50);
    }

    #[test]
    fn in_a_storm_ten_new_high_findings_get_their_own_message_every_ten_minutes() {
        let mut channel = Channel::default();
        let mut admitted = |seconds: std::ops::Range<i64>, kind: TransitionKind, severity: Severity| {
            let is_posted = |second: &i64| {
                let now = DateTime::UNIX_EPOCH + TimeDelta::seconds(*second);
                let scan = Scan::new(Target::new(Source::Terraform, "111122223333", "eu-west-1"), Trigger::Sweep, now);
                let finding = Finding { severity, ..Finding::new(FindingKind::Deleted, "") };
                let links = Links { store: "", result: String::new(), role: None, hub_profile: "" };
                let body = AlertBody::of_scan(&scan, &[Transition { kind, resolution: None, finding }], links).unwrap();
                channel.admit(&Alert::new("111122223333", now, body), now)
            };
            seconds.filter(is_posted).count()
        };
        assert_eq!(admitted(0..50, TransitionKind::Resolved, Severity::High), 10);
        assert_eq!(admitted(50..60, TransitionKind::Opened, Severity::Medium), 0);
        assert_eq!(admitted(60..600, TransitionKind::Opened, Severity::High), 10);
        assert_eq!(admitted(700..720, TransitionKind::Opened, Severity::High), 10);
    }
}
