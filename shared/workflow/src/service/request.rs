//! The messages on our own queues.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_model::{Source, StackId, Target, Trigger};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Malformed;

const REQUEST_VERSION: u64 = 1;

fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Malformed> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    match serde_json::from_str::<Header>(body)?.version {
        REQUEST_VERSION => Ok(serde_json::from_str(body)?),
        other => Err(Malformed(format!("version {other} is not {REQUEST_VERSION}"))),
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct CheckRequest {
    pub stack: StackId,
    pub trigger: Trigger,
    /// It is part of the account's first sweep.
    pub(super) digest: bool,
    /// How many times it has been put off or carried on.
    pub(super) redos: u32,
    /// When the check began that this carries on.
    pub(super) since: Option<DateTime<Utc>>,
    /// When its sweep began, if it may share what that has listed.
    pub(super) sweep: Option<DateTime<Utc>>,
    /// It is for the calls that were noted since then.
    pub(super) calls_from: Option<DateTime<Utc>>,
}

impl CheckRequest {
    pub(super) fn new(stack: StackId, trigger: Trigger) -> Self {
        Self { stack, trigger, digest: false, redos: 0, since: None, sweep: None, calls_from: None }
    }

    pub fn parse(body: &str) -> Result<Self, Malformed> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Body {
            stack_id: String,
            trigger: Trigger,
            #[serde(default)]
            digest: bool,
            #[serde(default)]
            redos: u32,
            since: Option<DateTime<Utc>>,
            sweep: Option<DateTime<Utc>>,
            calls_from: Option<DateTime<Utc>>,
        }
        let Body { stack_id, trigger, digest, redos, since, sweep, calls_from } = parse(body)?;
        Ok(Self { stack: stack_of(&stack_id)?, trigger, digest, redos, since, sweep, calls_from })
    }

    pub(super) fn body(&self) -> String {
        let mut body = json!({ "version": REQUEST_VERSION, "stackId": self.stack.id, "trigger": self.trigger });
        if self.digest {
            body["digest"] = true.into();
        }
        if self.redos > 0 {
            body["redos"] = self.redos.into();
        }
        for (name, time) in [("since", self.since), ("sweep", self.sweep), ("callsFrom", self.calls_from)] {
            time.iter().for_each(|time| body[name] = json!(time));
        }
        body.to_string()
    }
}

/// When each stack was last checked, by its name. One with only a baseline never was.
pub(super) type Known = BTreeMap<String, Option<DateTime<Utc>>>;

/// One account and region of a sweep.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RegionRequest {
    version: u64,
    pub account: String,
    pub region: String,
    pub(super) started_at: DateTime<Utc>,
    pub(super) known: Known,
}

impl RegionRequest {
    pub(super) fn new((account, region): (String, String), started_at: DateTime<Utc>, known: Known) -> Self {
        Self { version: REQUEST_VERSION, account, region, started_at, known }
    }

    pub fn parse(body: &str) -> Result<Self, Malformed> {
        parse(body)
    }

    pub(super) fn body(&self) -> String {
        json!(self).to_string()
    }
}

/// One account and region of a reconciliation with Terraform, or of the inventory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReconcileRequest {
    pub(super) version: u64,
    pub account: String,
    pub region: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_inventory: bool,
    /// What the noted calls have made or changed is to be looked at.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_for_changes: bool,
    /// The CloudFormation types to list and read again, beside what a newer state calls for. `None` means all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) types: Option<BTreeSet<String>>,
    /// When the sync began that this carries on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) since: Option<DateTime<Utc>>,
    /// The upload from a backend that set it off. An apply writes its state many times.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) after_upload: Option<String>,
    #[serde(default)]
    pub(super) hops: u32,
}

impl ReconcileRequest {
    pub(super) fn new(Target { source, account, region, .. }: &Target) -> Self {
        let is_inventory = *source == Source::Inventory;
        Self {
            version: REQUEST_VERSION,
            account: account.clone(),
            region: region.clone(),
            is_inventory,
            ..Self::default()
        }
    }

    pub(super) fn for_changes(target: &Target) -> Self {
        Self { is_for_changes: true, types: Some(BTreeSet::new()), ..Self::new(target) }
    }

    pub fn parse(body: &str) -> Result<Self, Malformed> {
        parse(body)
    }

    pub(super) fn body(&self) -> String {
        json!(self).to_string()
    }

    pub(super) fn target(&self) -> Target {
        Target::new(if self.is_inventory { Source::Inventory } else { Source::Terraform }, &self.account, &self.region)
    }

    /// Whether it may open a finding that the last whole sync did not.
    pub(super) fn is_second_look(&self) -> bool {
        self.is_for_changes || self.types.as_ref().is_some_and(|types| !types.is_empty())
    }
}

/// One account and region whose ECS clusters are to be surveyed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyRequest {
    version: u64,
    pub account: String,
    pub region: String,
    /// How many looks in a row have found a change that had not settled.
    #[serde(default)]
    pub(super) hops: u32,
}

impl SurveyRequest {
    pub(super) fn new(account: &str, region: &str, hops: u32) -> Self {
        Self { version: REQUEST_VERSION, account: account.to_owned(), region: region.to_owned(), hops }
    }

    pub fn parse(body: &str) -> Result<Self, Malformed> {
        parse(body)
    }

    pub(super) fn body(&self) -> String {
        json!(self).to_string()
    }
}

pub(super) fn stack_of(arn: &str) -> Result<StackId, Malformed> {
    StackId::from_arn(arn)
        .ok_or_else(|| Malformed(format!("{:?} is not the ARN of a stack", arn.chars().take(200).collect::<String>())))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARN: &str = "arn:aws:cloudformation:eu-west-1:111122223333:stack/shop";

    #[test]
    fn a_request_survives_the_queue_with_either_form_of_arn() {
        for arn in [ARN.to_owned(), format!("{ARN}/0a1b2c3d-0000-4000-8000-0000000000aa")] {
            let request = CheckRequest {
                digest: true,
                redos: 2,
                since: Some(Utc::now()),
                ..CheckRequest::new(stack_of(&arn).unwrap(), Trigger::StackEvent)
            };
            assert_eq!((request.stack.name.as_str(), request.stack.region.as_str()), ("shop", "eu-west-1"));
            assert_eq!(CheckRequest::parse(&request.body()).unwrap(), request);
        }
    }

    #[test]
    fn a_malformed_request_says_why() {
        for (body, reason) in [
            ("{".to_owned(), "EOF"),
            (json!({"version": 1, "trigger": "sweep"}).to_string(), "stackId"),
            (json!({"version": 2, "stackId": ARN, "trigger": "sweep"}).to_string(), "version 2"),
            (json!({"version": 1, "stackId": "shop", "trigger": "sweep"}).to_string(), "not the ARN"),
            (
                json!({"version": 1, "stackId": ARN.replace("eu-west-1", "evil.example/"), "trigger": "sweep"})
                    .to_string(),
                "not the ARN",
            ),
        ] {
            let error = CheckRequest::parse(&body).unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }
}
