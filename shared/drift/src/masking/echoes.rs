//! Masks the live values that came from a NoEcho parameter or a dynamic reference.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{first_mask, leaves, mask};
use crate::diff::siblings::{EffectKind, effects};
use crate::path::{Selector, selectors};
use crate::stack::{Resource, Stack};
use crate::unknown::{BASE64_OF, Unknown, spans};
use crate::value::{embedded_json, scalar_text};

/// A shorter secret would be found by chance in values that have nothing to do with it.
const SHORTEST_TRACED: usize = 6;

/// Returns whether any read changed, in which case what refers to it must be resolved again.
pub(crate) fn mask_echoes(stack: &mut Stack) -> bool {
    let has_secret = |value: &Value| Unknown::within(value).is_some_and(Unknown::is_secret);
    if !stack.resources.iter().any(|resource| has_secret(&resource.declared)) {
        return false;
    }
    let mut changed = false;
    for (effects, resource) in effects(stack).into_iter().zip(&mut stack.resources) {
        let mut declared = Declared::default();
        declared.collect(&mut String::new(), &resource.declared);
        for effect in &effects {
            if let EffectKind::Element(value)
            | EffectKind::PossibleElement(value)
            | EffectKind::Sets(Some(value))
            | EffectKind::Inherited(value) = &effect.kind
            {
                let mut trail = String::new();
                for selector in selectors(&effect.property) {
                    if let Selector::Key(name) = selector {
                        leaves::extend(&mut trail, name);
                    }
                }
                declared.collect(&mut trail, value);
            }
        }
        if !declared.secret_trails.is_empty() {
            changed |= declared.mask(resource, &stack.info.id.name);
        }
    }
    changed
}

/// The declared texts of one resource, by trail.
#[derive(Default)]
struct Declared {
    texts: BTreeMap<String, Vec<String>>,
    secret_trails: BTreeSet<String>,
}

impl Declared {
    fn collect(&mut self, trail: &mut String, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.collect(trail, item)),
            Value::Object(fields) => {
                let length = trail.len();
                for (name, field) in fields {
                    leaves::extend(trail, name);
                    self.collect(trail, field);
                    trail.truncate(length);
                }
            }
            scalar => {
                let text = scalar_text(scalar).unwrap_or_default();
                if let Some(inner) = embedded_json(&text).filter(|inner| !has_unknown_key(inner)) {
                    return self.collect(trail, &inner);
                }
                if Unknown::in_text(&text).is_some_and(Unknown::is_secret) {
                    self.secret_trails.insert(trail.clone());
                }
                self.texts.entry(trail.clone()).or_default().push(text.into_owned());
            }
        }
    }

    fn mask(&self, resource: &mut Resource, stack_name: &str) -> bool {
        let Some(live) = &mut resource.read.live else { return false };
        let before = live.clone();
        let mut learned = Vec::new();
        leaves::visit(&resource.knowledge.root(), live, &mut |leaf, value| {
            // One that is secret by rule is masked whole later, and must be whole until then.
            let mut spare = leaf.is_secret.then(|| value.clone());
            self.mask_value(&mut leaf.trail.to_owned(), spare.as_mut().unwrap_or(value), &mut learned);
        });
        let is_public = |secret: &str| {
            stack_name.contains(secret) || self.texts.values().flatten().any(|text| text.contains(secret))
        };
        learned.retain(|secret| secret.len() >= SHORTEST_TRACED && first_mask(secret).is_none() && !is_public(secret));
        learned.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let scrub = |text: &mut String| {
            for secret in &learned {
                if text.contains(secret) {
                    *text = text.replace(secret, &mask(secret));
                }
            }
        };
        leaves::visit(&resource.knowledge.root(), live, &mut |leaf, value| {
            if let (Value::String(text), false) = (value, leaf.is_secret) {
                scrub(text);
            }
        });
        resource.read.physical_id.iter_mut().for_each(scrub);
        *live != before
    }

    fn mask_value(&self, trail: &mut String, value: &mut Value, learned: &mut Vec<String>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_value(trail, item, learned)),
            Value::Object(fields) => {
                let length = trail.len();
                for (name, field) in fields {
                    leaves::extend(trail, name);
                    self.mask_value(trail, field, learned);
                    trail.truncate(length);
                }
            }
            scalar => {
                let text = scalar_text(scalar).unwrap_or_default().into_owned();
                if let Some(masked) = self.masked_text(trail, &text, learned).filter(|masked| *masked != text) {
                    *scalar = Value::from(masked);
                }
            }
        }
    }

    fn masked_text(&self, trail: &mut String, text: &str, learned: &mut Vec<String>) -> Option<String> {
        let ours = self.texts.get(trail.as_str()).map_or(&[][..], Vec::as_slice);
        let is_under = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if text.is_empty() || ours.iter().any(|known| known.eq_ignore_ascii_case(text)) {
            return None;
        }
        // A secret that stands for a whole object covers what is in it, but not fields declared beside it.
        if self.secret_trails.iter().any(|secret| secret == trail || is_under(trail, secret) && ours.is_empty()) {
            return Some(masked_where_unknown(ours, text, learned));
        }
        if !self.secret_trails.iter().any(|secret| is_under(secret, trail)) {
            return None;
        }
        let Some(mut inner) = embedded_json(text) else { return Some(mask(text)) };
        let before = inner.clone();
        self.mask_value(trail, &mut inner, learned);
        (inner != before).then(|| inner.to_string())
    }
}

/// Keeps the text that the template gives, so that it can still be compared.
fn masked_where_unknown(patterns: &[String], text: &str, learned: &mut Vec<String>) -> String {
    let lower = text.to_ascii_lowercase();
    let fitting = patterns
        .iter()
        .filter(|pattern| !pattern.starts_with(BASE64_OF))
        .filter_map(|pattern| Some((pattern, spans(&pattern.to_ascii_lowercase(), &lower)?)));
    let Some((pattern, unknown_parts)) = fitting.max_by_key(|(pattern, _)| pattern.len()) else {
        let agreed = patterns.iter().find(|pattern| crate::unknown::could_be(pattern, text).is_some());
        return agreed.map_or_else(|| mask(text), |pattern| stand_in(pattern, text));
    };
    let mut masked = text.to_owned();
    for part in unknown_parts.into_iter().rev().filter(|part| !part.is_empty()) {
        if Unknown::in_text(pattern).is_some_and(Unknown::is_secret) {
            learned.push(text[part.clone()].to_owned());
        }
        masked.replace_range(part.clone(), &mask(&text[part]));
    }
    masked
}

/// For text that agrees with its pattern only once decoded, or with `?` allowed for: the pattern, with masks in it.
fn stand_in(pattern: &str, text: &str) -> String {
    use base64::Engine;
    let is_unknown = |mark: char| Unknown::in_text(mark.encode_utf8(&mut [0; 4])).is_some();
    let filled = pattern.trim_start_matches(BASE64_OF).replace(is_unknown, &mask(text));
    let encoded = base64::prelude::BASE64_STANDARD.encode(&filled);
    let is_done = base64::prelude::BASE64_STANDARD
        .decode(text)
        .is_ok_and(|plain| first_mask(&String::from_utf8_lossy(&plain)).is_some());
    match pattern.starts_with(BASE64_OF) {
        true if is_done => text.to_owned(),
        true => encoded,
        false => filled,
    }
}

fn has_unknown_key(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            fields.iter().any(|(name, field)| Unknown::in_text(name).is_some() || has_unknown_key(field))
        }
        Value::Array(items) => items.iter().any(has_unknown_key),
        _ => false,
    }
}
