//! What differs between the live model and the wanted one, for writers of any service.

use driftfold_model::value::is_empty;
use serde_json::Value;

use super::registry::Registry;
use super::values::{List, members, omit, or, overlay};

pub(super) fn register(registry: &mut Registry) {
    registry.add("changed_items", changed_items);
    registry.add("if_changed", if_changed);
    registry.add("removal_refusal", removal_refusal);
}

/// The wanted items that are not live. JSONata's `in` does not compare objects by value.
fn changed_items(live: List<Value>, wanted: List<Value>) -> Vec<Value> {
    wanted.into_iter().filter(|item| !live.contains(item)).collect()
}

/// For a member that keeps its value when it is not sent. `cleared` is what takes the value off.
fn if_changed(live: Value, wanted: Value, cleared: Value) -> Option<Value> {
    (live != wanted).then(|| or(&wanted, &cleared).clone())
}

/// `names` are the members that the API can change but not take off.
pub(super) fn removal_refusal(live: Value, wanted: Value, names: List<String>) -> Option<String> {
    let lost = names.iter().find(|name| !is_empty(&live[name]) && is_empty(&wanted[name]))?;
    Some(format!("AWS has no way to remove {lost}; declare the value that it should have"))
}

/// `fresh`, changed as `before` was changed to `after`, so that it keeps what the models lack. A list that differs is
/// replaced whole, unless it has one item throughout.
pub(super) fn rebased(fresh: &Value, before: &Value, after: &Value) -> Value {
    match (fresh, before, after) {
        (Value::Array(fresh), Value::Array(before), Value::Array(after))
            if [fresh, before, after].iter().all(|list| list.len() == 1) =>
        {
            vec![rebased(&fresh[0], &before[0], &after[0])].into()
        }
        (Value::Object(_), Value::Object(_), Value::Object(_)) => {
            let names = members(before).chain(members(after)).map(|(name, _)| name.as_str());
            let changed: Vec<&str> = names.filter(|name| before[name] != after[name]).collect();
            let changes = changed.iter().map(|name| (*name, rebased(&fresh[name], &before[name], &after[name])));
            overlay(omit(fresh, &changed), changes.collect())
        }
        _ => after.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    #[test]
    fn an_item_that_is_live_has_not_changed() {
        let (live, wanted) = (json!([{ "A": 1 }, { "A": 2 }]), json!([{ "A": 1 }, { "A": 3 }]));
        assert_eq!(call("changed_items", [live, wanted]), json!([{ "A": 3 }]));
    }

    #[test]
    fn only_a_change_is_sent_and_a_removal_is_spelled_out() {
        assert_eq!(call("if_changed", [json!("a"), json!("a"), json!("")]), Value::Null);
        assert_eq!(call("if_changed", [json!("a"), json!("b"), json!("")]), "b");
        assert_eq!(call("if_changed", [json!("a"), Value::Null, json!("")]), "");
    }

    #[test]
    fn only_the_loss_of_a_named_member_is_refused() {
        let refusal = |wanted| call("removal_refusal", [json!({ "A": [1], "B": 1 }), wanted, json!(["A", "C"])]);
        assert_eq!(refusal(json!({ "A": [2] })), Value::Null);
        assert!(refusal(json!({ "A": [], "B": 1 })).as_str().unwrap().contains("remove A"));
    }

    #[test]
    fn a_change_keeps_what_only_the_fresh_read_has() {
        let fresh = json!({ "gone": 1, "extra": 1, "list": [{ "a": 1, "extra": 1 }] });
        let (before, after) = (json!({ "gone": 1, "list": [{ "a": 1 }] }), json!({ "list": [{ "a": 2 }] }));
        assert_eq!(super::rebased(&fresh, &before, &after), json!({ "extra": 1, "list": [{ "a": 2, "extra": 1 }] }));
    }
}
