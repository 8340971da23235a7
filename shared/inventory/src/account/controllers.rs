//! Resources that AWS makes for a parent, such as a function's log group.

use std::collections::HashMap;
use std::sync::LazyLock;

use driftfold_model::Manager;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Resource;

#[derive(Deserialize)]
struct Table {
    controllers: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(rename = "type")]
    type_name: String,
    field: String,
    pattern: String,
    parent: String,
}

static RULES: LazyLock<Vec<(Rule, Regex)>> = LazyLock::new(|| {
    let table: Table = toml::from_str(include_str!("../../data/controllers.toml")).expect("a test reads the table");
    let compiled = |rule: Rule| {
        let pattern = Regex::new(&rule.pattern).expect("a test reads the table");
        (rule, pattern)
    };
    table.controllers.into_iter().map(compiled).collect()
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parent {
    pub type_name: &'static str,
    pub name: String,
}

impl Parent {
    pub fn of(type_name: &str, id: &str, attributes: &Map<String, Value>) -> Option<Self> {
        RULES.iter().filter(|(rule, _)| rule.type_name == type_name).find_map(|(rule, pattern)| {
            let text = match rule.field.strip_prefix("tags.") {
                Some(key) => attributes.get("tags")?.get(key)?.as_str()?,
                None if rule.field == "id" => id,
                None => attributes.get(&rule.field)?.as_str()?,
            };
            Some(Self { type_name: &rule.parent, name: pattern.captures(text)?.get(1)?.as_str().to_owned() })
        })
    }

    /// The types that have to be listed too, to tell who manages the resources of this one.
    pub fn types_for(type_name: &str) -> impl Iterator<Item = &'static str> {
        RULES.iter().filter(move |(rule, _)| rule.type_name == type_name).map(|(rule, _)| rule.parent.as_str())
    }
}

/// A resource that no code has goes with its parent, if that is managed or may be.
pub(super) fn follow_parents(resources: &mut [Resource]) {
    let mut managers: HashMap<(&str, &str), &Resource> = HashMap::new();
    for resource in resources.iter().filter(|it| RULES.iter().any(|(rule, _)| rule.parent == it.type_name)) {
        managers.extend(resource.names.iter().map(|name| ((resource.type_name.as_str(), name.as_str()), resource)));
    }
    let inherited = |resource: &Resource| {
        let Parent { type_name, name } = resource.parent.as_ref().filter(|_| !resource.is_under_code())?;
        let parent = managers.get(&(*type_name, name.as_str()))?;
        match &parent.manager {
            Manager::Nobody => None,
            Manager::Unknown(gap) => (resource.manager == Manager::Nobody).then(|| Manager::Unknown(gap.clone())),
            _ => Some(Manager::Controller { parent: parent.key() }),
        }
    };
    let inherited: Vec<Option<Manager>> = resources.iter().map(inherited).collect();
    for (resource, manager) in resources.iter_mut().zip(inherited) {
        if let Some(manager) = manager {
            resource.manager = manager;
        }
    }
}

#[cfg(test)]
mod tests {
    use driftfold_catalog::Catalog;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_rule_is_of_real_types_and_captures_a_name() {
        let catalog = Catalog::default();
        for (rule, pattern) in RULES.iter() {
            assert!(catalog.get(&rule.type_name).has_schema() && catalog.get(&rule.parent).has_schema());
            assert_eq!(pattern.captures_len(), 2, "{}", rule.pattern);
        }
    }

    #[test]
    fn a_parent_is_named_by_an_id_an_attribute_or_a_tag() {
        for (type_name, id, attributes, expected) in [
            ("AWS::Logs::LogGroup", "/aws/lambda/worker", json!({}), Some("worker")),
            ("AWS::Logs::LogGroup", "/shop/aws/lambda/worker", json!({}), None),
            ("AWS::EC2::NetworkInterface", "eni-1", json!({"description": "ELB app/web/50dc6c49"}), Some("web")),
            ("AWS::EC2::Instance", "i-1", json!({"tags": {"aws:autoscaling:groupName": "fleet"}}), Some("fleet")),
            ("AWS::EC2::Instance", "i-2", json!({"tags": {"Name": "fleet"}}), None),
        ] {
            let parent = Parent::of(type_name, id, attributes.as_object().unwrap());
            assert_eq!(parent.map(|it| it.name).as_deref(), expected, "{id}");
        }
    }
}
