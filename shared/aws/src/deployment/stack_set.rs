//! The StackSet that takes the member template to an organization's accounts.

use std::collections::BTreeSet;

use driftfold_model::value::items;
use serde_json::{Value, json};

use super::{CAPABILITIES, Parameters, parameter_list, poll, text};
use crate::error::CallError;
use crate::session::Region;

pub struct Organization {
    pub id: String,
    pub management_account: String,
}

pub struct StackSet<'a> {
    pub region: &'a Region,
    pub name: String,
    /// Otherwise the caller is the management account.
    pub is_delegated: bool,
}

#[derive(Default)]
pub struct StackSetState {
    pub template: String,
    pub parameters: Parameters,
    pub is_service_managed: bool,
    pub enrols_new_accounts: bool,
    pub instances: Vec<Instance>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Instance {
    pub account: String,
    pub region: String,
    pub is_current: bool,
    /// Such as `RUNNING` or `FAILED`.
    pub status: String,
    pub reason: String,
    unit: String,
}

impl Region {
    /// `None` for an account that is in none.
    pub async fn organization(&self) -> Result<Option<Organization>, CallError> {
        match self.read("organizations:DescribeOrganization", json!({})).await {
            Ok(answer) => {
                let found = &answer["Organization"];
                Ok(Some(Organization { id: text(&found["Id"]), management_account: text(&found["MasterAccountId"]) }))
            }
            Err(error) if error.code == "AWSOrganizationsNotInUseException" => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl StackSet<'_> {
    fn request(&self, mut input: Value) -> Value {
        input["StackSetName"] = self.name.as_str().into();
        input["CallAs"] = self.call_as().into();
        input
    }

    fn call_as(&self) -> &'static str {
        if self.is_delegated { "DELEGATED_ADMIN" } else { "SELF" }
    }

    /// CloudFormation refuses an account that is neither the management account nor a delegated administrator.
    pub async fn has_trusted_access(&self) -> Result<bool, CallError> {
        let answer =
            self.region.read("cloudformation:DescribeOrganizationsAccess", json!({ "CallAs": self.call_as() }));
        Ok(answer.await?["Status"] == "ENABLED")
    }

    pub async fn activate_trusted_access(&self) -> Result<(), CallError> {
        self.region.write("cloudformation:ActivateOrganizationsAccess", json!({})).await.map(drop)
    }

    /// Once no operation is under way on it.
    pub async fn settled(&self, watch: &dyn Fn(&Instance)) -> Result<Option<StackSetState>, CallError> {
        let described = match self.region.read("cloudformation:DescribeStackSet", self.request(json!({}))).await {
            Err(error) if error.code == "StackSetNotFoundException" => return Ok(None),
            answer => answer?["StackSet"].take(),
        };
        let parameters =
            items(&described["Parameters"]).iter().map(|it| (text(&it["ParameterKey"]), text(&it["ParameterValue"])));
        Ok(Some(StackSetState {
            template: text(&described["TemplateBody"]),
            parameters: parameters.collect(),
            is_service_managed: described["PermissionModel"] == "SERVICE_MANAGED",
            enrols_new_accounts: described["AutoDeployment"]["Enabled"] == true,
            instances: self.wait(watch).await?,
        }))
    }

    /// `watch` hears of each instance whose status changes meanwhile.
    async fn wait(&self, watch: &dyn Fn(&Instance)) -> Result<Vec<Instance>, CallError> {
        let mut known = self.instances().await?;
        poll(async || {
            let operations = self.region.read("cloudformation:ListStackSetOperations", self.request(json!({}))).await?;
            let is_running = |it: &Value| matches!(it["Status"].as_str(), Some("RUNNING" | "QUEUED" | "STOPPING"));
            let now = self.instances().await?;
            now.iter().filter(|instance| !known.contains(instance)).for_each(watch);
            known.clone_from(&now);
            Ok((!items(&operations["Summaries"]).iter().any(is_running)).then_some(now))
        })
        .await
    }

    async fn instances(&self) -> Result<Vec<Instance>, CallError> {
        let listed = self.region.read("cloudformation:ListStackInstances", self.request(json!({}))).await?;
        let instance = |it: &Value| Instance {
            account: text(&it["Account"]),
            region: text(&it["Region"]),
            is_current: it["Status"] == "CURRENT",
            status: text(&it["StackInstanceStatus"]["DetailedStatus"]),
            reason: text(&it["StatusReason"]),
            unit: text(&it["OrganizationalUnitId"]),
        };
        Ok(items(&listed["Summaries"]).iter().map(instance).collect())
    }

    /// One account that fails stops no other.
    async fn operate(
        &self,
        action: &str,
        mut input: Value,
        watch: &dyn Fn(&Instance),
    ) -> Result<Vec<Instance>, CallError> {
        input["OperationPreferences"] = json!({ "FailureTolerancePercentage": 100, "MaxConcurrentPercentage": 100, "RegionConcurrencyType": "PARALLEL" });
        self.region.write(action, self.request(input)).await?;
        self.wait(watch).await
    }

    fn definition(url: &str, parameters: &Parameters, enrols_new_accounts: Option<bool>) -> Value {
        let mut input =
            json!({ "TemplateURL": url, "Parameters": parameter_list(parameters), "Capabilities": [CAPABILITIES[0]] });
        match enrols_new_accounts {
            Some(true) => input["AutoDeployment"] = json!({ "Enabled": true, "RetainStacksOnAccountRemoval": false }),
            Some(false) => input["AutoDeployment"] = json!({ "Enabled": false }),
            None => {}
        }
        input
    }

    pub async fn create(&self, url: &str, parameters: &Parameters, enrols_new_accounts: bool) -> Result<(), CallError> {
        let mut input = Self::definition(url, parameters, Some(enrols_new_accounts));
        input["PermissionModel"] = "SERVICE_MANAGED".into();
        self.region.write("cloudformation:CreateStackSet", self.request(input)).await.map(drop)
    }

    /// With every instance. `enrols_new_accounts` is `None` for a StackSet that is not service-managed.
    pub async fn update(
        &self,
        url: &str,
        parameters: &Parameters,
        enrols_new_accounts: Option<bool>,
        watch: &dyn Fn(&Instance),
    ) -> Result<Vec<Instance>, CallError> {
        self.operate("cloudformation:UpdateStackSet", Self::definition(url, parameters, enrols_new_accounts), watch)
            .await
    }

    pub async fn add_instances(
        &self,
        accounts: &BTreeSet<String>,
        regions: &[&String],
        is_service_managed: bool,
        watch: &dyn Fn(&Instance),
    ) -> Result<Vec<Instance>, CallError> {
        let mut input = json!({ "Regions": regions });
        if is_service_managed {
            let root = self.region.read("organizations:ListRoots", json!({})).await?["Roots"][0]["Id"].take();
            input["DeploymentTargets"] =
                json!({ "OrganizationalUnitIds": [root], "Accounts": accounts, "AccountFilterType": "INTERSECTION" });
        } else {
            input["Accounts"] = json!(accounts);
        }
        self.operate("cloudformation:CreateStackInstances", input, watch).await
    }

    /// Returns the instances that could not be deleted. With none, the StackSet is gone.
    pub async fn delete(&self, state: &StackSetState, watch: &dyn Fn(&Instance)) -> Result<Vec<Instance>, CallError> {
        let all = |part: fn(&Instance) -> &String| state.instances.iter().map(part).collect::<BTreeSet<_>>();
        let mut left = Vec::new();
        if !state.instances.is_empty() {
            let mut input = json!({ "Regions": all(|it| &it.region), "RetainStacks": false });
            match state.is_service_managed {
                true => input["DeploymentTargets"] = json!({ "OrganizationalUnitIds": all(|it| &it.unit) }),
                false => input["Accounts"] = json!(all(|it| &it.account)),
            }
            left = self.operate("cloudformation:DeleteStackInstances", input, watch).await?;
        }
        if left.is_empty() {
            self.region.write("cloudformation:DeleteStackSet", self.request(json!({}))).await?;
        }
        Ok(left)
    }
}
