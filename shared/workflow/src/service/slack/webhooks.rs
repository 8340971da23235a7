//! The secret that holds the webhooks: one URL, or a JSON object of them by channel. No error quotes it.

use std::collections::BTreeMap;

use driftfold_aws::Webhook;
use driftfold_model::arn::Arn;

use super::routes::DEFAULT;
use crate::error::Error;
use crate::service::hub::Hub;

pub(in crate::service) struct Webhooks(BTreeMap<String, Option<Webhook>>);

impl Webhooks {
    pub async fn fetch(hub: &Hub) -> Result<Self, Error> {
        let unset = || Error::Setting { name: "SlackSecretArn", problem: "it is not set".to_owned() };
        let arn = hub.settings.slack_secret.as_ref().ok_or_else(unset)?;
        let region = hub.session.region(Arn::parse(arn).map_or(&*hub.settings.home.region, |arn| arn.region));
        let secret = region.secret_text(arn).await?;
        let text = secret.trim_start_matches('\u{FEFF}').trim();
        let urls: BTreeMap<String, String> = match text.starts_with('{') {
            true => {
                serde_json::from_str(text).map_err(|_| Error::SlackSecret("is not a JSON object of URLs".into()))?
            }
            false => [(DEFAULT.to_owned(), text.to_owned())].into(),
        };
        Ok(Self(urls.into_iter().map(|(channel, url)| (channel, Webhook::new(&hub.session, &url))).collect()))
    }

    pub fn of(&self, channel: &str) -> Result<&Webhook, Error> {
        self.0
            .get(channel)
            .and_then(Option::as_ref)
            .ok_or_else(|| Error::SlackSecret(format!("has no https URL for `{channel}`")))
    }
}
