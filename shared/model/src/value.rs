//! Small operations on JSON values.

use std::borrow::Cow;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// Up to this many fields, comparing their names is quicker than hashing one.
const FEW_FIELDS: usize = 48;

/// As [`Value::get`], for the loops in which a check spends its time.
pub fn field_of<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    field_in(object.as_object()?, name)
}

pub fn field_in<'v>(fields: &'v Map<String, Value>, name: &str) -> Option<&'v Value> {
    if fields.len() > FEW_FIELDS {
        return fields.get(name);
    }
    fields.iter().find(|(other, _)| *other == name).map(|(_, value)| value)
}

/// AWS says "nothing" as null, `""`, `[]`, `{}`, or a nest of those.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.iter().all(is_empty),
        Value::Object(fields) => fields.values().all(is_empty),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// A scalar as CloudFormation would write it.
pub fn scalar_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(Cow::Borrowed(text)),
        Value::Bool(switch) => Some(Cow::Borrowed(if *switch { "true" } else { "false" })),
        Value::Number(number) => Some(Cow::Owned(match number.as_f64() {
            Some(float) if number.is_f64() => float.to_string(),
            _ => number.to_string(),
        })),
        _ => None,
    }
}

pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::String(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
        other => other.as_f64(),
    }
}

pub fn as_switch(value: &Value) -> Option<bool> {
    match value {
        Value::String(text) if text.eq_ignore_ascii_case("true") => Some(true),
        Value::String(text) if text.eq_ignore_ascii_case("false") => Some(false),
        other => other.as_bool(),
    }
}

/// Equal scalars, whichever side spells a number or a switch as text.
pub fn same_scalar(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Bool(switch), other) | (other, Value::Bool(switch)) => as_switch(other) == Some(*switch),
        (Value::Number(a), Value::Number(b)) if !a.is_f64() && !b.is_f64() => a == b,
        (Value::Number(number), other) | (other, Value::Number(number)) => number.as_f64() == as_number(other),
        (Value::String(a), Value::String(b)) => a == b || as_switch(left).is_some_and(|s| as_switch(right) == Some(s)),
        _ => false,
    }
}

/// A list's items, or a lone value as a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        other => std::slice::from_ref(other),
    }
}

/// The object or list that a string holds as JSON text.
pub fn embedded_json(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok()).flatten()
}

/// Whether `test` holds for any scalar in `value`.
pub fn any_leaf<'v>(value: &'v Value, test: &mut impl FnMut(&'v Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| any_leaf(item, test)),
        Value::Object(fields) => fields.values().any(|field| any_leaf(field, test)),
        leaf => test(leaf),
    }
}

pub fn for_each_leaf(value: &mut Value, change: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_leaf(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| for_each_leaf(field, change)),
        leaf => change(leaf),
    }
}

/// A copy with keys in order, so that equal values are written alike.
pub fn sorted(value: &Value) -> Value {
    let mut copy = value.clone();
    copy.sort_all_objects();
    copy
}

/// A whole number loses its fraction, so that it is written `5` and not `5.0`.
pub fn from_float(float: f64) -> Value {
    if float == (float as i64) as f64 { (float as i64).into() } else { float.into() }
}

/// The first `digits` hex digits of the text's SHA-256.
pub fn short_digest(text: impl AsRef<[u8]>, digits: usize) -> String {
    let mut hasher = Hasher::default();
    hasher.add(text.as_ref());
    hasher.short_hex(digits)
}

/// SHA-256, for content that comes in pieces.
#[derive(Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn hex(self) -> String {
        hex::encode(self.0.finalize())
    }

    pub fn short_hex(self, digits: usize) -> String {
        let digest = self.0.finalize();
        let mut hex = hex::encode(&digest[..digits.div_ceil(2).min(digest.len())]);
        hex.truncate(digits);
        hex
    }
}

/// Such as `subnet-0a1b2c3d`.
pub fn is_hex_id(text: &str) -> bool {
    text.rsplit_once('-').is_some_and(|(_, id)| id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
