//! Masks the values that are secret because of where they sit, and the secrets inside the others.

use std::borrow::Cow;
use std::collections::HashMap;

use driftfold_catalog::{Cursor, TypeSpec};
use driftfold_masking::documents::Document;
use driftfold_masking::{MaskKey, Sameness, scan, texts};
use driftfold_model::unknown::{BASE64_OF, Unknown, spelled};
use driftfold_model::value::scalar_text;
use serde_json::Value;

use super::leaves::{self, Context, Leaf};

/// A text that lies deeper in other texts is scanned, and not parsed.
const MAX_NESTING: usize = 4;

pub fn mask_ruled(spec: &TypeSpec, declared: &mut Value, live: Option<&mut Value>) {
    let (context, key) = (Context::of_model(spec), &spec.mask_key);
    // What the read holds at each trail that the declared side must know of.
    let mut read: HashMap<String, Vec<String>> = HashMap::new();
    if let Some(live) = live {
        leaves::visit(&context, "", live, &mut |leaf, value| {
            if let Some(text) = content(value).filter(|_| leaf.is_secret || leaf.context.is(Cursor::is_write_only)) {
                read.entry(leaf.trail.to_owned()).or_default().push(text.into_owned());
            }
            mask_leaf(key, leaf, value);
        });
    }
    leaves::visit(&context, "", declared, &mut |leaf, value| {
        let counterparts = read.get(leaf.trail).map_or(&[][..], Vec::as_slice);
        // Write-only values are mostly credentials and code, and no comparison needs them.
        let is_unread = leaf.context.is(Cursor::is_write_only) && counterparts.is_empty() && value.is_string();
        if !(leaf.is_secret || is_unread && !spec.looks_up(leaf.name)) || Unknown::whole(value).is_some() {
            return mask_parts(key, leaf, value);
        }
        let Some(text) = content(value) else { return };
        *value = if is_unread && leaf.context.is(Cursor::has_secret_name) {
            // Nothing will ever be compared with a password that AWS does not return.
            Unknown::Secret.value()
        } else {
            masked(key, &text, counterparts)
        };
    });
}

/// For a value that no schema describes, such as an attribute in a Terraform state.
pub fn mask_attribute(key: &MaskKey, type_name: &str, name: &str, value: &mut Value) {
    leaves::visit(&Context::untyped(type_name), name, value, &mut |leaf, value| mask_leaf(key, leaf, value));
}

/// For a text that is no property, such as a label.
pub fn mask_text(key: &MaskKey, text: &mut String) {
    if let Cow::Owned(masked) = scan::masked(key, text) {
        *text = masked;
    }
}

/// `None` for a text that is empty, or that AWS has starred out.
fn content(value: &Value) -> Option<Cow<'_, str>> {
    scalar_text(value).filter(|text| text.bytes().any(|byte| byte != b'*'))
}

fn mask_leaf(key: &MaskKey, leaf: &Leaf, value: &mut Value) {
    match content(value).filter(|_| leaf.is_secret) {
        Some(text) => *value = scan::hide(key, &text).into(),
        None => mask_parts(key, leaf, value),
    }
}

fn mask_parts(key: &MaskKey, leaf: &Leaf, value: &mut Value) {
    let argument = leaf.secret_from.and_then(|from| scan::masked_from(key, &scalar_text(value)?, from));
    if let Some(masked) = argument {
        *value = masked.into();
    }
    let Value::String(text) = value else { return };
    let document = Document::parse(text).filter(|_| leaf.context.nesting < MAX_NESTING);
    // JSON has no comments, so all of it is among its values.
    let is_all_seen = document.as_ref().is_some_and(Document::is_json);
    let rewritten = document.and_then(|document| {
        let mut masked = document.value.clone();
        let mut mask = |leaf: &Leaf, value: &mut Value| mask_leaf(key, leaf, value);
        leaves::visit(&leaf.context.inside_text(), leaf.name, &mut masked, &mut mask);
        document.with_masks(key, &masked)
    });
    if let Some(rewritten) = rewritten {
        *text = rewritten;
    }
    if !is_all_seen {
        mask_text(key, text);
    }
}

/// A mask cannot be matched against a pattern later, so text that is partly unknown is judged now.
fn masked(key: &MaskKey, declared: &str, live: &[String]) -> Value {
    let is_pattern = declared.contains(['?', BASE64_OF]) || Unknown::in_text(declared).is_some();
    let verdicts = live.iter().filter(|_| is_pattern).map(|live| (live, texts(key, declared, live)));
    match verdicts
        .filter(|(_, verdict)| *verdict != Sameness::Different)
        .min_by_key(|(_, verdict)| *verdict != Sameness::Same)
    {
        Some((_, Sameness::Unverifiable(unknown))) => unknown.value(),
        Some((live, _)) => Value::from(key.mask(live)),
        None => Value::from(key.mask(&spelled(declared))),
    }
}
