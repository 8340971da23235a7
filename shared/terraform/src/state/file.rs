//! A state file of version 4.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_catalog::Catalog;
use driftfold_model::value::items;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{StateError, address, provider_name};
use crate::projection::{Instance, Projection};

#[derive(Deserialize)]
pub(super) struct State {
    lineage: Option<String>,
    serial: Option<u64>,
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    module: Option<String>,
    mode: crate::state::Mode,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    provider: Option<String>,
    instances: Option<Vec<Object>>,
}

#[derive(Deserialize)]
struct Object {
    #[serde(default)]
    index_key: Value,
    status: Option<String>,
    deposed: Option<String>,
    /// OpenTofu puts it here when a provider has `for_each`.
    provider: Option<String>,
    attributes: Option<Map<String, Value>>,
    /// Of an instance that was last written by Terraform 0.11.
    attributes_flat: Option<BTreeMap<String, String>>,
    sensitive_attributes: Option<Vec<Value>>,
}

pub(super) fn project(state: State, catalog: &Catalog) -> Result<Projection, StateError> {
    let mut instances = Vec::new();
    for resource in state.resources.into_iter().filter(|resource| resource.mode == crate::state::Mode::Managed) {
        let (module, type_name, name, provider) =
            (&resource.module, &resource.type_name, &resource.name, &resource.provider);
        for object in resource.instances.unwrap_or_default() {
            let (flat, nested) = unflattened(object.attributes_flat.unwrap_or_default());
            let attributes = object.attributes.unwrap_or(flat);
            let instance = Instance {
                address: address(module.as_deref().unwrap_or_default(), type_name, name, &object.index_key),
                type_name: type_name.clone(),
                provider: provider_name(
                    object.provider.as_ref().or(provider.as_ref()).map_or("", String::as_str),
                    type_name,
                ),
                tainted: object.status.as_deref() == Some("tainted"),
                deposed: object.deposed,
                redacted: marked(&object.sensitive_attributes.unwrap_or_default(), &attributes),
                clamped: nested,
                attributes,
            };
            instances.push(instance.projected(catalog)?);
        }
    }
    Ok(Projection { lineage: state.lineage, serial: state.serial, instances })
}

/// The top-level attribute of each path. A path that names none could be of any, so it marks them all.
fn marked(paths: &[Value], attributes: &Map<String, Value>) -> BTreeSet<String> {
    let top = |path: &Value| {
        let step = &items(path).first().unwrap_or(path)["value"];
        step.as_str().or(step["value"].as_str()).map(str::to_owned)
    };
    paths.iter().map(top).collect::<Option<_>>().unwrap_or_else(|| attributes.keys().cloned().collect())
}

/// The plain attributes, and the names of the others, whose shapes only the provider of that time knew.
fn unflattened(flat: BTreeMap<String, String>) -> (Map<String, Value>, BTreeSet<String>) {
    let (nested, plain): (Vec<_>, Vec<_>) = flat.into_iter().partition(|(key, _)| key.contains('.'));
    let names = nested.iter().filter_map(|(key, _)| key.split('.').next()).map(str::to_owned);
    (plain.into_iter().map(|(key, text)| (key, text.into())).collect(), names.collect())
}
