//! What was read of a cluster and its services.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// Each step of the detection fails by itself.
pub type Step<T> = Result<T, Failure>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// `ecs:ListTagsForResource failed: AccessDeniedException`.
    pub text: String,
    /// No retry mends it.
    pub is_refusal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cluster,
    Service,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub kind: Kind,
    pub name: String,
    pub arn: String,
    pub tags: Step<BTreeMap<String, String>>,
    /// `None` when CloudFormation has said that no stack holds it.
    pub stack: Step<Option<Membership>>,
    /// Of a service: the ARN, and the stack that holds that.
    pub task_definition: Option<String>,
    pub task_definition_stack: Option<Membership>,
}

#[derive(Clone, Debug)]
pub struct Membership {
    pub stack: Arc<StackFacts>,
    pub logical_id: String,
}

#[derive(Clone, Debug, Default)]
pub struct StackFacts {
    pub name: String,
    /// The type of each, by logical id.
    pub resources: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub struct ClusterFacts {
    pub subject: Subject,
    pub services: Step<Vec<ServiceFacts>>,
}

#[derive(Clone, Debug)]
pub struct ServiceFacts {
    pub subject: Subject,
    pub created_at: Option<DateTime<Utc>>,
    pub deployer: Step<Deployer>,
    pub scaler: Step<Scaler>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deployer {
    Ecs,
    CodeDeploy,
    /// Something else makes its task sets.
    External,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", tag = "by")]
pub enum Scaler {
    ApplicationAutoScaling {
        min: i64,
        max: i64,
        policies: Vec<String>,
    },
    /// One task on each instance.
    Daemon,
    /// Only whoever sets its desired count.
    DesiredCount {
        count: i32,
    },
}

impl Subject {
    /// With no tag and no stack.
    pub fn new(kind: Kind, arn: &str) -> Self {
        Self {
            kind,
            name: last_segment(arn).to_owned(),
            arn: arn.to_owned(),
            tags: Ok(BTreeMap::new()),
            stack: Ok(None),
            task_definition: None,
            task_definition_stack: None,
        }
    }

    /// `service 'api'`.
    pub(crate) fn label(&self) -> String {
        format!("{} '{}'", self.kind.word().to_lowercase(), self.name)
    }

    pub(crate) fn task_family(&self) -> Option<&str> {
        last_segment(self.task_definition.as_deref()?).split(':').next()
    }
}

impl Kind {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Cluster => "Cluster",
            Self::Service => "Service",
        }
    }
}

impl ClusterFacts {
    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        std::iter::once(&self.subject).chain(self.services.iter().flatten().map(|service| &service.subject))
    }

    pub fn subjects_mut(&mut self) -> impl Iterator<Item = &mut Subject> {
        std::iter::once(&mut self.subject).chain(self.services.iter_mut().flatten().map(|service| &mut service.subject))
    }

    /// Those that bear on who manages something.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        let of_steps = self.subjects().flat_map(|it| [it.tags.as_ref().err(), it.stack.as_ref().err()]);
        let undescribed = self.services.iter().flatten().map(|service| service.deployer.as_ref().err());
        of_steps.chain([self.services.as_ref().err()]).chain(undescribed).flatten()
    }
}

/// The name in an ECS ARN of either style. A name is its own.
pub fn last_segment(arn: &str) -> &str {
    arn.rsplit('/').next().unwrap_or(arn)
}
