//! The sinks that keep a record for each finding, which has to be closed again: PagerDuty and Security Hub.
//!
//! Alerts come late, twice and out of order. So an alert only says what is news, and the stored scan says what is open.

mod pagerduty;
mod renewal;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::{Alert, AlertBody};
use driftfold_alerts::security_hub;
use driftfold_model::json::{self, MAX_DOCUMENT_DEPTH};
use driftfold_model::value::short_digest;
use driftfold_model::{Finding, Scan, Target};
use driftfold_store::State;
use driftfold_tracking::routes::{Destination, Routing};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::pagerduty::PagerDuty;
pub(super) use self::pagerduty::check_keys;
use super::StoredScan;
use super::hub::Hub;
use super::settings::ENVIRONMENT;
use crate::error::{Error, Malformed};

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Sink {
    PagerDuty,
    SecurityHub,
}

pub struct IncidentSender {
    hub: Hub,
    sink: Sink,
}

/// What one sink has been told of one target.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Incidents {
    open: Vec<Incident>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Incident {
    finding: String,
    /// PagerDuty's service, by its key in the secret.
    service: String,
    /// For Security Hub, which archives a finding only when it is sent whole.
    record: Value,
}

impl State for Incidents {
    const FOLDER: &str = "incidents";
}

impl IncidentSender {
    pub async fn from_env() -> Result<Self, Error> {
        let sink = ENVIRONMENT.parsed("Sink", "pagerduty or securityhub", |name| name.parse().ok())?;
        Ok(Self { hub: Hub::from_env().await?, sink })
    }

    /// The message is an alert, or names a target whose open findings are to be sent again.
    /// Returns how many records were opened, and how many closed.
    pub async fn deliver(&self, body: &str, holder: &str, deadline: DateTime<Utc>) -> Result<(usize, usize), Error> {
        let message: Value = json::parse(body, MAX_DOCUMENT_DEPTH).map_err(Malformed::from)?;
        if let Some(target) = message.get("renew") {
            return self.renew(&Target::deserialize(target).map_err(Malformed::from)?, holder, deadline).await;
        }
        let alert = Alert::deserialize(&message).map_err(Malformed::from)?;
        let (AlertBody::Drift(body) | AlertBody::Resolved(body)) = &alert.body else { return Ok((0, 0)) };
        let told: BTreeSet<&String> = body.open().map(|finding| &finding.id).collect();
        let is_omitted = |finding: &Finding| body.omitted > 0 && finding.opened_at == Some(body.checked_at);
        let (routing, open) = (self.hub.routing(holder).await?, self.open(&body.target).await?);
        let news = open.values().filter(|it| told.contains(&it.id) || is_omitted(it));
        self.sync(&alert, &body.target, news, &routing, deadline).await
    }

    async fn renew(&self, target: &Target, holder: &str, deadline: DateTime<Utc>) -> Result<(usize, usize), Error> {
        let Some(scan) = self.last_scan(target).await? else { return Ok((0, 0)) };
        let Some(alert) = self.hub.about_open(&scan, scan.announced(), Utc::now()) else { return Ok((0, 0)) };
        let directory = self.hub.directory(holder).await?;
        self.sync(&directory.name(alert), target, scan.announced(), &directory.routing, deadline).await
    }

    /// Opens a record for each of the findings, and closes the records of the target's that are open no more.
    async fn sync(
        &self,
        alert: &Alert,
        target: &Target,
        findings: impl Iterator<Item = &Finding>,
        routing: &Routing,
        deadline: DateTime<Utc>,
    ) -> Result<(usize, usize), Error> {
        let store = &self.hub.store;
        let name = &format!(
            "{}-{}",
            self.sink,
            short_digest(format!("{:?} {} {} {}", target.source, target.account, target.region, target.name), 24)
        );

        let mut news = Vec::new();
        for finding in findings {
            let destinations = routing.destinations(&alert.subject_of(Some(finding)));
            news.extend(
                destinations.into_iter().filter_map(|destination| self.incident(alert, target, finding, destination)),
            );
        }
        // Noted first, so that no record is opened which nothing would close.
        let note = |incidents: &mut Incidents| {
            let renewed: BTreeSet<_> = news.iter().map(|new| (&new.finding, &new.service)).collect();
            incidents.open.retain(|old| !renewed.contains(&(&old.finding, &old.service)));
            incidents.open.extend(news.iter().cloned());
        };
        store.update_state(name, note).await?;
        let opening = self.send(&news, true, routing, deadline).await;

        // Read again, since a finding may have been resolved while it was being sent.
        let (mut ended, open) = (store.state::<Incidents>(name).await?.open, self.open(target).await?);
        ended.retain(|incident| !open.contains_key(&incident.finding));
        self.send(&ended, false, routing, deadline).await?;
        store.update_state(name, |incidents: &mut Incidents| incidents.open.retain(|it| !ended.contains(it))).await?;
        opening.map(|()| (news.len(), ended.len()))
    }

    async fn last_scan(&self, target: &Target) -> Result<Option<Scan>, Error> {
        Ok(self.hub.store.load::<StoredScan>(target).await?.map(|stored| stored.state.scan))
    }

    /// By id.
    async fn open(&self, target: &Target) -> Result<BTreeMap<String, Finding>, Error> {
        let scan = self.last_scan(target).await?;
        Ok(scan.iter().flat_map(|scan| scan.announced()).map(|finding| (finding.id.clone(), finding.clone())).collect())
    }

    fn incident(
        &self,
        alert: &Alert,
        target: &Target,
        finding: &Finding,
        destination: Destination,
    ) -> Option<Incident> {
        let (service, record) = match (self.sink, destination) {
            (Sink::PagerDuty, Destination::PagerDuty(service)) => {
                (service, driftfold_alerts::pagerduty::trigger(alert, target, finding))
            }
            (Sink::SecurityHub, Destination::SecurityHub) => {
                (String::new(), security_hub::finding(alert, target, finding, &self.hub.settings.home))
            }
            _ => return None,
        };
        Some(Incident { finding: finding.id.clone(), service, record })
    }

    async fn send(
        &self,
        incidents: &[Incident],
        is_open: bool,
        routing: &Routing,
        deadline: DateTime<Utc>,
    ) -> Result<(), Error> {
        match self.sink {
            _ if incidents.is_empty() => Ok(()),
            Sink::PagerDuty => PagerDuty::fetch(&self.hub).await?.send(incidents, is_open, routing, deadline).await,
            Sink::SecurityHub => {
                let records: Vec<Value> =
                    incidents.iter().map(|it| security_hub::stamped(it.record.clone(), is_open, Utc::now())).collect();
                Ok(self.hub.session.region(&self.hub.settings.home.region).import_findings(&records).await?)
            }
        }
    }
}
