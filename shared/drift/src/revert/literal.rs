//! Makes a declared or recorded value fit to be sent: known in full, unmasked, and of the types that AWS takes.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::Refusal;
use super::resource::Reverter;
use crate::catalog::{Cursor, Scalar};
use crate::diff::place::{Basis, Place};
use crate::diff::walk::is_starred_out;
use crate::reading::fitted;
use crate::unknown::{BASE64_OF, Unknown, could_be};
use crate::value::{any_leaf, as_number, as_switch, embedded_json, for_each_leaf, from_float, scalar_text};

/// The last check before anything is sent.
pub fn placeholder_in(value: &Value) -> Option<Refusal> {
    let mut found = Unknown::within(value).map(|unknown| Refusal::Unresolved(unknown.label()));
    any_leaf(value, &mut |leaf| {
        let has = |marks: &[&str]| leaf.as_str().is_some_and(|text| marks.iter().any(|mark| text.contains(mark)));
        if is_starred_out(leaf) || has(&["<redacted", "<unknown:", ":****@", "\u{FDEF}"]) {
            found.get_or_insert(Refusal::Masked);
        }
        found.is_some()
    });
    found
}

impl Reverter<'_> {
    /// `like` is the live value, whose form is taken where the schema allows several.
    pub(super) fn literal(&self, place: &Place, value: &Value, like: Option<&Value>) -> Result<Value, Refusal> {
        let value = typed(&place.rules, fitted(&place.rules, self.plain(value, place.basis)?));
        Ok(match (like, value) {
            (Some(Value::String(_)), value) => scalar_text(&value).map_or_else(|| value.to_string(), Into::into).into(),
            (Some(Value::Bool(_)), value) => as_scalar(Scalar::Boolean, value),
            (Some(Value::Number(_)), value) => as_scalar(Scalar::Number, value),
            (Some(_), Value::String(text)) => embedded_json(&text).unwrap_or(text.into()),
            (_, value) => value,
        })
    }

    pub(super) fn plain(&self, value: &Value, basis: Basis) -> Result<Value, Refusal> {
        // A default is shown in the plan, so one that was worked out from a secret stays masked, and is refused.
        let mut plain = if basis == Basis::Rule { value.clone() } else { self.subject.stack.vault.reveal(value) };
        let mut doubt = None;
        for_each_leaf(&mut plain, &mut |leaf| {
            let Some(text) = leaf.as_str().filter(|text| basis == Basis::Template && Unknown::in_text(text).is_none())
            else {
                return;
            };
            match self.as_deployed(text) {
                Some(text) => *leaf = text.into(),
                None => doubt = Some(Refusal::QuestionMark),
            }
        });
        doubt.or_else(|| placeholder_in(&plain)).map_or(Ok(plain), Err)
    }

    /// GetTemplate writes `?` for a non-ASCII character, so a text with one needs a second witness.
    fn as_deployed(&self, declared: &str) -> Option<String> {
        let (stack, unencoded) = (self.subject.stack, declared.strip_prefix(BASE64_OF));
        let text = unencoded.unwrap_or(declared);
        let whole = unencoded.map_or_else(|| text.to_owned(), |text| BASE64_STANDARD.encode(text));
        if !text.contains('?') || !text.is_ascii() || text.starts_with("cron(") || stack.literal_texts.contains(text) {
            return Some(whole);
        }
        let reads = self.recorded.map(|recorded| &recorded.live).into_iter().chain([self.raw]);
        reads.map(|read| stack.vault.reveal(read)).find_map(|read| {
            let mut witness = None;
            any_leaf(&read, &mut |leaf| {
                witness = leaf.as_str().filter(|live| *live == whole || could_be(declared, live).is_some());
                witness.is_some()
            });
            witness.map(str::to_owned)
        })
    }
}

/// CloudFormation takes `"5"` for 5, and Cloud Control does not.
fn typed(rules: &Cursor, value: Value) -> Value {
    match (rules.shape().and_then(|shape| shape.scalar), value) {
        (Some(kind), value) => as_scalar(kind, value),
        (_, Value::Array(items)) => items.into_iter().map(|item| typed(&rules.item(None), item)).collect(),
        (_, Value::Object(fields)) => fields
            .into_iter()
            .map(|(name, field)| (typed(&rules.key(&name), field), name))
            .map(|(v, k)| (k, v))
            .collect(),
        (_, other) => other,
    }
}

fn as_scalar(kind: Scalar, value: Value) -> Value {
    let converted = match kind {
        Scalar::Boolean => as_switch(&value).map(Value::from),
        Scalar::Number if value.is_number() => None,
        Scalar::Number => {
            let whole = value.as_str().and_then(|text| text.parse::<i64>().ok());
            whole.map(Value::from).or_else(|| as_number(&value).map(from_float))
        }
        Scalar::Text => scalar_text(&value).map(Value::from),
    };
    converted.unwrap_or(value)
}
