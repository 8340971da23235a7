//! Lists and reads through Cloud Control.

use driftfold_catalog::TypeSpec;
use driftfold_model::{Gap, GapReason};
use serde_json::{Value, json};

use crate::calls::all_pages;
use crate::session::Region;

impl Region {
    /// `None` when nothing has that identifier.
    pub(crate) async fn read_resource(&self, spec: &TypeSpec, identifier: &str) -> Result<Option<Value>, Gap> {
        let TypeSpec { type_name, schema, .. } = spec;
        let caller =
            self.cloud_control_caller.costing(self.apis.allowances.of_cloud_control_read(&schema.read_actions));
        let input = json!({ "TypeName": type_name, "Identifier": identifier });
        match self.apis.read_as(&caller, "cloudcontrol:GetResource", "cloudformation:GetResource", &input).await {
            Ok(answer) => {
                let properties = answer["ResourceDescription"]["Properties"].as_str();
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

    /// An `id` and a `model` for each resource. `within` is the part of a model that some types need.
    pub(crate) async fn list_resources(&self, spec: &TypeSpec, within: Option<&Value>) -> Result<Vec<Value>, Gap> {
        const ACTION: &str = "cloudformation:ListResources";
        let TypeSpec { type_name, schema, .. } = spec;
        let caller =
            &self.cloud_control_caller.costing(self.apis.allowances.of_cloud_control_read(&schema.list_actions));
        let page = |token: Option<String>| async move {
            let request = self.cloud_control.list_resources().type_name(type_name).set_next_token(token);
            let request = request.set_resource_model(within.map(Value::to_string));
            let answer = caller.sdk(ACTION, || request.clone().send()).await?;
            Ok((answer.resource_descriptions.unwrap_or_default(), answer.next_token))
        };
        let descriptions = match all_pages(ACTION, page).await {
            Ok(descriptions) => descriptions,
            // The region does not have the service.
            Err(error) if error.code == "TypeNotFoundException" => Vec::new(),
            // The parent was deleted since it was listed.
            Err(error) if error.code == "ResourceNotFoundException" && within.is_some() => Vec::new(),
            Err(error) if error.code == "UnsupportedActionException" => {
                return Err(Gap::new(GapReason::Unsupported, "Cloud Control cannot list this type"));
            }
            Err(error) => return Err(error.gap()),
        };
        let listed = descriptions.into_iter().map(|description| {
            let mut model = within.and_then(Value::as_object).cloned().unwrap_or_default();
            let own = description.properties().and_then(|text| serde_json::from_str(text).ok());
            model.extend::<serde_json::Map<String, Value>>(own.unwrap_or_default());
            json!({ "id": description.identifier, "model": model })
        });
        Ok(listed.collect())
    }
}
