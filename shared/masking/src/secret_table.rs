//! What each mask stands for, so that a revert can send AWS the real value. It lives in memory alone.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use driftfold_model::unknown::Unknown;
use driftfold_model::value::{embedded_json, for_each_leaf, scalar_text};
use serde_json::Value;

use crate::key::MaskKey;
use crate::masks::{has_mask, hidden_parts, replace_masks};

/// A shorter secret would be found by chance in any message.
const MIN_SCRUBBED_LENGTH: usize = 4;

/// It cannot be serialised, and prints as nothing.
pub struct SecretTable {
    key: MaskKey,
    /// By the whole masked text.
    plain: HashMap<String, Value>,
    /// By each mask in those texts.
    secrets: HashMap<String, String>,
    /// The other way round. With no key, two secrets may have one mask.
    masks: HashMap<String, String>,
}

impl SecretTable {
    pub fn new(key: MaskKey) -> Self {
        Self { key, plain: HashMap::new(), secrets: HashMap::new(), masks: HashMap::new() }
    }

    pub fn key(&self) -> &MaskKey {
        &self.key
    }

    /// Whether some mask stands for this very text.
    pub fn hides(&self, text: &str) -> bool {
        self.masks.contains_key(text)
    }

    /// `masked` is `plain` after masking, which never changes a value's shape.
    pub fn learn(&mut self, plain: &Value, masked: &Value) {
        match (plain, masked) {
            (Value::Object(plain), Value::Object(masked)) => {
                plain.values().zip(masked.values()).for_each(|(plain, masked)| self.learn(plain, masked));
            }
            (Value::Array(plain), Value::Array(masked)) => {
                plain.iter().zip(masked).for_each(|(plain, masked)| self.learn(plain, masked));
            }
            (_, Value::String(text)) if plain != masked && Unknown::whole(masked).is_none() => {
                self.plain.entry(text.clone()).or_insert_with(|| plain.clone());
                let whole = scalar_text(plain).unwrap_or_default();
                if let Some((plain, masked)) = embedded_json(text).and_then(|it| Some((embedded_json(&whole)?, it))) {
                    return self.learn(&plain, &masked);
                }
                let parts = match hidden_parts(text, &whole) {
                    Some(parts) => parts.into_iter().map(|(mask, part)| (text[mask.at].to_owned(), part)).collect(),
                    None => vec![(self.key.mask(&whole), &*whole)],
                };
                for (mask, secret) in parts {
                    self.secrets.insert(mask.clone(), secret.to_owned());
                    self.masks.insert(secret.to_owned(), mask);
                }
            }
            _ => {}
        }
    }

    /// A mask from a baseline or a snapshot may be of a value that we have never seen, and then it stays.
    /// With no key, none is revealed.
    pub fn reveal(&self, value: &Value) -> Value {
        let mut plain = value.clone();
        for_each_leaf(&mut plain, &mut |leaf| {
            if let Some(known) = leaf.as_str().filter(|_| !self.key.is_missing()).and_then(|text| self.revealed(text)) {
                *leaf = known;
            }
        });
        plain
    }

    fn revealed(&self, text: &str) -> Option<Value> {
        if let Some(known) = self.plain.get(text) {
            return Some(known.clone());
        } else if !has_mask(text) {
            return None;
        } else if let Some(document) = embedded_json(text) {
            return Some(self.reveal(&document).to_string().into());
        }
        match replace_masks(text, |mask| self.secrets.get(&text[mask.at.clone()]).cloned()) {
            Cow::Owned(revealed) => Some(revealed.into()),
            Cow::Borrowed(_) => None,
        }
    }

    /// For a message from AWS, which may quote what it was sent.
    pub fn scrub(&self, message: &str) -> String {
        let mut secrets: Vec<_> = self.masks.iter().filter(|(text, _)| text.len() >= MIN_SCRUBBED_LENGTH).collect();
        secrets.sort_by_key(|(secret, _)| (std::cmp::Reverse(secret.len()), *secret));
        secrets.iter().fold(message.to_owned(), |message, (secret, mask)| {
            let quoted = Value::from(secret.as_str()).to_string();
            message.replace(secret.as_str(), mask).replace(&quoted[1..quoted.len() - 1], mask)
        })
    }
}

impl fmt::Debug for SecretTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("SecretTable").finish_non_exhaustive()
    }
}
