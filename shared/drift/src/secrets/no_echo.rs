//! Masks the live values that came from a NoEcho parameter or a dynamic reference.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use driftfold_catalog::TypeSpec;
use driftfold_masking::MaskKey;
use driftfold_masking::masks::{has_mask, masks_in, splice};
use driftfold_model::path::{Selector, selectors};
use driftfold_model::unknown::{BASE64_LABEL, BASE64_OF, Unknown, could_be, spans};
use driftfold_model::value::{embedded_json, for_each_leaf, scalar_text};
use serde_json::Value;

use super::leaves::{self, Context, Leaf};
use crate::node::effect::EffectKind;
use crate::siblings::effects;
use crate::stack::Stack;

/// A shorter secret would be found by chance in values that have nothing to do with it.
const MIN_TRACED_LENGTH: usize = 6;

/// Returns whether any read changed, in which case what refers to it must be resolved again.
pub(crate) fn mask_no_echo_values(stack: &mut Stack) -> bool {
    if !stack.resources.iter().any(|resource| holds_secret(&resource.declared)) {
        return false;
    }
    let mut changed = false;
    for (effects, resource) in effects(stack).into_iter().zip(&mut stack.resources) {
        let mut declared = Declared::of(&resource.spec, &resource.declared);
        for effect in &effects {
            if let EffectKind::Element(value)
            | EffectKind::PossibleElement(value)
            | EffectKind::Sets(Some(value))
            | EffectKind::Inherited(value) = &effect.kind
            {
                declared.collect(&mut trail_of(&effect.property), value);
            }
        }
        let Some(live) = resource.read.live.as_mut().filter(|_| !declared.secret_trails.is_empty()) else { continue };
        let before = live.clone();
        let traced = declared.mask(live, &stack.info.id.name);
        changed |= *live != before;
        resource.read.physical_id.iter_mut().for_each(|id| declared.scrub(id, &traced));
        for child in resource.read.children.values_mut().flat_map(|listing| &mut listing.found) {
            child.label.iter_mut().for_each(|label| declared.scrub(label, &traced));
            for_each_leaf(&mut child.live, &mut |leaf| {
                if let Value::String(text) = leaf {
                    declared.scrub(text, &traced);
                }
            });
        }
    }
    changed
}

/// For one resource, of which nothing else is known.
pub(super) fn mask_no_echo_values_of(spec: &TypeSpec, declared: &Value, live: &mut Value) {
    if holds_secret(declared) {
        Declared::of(spec, declared).mask(live, "");
    }
}

fn holds_secret(value: &Value) -> bool {
    Unknown::within(value).is_some_and(Unknown::is_secret)
}

fn trail_of(path: &str) -> String {
    let mut trail = String::new();
    for selector in selectors(path) {
        if let Selector::Key(name) = selector {
            leaves::extend(&mut trail, name);
        }
    }
    trail
}

fn is_under(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The declared texts of one resource, by trail.
struct Declared<'k> {
    spec: &'k TypeSpec,
    key: &'k MaskKey,
    texts: BTreeMap<String, Vec<String>>,
    secret_trails: BTreeSet<String>,
}

/// What masking one read has found out so far.
#[derive(Default)]
struct Findings {
    secrets: Vec<String>,
    /// The declared secrets that are not where the template has them, in a document that is there.
    displaced: Vec<String>,
}

impl<'k> Declared<'k> {
    fn of(spec: &'k TypeSpec, declared: &Value) -> Self {
        let key = &spec.mask_key;
        let mut all = Self { spec, key, texts: BTreeMap::new(), secret_trails: BTreeSet::new() };
        let mut by_live_name = declared.clone();
        for (name, value) in declared.as_object().into_iter().flatten() {
            let clauses = || spec.at(name).own_clauses().collect::<Vec<_>>();
            if let Some(target) = clauses().iter().find_map(|clause| clause.returned_in.as_ref()) {
                by_live_name[target] = value.clone();
            }
        }
        for (name, variables) in declared.as_object().into_iter().flatten().filter(|(_, it)| holds_secret(it)) {
            if let Some(target) = spec.at(name).own_clauses().find_map(|clause| clause.substitutes.as_ref()) {
                substitute(&mut by_live_name[target], variables);
            }
        }
        all.collect(&mut String::new(), &by_live_name);
        all
    }

