//! Visits the scalars of a model, of a Terraform attribute or of a document, and says which are secrets by their place.
//!
//! The two sides are matched by trail: the keys that lead to a scalar, with lists left out. That is coarser than
//! the diff's pairing, so it errs toward masking too much, and it holds when AWS reorders or wraps a value.

use driftfold_catalog::{Cursor, Scalar, TypeSpec};
use driftfold_masking::names::{is_readable_key, is_reference, names_a_secret, secret_names, suggests_a_secret};
use driftfold_masking::scan::commands::Arguments;
use driftfold_model::value::scalar_text;
use serde_json::{Map, Value};

use crate::node::layout::{identity_by, ruled_key};

/// Where a value is.
#[derive(Clone)]
pub(super) struct Context<'c> {
    pub type_name: &'c str,
    /// A Terraform attribute has none.
    pub rules: Option<Cursor<'c>>,
    /// How many texts it is inside, as JSON or YAML.
    pub nesting: usize,
    /// Its name is a user's choice, and no schema's.
    has_free_name: bool,
}

pub(super) struct Leaf<'l> {
    pub trail: &'l str,
    /// The last key of the trail, in its own case.
    pub name: &'l str,
    pub context: &'l Context<'l>,
    /// By rule, or by the name that it goes under.
    pub is_secret: bool,
    /// Of an argument of a command: where its secret part starts.
    pub secret_from: Option<usize>,
}

impl<'c> Context<'c> {
    pub fn of_model(spec: &'c TypeSpec) -> Self {
        Self { rules: Some(spec.root()), ..Self::untyped(&spec.type_name) }
    }

    pub fn untyped(type_name: &'c str) -> Self {
        Self { type_name, rules: None, nesting: 0, has_free_name: false }
    }

    /// For the document that the text here holds.
    pub fn inside_text(&self) -> Self {
        Self { nesting: self.nesting + 1, ..self.clone() }
    }

    pub fn is(&self, test: impl Fn(&Cursor<'c>) -> bool) -> bool {
        self.rules.as_ref().is_some_and(test)
    }

    fn key(&self, name: &str, is_of_map: bool) -> Self {
        let rules = self.rules.as_ref().map(|rules| rules.key(name));
        let has_free_name = rules.as_ref().map_or(is_of_map || self.nesting > 0, Cursor::is_free_form);
        Self { rules, has_free_name, ..*self }
    }

    fn item(&self, identity: Option<&str>) -> Self {
        Self { rules: self.rules.as_ref().map(|rules| rules.item(identity)), ..*self }
    }

    pub fn is_in_document(&self) -> bool {
        self.nesting > 0 || self.is(Cursor::is_free_form)
    }

    fn is_secret_map(&self, name: &str) -> bool {
        let names = secret_names();
        names.document_maps.has(self.type_name, name) || !self.is_in_document() && names.maps.has(self.type_name, name)
    }

    fn has_secret_name(&self, name: &str) -> bool {
        match &self.rules {
            Some(rules) if rules.is_declared_readable() => false,
            _ if self.has_free_name => suggests_a_secret(name.as_bytes()),
            Some(rules) => rules.has_secret_name(),
            None => names_a_secret(name) && !secret_names().not_secret.has(self.type_name, name),
        }
    }
}

pub(super) fn visit(context: &Context, name: &str, value: &mut Value, each: &mut dyn FnMut(&Leaf, &mut Value)) {
    Visitor { trail: String::new(), each }.value(context, name, value, Role::Plain);
}

pub(super) fn extend(trail: &mut String, name: &str) {
    trail.push('/');
    trail.extend(name.chars().map(|letter| letter.to_ascii_lowercase()));
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// It names a list element, so it must stay readable.
    Key,
    /// It is the value of a pair whose name suggests a secret.
    Named,
    /// It is a value of a map that people put credentials in.
    InSecretMap,
    /// So is everything below it.
    Secret,
    /// It is an argument of a command, and a secret from this offset on.
    Argument(usize),
}

struct Visitor<'v> {
    trail: String,
    each: &'v mut dyn FnMut(&Leaf, &mut Value),
}

