//! Types and helpers for the arguments and results of functions.

use std::borrow::Cow;
use std::ops::Deref;

use driftfold_model::value::scalar_text;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

/// A list as JSONata or a template passes it: absent when empty, and perhaps a lone item.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct List<T>(pub Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match Option::<Value>::deserialize(deserializer)? {
            None => Vec::new(),
            Some(Value::Array(items)) => items,
            Some(item) => vec![item],
        };
        items.into_iter().map(serde_json::from_value).collect::<Result<_, _>>().map(Self).map_err(D::Error::custom)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Drops the null members at any depth, which `json!` makes of absent values.
pub(super) fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            let present = fields.into_iter().filter(|(_, field)| !field.is_null());
            present.map(|(name, field)| (name, without_nulls(field))).collect()
        }
        scalar => scalar,
    }
}

/// None unless the value is an object.
pub(super) fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// `base` with the members of `changes` that are not null. What is not an object counts as an empty one.
pub(super) fn overlay(base: Value, changes: Value) -> Value {
    let mut merged = if let Value::Object(fields) = base { fields } else { Map::new() };
    if let Value::Object(changes) = changes {
        merged.extend(changes.into_iter().filter(|(_, value)| !value.is_null()));
    }
    merged.into()
}

/// Drops an object's own null members, and leaves what they hold as it is.
pub(super) fn present(object: Value) -> Value {
    overlay(Value::Null, object)
}

/// A copy of an object without those members.
pub(super) fn omit(object: &Value, names: &[&str]) -> Value {
    let kept = members(object).filter(|(name, _)| !names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

pub(super) fn or<'v>(value: &'v Value, default: &'v Value) -> &'v Value {
    if value.is_null() { default } else { value }
}

/// Empty unless the value is a scalar.
pub(super) fn text(value: &Value) -> Cow<'_, str> {
    scalar_text(value).unwrap_or_default()
}

/// As a condition in JSONata takes it.
pub(super) fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(switch) => *switch,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => items.iter().any(is_truthy),
        Value::Object(fields) => !fields.is_empty(),
    }
}

/// That member of each item, or `None` if no item has it.
pub(super) fn pluck<'v>(items: impl IntoIterator<Item = &'v Value>, name: &str) -> Option<Vec<&'v Value>> {
    let values: Vec<&Value> = items.into_iter().filter_map(|item| item.get(name)).collect();
    (!values.is_empty()).then_some(values)
}

/// Seconds since 1970 as `2026-01-01T00:00:00`.
pub(super) fn utc_time(seconds: &Value) -> Option<String> {
    let time = chrono::DateTime::from_timestamp(seconds.as_f64()? as i64, 0)?;
    Some(time.format("%Y-%m-%dT%H:%M:%S").to_string())
}

/// Calls a function by its name, as a rule would.
#[cfg(test)]
pub(super) fn call<const N: usize>(name: &str, arguments: [Value; N]) -> Value {
    crate::functions::find(name).unwrap()(arguments.into()).unwrap()
}
