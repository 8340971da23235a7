//! Turns a template into plain values, given the stack's parameters and what was read of its resources.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use driftfold_catalog::Catalog;
use driftfold_masking::holds_mask;
use driftfold_model::path::select;
use driftfold_model::unknown::{Unknown, mark_unknowns};
use driftfold_model::value::{any_leaf, as_switch, items, same_scalar, scalar_text, short_digest};
use serde_json::{Map, Value};

use super::order::{Dependencies, dependencies_first};
use super::{Expansion, Template, TemplateError, children, for_each, zones};
use crate::snapshot::Snapshot;

/// One resource as the template declares it.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub logical_id: String,
    pub resource_type: String,
    pub construct_path: Option<String>,
    /// An object, unless all of it is unknown.
    pub properties: Value,
    /// The logical ids of the resources that it refers to, and of those whose attributes it takes.
    pub refers_to: BTreeSet<String>,
    pub(crate) takes_from: BTreeSet<String>,
    pub(crate) conditionals: Vec<Vec<String>>,
    /// For each top-level property that has dynamic references, a digest of them.
    pub(crate) references: BTreeMap<String, String>,
    pub(crate) confirmed_zones: BTreeSet<String>,
}

impl Declaration {
    /// Whether reading other resources can change it.
    pub fn takes_attributes(&self) -> bool {
        !self.takes_from.is_empty()
    }
}

/// Which moment's attributes `Fn::GetAtt` gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attributes {
    /// Good for finding a resource.
    Current,
    /// Those that the deploy saw, which only a fixed attribute still shows.
    AtDeploy,
}

/// The resources that the stack should hold, in template order. `snapshot.template` is not read.
pub fn resolve(template: &Template, snapshot: &Snapshot, catalog: &Catalog) -> Result<Vec<Declaration>, TemplateError> {
    declarations(template, snapshot, catalog, Attributes::Current, None)
}

/// As [`resolve`], for comparing: an attribute that may have changed since the deploy is unknown.
pub(crate) fn resolve_as_deployed(
    template: &Template,
    snapshot: &Snapshot,
    catalog: &Catalog,
) -> Result<Vec<Declaration>, TemplateError> {
    let mut all = declarations(template, snapshot, catalog, Attributes::AtDeploy, None)?;
    if let Some(zones) = snapshot.lookups.settings.get(zones::ZONES_LOOKUP).map(items).filter(|zones| !zones.is_empty())
    {
        let resolved = declarations(template, snapshot, catalog, Attributes::AtDeploy, Some(zones))?;
        for (declaration, resolved) in all.iter_mut().zip(resolved).filter(|(a, b)| a.logical_id == b.logical_id) {
            declaration.confirmed_zones = zones::confirmed(declaration, &resolved, snapshot);
        }
    }
    Ok(all)
}

fn declarations(
    template: &Template,
    snapshot: &Snapshot,
    catalog: &Catalog,
    attributes: Attributes,
    zones: Option<&[Value]>,
) -> Result<Vec<Declaration>, TemplateError> {
    let resolver = Resolver::new(template, snapshot, catalog);
    let expanded = match for_each::has_loops(&template.document) {
        true => Cow::Owned(Template {
            skipped: Vec::new(),
            document: for_each::expand(&template.document, &resolver)?,
            is_verbatim: false,
            stack_path: None,
        }),
        false => Cow::Borrowed(template),
    };
    let mut resolver = Resolver { attributes, zones, ..Resolver::new(&expanded, snapshot, catalog) };
    resolver.evaluate_conditions()?;
    let mut declarations = Vec::new();
    let mut graph = Dependencies::new();
    for (logical_id, resource) in expanded.section("Resources").into_iter().flatten() {
        let condition = resource.get("Condition").and_then(Value::as_str);
        let is_wanted = condition.is_none_or(|name| resolver.condition(name) == Some(true));
        if logical_id == "Fn::Transform" || !(is_wanted || snapshot.resources.contains_key(logical_id)) {
            continue;
        }
        declarations.push(resolver.declaration(logical_id, resource)?);
        let mut needs = resolver.referenced.take();
        needs.extend(items(&resource["DependsOn"]).iter().filter_map(Value::as_str).map(str::to_owned));
        graph.insert(logical_id.clone(), needs);
    }
    dependencies_first(&graph, "resources")?;
    Ok(declarations)
}

/// The names of the outputs that hold a secret. CloudFormation returns them in the clear.
pub fn secret_outputs(
    template: &Template,
    snapshot: &Snapshot,
    catalog: &Catalog,
) -> Result<Vec<String>, TemplateError> {
    let mut resolver = Resolver::new(template, snapshot, catalog);
    resolver.evaluate_conditions()?;
    let mut names = Vec::new();
    for (name, output) in template.section("Outputs").into_iter().flatten() {
        let mut value = resolver.value(&output["Value"])?;
        mark_unknowns(&mut value);
        names.extend(Unknown::within(&value).is_some_and(Unknown::is_secret).then(|| name.clone()));
    }
    Ok(names)
}

