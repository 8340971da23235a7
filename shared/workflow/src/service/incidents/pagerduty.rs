//! PagerDuty's secret, and its Events API. No error quotes the secret.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use driftfold_alerts::pagerduty;
use driftfold_aws::{Posted, Webhook};
use driftfold_tracking::routes::{DEFAULT_CHANNEL, Destination, Routing};

use super::Incident;
use crate::error::Error;
use crate::service::hub::Hub;

const URL: &str = "https://events.pagerduty.com/v2/enqueue";

pub(super) struct PagerDuty {
    endpoint: Webhook,
    /// Integration keys, by service.
    keys: BTreeMap<String, String>,
}

impl PagerDuty {
    /// The secret is one integration key, or a JSON object of them. Its `url` is for another service region.
    pub async fn fetch(hub: &Hub) -> Result<Self, Error> {
        let text = hub.secret("PagerDutySecretArn", hub.settings.pagerduty_secret.as_ref()).await?;
        let mut keys: BTreeMap<String, String> = match text.starts_with('{') {
            true => serde_json::from_str(&text)
                .map_err(|_| Error::PagerDutySecret("is not a JSON object of keys".into()))?,
            false => [(DEFAULT_CHANNEL.to_owned(), text)].into(),
        };
        let endpoint = Webhook::new(&hub.session, "PagerDuty", keys.remove("url").as_deref().unwrap_or(URL));
        Ok(Self {
            endpoint: endpoint.ok_or_else(|| Error::PagerDutySecret("has a `url` that is not https".into()))?,
            keys,
        })
    }

    fn key(&self, service: &str) -> Result<&str, Error> {
        self.keys
            .get(service)
            .map(|key| key.trim())
            .ok_or_else(|| Error::PagerDutySecret(format!("has no key for `{service}`")))
    }

    /// One that fails stops no other. A repeated event changes nothing, so the retry sends them all.
    pub async fn send(
        &self,
        incidents: &[Incident],
        is_open: bool,
        routing: &Routing,
        deadline: DateTime<Utc>,
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        for incident in incidents {
            // No retry could close it, and each would fail the target's later alerts too.
            if !self.keys.contains_key(&incident.service) && !services(routing).any(|it| *it == incident.service) {
                tracing::warn!(
                    incident.service,
                    incident.finding,
                    "the service is retired, so its incident stays open"
                );
                continue;
            }
            outcome = outcome.and(self.post(incident, is_open, deadline).await);
        }
        outcome
    }

    async fn post(&self, incident: &Incident, is_open: bool, deadline: DateTime<Utc>) -> Result<(), Error> {
        let mut event = if is_open { incident.record.clone() } else { pagerduty::resolve(&incident.finding) };
        event["routing_key"] = self.key(&incident.service)?.into();
        while let Posted::RetryAfter(wait) = self.endpoint.post(&event).await? {
            if Utc::now() + wait > deadline {
                return Err(Error::Busy("PagerDuty", Utc::now() + wait));
            }
            tokio::time::sleep(wait).await;
        }
        Ok(())
    }
}

/// Whether the secret has a key for each service that a route names.
pub(in crate::service) async fn check_keys(hub: &Hub, routing: &Routing) -> Result<(), Error> {
    let pagerduty = PagerDuty::fetch(hub).await?;
    services(routing).try_for_each(|service| pagerduty.key(service).map(drop))
}

fn services(routing: &Routing) -> impl Iterator<Item = &String> {
    routing.all_destinations().filter_map(|it| if let Destination::PagerDuty(name) = it { Some(name) } else { None })
}
