//! The `when` of a rule.

use std::collections::BTreeMap;

use driftfold_model::value::{any_leaf, as_number, is_empty, items, same_scalar, scalar_text};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wildmatch::WildMatch;

/// Every named value must pass its test.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Condition(pub BTreeMap<String, Test>);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub struct Test {
    /// A value, a glob, or a list of them.
    is: Option<Value>,
    not: Option<Value>,
    /// As `is`, for any text or number inside the value.
    contains: Option<Value>,
    exists: Option<bool>,
    pub declared: Option<bool>,
    pub contributed: Option<bool>,
    at_least: Option<f64>,
    below: Option<f64>,
}

impl TryFrom<Value> for Test {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        let Value::Object(fields) = written else { return Ok(Self { is: Some(written), ..Self::default() }) };
        let mut test = Self::default();
        for (name, value) in fields {
            match (name.as_str(), value) {
                ("is", value) => test.is = Some(value),
                ("not", value) => test.not = Some(value),
                ("contains", value) => test.contains = Some(value),
                ("exists", Value::Bool(exists)) => test.exists = Some(exists),
                ("declared", Value::Bool(declared)) => test.declared = Some(declared),
                ("contributed", Value::Bool(contributed)) => test.contributed = Some(contributed),
                ("at_least", Value::Number(bound)) => test.at_least = bound.as_f64(),
                ("below", Value::Number(bound)) => test.below = bound.as_f64(),
                (name, value) => {
                    return Err(format!(
                        "`{name} = {value}` is not a test; use is, not, contains, exists, declared, contributed, \
                         at_least or below, and quote a path that has dots"
                    ));
                }
            }
        }
        Ok(test)
    }
}

impl Test {
    /// Everything but `declared` and `contributed`, which are not about the value.
    pub fn passes(&self, value: Option<&Value>) -> bool {
        let value = value.unwrap_or(&Value::Null);
        let is_among = |choices: &Value| items(value).iter().any(|item| is_one_of(item, choices));
        self.is.as_ref().is_none_or(is_among)
            && !self.not.as_ref().is_some_and(is_among)
            && self.contains.as_ref().is_none_or(|choices| any_leaf(value, &mut |leaf| is_one_of(leaf, choices)))
            && self.exists.is_none_or(|exists| exists != is_empty(value))
            && self.at_least.is_none_or(|bound| as_number(value).is_some_and(|number| number >= bound))
            && self.below.is_none_or(|bound| as_number(value).is_some_and(|number| number < bound))
    }
}

fn is_one_of(value: &Value, choices: &Value) -> bool {
    items(choices).iter().any(|choice| match (choice, scalar_text(value)) {
        (Value::String(glob), Some(text)) if glob.contains('*') => WildMatch::new_case_insensitive(glob).matches(&text),
        (Value::String(word), Some(text)) => word.eq_ignore_ascii_case(&text),
        _ => same_scalar(choice, value),
    })
}
