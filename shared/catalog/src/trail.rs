//! What `data/trail.toml` says of each service.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use driftfold_model::Partition;
use serde::Deserialize;

#[derive(Default, Deserialize)]
struct Services {
    asides: Vec<String>,
    noisy: Vec<String>,
    global: BTreeMap<String, String>,
    same: BTreeMap<String, String>,
    setters: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    deleters: BTreeMap<String, Vec<String>>,
    named_by: BTreeMap<String, Vec<String>>,
    qualified_by: BTreeMap<String, Vec<String>>,
}

static SERVICES: LazyLock<Services> =
    LazyLock::new(|| toml::from_str(include_str!("../data/trail.toml")).unwrap_or_default());

/// The one spelling of a service that is named in a resource type, an ARN or an event.
pub fn canonical(name: &str) -> String {
    let name = name.to_lowercase().replace('-', "");
    let name = name.strip_suffix("v2").unwrap_or(&name);
    SERVICES.same.get(name).map_or(name, String::as_str).to_owned()
}

pub fn of_type(type_name: &str) -> String {
    canonical(type_name.split("::").nth(1).unwrap_or_default())
}

pub fn is_global(service: &str) -> bool {
    SERVICES.global.contains_key(service)
}

pub fn is_irrelevant(key: &str) -> bool {
    SERVICES.asides.iter().any(|aside| aside.eq_ignore_ascii_case(key))
}

/// A routine call that deletes a resource starts no check, but may still be the cause of a finding.
pub fn is_noisy(operation: &str) -> bool {
    let fits =
        |noisy: &String| noisy.strip_suffix('*').map_or(noisy == operation, |start| operation.starts_with(start));
    SERVICES.noisy.iter().any(fits) && !SERVICES.deleters.values().flatten().any(|deleter| deleter == operation)
}

pub fn setters(service: &str, property: &str) -> Option<&'static [String]> {
    Some(SERVICES.setters.get(service)?.get(property)?)
}

pub fn deleters(type_name: &str) -> Option<&'static [String]> {
    Some(SERVICES.deleters.get(type_name)?)
}

pub fn naming_properties(type_name: &str) -> &'static [String] {
    SERVICES.named_by.get(type_name).map_or(&[], Vec::as_slice)
}

pub fn qualifying_properties(type_name: &str) -> &'static [String] {
    SERVICES.qualified_by.get(type_name).map_or(&[], Vec::as_slice)
}

/// The region whose event history has the calls on such a resource of a stack in `region`.
pub fn recorded_in<'r>(type_name: &str, region: &'r str) -> &'r str {
    let global = SERVICES.global.get(&of_type(type_name)).filter(|_| Partition::of(region).name == "aws");
    global.map_or(region, String::as_str)
}
