//! Types and helpers for the arguments and results of functions.

use std::ops::Deref;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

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

/// Calls a function by its name, as a rule would.
#[cfg(test)]
pub(super) fn call<const N: usize>(name: &str, arguments: [Value; N]) -> Value {
    crate::functions::find(name).unwrap()(arguments.into()).unwrap()
}
