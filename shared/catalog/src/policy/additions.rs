//! The statements that AWS appends to a resource policy when log delivery is switched on.

use driftfold_masking::{MaskKey, Sameness, SecretTable};
use driftfold_model::StackId;
use driftfold_model::arn::Arn;
use driftfold_model::unknown::from_glob;
use serde_json::Value;

use super::canonical;
use super::matching::Matcher;
use crate::common::common;

/// Anyone can write a statement that looks like AWS's. Only one that serves this account alone is taken for it.
pub(crate) fn is_added_by_aws(statement: &Value, stack: &StackId) -> bool {
    let statement = canonical::statement(statement, stack);
    is_limited_to_account(&statement["Condition"], &stack.account)
        && common().policy_additions.iter().any(|addition| fits(addition, &statement, stack))
}

fn fits(addition: &Value, statement: &Value, stack: &StackId) -> bool {
    let no_secrets = SecretTable::new(MaskKey::missing(""));
    let (addition, matcher) = (canonical::statement(&from_glob(addition), stack), Matcher::new(&no_secrets));
    let mut parts = addition.as_object().into_iter().flatten();
    parts.all(|(name, part)| statement.get(name).is_some_and(|live| matcher.values(part, live) != Sameness::Different))
}

/// Every test of a condition must hold, so one that names only this account is enough.
fn is_limited_to_account(condition: &Value, account: &str) -> bool {
    let allows_only = |operator: &str, key: &str, is_ours: &dyn Fn(&str) -> bool| {
        let values = condition[operator][key].as_array().map_or(&[][..], Vec::as_slice);
        !values.is_empty() && values.iter().all(|value| value.as_str().is_some_and(is_ours))
    };
    let is_our_arn = |text: &str| Arn::parse(text).is_some_and(|arn| arn.account == account);
    allows_only("StringEquals", "aws:sourceaccount", &|text| text == account)
        || ["ArnLike", "ArnEquals"].into_iter().any(|operator| allows_only(operator, "aws:sourcearn", &is_our_arn))
}
