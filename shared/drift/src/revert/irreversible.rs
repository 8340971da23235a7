//! The writes that the history cannot undo.

use std::collections::HashMap;
use std::fmt;

use driftfold_masking::masks::masks_in;
use driftfold_model::value::any_leaf;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::literal::placeholder_in;
use super::refusal::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Irreversible {
    Deletion,
    /// A secret is overwritten or removed.
    Secret,
}

impl Irreversible {
    /// Of changing a masked model from `before` to `after`.
    pub(super) fn of_update(before: &Value, after: &Value) -> Option<Self> {
        let (before, after) = (count_masks(before), count_masks(after));
        let is_lost = |(mask, count): (&&str, &usize)| after.get(mask).is_none_or(|left| left < count);
        before.iter().any(is_lost).then_some(Self::Secret)
    }
}

impl fmt::Display for Irreversible {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Deletion => "deletes a resource",
            Self::Secret => "destroys a secret of which the history keeps only a mask",
        })
    }
}

fn count_masks(model: &Value) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    any_leaf(model, &mut |leaf| {
        if let Some(text) = leaf.as_str().filter(|_| placeholder_in(leaf) == Some(Refusal::Masked)) {
            // A secret that AWS has starred out has no mask of its own.
            let masks: Vec<&str> = masks_in(text).map(|mask| &text[mask.at]).collect();
            let whole = masks.is_empty().then_some(text);
            masks.into_iter().chain(whole).for_each(|mask| *counts.entry(mask).or_default() += 1);
        }
        false
    });
    counts
}
