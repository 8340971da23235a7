//! What a listing found, and who accounts for it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::Scope;
use crate::catalog::{Children, is_custom_resource};
use crate::is_account;
use crate::snapshot::{Gap, GapReason};
use crate::unknown::{Unknown, spans};
use crate::value::{items, scalar_text};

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

/// The keys that some resources claim, each with its owner.
#[derive(Debug, Default)]
pub struct Claims {
    exact: HashMap<String, String>,
    partly_known: Vec<(String, String)>,
}

impl Claims {
    /// A custom resource claims whatever has its physical id.
    pub fn add(
        &mut self,
        rule: &Children,
        type_name: &str,
        owner: &str,
        physical_id: Option<&str>,
        declared: &Value,
        stack: &Scope,
    ) -> Result<(), Gap> {
        if let Some(id) = physical_id.filter(|_| is_custom_resource(type_name)) {
            self.exact.insert(id.to_owned(), owner.to_owned());
        }
        for (_, source) in rule.claims().into_iter().filter(|(claimant, _)| *claimant == type_name) {
            let keys = stack.of_resource(physical_id, declared).evaluate(source)?.unwrap_or_default();
            for key in items(&keys).iter().flat_map(items).filter_map(scalar_text) {
                match Unknown::in_text(&key) {
                    None => drop(self.exact.insert(key.into_owned(), owner.to_owned())),
                    Some(_) => self.partly_known.push((key.into_owned(), owner.to_owned())),
                }
            }
        }
        Ok(())
    }

    pub fn certain_owner(&self, key: &str) -> Option<&String> {
        self.exact.get(key)
    }

    /// A key that is partly unknown gets the benefit of the doubt.
    pub fn possible_owner(&self, key: &str) -> Option<&String> {
        let could_be = || self.partly_known.iter().find(|(pattern, _)| spans(pattern, key).is_some());
        self.certain_owner(key).or_else(|| could_be().map(|(_, owner)| owner))
    }
}
