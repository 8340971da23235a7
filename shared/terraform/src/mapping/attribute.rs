//! One mapped attribute or block, and its value on each side.

use driftfold_catalog::AttributeRule;
use driftfold_catalog::reading::Scope;
use driftfold_masking::UNKNOWN_SECRET;
use driftfold_model::Gap;
use driftfold_model::path::{Selector, select, selectors};
use driftfold_model::value::{embedded_json, is_empty, items};
use serde_json::{Map, Value, json};

use super::provider::{Form, Holder, Scalar};
use super::squashed;

/// The path of the object that an attribute is in.
pub(super) const HERE: &str = ".";

type FieldReader<'a> = dyn Fn(&Attribute, &Value) -> Result<Option<Value>, Gap> + 'a;

#[derive(Debug)]
pub(crate) struct Attribute {
    pub name: String,
    pub form: Form,
    pub rule: AttributeRule,
    /// From the enclosing object of the model.
    pub path: Option<String>,
    /// Where the engine sees it: at its path, so that the rules there apply, or else under its own name.
    pub compared_at: String,
    /// The model has a list there. For a map, that is a list of keys and values.
    pub is_list_in_model: bool,
    /// Those that are mapped.
    pub fields: Vec<Attribute>,
    /// A block with nothing in it to configure, which says something by being there.
    pub is_marker: bool,
}

impl Attribute {
    /// Its value in Terraform's shape, from the enclosing object of a live model.
    pub fn read(&self, object: &Value, scope: &Scope) -> Result<Option<Value>, Gap> {
        let computed;
        let source = match (&self.path, &self.rule.expr) {
            (None, None) => None,
            (Some(path), None) => at(object, path),
            (path, Some(expr)) => {
                let input = path.as_ref().map_or(Some(object), |path| at(object, path));
                computed = input.map(|input| scope.evaluate_on(input, expr)).transpose()?.flatten();
                computed.as_ref()
            }
        };
        let value = source.map(|source| self.shaped(source, &|field, object| field.read(object, scope)));
        Ok(match value.transpose()?.flatten() {
            Some(_) if self.form.sensitive => Some(UNKNOWN_SECRET.into()),
            value => value.or_else(|| self.rule.absent.clone()),
        })
    }

    /// The mapped part of a state's value, in the same shape as [`Attribute::read`] gives.
    pub fn of_state(&self, value: &Value) -> Option<Value> {
        let field = |field: &Self, object: &Value| {
            let value = object.as_object().and_then(|fields| named(fields, &field.name));
            Ok(value.filter(|_| field.is_compared()).and_then(|value| field.of_state(value)))
        };
        self.shaped(value, &field).ok().flatten()
    }

    pub fn is_compared(&self) -> bool {
        !(self.form.output || self.form.sensitive || self.rule.compare.is_never() || self.rule.ignore_changes)
            && (self.path.is_some() || self.rule.expr.is_some())
    }

    /// `None` for what is empty.
    fn shaped(&self, source: &Value, field_of: &FieldReader) -> Result<Option<Value>, Gap> {
        let is_plain_text = self.form.holder.is_none() && !self.form.is_block();
        let parsed = source.as_str().filter(|_| !is_plain_text).and_then(embedded_json);
        let source = parsed.as_ref().unwrap_or(source);
        let one = |source: &Value| match self.form.scalar {
            Some(scalar) => Ok(scalar.of(source)),
            None => {
                let mut block = Map::new();
                for field in &self.fields {
                    block.extend(field_of(field, source)?.map(|value| (field.name.clone(), value)));
                }
                Ok::<_, Gap>((self.is_marker || !block.is_empty()).then_some(block.into()))
            }
        };
        let value = match self.form.holder {
            None => one(source)?.unwrap_or_default(),
            Some(Holder::Map) => {
                let entry = |(key, value)| one(value).map(|it| it.map(|it| (String::from(key), it))).transpose();
                entries(source).into_iter().filter_map(entry).collect::<Result<_, _>>()?
            }
            Some(_) => items(source).iter().filter_map(|item| one(item).transpose()).collect::<Result<_, _>>()?,
        };
        let is_nothing = match &value {
            Value::Array(list) => list.is_empty(),
            Value::Object(fields) => fields.is_empty() && !self.is_marker,
            scalar => is_empty(scalar),
        };
        Ok((!is_nothing).then_some(value))
    }

