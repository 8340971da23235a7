//! Masks what a stored document holds in the clear, because it is older than the rule that makes it a secret.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use driftfold_catalog::Catalog;
use driftfold_masking::SecretTable;
use driftfold_masking::documents::rewrite_texts;
use driftfold_masking::masks::has_mask;
use driftfold_model::path::{Selector, selectors};
use driftfold_model::unknown::{BASE64_LABEL, mark_unknowns, spelled_out};
use driftfold_model::value::for_each_leaf;
use serde_json::{Value, json};

use super::no_echo::mask_no_echo_values_of;
use super::ruled::{mask_ruled, mask_text};

/// A shorter secret would be found by chance in values that have nothing to do with it.
const MIN_TRACED_LENGTH: usize = 6;

/// Masks a whole model of the type that is named.
pub type ModelMasker<'m> = &'m dyn Fn(&str, &mut Value);

pub fn mask_model(catalog: &Catalog, type_name: &str, model: &mut Value) {
    mask_ruled(&catalog.get(type_name), &mut Value::Null, Some(model));
}

/// Format 1 encoded a masked text again where its secret had been in base64. That would hide the mask from its key.
pub fn decode_masks(document: &mut Value) {
    for_each_leaf(document, &mut |leaf| {
        let decoded = leaf.as_str().and_then(|text| String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok());
        if let Some(text) = decoded.filter(|text| has_mask(text)) {
            *leaf = format!("{BASE64_LABEL}{text}").into();
        }
    });
}

/// `learned` is given what was hidden. A finding about the same value has too little around it to tell.
pub fn mask_baseline(catalog: &Catalog, baseline: &mut Value, learned: &mut SecretTable) {
    for entry in fields_of(baseline.get_mut("resources")) {
        let type_name = entry["resourceType"].as_str().unwrap_or_default().to_owned();
        let (spec, mut declared, plain) = (catalog.get(&type_name), entry["declared"].clone(), entry["live"].clone());
        let mut live = plain.clone();
        mark_unknowns(&mut declared);
        mask_no_echo_values_of(&spec, &declared, &mut live);
        mask_ruled(&spec, &mut declared, Some(&mut live));
        learned.learn(&plain, &live);
        let Some(entry) = entry.as_object_mut() else { continue };
        entry.extend([("declared".to_owned(), spelled_out(&declared)), ("live".to_owned(), live)]);
        let mask = |type_name: &str, model: &mut Value| mask_model(catalog, type_name, model);
        for (path, value) in entry.get_mut("kept").and_then(Value::as_object_mut).into_iter().flatten() {
            mask_at(&mask, &type_name, path, value);
            scrub(value, learned);
        }
        for (child_type, children) in entry.get_mut("children").and_then(Value::as_object_mut).into_iter().flatten() {
            fields_of(children.get_mut("models")).for_each(|model| mask(child_type, model));
        }
    }
}

/// Masks the values of each finding and each op, wherever they are in the document.
pub fn mask_findings(document: &mut Value, mask: ModelMasker, learned: &SecretTable) {
    let about = if document.get("action").is_some() { &document["finding"] } else { &*document };
    if let (Some(type_name), Some(path)) = (about["resourceType"].as_str(), about["path"].as_str()) {
        let entry = about["attributeKey"].as_str().map(|key| format!("[{key}]")).unwrap_or_default();
        let (type_name, path) = (type_name.to_owned(), format!("{path}{entry}"));
        let mask_fields = |object: &mut Value, path: &str| {
            for name in ["desired", "actual", "recorded", "value"] {
                if let Some(value) = object.get_mut(name) {
                    mask_at(mask, &type_name, path, value);
                    scrub(value, learned);
                }
            }
        };
        mask_fields(document, &path);
        for element in fields_of(document.get_mut("arrayDelta")).filter_map(Value::as_array_mut).flatten() {
            mask_fields(element, &format!("{path}.0"));
        }
        if let Some(Value::String(label)) = document.get_mut("constructPath") {
            mask_text(learned.key(), label);
        }
        return document.get_mut("finding").into_iter().for_each(|finding| mask_findings(finding, mask, learned));
    }
    match document {
        Value::Array(items) => items.iter_mut().for_each(|item| mask_findings(item, mask, learned)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mask_findings(field, mask, learned)),
        _ => {}
    }
}

pub fn fields_of(object: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    object.and_then(Value::as_object_mut).into_iter().flat_map(|fields| fields.values_mut())
}

/// Puts the value where its path says in a model that has nothing else, and masks that.
fn mask_at(mask: ModelMasker, type_name: &str, path: &str, value: &mut Value) {
    let (mut model, mut pointer) = (value.take(), String::new());
    for step in selectors(path).collect::<Vec<_>>().into_iter().rev() {
        let segment;
        (model, segment) = match step {
            Selector::Key(name) if name.parse::<usize>().is_err() => {
                (json!({ name: model }), name.replace('~', "~0").replace('/', "~1"))
            }
            Selector::Identity(name) if !model.is_object() => {
                (json!([{ "Key": name, "Value": model }]), "0/Value".into())
            }
            _ => (json!([model]), "0".into()),
        };
        pointer = format!("/{segment}{pointer}");
    }
    mask(type_name, &mut model);
    *value = model.pointer_mut(&pointer).map(Value::take).unwrap_or_default();
}

fn scrub(value: &mut Value, learned: &SecretTable) {
    let is_learned = |text: &str| text.len() >= MIN_TRACED_LENGTH && learned.hides(text);
    rewrite_texts(learned.key(), value, &|text| is_learned(text).then(|| learned.key().mask(text)));
}
