//! Reads through Cloud Control.

use driftfold_catalog::TypeSpec;
use driftfold_model::{Gap, GapReason};
use serde_json::Value;

use crate::session::Region;

impl Region {
    /// `None` when nothing has that identifier.
    pub(crate) async fn read_resource(&self, spec: &TypeSpec, identifier: &str) -> Result<Option<Value>, Gap> {
        let TypeSpec { type_name, schema, .. } = spec;
        let caller =
            self.cloud_control_caller.costing(self.apis.allowances.of_cloud_control_read(&schema.read_actions));
        let send = || self.cloud_control.get_resource().type_name(type_name).identifier(identifier).send();
        match caller.sdk("cloudformation:GetResource", send).await {
            Ok(answer) => {
                let properties = answer.resource_description().and_then(|description| description.properties());
                let model = properties.and_then(|text| serde_json::from_str(text).ok()).filter(Value::is_object);
                model.map(Some).ok_or_else(|| Gap::new(GapReason::Failed, "the answer holds no resource model"))
            }
            Err(error) => match error.code.as_str() {
                "ResourceNotFoundException" => Ok(None),
                "TypeNotFoundException" | "UnsupportedActionException" => Err(Gap::new(GapReason::Unsupported, "")),
                _ => Err(error.gap()),
            },
        }
    }
}
