//! The endpoint that Slack calls when someone presses a button. It writes decisions, and nothing else.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, SubsecRound, Utc};
use driftfold_alerts::notice::buttons::{self, REASON};
use driftfold_alerts::notice::{Answer, Choice};
use driftfold_aws::Queue;
use driftfold_drift::diff::fingerprint::value_hash;
use driftfold_model::value::short_digest;
use driftfold_model::{Attribution, Decision};
use driftfold_store::{State, StoreError};
use driftfold_tracking::ignore::{Expiry, IgnoreRule, is_ignorable};
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::Sha256;

use super::Workspace;
use crate::error::{Error, Malformed};
use crate::ignore::IgnoreDecision;
use crate::service::StoredScan;
use crate::service::hub::Hub;

const MAX_AGE_SECONDS: u64 = 300;

pub struct SlackButtons {
    hub: Hub,
    queue: Queue,
}

/// What a dialog was opened for.
#[derive(Serialize, Deserialize)]
struct Press {
    answer: Answer,
    choice: Choice,
}

/// For the function that posts, which updates the messages.
#[derive(Serialize, Deserialize)]
pub(super) struct Decided {
    pub answer: Answer,
    pub choice: Choice,
    pub decision: Decision,
}

/// It exists once a submission has been taken. The bucket expires it, long after its signature is too old.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Submission {
    taken: bool,
}

impl State for Submission {
    const FOLDER: &str = "presses";
}

struct Request<'a> {
    timestamp: &'a str,
    signature: Vec<u8>,
    body: Vec<u8>,
}

impl<'a> Request<'a> {
    /// Of a function URL's event. `None` unless it is signed, and recent.
    fn of(event: &'a Value, now: DateTime<Utc>) -> Option<Self> {
        let (headers, body) = (&event["headers"], event["body"].as_str()?);
        let timestamp = headers["x-slack-request-timestamp"].as_str()?;
        let signature = hex::decode(headers["x-slack-signature"].as_str()?.strip_prefix("v0=")?).ok()?;
        let body = if event["isBase64Encoded"] == true { BASE64_STANDARD.decode(body).ok()? } else { body.into() };
        (now.timestamp().abs_diff(timestamp.parse().ok()?) <= MAX_AGE_SECONDS).then_some(Self {
            timestamp,
            signature,
            body,
        })
    }

    fn is_signed_with(&self, secret: &str) -> bool {
        let Ok(mac) = Hmac::<Sha256>::new_from_slice(secret.as_bytes()) else { return false };
        mac.chain_update(format!("v0:{}:", self.timestamp))
            .chain_update(&self.body)
            .verify_slice(&self.signature)
            .is_ok()
    }

    fn payload(&self) -> Option<Value> {
        let (_, text) = url::form_urlencoded::parse(&self.body).find(|(name, _)| name == "payload")?;
        serde_json::from_str(&text).ok()
    }
}

fn response(status: u16, body: Option<Value>) -> Value {
    let body = body.map(|body| body.to_string()).unwrap_or_default();
    json!({ "statusCode": status, "headers": { "content-type": "application/json" }, "body": body })
}

impl SlackButtons {
    pub async fn from_env() -> Result<Self, Error> {
        let hub = Hub::from_env().await?;
        Ok(Self { queue: hub.queue("QueueUrl")?, hub })
    }

    /// Returns the HTTP response.
    pub async fn on_request(&self, event: &Value) -> Result<Value, Error> {
        let Some(request) = Request::of(event, Utc::now()) else { return Ok(response(401, None)) };
        let workspace = Workspace::fetch(&self.hub).await?;
        if !request.is_signed_with(workspace.signing_secret()?) {
            return Ok(response(401, None));
        }
        let Some(payload) = request.payload() else { return Ok(response(400, None)) };
        let user = payload["user"]["id"].as_str().unwrap_or_default();
        if !self.hub.settings.slack_users.iter().any(|listed| listed == user) {
            tracing::warn!(user, "a press came from someone who is not in SlackUsers");
            return Ok(response(403, None));
        }
        match payload["type"].as_str() {
            Some("block_actions") => self.ask_why(&workspace, &payload).await.map(|()| response(200, None)),
            Some("view_submission") if self.is_replayed(&request).await? => Ok(response(409, None)),
            Some("view_submission") => Ok(response(200, self.decide(&payload).await?.err().map(buttons::refusal))),
            _ => Ok(response(400, None)),
        }
    }

