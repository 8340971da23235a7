//! A stack as the next deploy would have it: the deployed resources, with the template on disk.

use std::collections::{BTreeMap, HashMap};

use driftfold_catalog::Catalog;
use driftfold_drift::Stack;
use driftfold_drift::read::ResourceRead;
use driftfold_drift::secrets::mask_attribute;
use driftfold_masking::MaskKey;
use driftfold_model::unknown::Unknown;
use driftfold_model::{Gap, GapReason};
use serde_json::Value;

use crate::snapshot::Snapshot;
use crate::template::{NewDefault, Template, TemplateError};

/// The template on disk.
#[derive(Clone, Debug)]
pub struct Local {
    pub template: Template,
    /// It takes the deployed template's place. Otherwise it only fills in what GetTemplate leaves out.
    pub is_compared: bool,
}

impl Snapshot {
    /// `deployed` has been completed from the local template already, since reading needs that.
    pub fn into_stack_with_local(
        self,
        deployed: &Template,
        local: Option<&Local>,
        catalog: &Catalog,
    ) -> Result<Stack, TemplateError> {
        let mut stack = match local {
            Some(Local { template, is_compared: true }) => self.previewed(deployed, template, catalog),
            _ => self.into_stack_with(deployed, catalog).map(|stack| Stack {
                is_behind_local: local.is_some_and(|local| !deployed.declares_the_same_as(&local.template)),
                ..stack
            }),
        }?;
        stack.caveats.extend(deployed.skipped.iter().map(|skipped| format!("in the deployed template, {skipped}")));
        Ok(stack)
    }

    fn previewed(self, deployed: &Template, local: &Template, catalog: &Catalog) -> Result<Stack, TemplateError> {
        let mut next = Snapshot { resources: BTreeMap::new(), ..self.clone() };
        let defaults = local.new_defaults(deployed, &next.stack.parameters);
        next.stack.parameters.extend(defaults.iter().map(|it| (it.parameter.clone(), it.default.as_str().into())));
        // The deployed template is what says which live values are secrets, so it masks them first.
        let mut before = HashMap::new();
        for resource in self.into_stack_with(deployed, catalog)?.resources {
            before.insert(resource.logical_id.clone(), (resource.spec.type_name.clone(), resource.declared));
            next.resources.insert(resource.logical_id, resource.read);
        }
        let mut stack = next.into_stack_with(local, catalog)?;
        if !stack.resources.iter().any(|resource| before.contains_key(&resource.logical_id)) {
            return Err(TemplateError::OfAnotherStack);
        }
        for resource in &mut stack.resources {
            let type_name = &resource.spec.type_name;
            let reason = match before.get(&resource.logical_id) {
                Some((deployed_type, declared)) if deployed_type == type_name => {
                    forget_local_paths(&mut resource.declared, declared);
                    continue;
                }
                _ if type_name.starts_with("AWS::Serverless::") => GapReason::Transformed,
                _ => GapReason::New,
            };
            resource.read = ResourceRead { gap: Some(Gap::new(reason, "")), ..ResourceRead::default() };
        }
        stack.caveats = defaults.iter().map(|default| caveat(catalog.mask_key(), default)).collect();
        stack.caveats.extend(local.is_transformed().then(|| TRANSFORMED.to_owned()));
        Ok(stack)
    }
}

/// `aws cloudformation package` uploads what a path names, and puts its place in S3 there instead.
fn forget_local_paths(local: &mut Value, deployed: &Value) {
    let is_upload = deployed.as_str().is_some_and(|text| text.starts_with("s3://"))
        || ["S3Bucket", "Bucket"].iter().any(|key| deployed.get(key).is_some());
    match local {
        Value::String(text) if is_upload && !text.contains("://") => *local = Unknown::Function.value(),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| forget_local_paths(field, &deployed[name])),
        _ => {}
    }
}

const TRANSFORMED: &str = "the template has a transform, which CloudFormation expands only when it deploys: \
    AWS::Serverless resources are skipped, and what a transform generates is not seen; a check without --pre-deploy sees both";

fn caveat(key: &MaskKey, NewDefault { parameter, deployed, default }: &NewDefault) -> String {
    let [deployed, default] = [deployed, default].map(|value| {
        let mut parameters = serde_json::json!({ parameter: value });
        mask_attribute(key, "", "", &mut parameters);
        parameters[parameter].as_str().unwrap_or_default().to_owned()
    });
    format!(
        "parameter {parameter} is compared with its new default {default:?}, but a plain deploy keeps the deployed \
         value {deployed:?} (UsePreviousValue); to apply it, pass --parameters {parameter}=... or --no-previous-parameters"
    )
}
