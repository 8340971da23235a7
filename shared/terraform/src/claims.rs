//! What the stored states manage in one account and region, so that a stack's revert leaves it alone.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use driftfold_catalog::reading::Scope;
use driftfold_drift::revert::{Loss, LossKind, OtherTool, Refusal, is_unique_id};
use driftfold_inventory::{ClaimIndex, is_same_name};
use driftfold_masking::is_masked;
use driftfold_model::arn::Arn;
use driftfold_model::value::{any_leaf, is_empty, items, scalar_text};
use driftfold_model::{Manager, StackId, is_account};
use serde::Deserialize;
use serde_json::Value;

use crate::mapping::Mapping;
use crate::projection::{Instance, Projection};
use crate::uploads::Upload;

/// By Terraform type: the attributes that identify a thing, each with an expression for its value.
type Patterns = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    resources: BTreeMap<String, Patterns>,
    properties: BTreeMap<String, BTreeMap<String, Patterns>>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../data/holdings.toml")).expect("a test reads holdings.toml"));

#[derive(Default)]
pub struct TerraformClaims {
    account: String,
    region: String,
    /// The instances that are whole resources, by each part of their ids: those in this account and region, and the rest.
    here: ClaimIndex,
    elsewhere: ClaimIndex,
    /// Every instance, since one may hold or use a part of another resource.
    entries: Vec<Entry>,
    /// Why some state that may concern this account could not be read.
    problem: Option<String>,
}

struct Entry {
    label: String,
    instance: Instance,
    /// It is in another account or region, where a name means something else. A unique id still counts.
    is_elsewhere: bool,
}

/// An attribute's names, and the values that it may have.
type Wanted<'p> = Vec<(&'p str, Value)>;

impl TerraformClaims {
    pub fn new(stack: &StackId) -> Self {
        Self { account: stack.account.clone(), region: stack.region.clone(), ..Self::default() }
    }

    pub fn add_problem(&mut self, problem: String) {
        self.problem.get_or_insert(problem);
    }

    /// A state of another account counts too, as it may reach into this one through a second provider.
    pub fn add(&mut self, upload: &Upload, projection: Result<Projection, String>) {
        match projection {
            Err(_) if !upload.applies_to(&self.account) => {}
            Err(why) => self.add_problem(format!("the state \"{}\" could not be read ({why})", upload.label)),
            Ok(projection) => {
                for instance in projection.instances.into_iter().filter(Instance::is_of_aws) {
                    let is_elsewhere = self.is_elsewhere(upload, &instance);
                    self.add_entry(Entry { label: upload.label.clone(), instance, is_elsewhere });
                }
            }
        }
    }

    fn add_entry(&mut self, entry: Entry) {
        if let Some(mapping) = Mapping::of(&entry.instance.type_name).filter(|mapping| !mapping.is_part()) {
            let index = if entry.is_elsewhere { &mut self.elsewhere } else { &mut self.here };
            let ids = ["id", "arn"].into_iter().filter_map(|name| entry.instance.attributes.get(name)?.as_str());
            ids.flat_map(|id| id.split('|')).for_each(|part| index.add(mapping.model_type(), part, entry.manager()));
        }
        self.entries.push(entry);
    }

    /// The instance that is the very resource. `parts` are those of the resource's id.
    fn manager_of(&self, type_name: &str, parts: &[&str]) -> Option<Manager> {
        let claims_all = |index: &ClaimIndex, manager: &Manager| {
            parts.iter().all(|part| index.possible_managers(type_name, part).any(|other| other == manager))
        };
        let here = self.here.possible_managers(type_name, parts.first()?).filter(|it| claims_all(&self.here, it));
        let unique_ids = parts.iter().filter(|part| is_unique_id(part));
        let elsewhere = unique_ids.flat_map(|id| self.elsewhere.managers(type_name, id));
        here.chain(elsewhere.filter(|it| claims_all(&self.elsewhere, it))).next().cloned()
    }

    fn is_elsewhere(&self, upload: &Upload, instance: &Instance) -> bool {
        let text = |name: &str| instance.attributes.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
        let arn = text("arn").and_then(Arn::parse);
        let account = arn.map(|arn| arn.account).filter(|id| is_account(id)).or(upload.account.as_deref());
        let region = text("region").or(arn.map(|arn| arn.region).filter(|name| !name.is_empty()));
        account.is_some_and(|account| account != self.account) || region.is_some_and(|region| region != self.region)
    }

    fn matching(&self, patterns: Option<&Patterns>, scope: &Scope, needs_every_value: bool) -> Option<&Entry> {
        patterns?.iter().find_map(|(type_name, pattern)| {
            let value_of = |source: &str| scope.evaluate(source).ok().flatten().filter(|value| !is_blank(value));
            let wanted: Wanted =
                pattern.iter().filter_map(|(names, source)| Some((names.as_str(), value_of(source)?))).collect();
            if needs_every_value && wanted.len() < pattern.len() {
                return None;
            }
            self.entries.iter().find(|entry| entry.instance.type_name == *type_name && entry.has(&wanted))
        })
    }
}

