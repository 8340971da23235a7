//! Who made a resource.

use driftfold_catalog::trail;
use serde_json::Value;

use super::{Actor, has_failed, without_version};

const VERBS: [&str; 7] = ["Allocate", "Create", "Import", "Publish", "Put", "Register", "Run"];
/// The calls whose name is not that of the type that they make.
const OTHERS: [(&str, &str); 2] = [("AllocateAddress", "EIP"), ("Subscribe", "Subscription")];

/// The caller, if the record is of a call that makes such a resource. Making a subnet also names its VPC.
pub fn creator(record: &Value, type_name: &str) -> Option<String> {
    let (name, source) = (without_version(record["eventName"].as_str()?), record["eventSource"].as_str()?);
    let named = OTHERS.iter().find(|(call, _)| *call == name).map(|(_, noun)| *noun);
    let noun = named.or_else(|| VERBS.iter().find_map(|verb| name.strip_prefix(verb)))?.trim_end_matches("WithTags");
    let [noun, made] =
        [noun, type_name.rsplit("::").next()?].map(|it| it.to_lowercase().trim_end_matches('s').to_owned());
    let is_of_service = trail::canonical(source.split('.').next()?) == trail::of_type(type_name);
    let is_of_type = !noun.is_empty() && (noun.ends_with(&made) || made.ends_with(&noun));
    (is_of_service && is_of_type && !has_failed(record)).then(|| Actor::of(&record["userIdentity"]).name)
}
