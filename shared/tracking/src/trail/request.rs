//! What is taken from a call's request: the texts that may name a resource, and digests of what it set.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_catalog::trail;
use driftfold_model::value::{items, scalar_text, short_digest};
use serde_json::Value;

/// Bounds what one record can cost.
const MAX_PARTS: usize = 500;
/// A longer number may be someone's identifier or code.
const MAX_NUMBER_LENGTH: usize = 8;
const MAX_PATH_STEPS: usize = 8;
/// Stands among the keys of a request that says which tags or elements it is about.
pub(super) const NAMES_ELEMENTS: &str = "[]";

/// For each key, those of its values that are numbers or switches. All are digests.
pub(super) type Keys = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
pub(super) struct Request<'r> {
    pub keys: Keys,
    pub texts: Vec<&'r str>,
}

impl<'r> Request<'r> {
    pub fn collect(&mut self, value: &'r Value) {
        match value {
            Value::String(text) if self.texts.len() < MAX_PARTS => self.texts.push(text),
            Value::Array(list) => list.iter().for_each(|item| self.collect(item)),
            Value::Object(fields) => {
                for (key, field) in fields.iter().take(MAX_PARTS.saturating_sub(self.keys.len())) {
                    self.keys.entry(key_digest(key)).or_default().extend(plain_digest(field));
                    self.collect_names_in_value(key, field);
                    match trail::is_irrelevant(key) {
                        true => self.collect_keys(field),
                        false => self.collect(field),
                    }
                }
            }
            _ => {}
        }
    }

    fn collect_keys(&mut self, value: &'r Value) {
        let texts = self.texts.len();
        self.collect(value);
        self.texts.truncate(texts);
    }

    /// Some requests name a property, a tag or an element in a value, as `attributeName` or `tagKeys` does.
    fn collect_names_in_value(&mut self, key: &str, value: &Value) {
        let is_any_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(key));
        let is_of_element = is_any_of(&["key", "policyArn", "policyName", "tagKeys", "tagKey"]);
        if is_of_element || is_any_of(&["tags"]) && value.is_object() {
            self.keys.entry(key_digest(NAMES_ELEMENTS)).or_default();
        }
        let texts = items(value).iter().filter_map(Value::as_str).take(MAX_PARTS);
        for text in texts.filter(|_| is_of_element || is_any_of(&["attributeName", "path"])) {
            let names = text.split('/').filter(|_| key == "path").take(MAX_PATH_STEPS).chain([text]);
            names.for_each(|name| _ = self.keys.entry(key_digest(name)).or_default());
        }
    }
}

pub(super) fn key_digest(key: &str) -> String {
    short_digest(key.to_lowercase(), 6)
}

/// Of a whole number or a switch, whether or not it is written as text.
pub(super) fn plain_digest(value: &Value) -> Option<String> {
    let text = scalar_text(value)?.to_lowercase();
    let is_plain = text.parse::<bool>().is_ok() || text.len() <= MAX_NUMBER_LENGTH && text.parse::<i64>().is_ok();
    is_plain.then(|| short_digest(text, 3))
}
