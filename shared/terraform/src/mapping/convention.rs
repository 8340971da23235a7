//! Pairs a Terraform type's attributes with a model's properties: by name, unless a rule says otherwise.

use std::collections::BTreeSet;

use driftfold_catalog::{AttributeRule, Exception, Scalar as ModelScalar, Shape, TerraformRule, TypeSpec, When};
use driftfold_model::path::{Selector, selectors};

use super::attribute::{Attribute, HERE};
use super::provider::{Field, Fields, Holder, Scalar};
use super::squashed;

/// The provider's own bookkeeping, whatever the model has under such a name.
const NOT_BY_NAME: [&str; 3] = ["id", "region", "tags_all"];

pub(super) struct Pairing<'a> {
    pub spec: &'a TypeSpec,
    pub rule: &'a TerraformRule,
    /// What is wrong with the rule. A test wants none.
    pub problems: Vec<String>,
    pub used: BTreeSet<String>,
}

/// The object of the model that a block stands for.
#[derive(Clone)]
pub(super) enum Object<'a> {
    /// With its path from the top of the model.
    Described(&'a Shape, String),
    Undescribed,
    /// It comes from this rule's expression, in Terraform's shape.
    Computed(&'a AttributeRule),
}

impl<'a> Pairing<'a> {
    /// `above` is empty, or the names of the enclosing blocks with a dot after each.
    pub fn attributes(&mut self, fields: &Fields, object: &Object<'a>, above: &str) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        for (name, field) in fields {
            match self.attribute(name, field, object, above) {
                Some(attribute) => attributes.push(attribute),
                None if field.form.required => self.problems.push(format!("{above}{name} is required, and not mapped")),
                None => {}
            }
        }
        let places: Vec<String> = attributes.iter().map(|attribute| attribute.compared_at.clone()).collect();
        for attribute in attributes.iter_mut().filter(|attribute| attribute.rule.expr.is_some()) {
            let overlaps =
                |other: &&String| is_within(other, &attribute.compared_at) || is_within(&attribute.compared_at, other);
            if attribute.compared_at == HERE || places.iter().filter(overlaps).count() > 1 {
                attribute.compared_at = attribute.name.clone();
            }
        }
        attributes
    }

    fn attribute(&mut self, name: &str, field: &Field, object: &Object<'a>, above: &str) -> Option<Attribute> {
        let full_name = format!("{above}{name}");
        let exception = self.rule.attributes.get(&full_name);
        self.used.extend(exception.map(|_| full_name.clone()));
        let (mut rule, expr) = match exception {
            Some(Exception::Mapped(false)) => return None,
            Some(Exception::Path(path)) => (AttributeRule { path: Some(path.clone()), ..Default::default() }, None),
            Some(Exception::Rule(rule)) => ((**rule).clone(), Some(&**rule).filter(|rule| rule.expr.is_some())),
            None if field.deprecated || field.form.output && full_name != "arn" => return None,
            None if NOT_BY_NAME.contains(&full_name.as_str()) => return None,
            _ => (AttributeRule::default(), None),
        };
        if full_name == "id" {
            // Versions of the provider spell it differently.
            rule.compare = When::Fixed(false);
        }
        let path = rule.path.clone().or_else(|| expr.map_or_else(|| self.by_name(name, field, object), |_| None));
        if path.is_none() && expr.is_none() && !(rule.absent.is_some() || rule.variable || rule.ignore_changes) {
            self.problems.extend(exception.map(|_| format!("{full_name} has no property of its name; give a path")));
            return None;
        }
        let shape = path.as_ref().and_then(|path| self.shape_at(object, path, &full_name));
        if expr.is_none() && shape.is_some_and(|shape| !self.fits(field, shape)) {
            self.problems.push(format!("{full_name} and its property are of different kinds; give an expr"));
        }
        let inner = match (expr, object, shape.map(|shape| self.element(shape))) {
            (Some(expr), ..) | (None, &Object::Computed(expr), _) => Object::Computed(expr),
            (None, Object::Described(_, at), Some(element)) if !element.properties.is_empty() => {
                let each = if shape.is_some_and(|shape| shape.list) { ".*" } else { "" };
                Object::Described(element, joined(at, path.as_deref().unwrap_or(HERE)) + each)
            }
            _ => Object::Undescribed,
        };
        let problems = self.problems.len();
        let has_source = path.is_some() || expr.is_some();
        let fields = if has_source { self.attributes(&field.fields, &inner, &format!("{full_name}.")) } else { vec![] };
        // A block that cannot be written whole is not mapped by its name alone.
        let is_hollow = has_source && fields.is_empty() && !field.fields.is_empty();
        if exception.is_none() && (is_hollow || self.problems.len() > problems) && !self.has_rules_in(&full_name) {
            self.problems.truncate(problems);
            return None;
        }
        let is_described = expr.is_none() && shape.is_some();
        Some(Attribute {
            name: name.to_owned(),
            form: field.form,
            compared_at: path.clone().unwrap_or_else(|| name.to_owned()),
            is_list_in_model: match shape.filter(|_| is_described) {
                Some(shape) => shape.list,
                None => field.form.is_sequence() && !field.form.single && path.as_deref() != Some(HERE),
            },
            is_marker: field.form.is_block() && (field.fields.is_empty() || rule.marker),
            path,
            rule,
            fields,
        })
    }

    fn has_rules_in(&self, block: &str) -> bool {
        self.rule.attributes.keys().any(|name| is_within(name, block))
    }

    /// `name` is `Name`, `QueueName` in a queue, or one of those with or without a plural ending.
    fn by_name(&self, name: &str, field: &Field, object: &Object) -> Option<String> {
        let (shape, at) = match object {
            Object::Described(shape, at) => (shape, at),
            Object::Computed(rule) => {
                let is_quoted = rule.expr.iter().any(|expr| expr.contains(&format!("\"{name}\"")));
                return (is_quoted || rule.gives.iter().any(|given| given == name)).then(|| name.to_owned());
            }
            Object::Undescribed => return None,
        };
        if let (true, "tags", Some(tags)) = (at.is_empty(), name, &self.spec.schema.tags) {
            return Some(tags.clone()).filter(|tags| self.spec.returns(tags));
        }
        let (own, resource) = (squashed(name), self.spec.type_name.rsplit("::").next().unwrap_or_default());
        let prefixed = at.is_empty().then(|| squashed(resource) + &own);
        let plurals = [Some(format!("{own}s")), own.strip_suffix('y').map(|stem| format!("{stem}ies"))];
        let singular = own.strip_suffix('s').map(str::to_owned);
        let mut names = [Some(own), prefixed].into_iter().chain(plurals).chain([singular]).flatten();
        names.find_map(|wanted| {
            let (property, index) = shape.properties.iter().find(|(property, _)| squashed(property) == wanted)?;
            let fits = self.fits(field, self.spec.schema.shapes.get(*index)?);
            (fits && self.spec.returns(&joined(at, property))).then(|| property.clone())
        })
    }

    /// `None` where the schema has nothing to say.
    fn shape_at(&mut self, object: &Object<'a>, path: &str, full_name: &str) -> Option<&'a Shape> {
        let Object::Described(start, at) = object else { return None };
        let details = self.spec.inventory.iter().flat_map(|inventory| &inventory.details);
        let is_provided =
            |name: &str| at.is_empty() && details.clone().any(|it| it.provides.iter().any(|it| it == name));
        let mut shape = *start;
        for selector in selectors(path) {
            shape = match selector {
                Selector::Key(name) if is_provided(name) || shape.properties.is_empty() && !shape.list => return None,
                Selector::Key(name) if shape.properties.contains_key(name) => {
                    self.spec.schema.shapes.get(shape.properties[name])?
                }
                Selector::Identity(_) if shape.list => return None,
                _ => {
                    self.problems.push(format!("{full_name}: the model has no {}", joined(at, path)));
                    return None;
                }
            };
        }
        Some(shape)
    }

    fn element(&self, shape: &'a Shape) -> &'a Shape {
        shape.items.and_then(|index| self.spec.schema.shapes.get(index)).unwrap_or(shape)
    }

    fn fits(&self, field: &Field, shape: &'a Shape) -> bool {
        let element = self.element(shape);
        let is_object = !element.properties.is_empty();
        match (field.form.scalar, field.form.holder) {
            (None, _) => element.scalar.is_none(),
            (Some(_), Some(Holder::Map)) => element.scalar.is_none(),
            (Some(_), Some(_)) => !is_object,
            // JSON text.
            (Some(Scalar::Text), None) => !shape.list || element.scalar.is_none(),
            (Some(Scalar::Switch), None) => !shape.list && !is_object && !shape.is_enum,
            (Some(Scalar::Number), None) => {
                !shape.list && !is_object && !matches!(shape.scalar, Some(ModelScalar::Boolean))
            }
        }
    }
}

fn joined(above: &str, path: &str) -> String {
    [above, path].into_iter().filter(|part| !part.is_empty() && *part != HERE).collect::<Vec<_>>().join(".")
}

fn is_within(path: &str, above: &str) -> bool {
    path.strip_prefix(above).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
