//! The Slack secret: one webhook URL, or a JSON object by channel, with an app's keys beside. No error quotes it.

use std::collections::BTreeMap;

use driftfold_aws::Webhook;
use driftfold_tracking::routes::DEFAULT_CHANNEL;

use crate::error::Error;
use crate::service::hub::Hub;

const API_URL: &str = "https://slack.com/api";

pub(in crate::service) struct Workspace<'a> {
    hub: &'a Hub,
    entries: BTreeMap<String, String>,
}

/// How a channel is posted to.
pub(in crate::service) struct Poster {
    pub webhook: Webhook,
    /// Set when the app posts, and not a webhook of the channel's own.
    pub channel_id: Option<String>,
}

impl<'a> Workspace<'a> {
    pub async fn fetch(hub: &'a Hub) -> Result<Self, Error> {
        let text = hub.secret("SlackSecretArn", hub.settings.slack_secret.as_ref()).await?;
        let entries = match text.starts_with('{') {
            true => {
                serde_json::from_str(&text).map_err(|_| Error::SlackSecret("is not a JSON object of URLs".into()))?
            }
            false => [(DEFAULT_CHANNEL.to_owned(), text)].into(),
        };
        Ok(Self { hub, entries })
    }

    fn entry(&self, name: &str) -> Result<&str, Error> {
        let entry = self.entries.get(name).map(|text| text.trim()).filter(|text| !text.is_empty());
        entry.ok_or_else(|| Error::SlackSecret(format!("has no `{name}`")))
    }

    pub fn signing_secret(&self) -> Result<&str, Error> {
        self.entry("signingSecret")
    }

    pub fn poster(&self, channel: &str) -> Result<Poster, Error> {
        let is_an_id = |text: &&str| text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
        if let Some(id) = self.entry(channel).ok().filter(is_an_id) {
            return Ok(Poster { webhook: self.method("chat.postMessage")?, channel_id: Some(id.to_owned()) });
        }
        let webhook = self.entry(channel).ok().and_then(|url| Webhook::new(&self.hub.session, "Slack", url));
        let webhook = webhook.ok_or_else(|| Error::SlackSecret(format!("has no https URL for `{channel}`")))?;
        Ok(Poster { webhook, channel_id: None })
    }

    /// One of the Web API's.
    pub fn method(&self, name: &str) -> Result<Webhook, Error> {
        let url = format!("{}/{name}", self.entry("apiUrl").unwrap_or(API_URL).trim_end_matches('/'));
        let webhook = Webhook::new(&self.hub.session, "Slack", &url);
        Ok(webhook
            .ok_or_else(|| Error::SlackSecret("has an `apiUrl` that is not https".into()))?
            .with_token(self.entry("botToken")?))
    }
}
