//! The index of who claims a live resource.

use std::collections::BTreeMap;

use driftfold_catalog::reading::Scope;
use driftfold_catalog::{Children, is_custom_resource};
use driftfold_model::unknown::{Unknown, spans};
use driftfold_model::value::{items, scalar_text};
use driftfold_model::{Gap, Manager};
use serde_json::Value;

/// Managers, by a resource type and a key that names one resource of that type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClaimIndex {
    by_type: BTreeMap<String, TypeClaims>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct TypeClaims {
    exact: BTreeMap<String, Vec<Manager>>,
    partly_known: Vec<(String, Manager)>,
}

/// A resource of some template.
#[derive(Clone, Copy)]
pub struct Claimant<'a> {
    /// As [`Manager::Stack`] has it.
    pub name: &'a str,
    pub type_name: &'a str,
    pub physical_id: Option<&'a str>,
    pub declared: &'a Value,
}

impl ClaimIndex {
    /// The key may hold unknowns.
    pub fn add(&mut self, type_name: &str, key: &str, manager: Manager) {
        let claims = self.by_type.entry(type_name.to_owned()).or_default();
        if Unknown::in_text(key).is_some() {
            return claims.partly_known.push((key.to_owned(), manager));
        }
        let managers = claims.exact.entry(key.to_owned()).or_default();
        managers.retain(|known| *known != manager);
        managers.push(manager);
    }

    /// Adds the children that a template's resource stands for. A custom resource claims whatever has its physical id.
    pub fn add_children(&mut self, rule: &Children, claimant: Claimant, stack: &Scope) -> Result<(), Gap> {
        let Claimant { name, type_name, physical_id, declared } = claimant;
        if let Some(id) = physical_id.filter(|_| is_custom_resource(type_name)) {
            self.add(&rule.type_name, id, Manager::stack(name));
        }
        for (_, source) in rule.claims().into_iter().filter(|(claiming_type, _)| *claiming_type == type_name) {
            let keys = stack.of_resource(physical_id, declared).evaluate(source)?.unwrap_or_default();
            for key in items(&keys).iter().flat_map(items).filter_map(scalar_text) {
                self.add(&rule.type_name, &key, Manager::stack(name));
            }
        }
        Ok(())
    }

    pub fn has_type(&self, type_name: &str) -> bool {
        self.by_type.contains_key(type_name)
    }

    /// Those that certainly claim it, in the order in which they were added.
    pub fn managers(&self, type_name: &str, key: &str) -> &[Manager] {
        self.by_type.get(type_name).and_then(|claims| claims.exact.get(key)).map_or(&[], Vec::as_slice)
    }

    /// The stack resource that certainly claims it.
    pub fn stack_resource(&self, type_name: &str, key: &str) -> Option<&str> {
        self.managers(type_name, key).iter().rev().find_map(Manager::stack_resource)
    }

    /// A key that is partly unknown gets the benefit of the doubt.
    pub fn possible_stack_resource(&self, type_name: &str, key: &str) -> Option<&str> {
        self.stack_resource(type_name, key).or_else(|| {
            let mut patterns = self.by_type.get(type_name)?.partly_known.iter();
            patterns.find(|(pattern, _)| spans(pattern, key).is_some())?.1.stack_resource()
        })
    }

    /// Those that claim it under this key or under another spelling of it.
    pub fn possible_managers(&self, type_name: &str, key: &str) -> impl Iterator<Item = &Manager> {
        let claims = self.by_type.get(type_name).into_iter().flat_map(|claims| &claims.exact);
        claims.filter(move |(known, _)| is_same_name(known, key)).flat_map(|(_, managers)| managers)
    }

    /// Each certain claim, with its type and key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, &Manager)> {
        self.by_type.iter().flat_map(|(type_name, claims)| {
            claims
                .exact
                .iter()
                .flat_map(|(key, managers)| managers.iter().map(|it| (type_name.as_str(), key.as_str(), it)))
        })
    }
}

/// Equal but for case and a final dot, or a name and an ARN or a path that ends with it.
pub fn is_same_name(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|text| text.trim_end_matches('.').replace("\\052", "*").to_lowercase());
    let ends_with = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with([':', '/']));
    !left.is_empty() && !right.is_empty() && (left == right || ends_with(&left, &right) || ends_with(&right, &left))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_be_claimed_by_its_arn_and_not_by_a_longer_name() {
        let mut index = ClaimIndex::default();
        index.add("AWS::IAM::Role", "arn:aws:iam::111122223333:role/Deployer", Manager::stack("shop/Role"));
        let is_claimed = |type_name, key| index.possible_managers(type_name, key).next().is_some();
        assert!(is_claimed("AWS::IAM::Role", "deployer") && index.managers("AWS::IAM::Role", "deployer").is_empty());
        assert!(!is_claimed("AWS::IAM::Role", "ployer") && !is_claimed("AWS::IAM::User", "deployer"));
    }
}
