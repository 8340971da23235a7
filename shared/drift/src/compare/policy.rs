//! IAM policy documents, which mean the same in many spellings.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::{Sameness, texts};
use crate::catalog::common;
use crate::snapshot::StackId;
use crate::unknown::{Unknown, from_glob};
use crate::value::{items, scalar_text};

/// Trying so few against each other is quicker than hashing them.
const FEW: usize = 8;
/// No policy that AWS accepts has so many pairs of elements that are spelled differently.
const MOST_TRIALS: usize = 250_000;

pub(crate) fn is_document(value: &Value) -> bool {
    let is_statement = |statement: &Value| statement.get("Effect").is_some() || Unknown::whole(statement).is_some();
    value.get("Statement").is_some_and(|statements| items(statements).iter().any(is_statement))
}

pub(crate) fn compare(declared: &Value, live: &Value, stack: &StackId) -> Sameness {
    let (declared, mut live) = (canonical(declared, stack), canonical(live, stack));
    // A service may fill in the labels of a document, which grant nothing.
    for label in ["Id", "Version"].into_iter().filter(|label| declared.get(label).is_none()) {
        live.as_object_mut().and_then(|document| document.remove(label));
    }
    if let Some(Value::Array(statements)) = live.get_mut("Statement") {
        let is_declared = |statement: &Value| {
            items(&declared["Statement"]).iter().any(|ours| same(ours, statement) != Sameness::Different)
        };
        statements.retain(|statement| !is_added_by_aws(statement, stack) || is_declared(statement));
    }
    same(&declared, &live)
}

/// The statements of a live document that AWS appended.
pub(crate) fn added_by_aws<'l>(live: &'l Value, stack: &StackId) -> Vec<&'l Value> {
    let statements = live.get("Statement").into_iter().flat_map(items);
    statements.filter(|statement| is_added_by_aws(&canonical_statement(statement, stack), stack)).collect()
}

fn is_added_by_aws(statement: &Value, stack: &StackId) -> bool {
    common().policy_additions.iter().any(|addition| {
        let addition = canonical_statement(&from_glob(addition), stack);
        let mut parts = addition.as_object().into_iter().flatten();
        parts.all(|(name, part)| statement.get(name).is_some_and(|live| same(part, live) != Sameness::Different))
    })
}

/// Some types take a bare statement, or a list of them, for a document.
fn canonical(document: &Value, stack: &StackId) -> Value {
    let mut canonical =
        if document.get("Statement").is_some() { document.clone() } else { json!({ "Statement": document }) };
    canonical["Statement"] = as_set(&canonical["Statement"], |statement| canonical_statement(statement, stack));
    canonical
}

fn canonical_statement(statement: &Value, stack: &StackId) -> Value {
    let Value::Object(fields) = statement else { return statement.clone() };
    let parts = fields.iter().filter_map(|(name, value)| {
        let value = match name.as_str() {
            "Sid" if value == "" => return None,
            "Condition" if value.as_object().is_some_and(Map::is_empty) => return None,
            "Action" | "NotAction" => as_set(value, |action| text(action, str::to_lowercase)),
            "Resource" | "NotResource" => as_set(value, Value::clone),
            "Principal" | "NotPrincipal" => principals(value, stack),
            "Condition" => each_field(value, str::to_owned, |tests| {
                each_field(tests, str::to_lowercase, |values| as_set(values, |value| text(value, str::to_owned)))
            }),
            _ => value.clone(),
        };
        Some((name.clone(), value))
    });
    parts.collect()
}

fn principals(value: &Value, stack: &StackId) -> Value {
    let as_root = |name: &str| match crate::is_account(name) {
        true => format!("arn:{}:iam::{name}:root", stack.partition()),
        false => name.to_owned(),
    };
    let mut principals = match value.as_str() {
        Some("*") => json!({ "AWS": ["*"] }),
        _ => each_field(value, str::to_owned, |names| as_set(names, |name| text(name, as_root))),
    };
    // S3 stores an origin access identity's canonical user as that identity's ARN, which the template does not give.
    if let Value::Object(kinds) = &mut principals
        && !kinds.contains_key("AWS")
        && let Some(users) = kinds
            .get("CanonicalUser")
            .filter(|users| Unknown::within(users).is_some() || items(users).iter().all(is_identity_user))
    {
        let identity = format!("arn:{}:iam::cloudfront:user/{}", stack.partition(), Unknown::Attribute.mark());
        kinds.insert("AWS".to_owned(), vec![identity; items(users).len()].into());
        kinds.remove("CanonicalUser");
    }
    principals
}

