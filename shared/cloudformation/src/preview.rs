//! A stack as the next deploy would have it: the deployed resources, with the template on disk.

use std::collections::{BTreeMap, HashMap, HashSet};

use driftfold_catalog::Catalog;
use driftfold_drift::NextDeploy;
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
    /// It is judged as the next deploy. Otherwise it only fills in what GetTemplate leaves out.
    pub is_compared: bool,
    /// Those of a change set. Without them, the deploy keeps the present ones, or takes a new default.
    pub parameters: Option<BTreeMap<String, Value>>,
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
            Some(local) if local.is_compared => self.with_next_deploy(deployed, local, catalog),
            _ => self.into_stack_with(deployed, catalog).map(|stack| Stack {
                is_behind_local: local.is_some_and(|local| !deployed.declares_the_same_as(&local.template)),
                ..stack
            }),
        }?;
        stack.caveats.extend(deployed.skipped.iter().map(|skipped| format!("in the deployed template, {skipped}")));
        Ok(stack)
    }

    fn with_next_deploy(
        self,
        deployed: &Template,
        next_deploy: &Local,
        catalog: &Catalog,
    ) -> Result<Stack, TemplateError> {
        let (local, mut next) = (&next_deploy.template, Snapshot { resources: BTreeMap::new(), ..self.clone() });
        let mut defaults = Vec::new();
        match &next_deploy.parameters {
            Some(parameters) => next.stack.parameters.extend(parameters.clone()),
            None => defaults = local.new_defaults(deployed, &next.stack.parameters),
        }
        next.stack.parameters.extend(defaults.iter().map(|it| (it.parameter.clone(), it.default.as_str().into())));
        // The deployed template is what says which live values are secrets, so it masks them first.
        let (mut present, mut before) = (self.into_stack_with(deployed, catalog)?, HashMap::new());
        for resource in &present.resources {
            before.insert(&resource.logical_id, (&resource.spec.type_name, &resource.declared));
            let read = ResourceRead { references: BTreeMap::new(), ..resource.read.clone() };
            next.resources.insert(resource.logical_id.clone(), read);
        }
        let mut stack = next.into_stack_with(local, catalog)?;
        let is_expanded = !local.needs_transform();
        if is_expanded && !stack.resources.iter().any(|resource| before.contains_key(&resource.logical_id)) {
            return Err(TemplateError::OfAnotherStack);
        }
        for resource in &mut stack.resources {
            let type_name = &resource.spec.type_name;
            let reason = match before.get(&resource.logical_id) {
                Some((deployed_type, declared)) if *deployed_type == type_name => {
                    forget_local_paths(&mut resource.declared, declared);
                    continue;
                }
                _ if type_name.starts_with("AWS::Serverless::") => GapReason::Transformed,
                _ => GapReason::New,
            };
            resource.read = ResourceRead { gap: Some(Gap::new(reason, "")), ..ResourceRead::default() };
        }
        let kept: HashSet<&String> = stack.resources.iter().map(|resource| &resource.logical_id).collect();
        // What a transform generates is in the deployed template alone.
        let is_deleted = |id: &&String| is_expanded && !kept.contains(id) && !deployed.retains(id);
        let deleted = before.into_keys().filter(is_deleted).cloned().collect();
        present.caveats = defaults.iter().map(|default| caveat(catalog.mask_key(), default)).collect();
        present.next_deploy = Some(Box::new(NextDeploy { stack, deleted }));
        Ok(present)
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