    fn collect(&mut self, trail: &mut String, value: &Value) {
        for_each_text(trail, value, &mut |trail, text| {
            if Unknown::in_text(text).is_some_and(Unknown::is_secret) {
                self.secret_trails.insert(trail.to_owned());
            }
            self.texts.entry(trail.to_owned()).or_default().push(text.to_owned());
        });
    }

    /// Returns the secrets that may be sought elsewhere, the longest first.
    fn mask(&self, live: &mut Value, stack_name: &str) -> Vec<String> {
        let mut missing: BTreeSet<&str> = self.secret_trails.iter().map(String::as_str).collect();
        for_each_text(&mut String::new(), live, &mut |trail, _| _ = missing.remove(trail));
        let mut found = Findings { displaced: missing.into_iter().map(str::to_owned).collect(), ..Findings::default() };
        let context = Context::of_model(self.spec);
        leaves::visit(&context, "", live, &mut |leaf, value| {
            // One that is secret by rule is masked whole later, and must be whole until then.
            let mut spare = leaf.is_secret.then(|| value.clone());
            let is_free = leaf.context.is_in_document();
            self.mask_value(&mut leaf.trail.to_owned(), spare.as_mut().unwrap_or(value), is_free, &mut found);
        });
        let is_public = |secret: &str| {
            stack_name.contains(secret) || self.texts.values().flatten().any(|text| text.contains(secret))
        };
        let mut traced = found.secrets;
        traced.retain(|secret| secret.len() >= MIN_TRACED_LENGTH && !has_mask(secret) && !is_public(secret));
        traced.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        leaves::visit(&context, "", live, &mut |leaf: &Leaf, value| {
            if let (Value::String(text), false) = (value, leaf.is_secret) {
                self.scrub(text, &traced);
            }
        });
        traced
    }

    fn scrub(&self, text: &mut String, secrets: &[String]) {
        for secret in secrets.iter().filter(|secret| text.contains(*secret)).collect::<Vec<_>>() {
            // A secret such as a PIN may also be the digits of a mask.
            let in_masks: HashSet<usize> = masks_in(text).flat_map(|mask| mask.at).collect();
            let places = text.match_indices(secret).map(|(start, _)| start..start + secret.len());
            let places = places.filter(|at| !at.clone().any(|offset| in_masks.contains(&offset)));
            *text = splice(text, places.map(|at| (at, self.key.mask(secret)))).into_owned();
        }
    }

