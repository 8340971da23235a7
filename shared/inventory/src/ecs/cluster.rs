//! The answer for a cluster. These types are the JSON output, so fields may be added but never removed.

use chrono::{DateTime, Utc};
use driftfold_model::Tool;
use serde::{Deserialize, Serialize};

use super::classify::classify;
use super::facts::{ClusterFacts, Deployer, Scaler, ServiceFacts, Subject};
use super::schema::{Confidence, Iac};
use super::states::{InState, States};

/// The clusters of one account and region.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Survey {
    pub account: String,
    pub region: String,
    pub surveyed_at: DateTime<Utc>,
    pub clusters: Vec<Cluster>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cluster {
    pub cluster: String,
    /// Of the cluster and its services together.
    pub iac: Iac,
    /// Of the cluster alone.
    #[serde(flatten)]
    pub claims: Claims,
    pub services: Vec<Service>,
    /// They could not be listed, so the empty list says nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub services_unknown: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Service {
    pub service: String,
    pub iac: Iac,
    #[serde(flatten)]
    pub claims: Claims,
    pub deployed_by: Option<Deployer>,
    pub scaled_by: Option<Scaler>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created_at: Option<DateTime<Utc>>,
}

/// What is known beside the `iac` object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Claims {
    pub arn: String,
    /// The best single answer.
    pub managed_by: Option<Tool>,
    /// `STACK/LOGICAL_ID`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terraform: Vec<InState>,
    /// Both a stack and a state hold it, so each may undo the other's changes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conflict: bool,
    /// Something that bears on `managed_by` could not be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncertain: bool,
    /// What failed outside the three steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Cluster {
    pub fn new(facts: &ClusterFacts, states: &States) -> Self {
        let (subject, name) = (&facts.subject, &facts.subject.name);
        let mut claims = Claims::new(subject, &classify([subject], None), states.holding(name, None), states);
        claims.warnings.clone_from(&states.problems);
        Self {
            cluster: name.clone(),
            iac: classify(facts.subjects(), facts.services.as_ref().err()),
            claims,
            services: facts.services.iter().flatten().map(|service| Service::new(service, name, states)).collect(),
            services_unknown: facts.services.is_err(),
        }
    }

    /// Each thing that could not be read, once.
    pub fn problems(&self) -> Vec<&str> {
        let claims = [&self.claims].into_iter().chain(self.services.iter().map(|service| &service.claims));
        let mut problems: Vec<&str> = claims.flat_map(|it| &it.warnings).map(String::as_str).collect();
        problems.sort_unstable();
        problems.dedup();
        self.iac.failure().into_iter().chain(problems).collect()
    }
}

impl Service {
    fn new(facts: &ServiceFacts, cluster: &str, states: &States) -> Self {
        let (subject, iac) = (&facts.subject, classify([&facts.subject], None));
        let mut claims = Claims::new(subject, &iac, states.holding(cluster, Some(&subject.name)), states);
        // Its task definition's family is a clue too.
        claims.uncertain |= facts.deployer.is_err();
        let failures = [facts.deployer.as_ref().err(), facts.scaler.as_ref().err()];
        claims.warnings = failures.into_iter().flatten().map(|failure| failure.text.clone()).collect();
        claims.warnings.dedup();
        Self {
            service: subject.name.clone(),
            iac,
            claims,
            deployed_by: facts.deployer.clone().ok(),
            scaled_by: facts.scaler.clone().ok(),
            created_at: facts.created_at,
        }
    }
}

impl Claims {
    fn new(subject: &Subject, iac: &Iac, terraform: Vec<InState>, states: &States) -> Self {
        let membership = subject.stack.as_ref().ok().and_then(Option::as_ref);
        let detected = iac.tools().first().filter(|it| it.confidence > Confidence::Low).map(|it| it.tool);
        // A resource that has left its stack keeps the stack's tags.
        let is_terraforms = !terraform.is_empty() && membership.is_none();
        Self {
            arn: subject.arn.clone(),
            managed_by: if is_terraforms { Some(Tool::Terraform) } else { detected },
            stack: membership.map(|it| format!("{}/{}", it.stack.name, it.logical_id)),
            conflict: membership.is_some() && !terraform.is_empty(),
            uncertain: iac.failure().is_some() || !states.problems.is_empty() && membership.is_none() && !is_terraforms,
            terraform,
            warnings: Vec::new(),
        }
    }
}
