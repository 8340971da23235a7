//! Fits a model that was built from API answers to its type's schema.

use driftfold_model::value::embedded_json;
use serde_json::{Map, Value, json};

use crate::Cursor;
use crate::type_spec::TypeSpec;

pub fn conform(spec: &TypeSpec, model: Value) -> Value {
    fitted(&spec.root(), model)
}

pub fn fitted(rules: &Cursor, value: Value) -> Value {
    let Some(shape) = rules.shape() else { return value };
    match value {
        Value::Object(tags) if shape.list && is_tag_map(rules, &tags) => {
            tags.into_iter().map(|(key, value)| json!({ "Key": key, "Value": value })).collect()
        }
        Value::Array(tags) if !shape.list && rules.is_schemas_tag_property() => as_tag_map(tags),
        Value::Array(items) => {
            let rules = rules.item(None);
            items.into_iter().filter(|item| !item.is_null()).map(|item| fitted(&rules, item)).collect()
        }
        // JSONata gives a list of one as its item.
        lone if shape.list => fitted(rules, Value::Array(vec![lone])),
        Value::Object(fields) => {
            let field = |(name, value): (String, Value)| {
                let listed = shape.properties.get_key_value(&name).map(|(listed, _)| listed);
                let listed =
                    listed.or_else(|| shape.properties.keys().find(|listed| listed.eq_ignore_ascii_case(&name)));
                let name = listed.cloned().unwrap_or(name);
                let inner = rules.key(&name);
                let is_wanted = inner.is_expected() || inner.own_clauses().next().is_some();
                (is_wanted && !value.is_null()).then(|| (name, fitted(&inner, value)))
            };
            fields.into_iter().filter_map(field).collect()
        }
        Value::String(text) if !shape.properties.is_empty() => {
            embedded_json(&text).map_or(Value::String(text), |inner| fitted(rules, inner))
        }
        scalar => scalar,
    }
}

fn is_tag_map(rules: &Cursor, fields: &Map<String, Value>) -> bool {
    let wants_pairs = rules.item(None).shape().is_some_and(|item| item.properties.contains_key("Key"));
    let is_one_pair = fields.keys().any(|name| name.eq_ignore_ascii_case("Key"))
        && fields.keys().all(|name| name.eq_ignore_ascii_case("Key") || name.eq_ignore_ascii_case("Value"));
    wants_pairs && !is_one_pair && fields.values().all(Value::is_string)
}

fn as_tag_map(tags: Vec<Value>) -> Value {
    let pair = |tag: &Value| {
        let key = tag.get("Key").or(tag.get("key"))?.as_str()?.to_owned();
        Some((key, tag.get("Value").or(tag.get("value")).cloned().unwrap_or_else(|| "".into())))
    };
    tags.iter().map(pair).collect::<Option<Value>>().unwrap_or(Value::Array(tags))
}