    /// Two values that are equal in this form are the same. Terraform stores zero and false for what was never set.
    pub fn canonical(&self, value: &Value) -> Option<Value> {
        let one = |value: &Value| match (self.form.scalar, value) {
            (None, Value::Object(block)) => {
                let field = |it: &Self| Some((it.name.clone(), it.canonical(block.get(&it.name)?)?));
                let block: Map<_, _> = self.fields.iter().filter(|it| it.is_compared()).filter_map(field).collect();
                (self.is_marker || !block.is_empty()).then_some(block.into())
            }
            (Some(Scalar::Text), _) => {
                let mut value = value.as_str().and_then(embedded_json).unwrap_or_else(|| value.clone());
                value.sort_all_objects();
                Some(value)
            }
            _ => Some(value.clone()).filter(|it| self.form.holder.is_some() || !is_zero(it)),
        };
        match (self.form.holder, value) {
            (Some(Holder::Map), Value::Object(map)) => {
                let mut map: Map<_, _> = map.iter().filter_map(|(key, it)| Some((key.clone(), one(it)?))).collect();
                map.sort_keys();
                (!map.is_empty()).then_some(map.into())
            }
            (Some(holder), _) => {
                let mut list: Vec<Value> = items(value).iter().filter_map(one).collect();
                if holder == Holder::Set {
                    list.sort_by_cached_key(Value::to_string);
                    list.dedup();
                }
                (!list.is_empty()).then_some(list.into())
            }
            (None, _) => one(value),
        }
    }

    /// Puts a value in Terraform's shape into the enclosing object of a model. This is the way back from `read`.
    pub fn write(&self, value: &Value, object: &mut Value) {
        let one = |value: &Value| match (self.form.scalar, value) {
            (None, Value::Object(block)) => {
                let mut inner = json!({});
                for field in self.fields.iter().filter(|field| field.is_compared()) {
                    block.get(&field.name).into_iter().for_each(|value| field.write(value, &mut inner));
                }
                inner
            }
            _ => value.clone(),
        };
        let written = match (self.form.holder, value) {
            (Some(Holder::Map), Value::Object(map)) if self.is_list_in_model => {
                map.iter().map(|(key, value)| json!({ "Key": key, "Value": one(value) })).collect()
            }
            (Some(Holder::Map), Value::Object(map)) => map.iter().map(|(key, it)| (key.clone(), one(it))).collect(),
            (Some(_), Value::Array(list)) if self.is_list_in_model || list.len() != 1 => {
                let mut list: Vec<&Value> = list.iter().collect();
                if self.form.holder == Some(Holder::Set) {
                    list.sort_by_cached_key(|item| self.canonical(item).map(|it| it.to_string()));
                }
                list.into_iter().map(one).collect()
            }
            (Some(_), Value::Array(list)) => list.iter().map(one).next().unwrap_or_default(),
            _ => one(value),
        };
        put(object, &self.compared_at, written);
    }
}

pub(crate) fn is_zero(value: &Value) -> bool {
    *value == false || value.as_f64() == Some(0.0) || is_empty(value)
}

/// The awscc provider breaks words in its own way.
pub(crate) fn named<'v>(fields: &'v Map<String, Value>, name: &str) -> Option<&'v Value> {
    let letters = |name: &'_ str| name.bytes().filter(|byte| *byte != b'_').collect::<Vec<_>>();
    let is_near = |other: &str| other.len().abs_diff(name.len()) < 4 && other.bytes().next() == name.bytes().next();
    fields
        .get(name)
        .or_else(|| fields.iter().find(|(it, _)| is_near(it) && letters(it) == letters(name)).map(|it| it.1))
}

fn at<'v>(object: &'v Value, path: &str) -> Option<&'v Value> {
    let found = select(object, path).into_iter().next();
    found.map(|it| if path.ends_with(']') { &it["Value"] } else { it }).filter(|it| !it.is_null())
}

/// Of a map, or of a list of keys and values.
fn entries(source: &Value) -> Vec<(&str, &Value)> {
    static NO_TEXT: Value = Value::String(String::new());
    fn field<'v>(pair: &'v Value, names: &[&str]) -> Option<&'v Value> {
        pair.as_object()?.iter().find(|(name, _)| names.contains(&squashed(name).as_str())).map(|(_, field)| field)
    }
    let entry = |pair| {
        let key = field(pair, &["key", "tagkey", "name"])?.as_str()?;
        Some((key, field(pair, &["value", "tagvalue"]).unwrap_or(&NO_TEXT)))
    };
    match source {
        Value::Object(map) => map.iter().map(|(key, value)| (key.as_str(), value)).collect(),
        list => items(list).iter().filter_map(entry).collect(),
    }
}

fn put(mut place: &mut Value, path: &str, value: Value) {
    for selector in selectors(path) {
        match selector {
            Selector::Key(name) => {
                if !place.is_object() {
                    *place = json!({});
                }
                place = &mut place[name];
            }
            Selector::Identity(key) => {
                let others = items(place).iter().cloned();
                return *place = others.chain([json!({ "Key": key, "Value": value })]).collect();
            }
            Selector::Each => return,
        }
    }
    match (place, value) {
        (Value::Object(fields), Value::Object(more)) => fields.extend(more),
        (place, value) => *place = value,
    }
}
