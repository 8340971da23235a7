//! What a policy grants that it did not.

use std::collections::BTreeSet;

use driftfold_model::Finding;
use driftfold_model::arn::last_segment;
use driftfold_model::value::{any_leaf, embedded_json};
use serde_json::Value;

use super::listed;

type Names = BTreeSet<String>;

#[derive(Default)]
struct Grants {
    actions: Names,
    principals: Names,
    resources: Names,
    denied: Names,
}

pub(super) fn gained(finding: &Finding) -> Option<String> {
    let is_trust = finding.property().to_lowercase().replace('_', "").starts_with("assumerolepolicy");
    let noun = if is_trust { "trust policy" } else { "policy" };
    // The statement's effect is not in such a finding, so this does not say "allows".
    if let Some(part) = finding.path.split('.').find(|step| matches!(*step, "Action" | "Principal")) {
        let new = new_in(&texts(finding.desired()), &texts(finding.actual()))?;
        return Some(format!("{noun} gained the {} {new}", part.to_lowercase()));
    }
    let [before, after] = [finding.desired(), finding.actual()].map(|side| {
        let mut grants = Grants::default();
        side.into_iter().for_each(|value| grants.collect(value));
        grants
    });
    let clauses = [
        new_in(&before.actions, &after.actions).map(|new| format!("allows {new}")),
        new_in(&before.principals, &after.principals)
            .map(|new| format!("admits {}", if new == "*" { "anyone (*)" } else { &new })),
    ];
    match clauses.into_iter().flatten().collect::<Vec<_>>().join(" and ") {
        gained if !gained.is_empty() => Some(format!("{noun} now {gained}")),
        _ if let Some(lifted) = new_in(&after.denied, &before.denied) => {
            Some(format!("{noun} no longer denies {lifted}"))
        }
        _ => new_in(&before.resources, &after.resources).map(|new| format!("{noun} now reaches {new}")),
    }
}

pub(super) fn attached(finding: &Finding) -> Option<String> {
    let names =
        |side| texts(side).iter().filter(|it| it.contains(":policy/")).map(|it| last_segment(it).to_owned()).collect();
    new_in(&names(finding.desired()), &names(finding.actual())).map(|new| format!("policy {new} attached"))
}

/// The widest first.
fn new_in(before: &Names, after: &Names) -> Option<String> {
    let mut new: Vec<String> = after.difference(before).cloned().collect();
    new.sort_by_key(|name| (!name.ends_with('*'), name.len()));
    (!new.is_empty()).then(|| listed(&new))
}

fn texts(value: Option<&Value>) -> Names {
    let mut texts = Names::new();
    any_leaf(value.unwrap_or(&Value::Null), &mut |leaf| {
        texts.extend(leaf.as_str().map(str::to_owned));
        false
    });
    texts
}

impl Grants {
    fn collect(&mut self, value: &Value) {
        let all_but = |key: &str| texts(value.get(key)).into_iter().map(|name| format!("all but {name}"));
        match value {
            Value::String(text) => embedded_json(text).into_iter().for_each(|document| self.collect(&document)),
            Value::Array(list) => list.iter().for_each(|item| self.collect(item)),
            _ if value["Effect"] == "Deny" => self.denied.extend(texts(value.get("Action"))),
            _ if value["Effect"] == "Allow" => {
                self.actions.extend(texts(value.get("Action")).into_iter().chain(all_but("NotAction")));
                self.principals.extend(texts(value.get("Principal")).into_iter().chain(all_but("NotPrincipal")));
                self.resources.extend(texts(value.get("Resource")));
            }
            Value::Object(fields) => fields.values().for_each(|field| self.collect(field)),
            _ => {}
        }
    }
}