/// An account's canonical id has 64 digits, and an origin access identity's has more.
fn is_identity_user(user: &Value) -> bool {
    user.as_str().is_some_and(|id| id.len() > 64)
}

fn text(value: &Value, change: impl Fn(&str) -> String) -> Value {
    scalar_text(value).map_or_else(|| value.clone(), |text| Value::from(change(&text)))
}

/// A value that is wholly unknown stays so, since it may stand for a list.
fn as_set(value: &Value, change: impl Fn(&Value) -> Value) -> Value {
    if Unknown::whole(value).is_some() { value.clone() } else { items(value).iter().map(change).collect() }
}

fn each_field(value: &Value, rename: fn(&str) -> String, change: impl Fn(&Value) -> Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(name, field)| (rename(name), change(field))).collect(),
        other => other.clone(),
    }
}

fn same(declared: &Value, live: &Value) -> Sameness {
    if let Some(unknown) = Unknown::whole(declared) {
        return Sameness::Unverifiable(unknown);
    }
    match (declared, live) {
        (Value::String(declared), Value::String(live)) => texts(declared, live),
        (Value::Array(declared), Value::Array(live)) => same_sets(declared, live),
        (Value::Object(declared), Value::Object(live))
            if live.keys().all(|name| declared.contains_key(name) || name == "Sid") =>
        {
            all(declared.iter().map(|(name, value)| same(value, live.get(name).unwrap_or(&Value::Null))))
        }
        _ => Sameness::from(declared == live),
    }
}

/// Each element that is not wholly known accounts for one live element at most.
fn same_sets(declared: &[Value], live: &[Value]) -> Sameness {
    let (mut unsettled, mut unexplained) = (lacking(declared, live), lacking(live, declared));
    let (ours, theirs) = match unsettled.len() * live.len() + unexplained.len() * declared.len() {
        ..=MOST_TRIALS => (declared.iter().collect(), live.iter().collect()),
        _ if unsettled.len() * unexplained.len() <= MOST_TRIALS => (unsettled.clone(), unexplained.clone()),
        _ => return Sameness::Different,
    };
    unexplained.retain(|element| !ours.iter().any(|ours: &&Value| same(ours, element) == Sameness::Same));
    unsettled.retain(|ours| !theirs.iter().any(|element: &&Value| same(ours, element) == Sameness::Same));
    let could_be_ours = |element: &&Value| unsettled.iter().any(|ours| same(ours, element) != Sameness::Different);
    if unexplained.len() > unsettled.len() || !unexplained.iter().all(could_be_ours) {
        return Sameness::Different;
    }
    let best = |ours: &&Value| {
        live.iter().chain([&Value::Null]).map(|element| same(ours, element)).find(|found| *found != Sameness::Different)
    };
    all(unsettled.iter().map(|ours| best(ours).unwrap_or(Sameness::Different)))
}

/// The elements that the other side does not have as they are written. One with an unknown in it is never had.
fn lacking<'v>(side: &'v [Value], other: &[Value]) -> Vec<&'v Value> {
    let written: HashSet<&Value> = if other.len() > FEW { other.iter().collect() } else { HashSet::new() };
    side.iter().filter(|element| !written.contains(element) || Unknown::within(element).is_some()).collect()
}

fn all(parts: impl Iterator<Item = Sameness>) -> Sameness {
    let mut whole = Sameness::Same;
    for part in parts {
        match part {
            Sameness::Different => return part,
            Sameness::Unverifiable(_) => whole = part,
            Sameness::Same => {}
        }
    }
    whole
}
