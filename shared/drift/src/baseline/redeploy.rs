//! What deploys have done to a resource since its baseline was made.

use std::collections::BTreeSet;

use driftfold_masking::masks::is_split_form;
use driftfold_masking::{MaskKey, is_masked};
use driftfold_model::path::select;
use driftfold_model::unknown::{Unknown, mark_unknowns};
use driftfold_model::value::same_scalar;
use serde_json::Value;

use super::ResourceBaseline;
use crate::stack::Resource;

pub(crate) struct Redeploy {
    /// As the baseline has it.
    pub earlier_declaration: Value,
    /// The top-level properties whose declaration has changed.
    redeclared: BTreeSet<String>,
    /// A deploy has updated the resource, or that cannot be ruled out.
    pub has_touched: bool,
}

impl Redeploy {
    /// `is_later` says whether CloudFormation's own time for the resource has moved.
    pub fn new(resource: &Resource, baseline: &ResourceBaseline, is_later: bool) -> Self {
        let mut earlier = baseline.declared.clone();
        mark_unknowns(&mut earlier);
        let has_other_reference = |name: &String| {
            let digests = baseline.references.get(name).zip(resource.read.references.get(name));
            digests.is_some_and(|(then, now)| then != now)
        };
        let key = &resource.spec.mask_key;
        let names = [&earlier, &resource.declared].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        let redeclared: BTreeSet<String> = names
            .filter(|name| {
                !is_same_declaration(key, &earlier[name], &resource.declared[name]) || has_other_reference(name)
            })
            .cloned()
            .collect();
        Self { earlier_declaration: earlier, has_touched: is_later || !redeclared.is_empty(), redeclared }
    }

    pub fn has_redeclared(&self, property: &str) -> bool {
        self.redeclared.contains(property)
    }

    /// Whether the property reads the same, and a deploy may still have given it another value.
    pub fn may_have_resolved(&self, resource: &Resource, property: &str) -> bool {
        let is_opaque =
            resource.read.references.contains_key(property) || Unknown::within(&resource.declared[property]).is_some();
        self.has_touched && is_opaque
    }

    /// Whether the template used to declare this path.
    pub fn had_declared(&self, path: &str) -> bool {
        !select(&self.earlier_declaration, path).is_empty()
    }
}

fn is_same_declaration(key: &MaskKey, then: &Value, now: &Value) -> bool {
    match (then, now) {
        _ if then == now => true,
        _ if then.is_null() || now.is_null() => false,
        _ if depends_on_the_read(then, now) || depends_on_the_read(now, then) => true,
        (Value::Object(then), Value::Object(now)) => {
            then.len() == now.len()
                && then
                    .iter()
                    .all(|(name, value)| now.get(name).is_some_and(|now| is_same_declaration(key, value, now)))
        }
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(a, b)| is_same_declaration(key, a, b))
        }
        (Value::String(then), Value::String(now)) if key.same_text(then, now) || is_split_form(then, now) => true,
        _ => same_scalar(then, now),
    }
}

/// Whether one declaration can give both values: an attribute is unknown until it is read, and a secret is an unknown
/// or a mask according to its live value.
fn depends_on_the_read(one: &Value, other: &Value) -> bool {
    let Some(unknown) = one.as_str().and_then(Unknown::in_text) else { return false };
    let is_from_the_template = matches!(
        unknown,
        Unknown::NoEcho | Unknown::DynamicReference | Unknown::Parameter | Unknown::Function | Unknown::NonAscii
    );
    !is_from_the_template || other.as_str().is_some_and(is_masked)
}