impl Visitor<'_> {
    fn value(&mut self, context: &Context, name: &str, value: &mut Value, role: Role) {
        let role = if secret_names().texts.has(context.type_name, name) { Role::Secret } else { role };
        match value {
            Value::Null => {}
            Value::Array(items) => self.list(context, name, items, role),
            Value::Object(fields) => {
                let has_schema = context.is(|rules| rules.shape().is_some_and(|shape| !shape.properties.is_empty()));
                let is_secret_map = !has_schema && context.is_secret_map(name);
                for (key, field) in fields.iter_mut().filter(|_| is_secret_map) {
                    let role = if role == Role::Secret { role } else { role_in_secret_map(name, key) };
                    self.field(&context.key(key, true), key, field, role);
                }
                if !is_secret_map {
                    self.object(context, fields, &Element { key: &[], is_of_list: false, secret_map: None }, role);
                }
            }
            scalar => self.scalar(context, name, scalar, role),
        }
    }

    fn list(&mut self, context: &Context, name: &str, items: &mut [Value], role: Role) {
        let key = context.rules.as_ref().map(ruled_key).unwrap_or_default();
        let element = Element { key: &key, is_of_list: true, secret_map: context.is_secret_map(name).then_some(name) };
        let mut arguments = Arguments::default();
        for item in items {
            let context = context.item(identity_by(&key, item).as_deref());
            if let Value::Object(fields) = item {
                self.object(&context, fields, &element, role);
                continue;
            }
            let secret_from = scalar_text(item).and_then(|text| arguments.next(text.as_bytes()));
            let role = secret_from.filter(|_| role == Role::Plain).map_or(role, Role::Argument);
            self.value(&context, name, item, role);
        }
    }

    fn object(&mut self, context: &Context, fields: &mut Map<String, Value>, element: &Element, outer: Role) {
        let names = fields.iter().filter(|(name, _)| ends_with_any(name, &["name", "key"]));
        let names = || names.clone().filter_map(|(_, value)| value.as_str());
        let of_value = match () {
            () if element.secret_map.is_some_and(|map| !names().any(|key| is_readable_key(map, key))) => {
                Role::InSecretMap
            }
            () if names().any(|name| suggests_a_secret(name.as_bytes())) => Role::Named,
            () => Role::Plain,
        };
        for (name, field) in fields {
            let role = match () {
                () if outer == Role::Secret => outer,
                () if element.key.contains(&name.as_str()) => Role::Key,
                () if ends_with_any(name, &["value", "values"]) => of_value,
                () => Role::Plain,
            };
            self.field(&context.key(name, !element.is_of_list), name, field, role);
        }
    }

    fn field(&mut self, context: &Context, name: &str, value: &mut Value, role: Role) {
        let length = self.trail.len();
        extend(&mut self.trail, name);
        self.value(context, name, value, role);
        self.trail.truncate(length);
    }

    fn scalar(&mut self, context: &Context, name: &str, value: &mut Value, role: Role) {
        let could_be_one = || {
            let shape = context.rules.as_ref().and_then(Cursor::shape);
            let is_typed = shape.is_some_and(|shape| shape.is_enum || matches!(shape.scalar, Some(Scalar::Number)));
            !is_typed && !name.ends_with(".$") && scalar_text(value).is_some_and(|text| !is_reference(&text))
        };
        let is_secret = match role {
            Role::Key => false,
            Role::Secret => true,
            _ if context.is(Cursor::is_secret_by_rule) => true,
            // An ARN is the one reference that a secret map does not show, as an environment never has.
            Role::InSecretMap => could_be_one() || value.as_str().is_some_and(|text| text.starts_with("arn:")),
            Role::Named => could_be_one(),
            Role::Plain | Role::Argument(_) => context.has_secret_name(name) && could_be_one(),
        };
        let secret_from = if let Role::Argument(from) = role { Some(from) } else { None };
        (self.each)(&Leaf { trail: &self.trail, name, context, is_secret, secret_from }, value);
    }
}

/// What is known of an object from the list that it may be in.
struct Element<'e> {
    key: &'e [&'e str],
    is_of_list: bool,
    /// The name of its list, if that holds the names and values of a secret map.
    secret_map: Option<&'e str>,
}

fn role_in_secret_map(map: &str, key: &str) -> Role {
    if is_readable_key(map, key) { Role::Plain } else { Role::InSecretMap }
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    let end = |length: usize| name.as_bytes().get(name.len().checked_sub(length)?..);
    endings.iter().any(|ending| end(ending.len()).is_some_and(|end| end.eq_ignore_ascii_case(ending.as_bytes())))
}
