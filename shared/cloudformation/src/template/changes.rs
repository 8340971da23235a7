//! What a template takes as parameters, and how it differs from the one before it.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_model::value::{items, scalar_text};
use regex::Regex;
use serde_json::Value;

use super::{Template, children};

impl Template {
    /// Each parameter's default, by its name.
    pub fn parameters(&self) -> BTreeMap<&str, Option<String>> {
        let all = self.section("Parameters").into_iter().flatten();
        all.map(|(name, it)| (name.as_str(), scalar_text(&it["Default"]).map(String::from))).collect()
    }

    /// Why CloudFormation would refuse the value. A pattern that only Java can read is left to it.
    pub fn refusal_of(&self, parameter: &str, value: &str) -> Option<String> {
        let rule = &self.document["Parameters"][parameter];
        let allowed: Vec<_> = items(&rule["AllowedValues"]).iter().filter_map(scalar_text).collect();
        let pattern = rule["AllowedPattern"].as_str().and_then(|it| Regex::new(&format!("^(?:{it})$")).ok());
        let [min, max] = ["MinValue", "MaxValue"].map(|end| rule[end].as_i64());
        match min.zip(max) {
            Some((min, max)) if !value.parse().is_ok_and(|it| (min..=max).contains(&it)) => {
                Some(format!("must be from {min} to {max}"))
            }
            _ if !allowed.is_empty() && !allowed.iter().any(|it| it == value) => {
                Some(format!("must be one of {}", allowed.join(", ")))
            }
            _ if pattern.is_some_and(|it| !it.is_match(value)) => {
                scalar_text(&rule["ConstraintDescription"]).map(String::from)
            }
            _ => None,
        }
    }

    /// The logical ids that are added, changed and removed.
    pub fn resources_changed_since(&self, before: &Self) -> [Vec<String>; 3] {
        let ids = |of: &Self, is_wanted: &dyn Fn(&str, &Value) -> bool| {
            of.section("Resources")
                .into_iter()
                .flatten()
                .filter(|(id, it)| is_wanted(id, it))
                .map(|(id, _)| id.clone())
                .collect()
        };
        let (now, then) = (&self.document["Resources"], &before.document["Resources"]);
        [
            ids(self, &|id, _| then.get(id).is_none()),
            ids(self, &|id, it| then.get(id).is_some_and(|old| old != it)),
            ids(before, &|id, _| now.get(id).is_none()),
        ]
    }

    /// The IAM actions that each resource newly allows. Numbered policies count as one, since actions move between them.
    pub fn actions_gained_since(&self, before: Option<&Self>) -> BTreeMap<&str, Vec<&str>> {
        let had = before.map(Self::allowed_actions).unwrap_or_default();
        let is_new = |holder: &str, action: &str| had.get(holder).is_none_or(|had| !had.contains(action));
        let gained = self
            .allowed_actions()
            .into_iter()
            .map(|(holder, all)| (holder, all.into_iter().filter(|it| is_new(holder, it)).collect::<Vec<_>>()));
        gained.filter(|(_, actions)| !actions.is_empty()).collect()
    }

    fn allowed_actions(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut all = BTreeMap::new();
        for (id, resource) in self.section("Resources").into_iter().flatten() {
            let policies = ["Policies", "PolicyDocument"].map(|name| &resource["Properties"][name]);
            let actions = all.entry(id.trim_end_matches(|c: char| c.is_ascii_digit())).or_default();
            policies.into_iter().for_each(|policy| add_allowed(policy, actions));
        }
        all
    }
}

fn add_allowed<'v>(value: &'v Value, actions: &mut BTreeSet<&'v str>) {
    match value["Effect"] == "Allow" {
        true => actions.extend(items(&value["Action"]).iter().filter_map(Value::as_str)),
        false => children(value).for_each(|child| add_allowed(child, actions)),
    }
}
