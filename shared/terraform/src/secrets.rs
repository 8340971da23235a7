//! The secrets that a state does not mark: those that the provider's schema does, and those that nobody does.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use driftfold_drift::value::{for_each_leaf, is_empty};
use driftfold_drift::{Alone, StackId, mask, masked_by_name, names_a_secret};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Mapping;

/// By type, the paths that the schema marks, with list positions left out.
static SENSITIVE: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("../data/sensitive.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.map(|(type_name, paths)| (type_name, paths.split('\t').collect())).collect()
});

#[derive(Default, Deserialize)]
struct Masked {
    texts: Vec<String>,
    variables: Vec<String>,
    attributes: BTreeMap<String, Vec<String>>,
    plain: BTreeMap<String, Vec<String>>,
}

static MASKED: LazyLock<Masked> =
    LazyLock::new(|| toml::from_str(include_str!("../data/masked.toml")).unwrap_or_default());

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

pub(crate) fn mask_unmarked(type_name: &str, name: &str, value: &mut Value) {
    let is_in =
        |list: &BTreeMap<String, Vec<String>>| list.get(type_name).is_some_and(|all| all.iter().any(|it| it == name));
    if is_in(&MASKED.attributes) {
        for_each_leaf(value, &mut mask_text);
    } else if !is_in(&MASKED.plain) {
        mask_under(name, value, true);
    }
}

/// Masks each text that the rules of the type's model call a secret, wherever the instance repeats it.
pub(crate) fn mask_as_in_a_stack(type_name: &str, attributes: &mut Map<String, Value>) {
    let Some(mapping) = Mapping::of(type_name).filter(|mapping| mapping.knowledge.has_secrets()) else { return };
    let (mut model, mut secrets) = (mapping.model_of(attributes), HashSet::new());
    for_each_leaf(&mut model, &mut |leaf| secrets.extend(leaf.as_str().map(str::to_owned)));
    Alone { knowledge: &mapping.knowledge, place: &StackId::default(), physical_id: "" }.mask(&mut model);
    for_each_leaf(&mut model, &mut |leaf| _ = leaf.as_str().map(|text| secrets.remove(text)));
    for value in attributes.values_mut().filter(|_| !secrets.is_empty()) {
        for_each_leaf(value, &mut |leaf| {
            if leaf.as_str().is_some_and(|text| secrets.contains(text)) {
                mask_text(leaf);
            }
        });
    }
}

fn mask_text(value: &mut Value) {
    if let Some(text) = value.as_str().filter(|text| !text.is_empty()) {
        *value = mask(text).into();
    }
}

/// JSON text is looked into once, which bounds the depth.
fn mask_under(name: &str, value: &mut Value, may_parse: bool) {
    let is_in = |names: &[String]| {
        let letters = || name.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase());
        names.iter().any(|known| known.bytes().eq(letters()))
    };
    match value {
        Value::String(_) if is_in(&MASKED.texts) => mask_text(value),
        Value::String(text) => {
            let is_json = may_parse && text.trim_start().starts_with(['[', '{']) && !names_a_secret(name);
            match is_json.then(|| serde_json::from_str::<Value>(text).ok()).flatten() {
                Some(plain) => {
                    let mut masked = plain.clone();
                    mask_under(name, &mut masked, false);
                    if masked != plain {
                        *text = masked.to_string();
                    }
                }
                None => masked_by_name(name, text).into_iter().for_each(|masked| *text = masked),
            }
        }
        Value::Array(list) => {
            let holds_variables = is_in(&MASKED.variables);
            for item in list {
                match item {
                    Value::Object(fields) => mask_fields(fields, holds_variables, may_parse),
                    item => mask_under(name, item, may_parse),
                }
            }
        }
        Value::Object(fields) => {
            fields.values_mut().filter(|_| is_in(&MASKED.variables)).for_each(mask_text);
            mask_fields(fields, false, may_parse);
        }
        _ => {}
    }
}

/// The `value` of a pair is masked if the pair is a variable, or if its name suggests a secret.
fn mask_fields(fields: &mut Map<String, Value>, is_a_variable: bool, may_parse: bool) {
    let is_named = |(key, field): (&String, &Value)| {
        ["name", "key"].iter().any(|it| key.eq_ignore_ascii_case(it)) && field.as_str().is_some_and(names_a_secret)
    };
    let is_secret_pair = is_a_variable || fields.iter().any(is_named);
    for (key, field) in fields {
        match is_secret_pair && key.eq_ignore_ascii_case("value") {
            true => for_each_leaf(field, &mut mask_text),
            false => mask_under(key, field, may_parse),
        }
    }
}
