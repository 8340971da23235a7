//! The awscc provider is generated from the same schemas as the catalog, so its types need no rules.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use driftfold_catalog::{Catalog, Scalar as ModelScalar, Schema, Shape};
use driftfold_model::value::{is_empty, items};
use heck::ToSnakeCase;
use serde_json::{Map, Value};

use super::attribute::named;
use super::provider::{Field, Fields, Form, Holder, Scalar};
use super::squashed;

/// A schema is followed no further, and a value that lies beyond is a gap.
const MAX_FIELDS: usize = 5000;

pub(super) const PREFIX: &str = "awscc_";

/// `AWS::EC2::VPCEndpoint`, for `awscc_ec2_vpc_endpoint`.
pub(super) fn model_type(type_name: &str) -> Option<&'static str> {
    static BY_NAME: LazyLock<HashMap<(String, String), &str>> = LazyLock::new(|| {
        let key = |name: &str| name.strip_prefix("AWS::")?.split_once("::").map(|it| (squashed(it.0), squashed(it.1)));
        Catalog::type_names().filter_map(|name| Some((key(name)?, name))).collect()
    });
    let (service, resource) = type_name.strip_prefix(PREFIX)?.split_once('_')?;
    BY_NAME.get(&(service.to_owned(), squashed(resource))).copied()
}

/// With the paths of the properties that the schema was not followed into.
pub(super) fn fields_of(schema: &Schema) -> (Fields, Vec<Vec<String>>) {
    let mut walk = Walk { schema, ancestors: Vec::new(), path: Vec::new(), count: 0, unfollowed: Vec::new() };
    let mut fields = walk.fields(0);
    for (name, field) in &mut fields {
        field.form.output = schema.read_only.iter().any(|property| property.to_snake_case() == *name);
    }
    (fields, walk.unfollowed)
}

struct Walk<'a> {
    schema: &'a Schema,
    ancestors: Vec<usize>,
    path: Vec<String>,
    count: usize,
    unfollowed: Vec<Vec<String>>,
}

impl Walk<'_> {
    fn fields(&mut self, index: usize) -> Fields {
        let properties = self.schema.shapes.get(index).into_iter().flat_map(|shape| &shape.properties);
        self.ancestors.push(index);
        let mut fields = Fields::default();
        for (name, shape) in properties {
            self.path.push(name.clone());
            match self.field(*shape) {
                Some(field) => fields.extend([(name.to_snake_case(), field)]),
                None => self.unfollowed.push(self.path.clone()),
            }
            self.path.pop();
        }
        self.ancestors.pop();
        fields
    }

    fn field(&mut self, index: usize) -> Option<Field> {
        let shape: &Shape = self.schema.shapes.get(index)?;
        let (holder, index) = match (shape.items, shape.values) {
            (Some(item), _) => (Some(if shape.ordered == Some(true) { Holder::List } else { Holder::Set }), item),
            (_, Some(value)) if shape.properties.is_empty() => (Some(Holder::Map), value),
            _ => (shape.list.then_some(Holder::List), index),
        };
        let element = self.schema.shapes.get(index)?;
        let is_block = !element.properties.is_empty();
        self.count += 1;
        // The top level is always whole.
        let is_spent = self.count > MAX_FIELDS && (is_block || self.ancestors.len() > 1);
        if is_spent || self.ancestors.contains(&index) || is_block && holder == Some(Holder::Map) {
            return None;
        }
        let scalar = match element.scalar {
            Some(ModelScalar::Boolean) => Scalar::Switch,
            Some(ModelScalar::Number) => Scalar::Number,
            _ => Scalar::Text,
        };
        let form = Form { scalar: (!is_block).then_some(scalar), holder, ..Form::default() };
        Some(Field { form, fields: self.fields(index), deprecated: false })
    }
}

/// The attributes that have a value at one of these paths, in a model or in a state.
pub(super) fn attributes_holding(paths: &[Vec<String>], fields: &Map<String, Value>) -> BTreeSet<String> {
    let held = paths.iter().filter(|path| has_value_at(fields, path));
    held.filter_map(|path| path.first()).map(|property| property.to_snake_case()).collect()
}

fn has_value_at(fields: &Map<String, Value>, path: &[String]) -> bool {
    let Some((name, rest)) = path.split_first() else { return false };
    let Some(value) = fields.get(name).or_else(|| named(fields, &name.to_snake_case())) else { return false };
    match rest {
        [] => !is_empty(value),
        _ => items(value).iter().filter_map(Value::as_object).any(|inner| has_value_at(inner, rest)),
    }
}
