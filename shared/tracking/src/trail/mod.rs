//! CloudTrail's records of write calls: which resource each was about, and which finding it explains.

mod creation;
mod matcher;
mod names;
mod request;
mod words;

use chrono::{DateTime, Utc};
use driftfold_catalog::trail;
use driftfold_drift::secrets::mask_attribute;
use driftfold_masking::MaskKey;
use driftfold_model::arn::Arn;
use driftfold_model::value::items;
use driftfold_model::{ChangedBy, Confidence};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::creation::makes;
pub use self::matcher::ChangeMatcher;
pub use self::names::{Names, named_in, names_in, names_of};
use self::request::{Keys, NAMES_ELEMENTS, Request, key_digest};

/// How the name of each service-linked role starts.
pub const SERVICE_ROLES: &str = "AWSServiceRoleFor";
const TERRAFORM_AGENTS: [&str; 3] = ["OpenTofu/", "Terraform/", "terraform-provider-"];
const CLOUDFORMATION: &str = "cloudformation.amazonaws.com";

/// A successful write call. Of its request it holds only digests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub id: String,
    pub time: DateTime<Utc>,
    /// `sqs:SetQueueAttributes`.
    pub action: String,
    pub actor: Actor,
    #[serde(default, skip_serializing_if = "Agent::is_person")]
    pub agent: Agent,
    /// The resource types of which it may have made one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub makes: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_global: bool,
    /// Whatever in the request could be the name of a resource.
    pub names: Names,
    keys: Keys,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    /// `ROLE/SESSION`, a user's name, `root`, or the service that called.
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
}

/// What sent a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Agent {
    /// Through the console, the CLI or a script.
    #[default]
    Person,
    Terraform,
    /// AWS itself.
    Service,
}

impl Agent {
    pub fn is_person(&self) -> bool {
        *self == Self::Person
    }

    fn of(record: &Value) -> Self {
        let (identity, user_agent) = (&record["userIdentity"], record["userAgent"].as_str().unwrap_or_default());
        let is_linked_role = Actor::of(identity).role.is_some_and(|role| role.starts_with(SERVICE_ROLES));
        if is_linked_role || identity["type"] == "AWSService" {
            Self::Service
        } else if TERRAFORM_AGENTS.iter().any(|name| user_agent.contains(name)) {
            Self::Terraform
        } else {
            Self::Person
        }
    }
}

/// Why a record cannot be the cause of drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoCause {
    #[error("the call failed")]
    Failed,
    #[error("the call only read")]
    ReadOnly,
    #[error("the call changes no configuration")]
    Routine,
    #[error("CloudFormation made the call")]
    CloudFormation,
    #[error("the record has no {0}")]
    Lacks(&'static str),
}

impl Call {
    pub fn naming(self, names: Names) -> Self {
        Self { names, ..self }
    }

    pub fn changed_by(&self, confidence: Confidence) -> ChangedBy {
        ChangedBy {
            actor: Some(self.actor.name.clone()),
            role: self.actor.role.clone(),
            session: self.actor.session.clone(),
            action: Some(self.action.clone()),
            time: Some(self.time),
            confidence,
            event_id: Some(self.id.clone()),
            note: None,
        }
    }

    fn names_elements(&self) -> bool {
        self.keys.contains_key(&key_digest(NAMES_ELEMENTS))
    }

    pub fn parse(record: &Value) -> Result<Self, NoCause> {
        let text = |key: &'static str| record[key].as_str().ok_or(NoCause::Lacks(key));
        let (id, name, source) = (text("eventID")?, text("eventName")?, text("eventSource")?);
        let time = text("eventTime")?.parse().map_err(|_| NoCause::Lacks("eventTime"))?;
        if has_failed(record) {
            return Err(NoCause::Failed);
        }
        if record["readOnly"] == true || record["readOnly"] == "true" {
            return Err(NoCause::ReadOnly);
        }
        if record["eventCategory"].as_str().is_some_and(|category| category != "Management") || trail::is_noisy(name) {
            return Err(NoCause::Routine);
        }
        if record["userIdentity"]["invokedBy"] == CLOUDFORMATION || record["sourceIPAddress"] == CLOUDFORMATION {
            return Err(NoCause::CloudFormation);
        }
        let (source, request) = (source.split('.').next().unwrap_or(source), &record["requestParameters"]);
        // Even the digest of a short secret would give it away.
        let (mut masked, mut parts) = (request.clone(), Request::default());
        mask_attribute(&MaskKey::missing(""), source, "", &mut masked);
        parts.collect(&masked);
        parts.texts.extend(items(&record["resources"]).iter().filter_map(|resource| resource["ARN"].as_str()));
        // These two act on the resources of other services.
        let service_of = |text: &str| match source {
            "cloudcontrolapi" => trail::of_type(request["typeName"].as_str().unwrap_or_default()),
            "tagging" => trail::canonical(Arn::parse(text).map_or("", |arn| arn.service)),
            _ => trail::canonical(source),
        };
        Ok(Self {
            id: id.to_owned(),
            time,
            action: format!("{source}:{}", without_version(name)),
            actor: Actor::of(&record["userIdentity"]),
            agent: Agent::of(record),
            makes: Vec::new(),
            is_global: parts.texts.iter().any(|text| trail::is_global(&service_of(text))),
            names: parts.texts.iter().flat_map(|text| names::digests(&service_of(text), text)).collect(),
            keys: parts.keys,
        })
    }
}

/// Some services report a failure in the answer alone.
fn has_failed(record: &Value) -> bool {
    let answer = &record["responseElements"];
    let errors = [&record["errorCode"], &record["errorMessage"], &answer["errorCode"], &answer["errorMessage"]];
    errors.into_iter().any(|error| error.as_str().is_some_and(|text| !text.is_empty()))
}

/// Lambda and CloudFront add their API's date: `UpdateFunctionConfiguration20150331v2`.
fn without_version(name: &str) -> &str {
    let is_date =
        |at: &usize| name.as_bytes().get(*at..*at + 4).is_some_and(|year| year.iter().all(u8::is_ascii_digit));
    name.match_indices("20").map(|(at, _)| at).find(is_date).map_or(name, |at| &name[..at])
}

impl Actor {
    fn of(identity: &Value) -> Self {
        let resource = identity["arn"].as_str().and_then(Arn::parse).map_or("", |arn| arn.resource);
        if let Some((role, session)) = resource.strip_prefix("assumed-role/").and_then(|rest| rest.split_once('/')) {
            return Self { name: format!("{role}/{session}"), role: Some(role.into()), session: Some(session.into()) };
        }
        let by_arn = resource.rsplit('/').next().filter(|name| !name.is_empty());
        let by_field = ["userName", "invokedBy", "principalId", "type"].iter().find_map(|key| identity[key].as_str());
        Self { name: by_arn.or(by_field).unwrap_or("unidentified").to_owned(), ..Self::default() }
    }
}
