//! The writes that the history cannot undo.

use std::collections::HashMap;
use std::fmt;

use driftfold_catalog::DeletesData;
use driftfold_masking::masks::masks_in;
use driftfold_model::value::{any_leaf, as_number, is_empty};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::literal::placeholder_in;
use super::refusal::Refusal;
use crate::diff::fold::is_off;
use crate::diff::lists::each_element;
use crate::node::{DiffNode, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Irreversible {
    Deletion,
    /// A secret is overwritten or removed.
    Secret,
    /// AWS will keep data for less long.
    Data,
}

impl Irreversible {
    /// Of changing a masked model from `before` to `after`.
    pub(super) fn of_update(subject: &Subject, before: &Value, after: &Value) -> Option<Self> {
        if deletes_data(&Subject { declared: after, live: before, ..*subject }.root()) {
            return Some(Self::Data);
        }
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
            Self::Data => "makes AWS delete data that it now keeps",
        })
    }
}

/// The node's declared side is what would be written.
fn deletes_data(node: &DiffNode) -> bool {
    let Some(wanted) = node.declared.filter(|wanted| node.live != Some(wanted)) else { return false };
    let length = |value: Option<&Value>| value.and_then(as_number).filter(|it| *it >= 0.0).unwrap_or(f64::INFINITY);
    match (node.clauses(|clause| clause.deletes_data.is_some()).find_map(|clause| clause.deletes_data), wanted) {
        (Some(DeletesData::WhenSet), _) => !is_empty(wanted) && !is_off(wanted),
        (_, Value::Object(fields)) => fields.keys().any(|name| deletes_data(&node.key(name))),
        (_, Value::Array(_)) => each_element(node, deletes_data).contains(&true),
        (Some(DeletesData::WhenLower), _) => length(Some(wanted)) < length(node.live),
        (None, _) => false,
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
