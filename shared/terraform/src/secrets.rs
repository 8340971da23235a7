//! The secrets that a state does not mark: those that the provider's schema does, and those that nobody does.

use std::collections::HashMap;
use std::sync::LazyLock;

use driftfold_catalog::Catalog;
use driftfold_drift::StandaloneResource;
use driftfold_drift::secrets::mask_attribute;
use driftfold_drift::secrets::stored::fields_of;
use driftfold_masking::documents::rewrite_texts;
use driftfold_masking::{MaskKey, SecretTable};
use driftfold_model::StackId;
use driftfold_model::value::{for_each_leaf, is_empty, scalar_text};
use serde_json::{Map, Value};

use crate::mapping::{Mapping, squashed};

/// By type, the paths that the schema marks, with list positions left out.
static SENSITIVE: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("../data/sensitive.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.map(|(type_name, paths)| (type_name, paths.split('\t').collect())).collect()
});

/// A mark inside an attribute counts only where a value is there, or a listener without OIDC could never be compared.
pub(crate) fn marked_by_the_provider(type_name: &str, attributes: &Map<String, Value>) -> Vec<String> {
    let marked = SENSITIVE.get(type_name).into_iter().flatten().filter_map(|path| match path.split_once('.') {
        Some((name, rest)) => has_value_at(attributes.get(name)?, rest).then_some(name),
        None => Some(*path),
    });
    marked.map(str::to_owned).collect()
}

fn has_value_at(value: &Value, path: &str) -> bool {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => !is_empty(value),
        Value::Array(list) => list.iter().any(|item| has_value_at(item, path)),
        // A nested type may be a map of objects.
        Value::Object(fields) => match fields.get(name) {
            Some(field) => has_value_at(field, rest),
            None => fields.values().any(|field| field.is_object() && has_value_at(field, path)),
        },
        _ => false,
    }
}

/// Masks an instance's attributes as a stack's properties are, with the user's rules for its CloudFormation type.
pub fn mask_attributes(catalog: &Catalog, type_name: &str, attributes: &mut Map<String, Value>) {
    for (name, value) in attributes.iter_mut() {
        mask_attribute(catalog.mask_key(), type_name, name, value);
    }
    let mapping = Mapping::of(type_name);
    let Some(model_type) = mapping.map(Mapping::model_type).or_else(|| namesake(type_name)) else { return };
    let spec = catalog.get(model_type);
    if !spec.has_secrets() {
        return;
    }
    if let Some(mapping) = mapping {
        let (plain, key) = (mapping.model_of(attributes), catalog.mask_key());
        let (mut masked, mut hidden) = (plain.clone(), SecretTable::new(key.clone()));
        StandaloneResource { spec: &spec, place: &StackId::default(), physical_id: "" }.mask(&mut masked);
        hidden.learn(&plain, &masked);
        // Wherever the instance repeats it.
        for value in attributes.values_mut() {
            rewrite_texts(key, value, &|text| hidden.hides(text).then(|| key.mask(text)));
        }
    }
    for (keys, is_anywhere) in spec.secret_paths() {
        mask_along(catalog.mask_key(), attributes, &keys, is_anywhere);
    }
}

/// `AWS::CodeBuild::Project`, for `aws_codebuild_project`.
fn namesake(type_name: &str) -> Option<&'static str> {
    static BY_NAME: LazyLock<HashMap<String, &str>> =
        LazyLock::new(|| Catalog::type_names().map(|name| (squashed(name), name)).collect());
    BY_NAME.get(&squashed(type_name)).copied()
}

/// Follows a rule's path through attributes of the same names, which no mapping has to know of.
fn mask_along(key: &MaskKey, fields: &mut Map<String, Value>, path: &[&str], is_anywhere: bool) {
    let Some((first, rest)) = path.split_first() else { return };
    let singular = |name: &str| squashed(name).trim_end_matches('s').to_owned();
    for (name, value) in fields {
        let is_step = singular(name) == singular(first);
        if is_step && rest.is_empty() {
            for_each_leaf(value, &mut |leaf| {
                if let Some(text) = scalar_text(leaf).filter(|text| !text.is_empty() && !leaf.is_boolean()) {
                    *leaf = key.mask(&text).into();
                }
            });
        }
        let blocks = match value {
            Value::Array(list) => list.as_mut_slice(),
            other => std::slice::from_mut(other),
        };
        for block in blocks.iter_mut().filter_map(Value::as_object_mut) {
            if is_step {
                mask_along(key, block, rest, false);
            }
            if is_anywhere {
                mask_along(key, block, path, true);
            }
        }
    }
}

/// For a stored projection.
pub fn mask_stored_state(catalog: &Catalog, projection: &mut Value) {
    items_of(projection.get_mut("instances")).for_each(|instance| mask_stored_attributes(catalog, instance));
}

pub fn mask_stored_inventory(catalog: &Catalog, inventory: &mut Value) {
    for (model_type, holding) in inventory.get_mut("holdings").and_then(Value::as_object_mut).into_iter().flatten() {
        for item in fields_of(holding.get_mut("items")) {
            items_of(item.get_mut("views")).for_each(|view| mask_stored_attributes(catalog, view));
            if let Some(listed) = item.get_mut("listed") {
                driftfold_drift::secrets::stored::mask_model(catalog, model_type, listed);
            }
        }
    }
}

fn mask_stored_attributes(catalog: &Catalog, holder: &mut Value) {
    let type_name = holder["type"].as_str().unwrap_or_default().to_owned();
    if let Some(Value::Object(attributes)) = holder.get_mut("attributes") {
        mask_attributes(catalog, &type_name, attributes);
    }
}

fn items_of(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}
