//! The output of `show -json`.

use driftfold_catalog::Catalog;
use driftfold_model::value::any_leaf;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{Mode, StateError, address, provider_name};
use crate::projection::{Instance, Projection};

/// Other commands' JSON has a `format_version` too, and must not pass for a state with nothing in it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Empty {
    #[serde(rename = "format_version")]
    _format: IgnoredAny,
    #[serde(rename = "terraform_version")]
    _terraform: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct Shown {
    values: Values,
}

#[derive(Deserialize)]
struct Values {
    root_module: Module,
}

#[derive(Deserialize)]
struct Module {
    address: Option<String>,
    resources: Option<Vec<Resource>>,
    child_modules: Option<Vec<Module>>,
}

/// Its own `address` is not used: before Terraform 0.13, that lacked the module and the index.
#[derive(Deserialize)]
struct Resource {
    mode: Mode,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    #[serde(default)]
    index: Value,
    provider_name: Option<String>,
    tainted: Option<bool>,
    deposed_key: Option<String>,
    values: Option<Map<String, Value>>,
    #[serde(default)]
    sensitive_values: Value,
}

pub(super) fn project(shown: Shown, catalog: &Catalog) -> Result<Projection, StateError> {
    let (mut instances, mut modules) = (Vec::new(), vec![shown.values.root_module]);
    while let Some(module) = modules.pop() {
        for resource in module.resources.unwrap_or_default().into_iter().filter(|it| it.mode == Mode::Managed) {
            let (attributes, marks) = (resource.values.unwrap_or_default(), &resource.sensitive_values);
            let is_marked = |name: &&String| *marks == true || any_leaf(&marks[name], &mut |leaf| *leaf == true);
            let instance = Instance {
                address: address(
                    module.address.as_deref().unwrap_or_default(),
                    &resource.type_name,
                    &resource.name,
                    &resource.index,
                ),
                provider: provider_name(resource.provider_name.as_deref().unwrap_or_default(), &resource.type_name),
                type_name: resource.type_name,
                tainted: resource.tainted.unwrap_or_default(),
                deposed: resource.deposed_key,
                redacted: attributes.keys().filter(is_marked).cloned().collect(),
                attributes,
                ..Instance::default()
            };
            instances.push(instance.projected(catalog)?);
        }
        modules.extend(module.child_modules.unwrap_or_default().into_iter().rev());
    }
    Ok(Projection { instances, ..Projection::default() })
}
