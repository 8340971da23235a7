//! Masks a stack's own tags, and the copies of them on its resources.

use driftfold_masking::masks::has_mask;
use serde_json::{Value, json};

use super::leaves::{self, Context};
use super::ruled::mask_attribute;
use crate::stack::Stack;

/// A tag may come masked already, when its parent stack passed a secret for it.
pub(crate) fn mask_stack_tags(stack: &mut Stack) {
    let (key, plain) = (stack.secret_table.key().clone(), json!(stack.info.tags));
    let mut masked = plain.clone();
    mask_attribute(&key, "", "Tags", &mut masked);
    stack.secret_table.learn(&plain, &masked);
    for (name, value) in &mut stack.info.tags {
        masked[name].as_str().unwrap_or_default().clone_into(value);
    }
    let secrets: Vec<&String> = stack.info.tags.values().filter(|value| has_mask(value)).collect();
    for resource in stack.resources.iter_mut().filter(|_| !secrets.is_empty() && !key.is_missing()) {
        let Some(live) = &mut resource.read.live else { continue };
        leaves::visit(&Context::of_model(&resource.spec), "", live, &mut |leaf, value| {
            let is_copy = |secret: &&&String| value.as_str().is_some_and(|text| key.same_text(secret, text));
            if let Some(secret) = secrets.iter().filter(|_| leaf.trail.contains("tag")).find(is_copy) {
                *value = Value::from(secret.as_str());
            }
        });
    }
}
