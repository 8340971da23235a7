//! What each mask stands for, so that a revert can send AWS the real value. It lives in memory alone.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use serde_json::Value;

use super::{hidden_parts, mask};
use crate::snapshot::ResourceRead;
use crate::unknown::Unknown;
use crate::value::{for_each_leaf, scalar_text};

/// A shorter secret would be found by chance in any message.
const SHORTEST_SCRUBBED: usize = 4;

/// It cannot be serialised, and prints as nothing.
#[derive(Default)]
pub struct Vault {
    /// By the whole masked text.
    plain: HashMap<String, Value>,
    /// What each mask in those texts hides.
    secrets: BTreeSet<String>,
}

impl Vault {
    /// `masked` is `plain` after masking, which never changes a value's shape.
    pub(crate) fn learn(&mut self, plain: &Value, masked: &Value) {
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
                self.secrets.extend(hidden_parts(text, &whole).unwrap_or(vec![&whole]).into_iter().map(str::to_owned));
            }
            _ => {}
        }
    }

    pub(crate) fn learn_read(&mut self, plain: &ResourceRead, masked: &ResourceRead) {
        self.learn(&plain.physical_id.clone().into(), &masked.physical_id.clone().into());
        plain.live.iter().zip(&masked.live).for_each(|(plain, masked)| self.learn(plain, masked));
        let [plain, masked] = [plain, masked].map(|read| read.children.values().flat_map(|listing| &listing.found));
        for (plain, masked) in plain.zip(masked) {
            self.learn(&plain.id.as_str().into(), &masked.id.as_str().into());
            self.learn(&plain.live, &masked.live);
        }
    }

    /// A mask from a baseline or a snapshot may be of a value that we have never seen, and then it stays.
    pub(crate) fn reveal(&self, value: &Value) -> Value {
        let mut plain = value.clone();
        for_each_leaf(&mut plain, &mut |leaf| {
            if let Some(known) = leaf.as_str().and_then(|text| self.plain.get(text)) {
                *leaf = known.clone();
            }
        });
        plain
    }

    /// For a message from AWS, which may quote what it was sent.
    pub fn scrub(&self, message: &str) -> String {
        let mut secrets: Vec<_> = self.secrets.iter().filter(|text| text.len() >= SHORTEST_SCRUBBED).collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.iter().fold(message.to_owned(), |message, secret| {
            let quoted = Value::from(secret.as_str()).to_string();
            message.replace(secret.as_str(), &mask(secret)).replace(&quoted[1..quoted.len() - 1], &mask(secret))
        })
    }
}

impl fmt::Debug for Vault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Vault").finish_non_exhaustive()
    }
}
