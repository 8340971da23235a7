//! Makes a declared or recorded value fit to be sent: known in full, unmasked, and of the types that AWS takes.

use base64::prelude::{BASE64_STANDARD, Engine};
use driftfold_catalog::reading::conform::fitted;
use driftfold_catalog::{Cursor, Scalar};
use driftfold_model::unknown::{BASE64_OF, Unknown};
use driftfold_model::value::{as_number, as_switch, embedded_json, for_each_leaf, from_float, scalar_text};
use serde_json::Value;

use super::refusal::Refusal;
use super::resource::Reverter;
use crate::diff::walk::is_starred_out;
use crate::node::{Basis, DiffNode};

/// The last check before anything is sent.
pub fn placeholder_in(value: &Value) -> Option<Refusal> {
    let is_masked = |text: &str| {
        // Format 1 masked what `Fn::Base64` made of a secret inside its encoding.
        let decoded = BASE64_STANDARD.decode(text).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        is_starred_out(&text.into())
            || ["<redacted", "<unknown:", ":****@", "\u{FDEF}"].iter().any(|mark| text.contains(mark))
            || decoded.is_ok_and(|decoded| decoded.contains("<redacted:"))
    };
    let unresolved = Unknown::within(value).map(|unknown| Refusal::Unresolved(unknown.label()));
    unresolved.or_else(|| any_text(value, &is_masked).then_some(Refusal::Masked))
}

impl Reverter<'_> {
    /// `like` is the live value, whose form is taken where the schema allows several.
    pub(super) fn literal(&self, node: &DiffNode, value: &Value, like: Option<&Value>) -> Result<Value, Refusal> {
        let value = typed(&node.rules, fitted(&node.rules, self.plain(value, node.basis)?));
        Ok(match (like, value) {
            (Some(Value::String(live)), value) => match scalar_text(&value) {
                Some(text) => text.into(),
                None if embedded_json(live).is_some() => value.to_string().into(),
                None => value,
            },
            (Some(Value::Bool(_)), value) => as_scalar(Scalar::Boolean, value),
            (Some(Value::Number(_)), value) => as_scalar(Scalar::Number, value),
            (Some(_), Value::String(text)) => embedded_json(&text).unwrap_or(text.into()),
            (_, value) => value,
        })
    }

    pub(super) fn plain(&self, value: &Value, basis: Basis) -> Result<Value, Refusal> {
        // A default is shown in the plan, so one that was worked out from a secret stays masked, and is refused.
        let mut plain =
            if basis == Basis::Rule { value.clone() } else { self.subject.stack.secret_table.reveal(value) };
        if basis == Basis::Template {
            for_each_leaf(&mut plain, &mut |leaf| {
                let unencoded = leaf
                    .as_str()
                    .filter(|text| Unknown::in_text(text).is_none())
                    .and_then(|text| text.strip_prefix(BASE64_OF));
                if let Some(encoded) =
                    unencoded.map(|text| BASE64_STANDARD.encode(text)).filter(|it| self.is_witnessed(it))
                {
                    *leaf = encoded.into();
                }
            });
        }
        let is_doubtful =
            basis == Basis::Template && any_text(&plain, &|text| self.is_doubtful(text) || text.starts_with(BASE64_OF));
        match Unknown::within(&plain).is_none() && is_doubtful {
            true => Err(Refusal::QuestionMark),
            false => placeholder_in(&plain).map_or(Ok(plain), Err),
        }
    }

    /// GetTemplate writes `?` for a non-ASCII character, so a declared text with one may not be what was deployed.
    pub(super) fn is_doubtful(&self, declared: &str) -> bool {
        declared.contains('?') && !declared.starts_with("cron(") && !self.is_witnessed(declared)
    }

    /// By the template on disk, or by a read that has this very text.
    fn is_witnessed(&self, text: &str) -> bool {
        let (stack, mut reads) = (self.subject.stack, self.recorded.map(|it| &it.live).into_iter().chain([self.raw]));
        stack.is_verbatim || reads.any(|read| any_text(&stack.secret_table.reveal(read), &|live| live == text))
    }
}

/// Keys count too.
fn any_text(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(fields) => fields.iter().any(|(name, field)| test(name) || any_text(field, test)),
        leaf => leaf.as_str().is_some_and(test),
    }
}

/// CloudFormation takes `"5"` for 5, and Cloud Control does not.
fn typed(rules: &Cursor, value: Value) -> Value {
    match (rules.shape().and_then(|shape| shape.scalar), value) {
        (Some(kind), value) => as_scalar(kind, value),
        (_, Value::Array(items)) => items.into_iter().map(|item| typed(&rules.item(None), item)).collect(),
        (_, Value::Object(fields)) => {
            fields.into_iter().map(|(name, field)| (name.clone(), typed(&rules.key(&name), field))).collect()
        }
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
