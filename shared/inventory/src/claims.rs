//! Who claims a live resource.

use std::collections::HashMap;

use driftfold_catalog::reading::Scope;
use driftfold_catalog::{Children, is_custom_resource};
use driftfold_model::Gap;
use driftfold_model::unknown::{Unknown, spans};
use driftfold_model::value::{items, scalar_text};
use serde_json::Value;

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
