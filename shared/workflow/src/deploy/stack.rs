//! One stack: as it is, and as it is to be.

use std::sync::Arc;

use driftfold_aws::deployment::Parameters;
use driftfold_aws::{DescribedStack, Region};
use driftfold_cloudformation::template::Template;
use driftfold_model::status::StatusGroup;

use super::artifacts::Artifacts;
use crate::error::Error;

/// Each of our templates has these, in every release.
const OWN_PARAMETERS: [&str; 3] = ["RoleName", "ChangeEvents", "StateBuckets"];

pub(super) struct OwnStack {
    pub region: Arc<Region>,
    pub name: String,
    /// Also one that failed to create, or that a change set has only announced.
    pub found: Option<DescribedStack>,
    /// Empty unless it is deployed.
    pub template: String,
}

/// A template with the values of its parameters.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Definition {
    pub template: String,
    pub parameters: Parameters,
}

pub(super) fn parse(template: &str) -> Result<Template, Error> {
    Ok(Template::parse(template.into())?)
}

impl Definition {
    /// A parameter that is not given keeps its deployed value, and does not go back to its default.
    pub fn new(template: String, deployed: &Parameters, given: &Parameters) -> Result<Self, Error> {
        let mut parameters = Parameters::new();
        for (name, default) in parse(&template)?.parameters() {
            let value = given.get(name).or(deployed.get(name)).cloned().or(default);
            parameters.insert(
                name.to_owned(),
                value.ok_or_else(|| Error::Deploy(format!("{name} has no value; pass {name}=VALUE")))?,
            );
        }
        Ok(Self { template, parameters })
    }
}

impl OwnStack {
    /// It waits for an operation that an earlier run has left going.
    pub async fn find(region: Arc<Region>, name: &str) -> Result<Self, Error> {
        let found = region.settled_stack(name).await?;
        let is_ours = |stack: &DescribedStack| {
            stack.status() == "REVIEW_IN_PROGRESS"
                || OWN_PARAMETERS.iter().all(|it| stack.given_parameters.contains_key(*it))
        };
        if found.as_ref().is_some_and(|stack| !is_ours(stack)) {
            return Err(Error::Deploy(format!(
                "stack {name} in {} is not driftfold's; pass another --stack-name",
                region.name
            )));
        }
        let mut stack = Self { region, name: name.to_owned(), found, template: String::new() };
        if let Some(deployed) = stack.deployed() {
            stack.template = stack.region.original_template(&deployed.info.id.id).await?;
        }
        Ok(stack)
    }

    pub fn deployed(&self) -> Option<&DescribedStack> {
        self.found.as_ref().filter(|stack| stack.status_group() != StatusGroup::NothingDeployed)
    }

    pub fn definition(&self) -> Definition {
        let parameters = self.deployed().map(|stack| stack.given_parameters.clone()).unwrap_or_default();
        Definition { template: self.template.clone(), parameters }
    }

    pub fn is_at(&self, wanted: &Definition) -> bool {
        self.deployed().is_some_and(|it| it.status_group() == StatusGroup::Settled) && self.definition() == *wanted
    }

    pub async fn apply(&self, wanted: &Definition, artifacts: &Artifacts) -> Result<(), Error> {
        if self.found.as_ref().is_some_and(|stack| stack.status() == "ROLLBACK_COMPLETE") {
            // It never worked, and cannot be updated.
            self.delete().await?;
        }
        let url = artifacts.upload_template(&wanted.template).await?;
        let is_update = self.deployed().is_some();
        self.region.apply_template(&self.name, &url, &wanted.parameters, is_update).await?.map_err(Error::Deploy)
    }

    pub async fn delete(&self) -> Result<(), Error> {
        let Some(stack) = &self.found else { return Ok(()) };
        self.region.delete_stack(stack).await?.map_err(Error::Deploy)
    }
}
