//! `Fn::ForEach`, which a processed template no longer holds but a local one may.

use driftfold_model::value::scalar_text;
use serde_json::{Map, Value};

use super::resolve::Resolver;
use super::{TemplateError, has_key};

fn is_loop(key: &str) -> bool {
    key.starts_with("Fn::ForEach::")
}

pub fn has_loops(value: &Value) -> bool {
    has_key(value, &is_loop)
}

/// Replaces each loop by its body, once for each item.
pub fn expand(value: &Value, resolver: &Resolver) -> Result<Value, TemplateError> {
    let fields = match value {
        Value::Array(items) => return items.iter().map(|item| expand(item, resolver)).collect(),
        Value::Object(fields) => fields,
        scalar => return Ok(scalar.clone()),
    };
    let mut expanded = Map::new();
    for (key, field) in fields {
        if !is_loop(key) {
            expanded.insert(key.clone(), expand(field, resolver)?);
            continue;
        }
        let malformed = || TemplateError::Shape(format!("`{key}` needs a name, a known list and a mapping"));
        let Some([Value::String(name), collection, body]) = field.as_array().map(Vec::as_slice) else {
            return Err(malformed());
        };
        for item in resolver.value(collection)?.as_array().ok_or_else(malformed)? {
            let item = scalar_text(item).ok_or_else(malformed)?;
            let copy = substitute(resolver.expansion.copy(body)?, name, &item, false);
            let Value::Object(fields) = expand(&copy, resolver)? else { return Err(malformed()) };
            expanded.extend(fields);
        }
    }
    Ok(Value::Object(expanded))
}

fn substitute(value: Value, name: &str, item: &str, in_sub: bool) -> Value {
    let replace = |text: &str| {
        let letters: String = item.chars().filter(char::is_ascii_alphanumeric).collect();
        text.replace(&format!("${{{name}}}"), item).replace(&format!("&{{{name}}}"), &letters)
    };
    match value {
        Value::String(text) if in_sub => Value::from(replace(&text)),
        Value::Array(items) => items.into_iter().map(|value| substitute(value, name, item, in_sub)).collect(),
        Value::Object(fields) if fields.get("Ref").is_some_and(|target| target == name) => Value::from(item),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (replace(&key), substitute(value, name, item, key == "Fn::Sub")))
            .collect(),
        other => other,
    }
}
