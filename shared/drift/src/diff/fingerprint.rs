//! The hash that binds a rule to the value that its maker saw.
//!
//! Values are masked before they get here, so a hash tells no more of a secret than its mask does.

use driftfold_catalog::{Comparator, policy};
use driftfold_model::Finding;
use driftfold_model::value::{embedded_json, short_digest};
use serde_json::Value;

use super::ownership::{self, Ownership};
use crate::node::layout::Layout;
use crate::node::{DiffNode, Via};

/// Too many for anyone to make a second value with the same hash.
pub const HASH_DIGITS: usize = 32;

/// The `valueHash` of a rule for this finding.
pub fn value_hash(finding: &Finding) -> String {
    let given = finding.kind.values().and_then(|values| values.fingerprint.clone());
    hash(&finding.full_path(), &given.unwrap_or_else(|| fingerprint(finding.actual().unwrap_or(&Value::Null))))
}

/// Those that a finding here could have. One about a key/value entry holds the entry's value alone.
pub fn value_hashes_at(node: &DiffNode, path: &str) -> Vec<String> {
    let mut values = vec![node.live];
    if let (Via::Item { identity, is_entry: false, .. }, Some(list), Some(entry)) = (node.step, node.up, node.live) {
        values.push(Some(Layout::of(list).content(entry, identity)));
    }
    values.into_iter().map(|live| hash(path, &fingerprint_at(&DiffNode { live, ..node.clone() }))).collect()
}

/// With the path in it, a rule that is bound to an absence does not cover each absence below.
fn hash(path: &str, fingerprint: &str) -> String {
    short_digest(format!("{path}\n{fingerprint}"), HASH_DIGITS)
}

/// The same for any order of the value's lists.
pub fn fingerprint(value: &Value) -> String {
    short_digest(canonical(value, None), HASH_DIGITS)
}

/// Of the live value, with the order of the lists whose order counts, and without the fields that AWS moves.
pub(crate) fn fingerprint_at(node: &DiffNode) -> String {
    short_digest(canonical(node.live.unwrap_or(&Value::Null), Some(node)), HASH_DIGITS)
}

/// Rules in users' files depend on this text, so it must stay as it is.
fn canonical(value: &Value, node: Option<&DiffNode>) -> String {
    if let Some(parsed) = value.as_str().and_then(embedded_json) {
        return canonical(&parsed, node);
    }
    if !value.is_object() && !value.is_array() {
        return value.to_string();
    }
    // No order counts in a policy.
    let node = node.filter(|node| !policy::is_document(value) && !node.compares_as(Comparator::IamPolicy));
    let node = node.map(|node| DiffNode { declared: None, live: Some(value), ..node.clone() });
    match value {
        Value::Object(fields) => {
            let mut parts = Vec::new();
            for (name, field) in fields.iter().filter(|(_, field)| !field.is_null()) {
                let inner = node.as_ref().map(|node| node.key(name));
                if !matches!(inner.as_ref().and_then(ownership::of), Some(Ownership::Within(_))) {
                    parts.push(format!("{}:{}", Value::from(name.as_str()), canonical(field, inner.as_ref())));
                }
            }
            parts.sort_unstable();
            format!("{{{}}}", parts.join(","))
        }
        list => {
            let layout = node.as_ref().map(Layout::of).unwrap_or_default();
            let mut parts = Vec::new();
            for (index, element) in list.as_array().into_iter().flatten().enumerate() {
                let identity = layout.identity(element);
                let step = Layout::default().step(None, Some(index), identity.as_deref());
                let inner = node.as_ref().map(|node| node.child(step, None, Some(element)));
                parts.push(canonical(element, inner.as_ref()));
            }
            if !layout.is_ordered {
                parts.sort_unstable();
            }
            format!("[{}]", parts.join(","))
        }
    }
}
