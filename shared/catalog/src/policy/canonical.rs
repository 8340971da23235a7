//! The one spelling of a policy, in which equal grants are equal values.

use driftfold_model::StackId;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{items, scalar_text};
use serde_json::{Map, Value, json};

const PRINCIPAL_FIELDS: [&str; 2] = ["Principal", "NotPrincipal"];

/// Some types take a bare statement, or a list of them, for a document.
pub(super) fn document(written: &Value, stack: &StackId) -> Value {
    let mut document =
        if written.get("Statement").is_some() { written.clone() } else { json!({ "Statement": written }) };
    document["Statement"] = as_set(&document["Statement"], |written| statement(written, stack));
    document
}

pub(super) fn statement(written: &Value, stack: &StackId) -> Value {
    let Value::Object(fields) = written else { return written.clone() };
    let parts = fields.iter().filter_map(|(name, value)| {
        let value = match name.as_str() {
            "Sid" if value == "" => return None,
            "Condition" if value.as_object().is_some_and(Map::is_empty) => return None,
            "Action" | "NotAction" => as_set(value, |action| text(action, str::to_lowercase)),
            "Resource" | "NotResource" => as_set(value, Value::clone),
            "Principal" | "NotPrincipal" => principals(value, stack),
            "Condition" => each_field(value, condition_tests),
            _ => value.clone(),
        };
        Some((name.clone(), value))
    });
    parts.collect()
}

/// The case of a key does not count. Keys that differ in nothing else keep theirs, so that neither test is lost.
fn condition_tests(tests: &Value) -> Value {
    let tests = each_field(tests, |values| as_set(values, |value| text(value, str::to_owned)));
    let Value::Object(fields) = &tests else { return tests };
    let lowered: Map<String, Value> = fields.iter().map(|(key, values)| (key.to_lowercase(), values.clone())).collect();
    if lowered.len() == fields.len() { lowered.into() } else { tests }
}

fn principals(value: &Value, stack: &StackId) -> Value {
    let as_root = |name: &str| match driftfold_model::is_account(name) {
        true => format!("arn:{}:iam::{name}:root", stack.partition()),
        false => name.to_owned(),
    };
    match value.as_str() {
        Some("*") => json!({ "AWS": ["*"] }),
        _ => each_field(value, |names| as_set(names, |name| text(name, as_root))),
    }
}

/// S3 stores an origin access identity's canonical user as that identity's ARN, which the template does not give.
/// Where a service has kept the canonical users, they are compared as they are.
pub(super) fn spell_identities_as_stored(declared: &mut Value, live: &Value, stack: &StackId) {
    let live_principals = items(&live["Statement"]).iter().flat_map(|it| PRINCIPAL_FIELDS.map(|field| &it[field]));
    if live_principals.flat_map(|kinds| items(&kinds["CanonicalUser"])).any(is_identity_user) {
        return;
    }
    let identity = format!("arn:{}:iam::cloudfront:user/{}", stack.partition(), Unknown::Attribute.mark());
    let could_be_identities =
        |users: &&Value| Unknown::within(users).is_some() || items(users).iter().all(is_identity_user);
    for statement in declared["Statement"].as_array_mut().into_iter().flatten() {
        for field in PRINCIPAL_FIELDS {
            if let Some(Value::Object(kinds)) = statement.get_mut(field)
                && !kinds.contains_key("AWS")
                && let Some(users) = kinds.get("CanonicalUser").filter(could_be_identities)
            {
                kinds.insert("AWS".to_owned(), vec![identity.as_str(); items(users).len()].into());
                kinds.remove("CanonicalUser");
            }
        }
    }
}

/// An account's canonical id has 64 digits, and an origin access identity's has more.
fn is_identity_user(user: &Value) -> bool {
    user.as_str().is_some_and(|id| id.len() > 64)
}

fn text(value: &Value, change: impl Fn(&str) -> String) -> Value {
    scalar_text(value).map_or_else(|| value.clone(), |text| Value::from(change(&text)))
}

/// Texts are sorted, and a known element is kept once. A value that is wholly unknown may stand for a list, and stays.
fn as_set(value: &Value, change: impl Fn(&Value) -> Value) -> Value {
    if Unknown::whole(value).is_some() {
        return value.clone();
    }
    let mut elements: Vec<Value> = items(value).iter().map(change).collect();
    elements.sort_by(|left, right| left.as_str().cmp(&right.as_str()));
    elements.dedup_by(|later, earlier| later == earlier && Unknown::within(later).is_none());
    elements.into()
}

fn each_field(value: &Value, change: impl Fn(&Value) -> Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), change(field))).collect(),
        other => other.clone(),
    }
}