pub(super) struct Resolver<'a> {
    pub template: &'a Template,
    pub snapshot: &'a Snapshot,
    catalog: &'a Catalog,
    attributes: Attributes,
    /// What `Fn::GetAZs` gives today.
    pub zones: Option<&'a [Value]>,
    pub expansion: Expansion,
    /// Those that could be decided.
    conditions: BTreeMap<String, bool>,
    /// The resources named since this was last taken.
    referenced: RefCell<BTreeSet<String>>,
    /// Those of them that `Fn::GetAtt` named.
    taken_from: RefCell<BTreeSet<String>>,
}

impl<'a> Resolver<'a> {
    fn new(template: &'a Template, snapshot: &'a Snapshot, catalog: &'a Catalog) -> Self {
        let (expansion, conditions, referenced, taken_from) = Default::default();
        Self {
            template,
            snapshot,
            catalog,
            attributes: Attributes::Current,
            zones: None,
            expansion,
            conditions,
            referenced,
            taken_from,
        }
    }

    fn declaration(&self, logical_id: &str, resource: &Value) -> Result<Declaration, TemplateError> {
        let Some(resource_type) = resource.get("Type").and_then(Value::as_str) else {
            return Err(TemplateError::Shape(format!("resource `{logical_id}` has no `Type`")));
        };
        let mut properties = match self.value(&resource["Properties"])? {
            Value::Null => Value::Object(Map::new()),
            properties if properties.is_object() || Unknown::whole(&properties).is_some() => properties,
            _ => return Err(TemplateError::Shape(format!("the `Properties` of `{logical_id}` are not a mapping"))),
        };
        let references = reference_digests(&properties);
        mark_unknowns(&mut properties);
        Ok(Declaration {
            refers_to: self.referenced.borrow().clone(),
            takes_from: self.taken_from.take(),
            confirmed_zones: BTreeSet::new(),
            references,
            logical_id: logical_id.to_owned(),
            resource_type: resource_type.to_owned(),
            construct_path: resource["Metadata"]["aws:cdk:path"].as_str().map(str::to_owned),
            properties,
            conditionals: conditionals(&resource["Properties"]),
        })
    }

    /// Resolves every function in `value`. Null stands for `AWS::NoValue`.
    pub fn value(&self, value: &Value) -> Result<Value, TemplateError> {
        Ok(match value {
            Value::Array(items) => {
                let resolved = items.iter().map(|item| self.value(item));
                resolved.filter(|item| !matches!(item, Ok(Value::Null))).collect::<Result<_, _>>()?
            }
            Value::Object(fields) if fields.contains_key("Fn::Transform") => Unknown::Function.value(),
            Value::Object(fields) => match fields.iter().next() {
                Some((name, argument)) if fields.len() == 1 && (name == "Ref" || name.starts_with("Fn::")) => {
                    self.call(name, argument)?
                }
                _ => {
                    let resolved = fields.iter().map(|(key, field)| Ok((key.clone(), self.value(field)?)));
                    resolved.filter(|field| !matches!(field, Ok((_, Value::Null)))).collect::<Result<_, _>>()?
                }
            },
            scalar => scalar.clone(),
        })
    }

    fn evaluate_conditions(&mut self) -> Result<(), TemplateError> {
        let Some(definitions) = self.template.section("Conditions") else { return Ok(()) };
        let graph = definitions.iter().map(|(name, definition)| (name.clone(), conditions_in(definition))).collect();
        for name in dependencies_first(&graph, "conditions")? {
            if let Some(holds) = self.holds(&definitions[name])? {
                self.conditions.insert(name.to_owned(), holds);
            }
        }
        self.referenced.take();
        Ok(())
    }

    pub fn condition(&self, name: &str) -> Option<bool> {
        self.conditions.get(name).copied()
    }