    async fn ask_why(&self, workspace: &Workspace<'_>, payload: &Value) -> Result<(), Error> {
        let action = &payload["actions"][0];
        let answer = Answer::deserialize(&action["action_id"]).map_err(Malformed::from)?;
        let press = Press {
            answer,
            choice: serde_json::from_str(action["value"].as_str().unwrap_or_default()).map_err(Malformed::from)?,
        };
        let view = buttons::dialog(answer, &press.choice, &json!(press).to_string());
        workspace.method("views.open")?.post(&json!({ "trigger_id": payload["trigger_id"], "view": view })).await?;
        Ok(())
    }

    async fn is_replayed(&self, request: &Request<'_>) -> Result<bool, StoreError> {
        let take = |submission: &mut Submission| std::mem::replace(&mut submission.taken, true);
        self.hub.store.update_state(&short_digest(&request.signature, 32), take).await
    }

    /// The inner error is for the person who pressed.
    async fn decide(&self, payload: &Value) -> Result<Result<(), &'static str>, Error> {
        let (view, user) = (&payload["view"], &payload["user"]);
        let Press { answer, choice } =
            serde_json::from_str(view["private_metadata"].as_str().unwrap_or_default()).map_err(Malformed::from)?;
        let reason = view["state"]["values"][REASON][REASON]["value"].as_str().unwrap_or_default().trim();
        if reason.is_empty() {
            return Ok(Err("Give a reason."));
        }
        let scan = self.hub.store.load::<StoredScan>(&choice.target).await?.map(|stored| stored.state.restored_scan());
        let Some(finding) =
            scan.into_iter().flat_map(|scan| scan.findings).find(|it| it.id == choice.finding && is_ignorable(it))
        else {
            return Ok(Err("This finding is no longer open."));
        };
        if value_hash(&finding) != choice.value_hash {
            return Ok(Err("The value has changed since this message. Decide on the newer one."));
        }
        let [name, id] = ["username", "id"].map(|field| user[field].as_str().unwrap_or_default());
        let attribution =
            Attribution { by: format!("slack:{name} ({id})"), at: Utc::now(), reason: Some(reason.to_owned()) };
        let rule = IgnoreRule {
            reason: attribution.reason.clone(),
            until: answer.length().map(|length| Expiry::Time(attribution.at.trunc_subsecs(0) + length)),
            ..IgnoreRule::for_value(&choice.target, &finding)
        };
        let decision = rule.clone().signed(&attribution).decision();
        let ignoring =
            IgnoreDecision { target: choice.target.clone(), findings: vec![finding], rules: vec![rule], attribution };
        IgnoreDecision::store_all(&self.hub.store, &[ignoring]).await?;
        self.queue.send(&[json!({ "decided": Decided { answer, choice, decision } }).to_string()]).await?;
        Ok(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example of Slack's "Verifying requests from Slack".
    #[test]
    fn slacks_own_example_is_verified_and_only_while_it_is_recent() {
        let body = "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V\
            &channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=\
            &response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN\
            &trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";
        let signature = "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503";
        let event = json!({ "headers": { "x-slack-request-timestamp": "1531420618", "x-slack-signature": signature }, "body": body });
        let after = |seconds: i64| Request::of(&event, DateTime::from_timestamp(1_531_420_618 + seconds, 0).unwrap());

        assert!(after(1).unwrap().is_signed_with("8f742231b10e8888abcd99yyyzzz85a5"));
        assert!(!after(1).unwrap().is_signed_with("8f742231b10e8888abcd99yyyzzz85a6"));
        assert!(after(301).is_none() && after(-301).is_none());
    }
}