    /// `is_free` says that the value's keys are a user's choice, so that a secret may have moved among them.
    fn mask_value(&self, trail: &mut String, value: &mut Value, is_free: bool, found: &mut Findings) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_value(trail, item, is_free, found)),
            Value::Object(fields) => {
                let length = trail.len();
                for (name, field) in fields {
                    leaves::extend(trail, name);
                    self.mask_value(trail, field, is_free, found);
                    trail.truncate(length);
                }
            }
            scalar => {
                let text = scalar_text(scalar).unwrap_or_default().into_owned();
                if let Some(masked) = self.masked_text(trail, &text, is_free, found).filter(|masked| *masked != text) {
                    *scalar = Value::from(masked);
                }
            }
        }
    }

    fn masked_text(&self, trail: &mut String, text: &str, is_free: bool, found: &mut Findings) -> Option<String> {
        let ours = self.texts.get(trail.as_str()).map_or(&[][..], Vec::as_slice);
        // What AWS has starred out must stay so, or a revert would send the stars back.
        if text.bytes().all(|byte| byte == b'*') || ours.iter().any(|known| known.eq_ignore_ascii_case(text)) {
            return None;
        }
        // A secret that stands for a whole object covers what is in it, but not fields declared beside it.
        if self.secret_trails.iter().any(|secret| secret == trail || is_under(trail, secret) && ours.is_empty()) {
            return Some(self.masked_where_unknown(ours, text, &mut found.secrets));
        }
        if !self.secret_trails.iter().any(|secret| is_under(secret, trail)) {
            return (is_free && self.could_have_moved_to(trail, text, found)).then(|| self.key.mask(text));
        }
        let Some(mut inner) = embedded_json(text) else { return Some(self.key.mask(text)) };
        let before = inner.clone();
        self.mask_value(trail, &mut inner, true, found);
        (inner != before).then(|| inner.to_string())
    }

    /// Whether a text that the template does not have may be a secret, after the structure around that has changed.
    fn could_have_moved_to(&self, trail: &str, text: &str, found: &Findings) -> bool {
        let property = |trail: &str| trail.split('/').nth(1).map(str::to_owned);
        let is_beside = |secret: &String| property(secret) == property(trail);
        let is_namesake = |secret: &String| secret.rsplit('/').next() == trail.rsplit('/').next();
        let is_copied = || self.secret_trails.iter().any(|secret| is_beside(secret) && is_namesake(secret));
        (found.displaced.iter().any(is_beside) || !self.texts.contains_key(trail) && is_copied())
            && !matches!(text, "true" | "false")
            && !self.texts.values().flatten().any(|known| known == text)
    }

    /// Keeps the text that the template gives, so that it can still be compared.
    fn masked_where_unknown(&self, patterns: &[String], text: &str, secrets: &mut Vec<String>) -> String {
        let lower = text.to_ascii_lowercase();
        let fitting = patterns
            .iter()
            .filter(|pattern| !pattern.starts_with(BASE64_OF))
            .filter_map(|pattern| Some((pattern, spans(&pattern.to_ascii_lowercase(), &lower)?)));
        let Some((pattern, mut unknown_parts)) = fitting.max_by_key(|(pattern, _)| pattern.len()) else {
            let agreed = patterns.iter().find(|pattern| could_be(pattern, text).is_some());
            return agreed.map_or_else(|| self.key.mask(text), |pattern| self.stand_in(pattern, text));
        };
        unknown_parts.retain(|part| !part.is_empty());
        // The pattern's own text may also occur inside a mask that an earlier pass has made.
        if masks_in(text).any(|mask| !unknown_parts.iter().any(|it| it.start <= mask.at.start && mask.at.end <= it.end))
        {
            return text.to_owned();
        }
        if Unknown::in_text(pattern).is_some_and(Unknown::is_secret) {
            secrets.extend(unknown_parts.iter().map(|part| text[part.clone()].to_owned()));
        }
        splice(text, unknown_parts.into_iter().map(|part| (part.clone(), self.key.mask(&text[part])))).into_owned()
    }

    /// For text that agrees with its pattern only once decoded, or with `?` allowed for: the pattern, with masks in it.
    fn stand_in(&self, pattern: &str, text: &str) -> String {
        if has_mask(text) {
            return text.to_owned();
        }
        let is_unknown = |mark: char| Unknown::in_text(mark.encode_utf8(&mut [0; 4])).is_some();
        pattern.replace(BASE64_OF, BASE64_LABEL).replace(is_unknown, &self.key.mask(text))
    }
}

/// Fills in each `${name}`. A definition that the template does not hold could have a secret anywhere.
fn substitute(definition: &mut Value, variables: &Value) {
    let Some(variables) = variables.as_object().filter(|_| !definition.is_null()) else {
        return *definition = Unknown::Secret.value();
    };
    for_each_leaf(definition, &mut |leaf| {
        let Value::String(text) = leaf else { return };
        for (name, value) in variables {
            *text = text.replace(&format!("${{{name}}}"), &scalar_text(value).unwrap_or_default());
        }
    });
}

/// With each one's trail, which goes on into JSON text.
fn for_each_text(trail: &mut String, value: &Value, each: &mut dyn FnMut(&str, &str)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| for_each_text(trail, item, each)),
        Value::Object(fields) => {
            let length = trail.len();
            for (name, field) in fields {
                leaves::extend(trail, name);
                for_each_text(trail, field, each);
                trail.truncate(length);
            }
        }
        scalar => {
            let text = scalar_text(scalar).unwrap_or_default();
            match embedded_json(&text).filter(|inner| !has_unknown_key(inner)) {
                Some(inner) => for_each_text(trail, &inner, each),
                None => each(trail, &text),
            }
        }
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
