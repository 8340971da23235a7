//! What is said again: findings that stay open, exceptions that are about to expire, and the weekly summary.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Datelike, Days, NaiveDate, TimeDelta, Utc, Weekday};
use driftfold_alerts::alert::{Alert, AlertBody, ExpiringException, FindingSummary, WeeklySummary};
use driftfold_model::value::short_digest;
use driftfold_model::{Finding, Scan, Severity, is_account};
use driftfold_store::State;
use driftfold_tracking::ignore::IgnoreRule;
use driftfold_tracking::lifecycle::{Transition, TransitionKind};
use serde::{Deserialize, Serialize};

use super::configuration::ignore_rules_or_last_good;
use super::directory::Directory;
use super::hub::Hub;
use super::pipeline::outbox::Outbox;
use crate::error::Error;

const NAME: &str = "reminders";
/// The rest wait for the next run, so that an upgrade with much open sends no flood.
const MAX_AT_ONCE: usize = 20;
/// Of the causes, and of the high findings, in a channel's summary.
const MAX_NAMED: usize = 8;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Reminded {
    /// Digests of the findings and rules that are due, and have been told.
    told: BTreeSet<String>,
    /// The day for which the last summary was sent.
    summarised_for: Option<NaiveDate>,
    outbox: Outbox<Alert>,
}

impl State for Reminded {
    const FOLDER: &str = "accounts";
}

impl Hub {
    /// Each finding and each rule is told once. `scans` are the last of every target.
    pub async fn remind(&self, scans: &[Scan], directory: &Directory, holder: &str) -> Result<(), Error> {
        let (store, home, now) = (&*self.store, &self.settings.home, Utc::now());
        let (reminders, (ignore, _)) = (directory.routing.reminders, ignore_rules_or_last_good(store).await?);
        let is_overdue = |finding: &&Finding| {
            let is_old = reminders.still_open.zip(finding.opened_at).is_some_and(|(wait, at)| at + wait <= now);
            is_old && finding.severity == Severity::High && finding.is_confirmed()
        };
        let expiring: Vec<&IgnoreRule> =
            ignore.rules().filter(|it| reminders.expiring.is_some_and(|notice| is_expiring(it, notice, now))).collect();

        let update = store.update_state(NAME, |reminded: &mut Reminded| {
            let overdue = scans.iter().flat_map(|scan| scan.findings.iter().filter(is_overdue));
            let due: BTreeSet<String> =
                overdue.map(key_of_finding).chain(expiring.iter().map(|it| key_of_rule(it))).collect();
            reminded.told.retain(|key| due.contains(key));
            let mut alerts = Vec::new();
            for scan in scans {
                let has_room = alerts.len() < MAX_AT_ONCE;
                let new = scan
                    .findings
                    .iter()
                    .filter(is_overdue)
                    .filter(|it| has_room && reminded.told.insert(key_of_finding(it)));
                alerts.extend(self.about_open(scan, new, now).and_then(as_reminder));
            }
            let new = expiring.iter().filter(|rule| reminded.told.insert(key_of_rule(rule)));
            alerts.extend(new.take(MAX_AT_ONCE).map(|rule| about_rule(rule, &home.account, now)));
            // The first week is not summarised, as it is not whole.
            let day = reminders.summary.map(|weekday| latest(weekday, now));
            if std::mem::replace(&mut reminded.summarised_for, day).is_some_and(|last| Some(last) < day) {
                alerts.push(Alert::new(&home.account, now, AlertBody::Summary(self.weekly(scans, directory))));
            }
            alerts.into_iter().for_each(|alert| reminded.outbox.hold(alert, holder));
            reminded.outbox.due(holder)
        });
        self.publisher.deliver_from(store, NAME, update.await?, |reminded: &mut Reminded| &mut reminded.outbox).await
    }

    /// An alert as if these findings had just opened.
    pub fn about_open<'f>(
        &self,
        scan: &Scan,
        findings: impl Iterator<Item = &'f Finding>,
        now: DateTime<Utc>,
    ) -> Option<Alert> {
        let transitions: Vec<Transition> = findings.map(opened).collect();
        let body = AlertBody::of_scan(scan, &transitions, self.links(&scan.target))?;
        Some(Alert::new(&scan.target.account, now, body))
    }

    fn weekly(&self, scans: &[Scan], directory: &Directory) -> WeeklySummary {
        let (mut summary, mut by_channel) = (FindingSummary::default(), BTreeMap::<String, FindingSummary>::new());
        for alert in scans.iter().filter_map(|scan| self.about_open(scan, scan.announced(), scan.checked_at)) {
            summary.add(alert.tally());
            for (channel, part) in directory.name(alert).by_channel(&directory.routing) {
                by_channel.entry(channel).or_default().add(part.tally());
            }
        }
        by_channel.values_mut().for_each(|summary| summary.shorten(MAX_NAMED, MAX_NAMED));
        WeeklySummary { summary, by_channel, store: self.settings.store_url.clone() }
    }
}

fn opened(finding: &Finding) -> Transition {
    Transition { kind: TransitionKind::Opened, resolution: None, finding: finding.clone() }
}

fn as_reminder(alert: Alert) -> Option<Alert> {
    let AlertBody::Drift(body) = alert.body else { return None };
    Some(Alert::new(&alert.account, alert.time, AlertBody::Reminder(body)))
}

/// A short snooze is told in its last quarter, and not as soon as it is made.
fn is_expiring(rule: &IgnoreRule, notice: TimeDelta, now: DateTime<Utc>) -> bool {
    let Some(end) = rule.until.map(|until| until.end()).filter(|end| *end > now) else { return false };
    end - now <= rule.at.map_or(notice, |made| notice.min((end - made) / 4))
}

fn about_rule(rule: &IgnoreRule, hub_account: &str, now: DateTime<Utc>) -> Alert {
    let exception = ExpiringException { path: rule.path.clone(), stack: rule.stack.clone(), decision: rule.decision() };
    Alert::new(
        rule.account.as_deref().filter(|it| is_account(it)).unwrap_or(hub_account),
        now,
        AlertBody::Expiring(exception),
    )
}

fn key_of_finding(finding: &Finding) -> String {
    short_digest(format!("{} {:?}", finding.id, finding.opened_at), 12)
}

fn key_of_rule(rule: &IgnoreRule) -> String {
    short_digest(format!("{rule}{}", rule.conditions()), 12)
}

/// Today, or the last such day before it.
fn latest(weekday: Weekday, now: DateTime<Utc>) -> NaiveDate {
    now.date_naive() - Days::new(now.weekday().days_since(weekday).into())
}
