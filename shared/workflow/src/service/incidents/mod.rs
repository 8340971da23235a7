//! The sinks that keep a record for each finding, which has to be closed again: PagerDuty and Security Hub.
//!
//! Alerts come late, twice and out of order. So an alert only says what is news, and the stored scan says what is open.

mod pagerduty;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::{Alert, AlertBody};
use driftfold_alerts::security_hub;
use driftfold_model::json::{self, MAX_DOCUMENT_DEPTH};
use driftfold_model::value::short_digest;
use driftfold_model::{Finding, Target};
use driftfold_store::State;
use driftfold_tracking::routes::Destination;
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

    /// Returns how many records were opened, and how many closed.
    pub async fn deliver(&self, body: &str, holder: &str, deadline: DateTime<Utc>) -> Result<(usize, usize), Error> {
        let alert: Alert = json::parse(body, MAX_DOCUMENT_DEPTH).map_err(Malformed::from)?;
        let (AlertBody::Drift(body) | AlertBody::Resolved(body)) = &alert.body else { return Ok((0, 0)) };
        let (store, target, routing) = (&self.hub.store, &body.target, self.hub.routing(holder).await?);
        let name = &format!(
            "{}-{}",
            self.sink,
            short_digest(format!("{:?} {} {} {}", target.source, target.account, target.region, target.name), 24)
        );

        let told: BTreeSet<&String> = body.open().map(|finding| &finding.id).collect();
        let is_omitted = |finding: &Finding| body.omitted > 0 && finding.opened_at == Some(body.checked_at);
        let mut news = Vec::new();
        for finding in self.open(target).await?.values().filter(|it| told.contains(&it.id) || is_omitted(it)) {
            let destinations = routing.destinations(&alert.subject_of(Some(finding)));
            news.extend(
                destinations.into_iter().filter_map(|destination| self.incident(&alert, target, finding, destination)),
            );
        }
        // Noted first, so that no record is opened which nothing would close.
        let note = |incidents: &mut Incidents| {
            let renewed: BTreeSet<_> = news.iter().map(|new| (&new.finding, &new.service)).collect();
            incidents.open.retain(|old| !renewed.contains(&(&old.finding, &old.service)));
            incidents.open.extend(news.iter().cloned());
        };
        store.update_state(name, note).await?;
        let opening = self.send(&news, true, deadline).await;

        // Read again, since a finding may have been resolved while it was being sent.
        let (mut ended, open) = (store.state::<Incidents>(name).await?.open, self.open(target).await?);
        ended.retain(|incident| !open.contains_key(&incident.finding));
        self.send(&ended, false, deadline).await?;
        store.update_state(name, |incidents: &mut Incidents| incidents.open.retain(|it| !ended.contains(it))).await?;
        opening.map(|()| (news.len(), ended.len()))
    }

    /// By id.
    async fn open(&self, target: &Target) -> Result<BTreeMap<String, Finding>, Error> {
        let scan = self.hub.store.load::<StoredScan>(target).await?.map(|stored| stored.state.scan);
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

    async fn send(&self, incidents: &[Incident], is_open: bool, deadline: DateTime<Utc>) -> Result<(), Error> {
        match self.sink {
            _ if incidents.is_empty() => Ok(()),
            Sink::PagerDuty => PagerDuty::fetch(&self.hub).await?.send(incidents, is_open, deadline).await,
            Sink::SecurityHub => {
                let records: Vec<Value> =
                    incidents.iter().map(|it| security_hub::stamped(it.record.clone(), is_open, Utc::now())).collect();
                Ok(self.hub.session.region(&self.hub.settings.home.region).import_findings(&records).await?)
            }
        }
    }
}
