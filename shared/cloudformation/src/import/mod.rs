//! What a template needs to import a resource that was made by hand.

mod constraints;
mod insert;

use std::collections::BTreeSet;

use driftfold_catalog::{Cursor, Scalar, TypeSpec};
use driftfold_drift::revert::placeholder_in;
use driftfold_drift::{StandaloneResource, check};
use driftfold_model::arn::last_segment;
use driftfold_model::value::{any_leaf, is_empty, scalar_text};
use driftfold_model::{Finding, Tier};
use heck::ToUpperCamelCase;
use serde_json::{Map, Value, json};

pub use self::insert::{InsertError, with_imports};
use crate::adoption::{Amendment, adoptions, has_function};

/// One default may depend on another value, so the comparison is repeated with what has been declared.
const MAX_ROUNDS: usize = 4;
const MAX_NAME_LENGTH: usize = 60;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("CloudFormation cannot import an {0}")]
    Unsupported(String),
    #[error("its {0} is not known, and an import needs it")]
    NoIdentifier(String),
    #[error("a template would take part of its {0} for a function or a reference; declare it by hand")]
    Unfit(String),
}

#[derive(Debug)]
pub struct Import {
    pub logical_id: String,
    pub resource_type: String,
    pub identifier: Map<String, Value>,
    pub properties: Map<String, Value>,
    pub parameters: Vec<Parameter>,
    /// The properties that a template must have and AWS does not return, for which nothing can stand in.
    pub missing: Vec<String>,
}

/// It stands for a secret, or for a value that AWS does not return.
#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub description: String,
}

impl Parameter {
    pub fn declaration(&self) -> Value {
        json!({ "Type": "String", "NoEcho": true, "Description": self.description })
    }
}

impl Import {
    pub fn is_possible(spec: &TypeSpec) -> bool {
        spec.schema.has_handler("read") && !spec.schema.identifier.is_empty()
    }

    /// `taken` has the logical ids and parameters of the template, and gets the new ones.
    pub fn of(
        resource: StandaloneResource,
        identifier: &str,
        mut live: Value,
        taken: &mut BTreeSet<String>,
    ) -> Result<Self, ImportError> {
        let spec = resource.spec;
        if !Self::is_possible(spec) {
            return Err(ImportError::Unsupported(spec.type_name.clone()));
        }
        let identifier = identifier_of(spec, identifier, &live)?;
        resource.mask(&mut live);
        let noun = spec.type_name.rsplit("::").next().unwrap_or_default();
        let mut import = Self {
            logical_id: unique(&format!("{} {noun}", last_segment(resource.physical_id)), taken),
            resource_type: spec.type_name.clone(),
            identifier,
            properties: Map::new(),
            parameters: Vec::new(),
            missing: Vec::new(),
        };
        for (name, mut value) in declared(resource, &live) {
            let is_reference =
                |leaf: &Value| leaf.as_str().is_some_and(|it| it.contains("{{resolve:") || it.contains("${Token["));
            if has_function(&value) || any_leaf(&value, &mut { is_reference }) {
                return Err(ImportError::Unfit(name));
            }
            import.replace_secrets(&mut value, &name, taken);
            import.properties.insert(name, value);
        }
        let mut properties = std::mem::take(&mut import.properties);
        import.complete_fields(&mut properties, &spec.schema.required, &spec.root(), "", taken);
        import.properties = properties;
        Ok(import)
    }

    pub fn declaration(&self) -> Value {
        let (type_name, properties) = (&self.resource_type, &self.properties);
        let mut declaration = json!({ "Type": type_name, "DeletionPolicy": "Retain", "UpdateReplacePolicy": "Retain" });
        if !properties.is_empty() {
            declaration["Properties"] = properties.clone().into();
        }
        declaration
    }

    /// An element of CreateChangeSet's `ResourcesToImport`.
    pub fn to_import(&self) -> Value {
        json!({ "ResourceType": self.resource_type, "LogicalResourceId": self.logical_id, "ResourceIdentifier": self.identifier })
    }

