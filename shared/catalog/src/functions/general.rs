//! The functions that are of no one service. Users' rule files may call them.

use driftfold_model::StackId;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{embedded_json, items, short_digest};
use serde_json::Value;

use super::registry::Registry;
use crate::policy;

pub(super) fn register(registry: &mut Registry) {
    registry.add("addedByAws", added_by_aws);
    registry.add("digest", digest);
    registry.add_fallible("gap", gap);
    registry.add("known", known);
    registry.add("parse", parse);
    registry.add("without", without);
}

fn added_by_aws(statement: Value, stack: Value) -> Option<bool> {
    let fact = |name: &str| Some(stack.get(name)?.as_str()?.to_owned());
    let stack = StackId { account: fact("account")?, region: fact("region")?, ..StackId::default() };
    Some(policy::is_added_by_aws(&statement, &stack))
}

fn digest(text: Value) -> Option<String> {
    Some(short_digest(text.as_str()?, 64))
}

fn gap(reason: String) -> Result<(), String> {
    Err(reason)
}

fn known(value: Value) -> bool {
    !value.is_null() && Unknown::within(&value).is_none()
}

/// What is not JSON text is given back as it is.
pub(super) fn parse(value: Value) -> Value {
    value.as_str().and_then(embedded_json).unwrap_or(value)
}

fn without(object: Value, names: Value) -> Option<Value> {
    let Value::Object(mut fields) = object else { return None };
    fields.retain(|name, _| !items(&names).iter().any(|unwanted| unwanted == name));
    Some(fields.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::expression::try_evaluate;

    #[test]
    fn a_function_gets_its_arguments_and_may_give_nothing_or_a_gap() {
        let evaluate = |source| try_evaluate(source, &json!({ "A": 1, "B": "[2]" }), &[]);
        assert_eq!(evaluate("$without($, 'B')"), Ok(Some(json!({ "A": 1 }))));
        assert_eq!(evaluate("[$parse(B), $known(C), $parse(C)]"), Ok(Some(json!([2, false]))));
        assert_eq!(evaluate("$gap('it is unreadable')"), Err("it is unreadable".to_owned()));
        assert!(evaluate("$gap(A)").unwrap_err().contains("`$gap` was given a value of an unexpected shape"));
    }
}
