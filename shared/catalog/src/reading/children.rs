//! What a listing found, and who accounts for it.

use driftfold_model::value::items;
use driftfold_model::{Gap, GapReason, is_account};
use serde::Deserialize;
use serde_json::Value;

use super::scope::Scope;
use crate::read_rules::Children;

/// One item of a rule's `found`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Found {
    pub id: String,
    pub label: Option<String>,
    #[serde(default)]
    pub model: Value,
    pub key: Option<String>,
    pub region: Option<String>,
    /// The accounts that it may belong to.
    #[serde(default)]
    accounts: Value,
}

impl Found {
    pub fn all(rule: &Children, scope: &Scope) -> Result<Vec<Self>, Gap> {
        let found = scope.evaluate(&rule.found)?.unwrap_or_default();
        let children = items(&found).iter().map(Self::deserialize).collect::<Result<Vec<_>, _>>();
        let mut children = children.map_err(|_| Gap::new(GapReason::Failed, "a listed child has no id"))?;
        // A listing that shifts between pages may hold a child twice.
        children.sort_by(|a, b| a.id.cmp(&b.id));
        children.dedup_by(|a, b| a.id == b.id);
        Ok(children)
    }

    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.id)
    }

    pub fn account_other_than(&self, ours: &str) -> Option<&str> {
        items(&self.accounts).iter().filter_map(Value::as_str).find(|account| is_account(account) && *account != ours)
    }
}