impl OtherTool for TerraformClaims {
    fn objection(&self, loss: &Loss) -> Option<Refusal> {
        let parts: Vec<&str> = loss.physical_id.split('|').collect();
        let scope = loss.scope.clone().with("part", Value::from(parts.clone()));
        let as_resource = TABLE.resources.get(loss.type_name);
        let (holder, could_be_held) = match loss.kind {
            LossKind::Resource { unique_ids } => {
                let user = || self.entries.iter().find(|entry| entry.mentions(unique_ids));
                (self.matching(as_resource, &scope, false).or_else(user), true)
            }
            LossKind::Property { name, is_declared } => {
                let as_property = TABLE.properties.get(loss.type_name).and_then(|properties| properties.get(name));
                // The patterns of a resource are written for an added one, of which more is known.
                let holder =
                    self.matching(as_property, &scope, false).or_else(|| self.matching(as_resource, &scope, true));
                (holder, as_property.is_some() && !is_declared)
            }
        };
        match self.manager_of(loss.type_name, &parts).or(holder.map(Entry::manager)) {
            Some(Manager::Terraform { address, label }) => Some(Refusal::Terraform { address, label }),
            _ => self.problem.clone().filter(|_| could_be_held).map(Refusal::UnreadState),
        }
    }
}

impl Entry {
    fn manager(&self) -> Manager {
        Manager::Terraform { address: self.instance.address.clone(), label: self.label.clone() }
    }

    fn mentions(&self, unique_ids: &[&str]) -> bool {
        let mut is_one = |leaf: &Value| leaf.as_str().is_some_and(|text| unique_ids.contains(&text));
        self.instance.attributes.values().any(|value| any_leaf(value, &mut is_one))
    }

    /// An attribute that was not stored could have any value.
    fn has(&self, wanted: &Wanted) -> bool {
        let Instance { attributes, redacted, clamped, .. } = &self.instance;
        let mut has_unique_id = false;
        let has_all = wanted.iter().all(|(names, choices)| {
            let choices: Vec<_> = items(choices).iter().filter_map(scalar_text).collect();
            let mut is_chosen = |leaf: &Value| {
                let Some(text) = scalar_text(leaf) else { return false };
                let is_same = choices.iter().any(|choice| is_same_name(&text, choice));
                has_unique_id |= is_same && is_unique_id(&text) && choices.contains(&text);
                is_same || is_masked(&text)
            };
            names.split('|').any(|name| {
                let is_missing = redacted.contains(name) || clamped.contains(name);
                is_missing || attributes.get(name).is_some_and(|value| any_leaf(value, &mut is_chosen))
            })
        });
        has_all && (has_unique_id || !self.is_elsewhere)
    }
}

fn is_blank(value: &Value) -> bool {
    !value.is_boolean() && !value.is_number() && is_empty(value)
}

#[cfg(test)]
mod tests {
    use driftfold_catalog::Catalog;

    use super::*;

    /// Their ids are ARNs or random, so any attribute that equals one will do.
    const KNOWN_BY_UNIQUE_ID: [&str; 9] = [
        "AWS::AppSync::DataSource",
        "AWS::AppSync::FunctionConfiguration",
        "AWS::AppSync::Resolver",
        "AWS::ApplicationAutoScaling::ScalingPolicy",
        "AWS::EC2::",
        "AWS::EFS::MountTarget",
        "AWS::ElasticLoadBalancingV2::",
        "AWS::Lambda::EventSourceMapping",
        "AWS::SNS::Subscription",
    ];

    #[test]
    fn every_type_of_child_can_be_found_in_a_state() {
        let catalog = Catalog::default();
        for rule in Catalog::ruled_type_names().flat_map(|parent| catalog.get(parent).children.clone()) {
            let has_unique_id = KNOWN_BY_UNIQUE_ID.iter().any(|prefix| rule.type_name.starts_with(prefix));
            assert!(has_unique_id || TABLE.resources.contains_key(&rule.type_name), "{}", rule.type_name);
        }
    }

    #[test]
    fn every_pattern_is_of_a_real_property_and_can_be_evaluated() {
        let catalog = Catalog::default();
        for (type_name, properties) in &TABLE.properties {
            let spec = catalog.get(type_name);
            for name in properties.keys() {
                assert!(spec.schema.shapes[0].properties.contains_key(name), "{type_name} has no {name}");
            }
        }
        let patterns = TABLE.resources.values().chain(TABLE.properties.values().flat_map(BTreeMap::values));
        for source in patterns.flat_map(BTreeMap::values).flat_map(BTreeMap::values) {
            assert_eq!(Scope::default().evaluate(source).err(), None, "{source}");
        }
    }
}
