//! Posts JSON to Slack or PagerDuty, and reads the secret that says where. A URL may be a credential, so none is printed.

use std::time::Duration;

use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_smithy_types::body::SdkBody;
use serde_json::{Value, json};
use url::{Host, Position, Url};

use crate::api::{Mode, Transport, body};
use crate::error::{CallError, ErrorKind};
use crate::session::{Region, Session};

/// For a 429 that does not say how long.
const USUAL_WAIT: Duration = Duration::from_secs(5);
const MAX_WAIT: Duration = Duration::from_secs(3600);
const MAX_REASON_LENGTH: usize = 40;

pub struct Webhook {
    transport: Transport,
    path: String,
    /// Such as `the post to Slack`.
    action: String,
    token: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Posted {
    /// With the answer, where that is JSON.
    Accepted(Value),
    RetryAfter(Duration),
}

impl Webhook {
    /// `None` unless the URL is HTTPS, or is on this machine.
    pub fn new(session: &Session, service: &str, url: &str) -> Option<Self> {
        let url = Url::parse(url.trim()).ok()?;
        let is_local = matches!(url.host(), Some(Host::Ipv4(address)) if address.is_loopback());
        (url.scheme() == "https" || url.scheme() == "http" && is_local).then(|| Self {
            transport: Transport::unsigned(session.config(), &url.origin().ascii_serialization()),
            path: url[Position::BeforePath..Position::AfterQuery].to_owned(),
            action: format!("the post to {service}"),
            token: None,
        })
    }

    pub fn with_token(self, token: &str) -> Self {
        Self { token: Some(token.trim().to_owned()), ..self }
    }

    pub async fn post(&self, message: &Value) -> Result<Posted, CallError> {
        let unsent = |kind, why: &str| CallError::new(&self.action, kind, why.replace(&self.path, "/…"));
        let mut request = HttpRequest::new(SdkBody::from(message.to_string()));
        request.set_method("POST").map_err(|_| unsent(ErrorKind::Other, "it cannot be built"))?;
        request.set_uri(self.path.as_str()).map_err(|_| unsent(ErrorKind::Other, "the URL is malformed"))?;
        request.headers_mut().insert("content-type", "application/json");
        if let Some(token) = &self.token {
            let set = request.headers_mut().try_insert("authorization", format!("Bearer {token}"));
            set.map_err(|_| unsent(ErrorKind::Other, "the token in the secret is malformed"))?;
        }
        let response =
            self.transport.send(&self.action, request).await.map_err(|error| unsent(error.kind, &error.message))?;
        let wait = response.headers().get("retry-after").and_then(|seconds| seconds.trim().parse().ok());
        // Slack answers with one word. Anything longer might quote the URL.
        let is_a_word =
            |text: &&str| text.len() <= MAX_REASON_LENGTH && text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let reason = str::from_utf8(body(&response)).ok().filter(is_a_word).unwrap_or_default();
        match response.status().as_u16() {
            200..300 => match serde_json::from_slice::<Value>(body(&response)).unwrap_or_default() {
                // Slack's Web API refuses with HTTP 200.
                answer if answer["ok"] == false => {
                    let reason = answer["error"].as_str().filter(is_a_word).unwrap_or_default();
                    Err(unsent(ErrorKind::Other, &format!("{reason}; check the token and the channel in the secret")))
                }
                answer => Ok(Posted::Accepted(answer)),
            },
            429 => Ok(Posted::RetryAfter(wait.map_or(USUAL_WAIT, Duration::from_secs).min(MAX_WAIT))),
            status @ 500.. => Err(unsent(ErrorKind::Transient, &format!("HTTP {status} {reason}"))),
            status => Err(unsent(ErrorKind::Other, &format!("HTTP {status} {reason}; check the secret"))),
        }
    }
}

impl Region {
    /// Empty for a binary secret.
    pub async fn secret_text(&self, id: &str) -> Result<String, CallError> {
        let (input, mode) = (json!({ "SecretId": id }), Mode::Read { is_paged: false });
        let secret = self.apis.call("secretsmanager:GetSecretValue", &input, mode).await?;
        Ok(secret["SecretString"].as_str().unwrap_or_default().to_owned())
    }
}
