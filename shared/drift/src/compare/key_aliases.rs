//! A KMS key, and the aliases that refer to it.

use driftfold_masking::Sameness;
use driftfold_model::arn::{Arn, last_segment};
use driftfold_model::unknown::Unknown;
use serde_json::Value;

use crate::node::DiffNode;

/// Whether `live` is the KMS key that an alias, given by name or ARN, points to.
pub(crate) fn is_key_behind(node: &DiffNode, alias: &str, live: &Value) -> Sameness {
    let stack = node.subject.stack;
    let local_name = |text| {
        Arn::parse(text)
            .map_or(Some(text), |arn| (arn.service == "kms" && arn.is_local_to(&stack.info.id)).then_some(arn.resource))
    };
    let (Some(alias), Some(live)) =
        (local_name(alias).filter(|name| name.starts_with("alias/")), live.as_str().and_then(local_name))
    else {
        return Sameness::Different;
    };
    let key_id = live.strip_prefix("key/").unwrap_or(live);
    if live.starts_with("alias/") || live.starts_with("aws/") || key_id.len() != 36 {
        return Sameness::from(alias == live || alias.strip_prefix("alias/") == Some(live));
    }
    match stack.lookups.kms_aliases.as_ref().filter(|aliases| !aliases.is_empty()) {
        Some(aliases) => Sameness::from(aliases.get(alias).is_some_and(|target| last_segment(target) == key_id)),
        // Every account has the aliases of AWS's own keys, so an empty list was not really read.
        None => {
            node.subject.wanted.borrow_mut().insert("kmsAliases".to_owned());
            Sameness::Unverifiable(Unknown::Lookup)
        }
    }
}
