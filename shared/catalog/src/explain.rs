//! What we know of a type, for people to read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::catalog::Catalog;
use crate::common::common;
use crate::read_rules::Reader;
use crate::rules::Clause;
use crate::schema::Shape;
use crate::type_spec::{Node, TypeSpec};

/// Below this, generated facts about deep structures would drown the rules.
const MAX_LISTED_DEPTH: usize = 4;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub resource_type: String,
    pub identifier: Vec<String>,
    pub handlers: Vec<String>,
    pub read_actions: Vec<String>,
    /// The calls that replace Cloud Control's read, and those that add to it.
    pub reader: Vec<String>,
    pub supplement: Vec<String>,
    /// The types that are looked for under it.
    pub children: Vec<String>,
    pub properties: BTreeMap<String, PropertyExplanation>,
    /// Rules as they are written, with unset fields left out.
    pub contributes: Vec<Value>,
    pub inherits: Vec<Value>,
}

#[derive(Debug, Default, Serialize)]
pub struct PropertyExplanation {
    /// From the schema and the API model.
    pub facts: Vec<String>,
    /// Each has the name of its `file`.
    pub rules: Vec<Value>,
}

impl Catalog {
    /// For a type that we know nothing of, the error holds the names that are closest to it.
    pub fn explain(&self, type_name: &str) -> Result<Explanation, Vec<&'static str>> {
        let spec = self.get(type_name);
        let mut properties = BTreeMap::new();
        list_rules(&spec.root, "", &mut properties);
        list_rules(&spec.anywhere, "**", &mut properties);
        if !spec.has_schema() && properties.is_empty() && spec.contributions.is_empty() {
            return Err(similar_names(type_name));
        }
        spec.schema.shapes.iter().take(1).for_each(|root| list_facts(&spec, root, "", &mut properties));
        let calls =
            |reader: &Option<Reader>| reader.iter().flat_map(|it| &it.calls).map(|it| it.call.clone()).collect();
        Ok(Explanation {
            reader: calls(&spec.reader),
            supplement: calls(&spec.supplement),
            children: spec.children.iter().map(|rule| rule.type_name.clone()).collect(),
            resource_type: type_name.to_owned(),
            identifier: spec.schema.identifier.clone(),
            handlers: spec.schema.handlers.clone(),
            read_actions: spec.schema.read_actions.clone(),
            properties,
            contributes: spec.contributions.iter().map(as_written).collect(),
            inherits: spec.inheritances.iter().map(as_written).collect(),
        })
    }
}

fn similar_names(wanted: &str) -> Vec<&'static str> {
    let wanted = wanted.to_lowercase();
    let is_close = |name: &&str| {
        let name = name.to_lowercase();
        name.ends_with(&wanted) || strsim::osa_distance(&name, &wanted) <= 2
    };
    Catalog::type_names().filter(is_close).take(8).collect()
}

fn child_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

fn list_rules(node: &Node, path: &str, found: &mut BTreeMap<String, PropertyExplanation>) {
    if !node.clauses.is_empty() {
        found.entry(path.to_owned()).or_default().rules.extend(node.clauses.iter().map(clause_as_written));
    }
    node.sorted_keys().into_iter().for_each(|(name, child)| list_rules(child, &child_path(path, name), found));
    node.each.iter().for_each(|child| list_rules(child, &child_path(path, "*"), found));
    node.identities.iter().for_each(|(glob, child)| list_rules(child, &format!("{path}[{}]", glob.text), found));
}

fn list_facts(spec: &TypeSpec, shape: &Shape, parent: &str, found: &mut BTreeMap<String, PropertyExplanation>) {
    let schema = &spec.schema;
    let children = shape.properties.iter().map(|(name, index)| (name.as_str(), *index));
    for (name, index) in children.chain(shape.items.map(|index| ("*", index))) {
        let Some(shape) = schema.shapes.get(index) else { continue };
        let path = child_path(parent, name);
        let cursor = spec.at(&path);
        let flags = [
            (schema.read_only.contains(&path), "read-only"),
            (schema.write_only.contains(&path), "write-only"),
            (schema.create_only.contains(&path), "create-only"),
            (schema.never_returned.contains(&path), "not returned by the API"),
            (schema.transforms.contains_key(&path), "has a propertyTransform"),
            (shape.ordered == Some(true), "ordered"),
            (shape.attributes, "attribute list"),
            (cursor.has_secret_name() && shape.properties.is_empty(), "masked"),
        ];
        let mut facts: Vec<String> =
            flags.iter().filter(|(holds, _)| *holds).map(|(_, fact)| (*fact).to_owned()).collect();
        facts.extend(shape.default.iter().map(|value| format!("schema default {value}")));
        facts.extend(shape.documented.iter().map(|value| format!("documented default {value}")));
        let is_by_name = |clause: &&Clause| !common().holds_under_any_name(clause);
        let common: Vec<Value> = cursor.common_clauses().filter(is_by_name).map(clause_as_written).collect();
        if parent.is_empty() || !facts.is_empty() {
            let entry = found.entry(path.clone()).or_default();
            entry.facts = facts;
            entry.rules.extend(common);
        }
        if path.matches('.').count() < MAX_LISTED_DEPTH {
            list_facts(spec, shape, &path, found);
        }
    }
}

fn clause_as_written(clause: &Clause) -> Value {
    let mut written = as_written(clause);
    if let Value::Object(fields) = &mut written {
        // These are plain switches, whose `false` was never written.
        fields.retain(|name, value| {
            !(matches!(name.as_str(), "moves" | "omitted_at_default" | "preset" | "rejected" | "unlisted")
                && *value == false)
        });
        fields.insert("file".to_owned(), clause.origin.name.split(": ").next().into());
    }
    written
}

fn as_written(rule: &impl Serialize) -> Value {
    fn prune(value: &mut Value) {
        if let Value::Object(fields) = value {
            fields.retain(|name, field| {
                name == "default" && !field.is_null() || !(field.is_null() || *field == serde_json::json!([]))
            });
            fields.values_mut().for_each(prune);
        }
    }
    let mut written = serde_json::to_value(rule).unwrap_or_default();
    prune(&mut written);
    written
}