    fn replace_secrets(&mut self, value: &mut Value, path: &str, taken: &mut BTreeSet<String>) {
        match value {
            Value::Object(fields) => {
                // The value of a pair goes by the pair's name.
                let pair = ["Name", "Key", "name"].iter().find_map(|key| Some(fields.get(*key)?.as_str()?.to_owned()));
                for (name, field) in fields {
                    let step = pair.as_ref().filter(|_| name.eq_ignore_ascii_case("value")).unwrap_or(name);
                    self.replace_secrets(field, &format!("{path}.{step}"), taken);
                }
            }
            Value::Array(list) => list.iter_mut().for_each(|item| self.replace_secrets(item, path, taken)),
            leaf if placeholder_in(leaf).is_some() => *leaf = self.parameter(path, taken),
            _ => {}
        }
    }

    /// Adds what a template must have and AWS does not return. `prefix` is the object's path, with its dot.
    fn complete_fields(
        &mut self,
        fields: &mut Map<String, Value>,
        required: &[String],
        rules: &Cursor,
        prefix: &str,
        taken: &mut BTreeSet<String>,
    ) {
        for name in required.iter().filter(|name| !rules.key(name).is_read_only()) {
            if !fields.contains_key(name) {
                fields.insert(name.clone(), self.stand_in(&rules.key(name), &format!("{prefix}{name}"), taken));
            }
        }
        for (name, field) in fields {
            self.complete(field, &rules.key(name), &format!("{prefix}{name}"), taken);
        }
    }

    fn complete(&mut self, value: &mut Value, rules: &Cursor, path: &str, taken: &mut BTreeSet<String>) {
        let Some(shape) = rules.shape() else { return };
        match value {
            Value::Object(fields) if !fields.contains_key("Ref") => {
                self.complete_fields(fields, &shape.required, rules, &format!("{path}."), taken);
            }
            Value::Array(list) => list.iter_mut().for_each(|item| self.complete(item, &rules.item(None), path, taken)),
            _ => {}
        }
    }

    /// A parameter for a scalar, and an empty shell for the rest.
    fn stand_in(&mut self, rules: &Cursor, path: &str, taken: &mut BTreeSet<String>) -> Value {
        let has_required_parts = |rules: &Cursor| rules.shape().is_some_and(|shape| !shape.required.is_empty());
        let shell = match rules.shape() {
            Some(shape) if shape.scalar.is_some() => return self.parameter(path, taken),
            _ if has_required_parts(rules) => return json!({}),
            Some(shape) if shape.list && rules.is_write_only() && has_required_parts(&rules.item(None)) => json!([{}]),
            Some(shape) if shape.list => json!([]),
            _ => json!({}),
        };
        self.missing.push(path.to_owned());
        shell
    }

    fn parameter(&mut self, path: &str, taken: &mut BTreeSet<String>) -> Value {
        let name = unique(&format!("{} {}", self.logical_id, path.rsplit('.').next().unwrap_or(path)), taken);
        let description = format!("The present value of {}.{path}", self.logical_id);
        self.parameters.push(Parameter { name: name.clone(), description });
        json!({ "Ref": name })
    }
}

/// From the model where it has them, since a reader's id need not be Cloud Control's.
fn identifier_of(spec: &TypeSpec, identifier: &str, live: &Value) -> Result<Map<String, Value>, ImportError> {
    let names = &spec.schema.identifier;
    let parts: Vec<&str> = identifier.splitn(names.len(), '|').collect();
    let part = |(index, name): (usize, &String)| {
        let of_model = name.split('.').try_fold(live, |value, key| value.get(key)).and_then(scalar_text);
        let text = of_model.or_else(|| (parts.len() == names.len()).then(|| parts[index].into()));
        Ok((name.replace('.', "/"), Value::from(text.ok_or_else(|| ImportError::NoIdentifier(name.clone()))?)))
    };
    names.iter().enumerate().map(part).collect()
}