    /// `None` when the answer depends on something unknown.
    pub fn holds(&self, expression: &Value) -> Result<Option<bool>, TemplateError> {
        let Some((name, argument)) = expression.as_object().and_then(|fields| fields.iter().next()) else {
            return Ok(as_switch(expression));
        };
        Ok(match (name.as_str(), items(argument)) {
            ("Condition", [Value::String(name)]) => self.condition(name),
            ("Fn::Not", [operand]) => self.holds(operand)?.map(|holds| !holds),
            ("Fn::And" | "Fn::Or", operands) => {
                let decisive = name == "Fn::Or";
                let answers = operands.iter().map(|operand| self.holds(operand)).collect::<Result<Vec<_>, _>>()?;
                match answers.contains(&Some(decisive)) {
                    true => Some(decisive),
                    false => (!answers.contains(&None)).then_some(!decisive),
                }
            }
            ("Fn::Equals", [left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                let is_known = Unknown::within(&left).or(Unknown::within(&right)).is_none();
                is_known.then(|| match (scalar_text(&left), scalar_text(&right)) {
                    (Some(a), Some(b)) => {
                        a == b || (left.is_number() != right.is_number() && same_scalar(&left, &right))
                    }
                    _ => left == right,
                })
            }
            ("Fn::Not" | "Fn::Equals", _) => None,
            _ => as_switch(&self.value(expression)?),
        })
    }

    /// `Ref`.
    pub fn reference(&self, name: &str) -> Result<Value, TemplateError> {
        let stack = &self.snapshot.stack;
        let value = if let Some(text) = stack.id.pseudo_parameter(name) {
            Value::from(text)
        } else if name == "AWS::NoValue" {
            Value::Null
        } else if name == "AWS::NotificationARNs" {
            stack.notification_arns.clone().map_or(Unknown::Parameter.value(), Value::from)
        } else if let Some(definition) = self.template.section("Parameters").and_then(|all| all.get(name)) {
            parameter(definition, stack.parameters.get(name))
        } else {
            self.referenced.borrow_mut().insert(name.to_owned());
            let physical_id = self.snapshot.resources.get(name).and_then(|read| read.physical_id.as_deref());
            physical_id.map_or(Unknown::Attribute.value(), |id| unless_masked(Value::from(id)))
        };
        self.expansion.copy(&value)
    }

    /// `Fn::GetAtt`, answered from the live read.
    pub fn attribute(&self, logical_id: &str, attribute: &str) -> Result<Value, TemplateError> {
        self.referenced.borrow_mut().insert(logical_id.to_owned());
        self.taken_from.borrow_mut().insert(logical_id.to_owned());
        let resource_type = self.template.document["Resources"][logical_id]["Type"].as_str().unwrap_or_default();
        let spec = self.catalog.get(resource_type);
        let rules = spec.at(attribute);
        if rules.is_secret() {
            return Ok(Unknown::Secret.value());
        }
        let read = self.snapshot.resources.get(logical_id);
        let live = read.and_then(|read| read.live.as_ref());
        let found = live.and_then(|live| live.get(attribute).or_else(|| select(live, attribute).pop()));
        // With no read, as of another stack's resource, the physical id may still be the answer.
        let is_identifier = spec.identifier.is_none() && spec.schema.identifier == [attribute];
        let is_answer = |id: &&str| match id.starts_with("arn:") {
            true => attribute == "Arn" || is_identifier && attribute.ends_with("Arn"),
            false => is_identifier && attribute.ends_with("Id") && driftfold_model::value::is_hex_id(id),
        };
        Ok(match (found, read.and_then(|read| read.physical_id.as_deref()).filter(is_answer)) {
            _ if rules.clauses().any(|clause| clause.moves) => Unknown::ChangingAttribute.value(),
            (Some(value), _) if self.attributes == Attributes::AtDeploy && !spec.is_fixed_attribute(attribute) => {
                if holds_mask(value) { Unknown::Secret } else { Unknown::ChangingAttribute }.value()
            }
            (Some(value), _) if !value.is_null() => unless_masked(self.expansion.copy(value)?),
            (_, Some(id)) => unless_masked(Value::from(id)),
            _ => Unknown::Attribute.value(),
        })
    }
}

/// The keys that lead to each `Fn::If` outside a list.
fn conditionals(value: &Value) -> Vec<Vec<String>> {
    let inside = |(name, field): (&String, &Value)| match name.as_str() {
        "Fn::If" => vec![Vec::new()],
        _ => conditionals(field).into_iter().map(|rest| [vec![name.clone()], rest].concat()).collect(),
    };
    value.as_object().into_iter().flatten().flat_map(inside).collect()
}

fn reference_digests(properties: &Value) -> BTreeMap<String, String> {
    let digest = |(name, value): (&String, &Value)| {
        let mut references = Vec::new();
        any_leaf(value, &mut |leaf| {
            let starts = leaf.as_str().unwrap_or_default().split("{{resolve:").skip(1);
            references.extend(starts.filter_map(|rest| Some(rest.split_once("}}")?.0)));
            false
        });
        (!references.is_empty()).then(|| (name.clone(), short_digest(references.join("\n"), 16)))
    };
    properties.as_object().into_iter().flatten().filter_map(digest).collect()
}

fn unless_masked(value: Value) -> Value {
    if holds_mask(&value) { Unknown::Secret.value() } else { value }
}

pub(super) fn parameter(definition: &Value, given: Option<&Value>) -> Value {
    let kind = definition["Type"].as_str().unwrap_or("String");
    let is_starred =
        given.and_then(Value::as_str).is_some_and(|text| text.len() >= 4 && text.bytes().all(|b| b == b'*'));
    if is_starred || as_switch(&definition["NoEcho"]) == Some(true) {
        return Unknown::NoEcho.value();
    }
    // The default of an SSM-typed parameter is the name of the value, not the value.
    let default = definition.get("Default").filter(|_| !kind.starts_with("AWS::SSM::Parameter::Value"));
    let Some(value) = given.or(default) else { return Unknown::Parameter.value() };
    match scalar_text(value) {
        Some(text) if kind.contains("List") => text.split(',').map(str::trim).collect(),
        Some(text) => Value::from(text),
        None => value.clone(),
    }
}

fn conditions_in(expression: &Value) -> BTreeSet<String> {
    let named = [&expression["Condition"], &expression["Fn::If"][0]].into_iter().filter_map(Value::as_str);
    named.map(str::to_owned).chain(children(expression).flat_map(conditions_in)).collect()
}
