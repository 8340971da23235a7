//! Harmless calls that show whether something is set up.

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

    /// The rule is on the default bus.
    pub async fn has_enabled_rule(&self, name: &str) -> Result<bool, CallError> {
        match self.apis.call("events:DescribeRule", &json!({ "Name": name }), Mode::Read { is_paged: false }).await {
            Ok(rule) => Ok(rule["State"] != "DISABLED"),
            Err(error) if error.code == "ResourceNotFoundException" => Ok(false),
            Err(error) => Err(error),
        }
    }
}