/// The properties that name the resource, that are required, or that differ from their defaults.
fn declared(resource: StandaloneResource, live: &Value) -> Map<String, Value> {
    let spec = resource.spec;
    let whole = |name: &str| settable(live.get(name).filter(|_| spec.can_set(name))?, &spec.at(name));
    let is_own_name =
        |name: &&String| name.ends_with("Name") && spec.at(name).is_create_only() && live[name.as_str()].is_string();
    let needed =
        spec.schema.identifier.iter().chain(&spec.schema.required).chain(spec.property_names().filter(is_own_name));
    let needed = needed.cloned().chain(constraints::expected(&spec.type_name).map(str::to_owned));
    let mut declared: Map<String, Value> = needed.filter_map(|name| Some((name.clone(), whole(&name)?))).collect();
    declared.retain(|name, value| !is_empty(value) || spec.schema.required.contains(name));
    for _ in 0..MAX_ROUNDS {
        let stack = resource.as_stack(declared.clone().into(), live.clone());
        let mut findings = check(&stack, None).findings;
        // What AWS picked is this resource's own, and a template often may not leave it out: a subnet's CIDR block.
        let is_own =
            |it: &Finding| it.tier() == Tier::Undeclared || (it.tier() == Tier::Generated && it.path == it.property());
        findings.retain(|it| is_own(it) && !declared.contains_key(it.property()));
        let (amendments, count) = (adoptions(&stack, &findings), declared.len());
        for name in findings.iter().map(|finding| finding.property()) {
            // A list of attributes is declared without those that are at their defaults.
            let trimmed = amendments.iter().find_map(|adoption| match &adoption.amendment {
                Amendment::Declare(list @ Value::Array(_)) if adoption.path == [name] => settable(list, &spec.at(name)),
                _ => None,
            });
            declared.extend(trimmed.or_else(|| whole(name)).map(|value| (name.to_owned(), value)));
        }
        if declared.len() == count {
            break;
        }
    }
    constraints::drop_alternatives(&spec.type_name, &mut declared);
    declared
}

/// Without what is read-only or unset, and without the tags that are AWS's own.
fn settable(value: &Value, rules: &Cursor) -> Option<Value> {
    let is_of_aws = |key: &str| key.starts_with("aws:") && rules.is_schemas_tag_property();
    match value {
        Value::Null => None,
        _ if rules.is_read_only() => None,
        // A reader parses some JSON that a template must give as text.
        Value::Object(_) if rules.shape().is_some_and(|shape| matches!(shape.scalar, Some(Scalar::Text))) => {
            Some(value.to_string().into())
        }
        Value::Object(fields) => {
            let known = rules.shape().map(|shape| &shape.properties).filter(|known| !known.is_empty());
            let field = |(name, field): (&String, &Value)| {
                let is_required = name == "Value" || rules.shape().is_some_and(|shape| shape.required.contains(name));
                let is_unset = known.is_some() && !is_required && (*field == "" || *field == json!([]));
                let is_wanted = known.is_none_or(|known| known.contains_key(name)) && !is_unset && !is_of_aws(name);
                Some((name.clone(), settable(field, &rules.key(name)).filter(|_| is_wanted)?))
            };
            Some(fields.iter().filter_map(field).collect())
        }
        Value::Array(list) => {
            let own = list.iter().filter(|item| !item["Key"].as_str().is_some_and(is_of_aws));
            Some(own.filter_map(|item| settable(item, &rules.item(None))).collect())
        }
        scalar => Some(scalar.clone()),
    }
}

/// Letters and digits that start with a letter, and that nothing else in the template has.
fn unique(wish: &str, taken: &mut BTreeSet<String>) -> String {
    let words: String = wish.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { ' ' }).collect();
    let mut stem = words.to_upper_camel_case();
    stem.drain(..stem.len().saturating_sub(MAX_NAME_LENGTH));
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert_str(0, "The");
    }
    let mut names = (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}{number}") });
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
