//! Harmless calls that show whether something is set up.

use driftfold_model::value::items;
use serde_json::json;

use crate::api::Mode;
use crate::described_stack::DescribedStack;
use crate::error::{CallError, ErrorKind};
use crate::session::Region;

impl Region {
    /// Reads a stack, and then asks Cloud Control for a log group that does not exist.
    pub async fn probe_reading(&self, stack: Option<&DescribedStack>) -> Result<(), CallError> {
        if let Some(id) = stack.map(|stack| &stack.info.id.id) {
            tokio::try_join!(self.template(id), self.stack_resources(id))?;
        }
        let request =
            self.cloud_control.get_resource().type_name("AWS::Logs::LogGroup").identifier("/driftfold/doctor");
        match self.cloud_control_caller.sdk("cloudformation:GetResource", || request.clone().send()).await {
            Err(error) if error.kind != ErrorKind::Other => Err(error),
            _ => Ok(()),
        }
    }

    /// Without such a trail, EventBridge gets no event for a call. Those of other regions and of the organization count.
    pub async fn has_logging_trail(&self) -> Result<bool, CallError> {
        let trails = self.read("cloudtrail:DescribeTrails", json!({ "includeShadowTrails": true })).await?;
        for trail in items(&trails["trailList"]) {
            if self.read("cloudtrail:GetTrailStatus", json!({ "Name": trail["TrailARN"] })).await?["IsLogging"] == true
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Those of the actions that IAM would refuse to a role or a user.
    pub async fn refused_actions(
        &self,
        principal: &str,
        actions: &[&str],
        resource: &str,
    ) -> Result<Vec<String>, CallError> {
        let input = json!({ "PolicySourceArn": principal, "ActionNames": actions, "ResourceArns": [resource] });
        let answer = self.read("iam:SimulatePrincipalPolicy", input).await?;
        let refused = items(&answer["EvaluationResults"]).iter().filter(|it| it["EvalDecision"] != "allowed");
        Ok(refused.filter_map(|it| Some(it["EvalActionName"].as_str()?.to_owned())).collect())
    }

    /// How many invocations may run at once, of the functions that have no reserve of their own.
    pub async fn lambda_concurrency(&self) -> Result<Option<u64>, CallError> {
        Ok(self.read("lambda:GetAccountSettings", json!({})).await?["AccountLimit"]["UnreservedConcurrentExecutions"]
            .as_u64())
    }

    /// The rule is on the default bus.
    pub async fn has_enabled_rule(&self, name: &str) -> Result<bool, CallError> {
        match self.apis.call("events:DescribeRule", &json!({ "Name": name }), Mode::Read { is_paged: false }).await {
            Ok(rule) => Ok(rule["State"] != "DISABLED"),
            Err(error) if error.code == "ResourceNotFoundException" => Ok(false),
            Err(error) => Err(error),
        }
    }
}
