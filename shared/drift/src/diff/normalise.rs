//! Takes out of a read what is not the resource's own configuration.

use std::borrow::Cow;

use driftfold_model::unknown::{from_glob, spans};
use driftfold_model::value::{field_of, is_empty, items, scalar_text};
use foldhash::HashMap;
use serde_json::{Map, Value, json};

use super::fold::Fold;
use super::walk::{agrees, agrees_fully, agrees_where_stated};
use crate::node::effect::{Effect, EffectKind};
use crate::node::layout::{Layout, is_tag_property};
use crate::node::{Basis, DiffNode, Prefer, Subject, Via};

#[derive(Default)]
pub struct Normalised {
    pub live: Value,
    /// What other resources and AWS put there: path, value and why it is harmless.
    pub removed: Vec<(String, Value, Fold)>,
    /// The stack's tags that were found: the path of the tag property, the key and the value.
    pub stack_tags: Vec<(String, String, String)>,
}

pub(crate) fn normalise(subject: &Subject) -> Normalised {
    let mut found = Normalised::default();
    // To take parts out of a copy is quicker than to build its maps anew.
    let mut copy = subject.live.clone();
    if found.prune(&subject.root(), &mut copy) {
        found.live = copy;
    }
    found
}

impl Normalised {
    /// `copy` is of the node's live value. Returns whether it is kept.
    fn prune(&mut self, node: &DiffNode, copy: &mut Value) -> bool {
        if node.declared.is_none() && (node.rules.is_read_only() || self.is_set_by_sibling(node)) {
            return false;
        }
        match (node.live, &mut *copy) {
            (Some(Value::Object(fields)), _) if is_tag_property(node) && fields.values().all(Value::is_string) => {
                *copy = self.tag_map(node, fields);
            }
            (Some(Value::Object(fields)), Value::Object(copies)) => {
                let mut fields = fields.iter();
                copies.retain(|_, copy| fields.next().is_some_and(|(name, live)| self.field(node, name, live, copy)));
            }
            (Some(Value::Array(elements)), Value::Array(copies)) if !elements.is_empty() => {
                self.list(node, elements, copies);
            }
            _ => {}
        }
        if let Some(map) = copy.as_array().and_then(|tags| as_declared_map(node, tags)) {
            *copy = map;
        }
        true
    }

    /// Most fields are declared scalars, which no rule takes out.
    fn field(&mut self, object: &DiffNode, name: &str, live: &Value, copy: &mut Value) -> bool {
        let declared = object.declared.and_then(|declared| field_of(declared, name)).filter(|value| !value.is_null());
        match live {
            Value::Null => false,
            Value::Bool(_) | Value::Number(_) | Value::String(_) if declared.is_some() => true,
            _ => self.prune(&object.child(Via::Key(name), declared, Some(live)), copy),
        }
    }

    fn is_set_by_sibling(&mut self, node: &DiffNode) -> bool {
        let sets = |effect: &&Effect| match &effect.kind {
            EffectKind::Sets(value) => {
                node.is_at(&effect.property)
                    && value.as_ref().is_none_or(|value| agrees_fully(&node.against(value, Basis::Rule)))
            }
            _ => false,
        };
        let effect = node.subject.effects.iter().find(sets);
        effect.inspect(|effect| self.note(node, contributed(effect))).is_some()
    }

    fn note(&mut self, node: &DiffNode, fold: Fold) {
        self.removed.push((node.path().by_identity(), node.live.cloned().unwrap_or_default(), fold));
    }

    fn list(&mut self, node: &DiffNode, elements: &[Value], copies: &mut Vec<Value>) {
        let layout = Layout::of(node);
        let declared = node.declared.map_or(&[][..], items);
        let named = layout.identities(declared).into_iter().enumerate().rev();
        let positions: HashMap<Cow<str>, usize> = named.filter_map(|(index, name)| Some((name?, index))).collect();
        let is_tags = is_tag_property(node);
        let mut foreign = foreign_elements(node);
        let mut elements = elements.iter().enumerate();
        copies.retain_mut(|copy| {
            let Some((index, live)) = elements.next() else { return false };
            let identity = layout.identity(live);
            let by_name = identity.as_ref().and_then(|name| positions.get(name).copied());
            let is_ruled = |other: &Foreign| {
                let names = layout.identity(&other.element).zip(identity.as_ref());
                names.is_some_and(|(ruled, name)| spans(&ruled, name).is_some())
            };
            let either = |names: [&str; 3]| names.into_iter().find_map(|name| field_of(live, name));
            if is_tags
                && by_name.is_none()
                && !foreign.iter().any(is_ruled)
                && node.declared.zip(identity.as_deref()).is_none_or(|(tags, key)| tags.get(key).is_none())
                && let Some(key) = either(["Key", "key", "TagKey"]).and_then(Value::as_str)
                && self.is_placed_by_aws(node, key, either(["Value", "value", "TagValue"]))
            {
                return false;
            }
            let step = Via::Item { declared: None, live: Some(index), identity: identity.as_deref(), is_entry: false };
            let position = if identity.is_some() { by_name } else { Some(index) };
            let element = node.child(step, position.and_then(|index| declared.get(index)), Some(live));
            let is_ours =
                || by_name.is_some() || declared.iter().any(|ours| agrees(&element.against(ours, Basis::Template)));
            let explains = |other: &Foreign| match other.is_single {
                true => agrees_fully(&element.against(&other.element, Basis::Rule)),
                false => agrees_where_stated(&element.against(&other.element, Basis::Record)),
            };
            match foreign.iter().position(explains).filter(|_| !is_ours()) {
                Some(found) if foreign[found].is_single => self.note(&element, foreign.swap_remove(found).fold),
                Some(found) => self.note(&element, foreign[found].fold.clone()),
                None => return self.prune(&element, copy),
            }
            false
        });
    }

    /// Tags come back as a list where the template has a list.
    fn tag_map(&mut self, node: &DiffNode, tags: &Map<String, Value>) -> Value {
        let is_declared = |key: &str| {
            node.declared.is_some_and(|d| d.get(key).is_some() || items(d).iter().any(|tag| tag["Key"] == key))
        };
        let kept =
            tags.iter().filter(|(key, value)| is_declared(key) || !self.is_placed_by_aws(node, key, Some(value)));
        match node.declared {
            Some(Value::Array(_)) => kept.map(|(key, value)| json!({ "Key": key, "Value": value })).collect(),
            _ => kept.map(|(key, value)| (key.clone(), value.clone())).collect(),
        }
    }

    fn is_placed_by_aws(&mut self, node: &DiffNode, key: &str, value: Option<&Value>) -> bool {
        let value = value.and_then(scalar_text).unwrap_or_default();
        let stack = node.subject.stack;
        let on_stack = stack.info.tags.get(key).filter(|on_stack| stack.secret_table.key().same_text(on_stack, &value));
        self.stack_tags.extend(on_stack.map(|value| (node.path().by_identity(), key.to_owned(), value.clone())));
        on_stack.is_some() || key.starts_with("aws:")
    }
}

/// Tags come back as a map where the template has a map.
fn as_declared_map(node: &DiffNode, tags: &[Value]) -> Option<Value> {
    node.declared.filter(|declared| declared.is_object() && is_tag_property(node) && declared.get("Key").is_none())?;
    tags.iter().map(|tag| Some((tag.get("Key")?.as_str()?.to_owned(), tag.get("Value")?.clone()))).collect()
}

/// An element that someone other than this resource's declaration puts in a list.
struct Foreign {
    element: Value,
    fold: Fold,
    /// A sibling accounts for one whole element. What AWS adds is described in part, and may repeat.
    is_single: bool,
}

fn foreign_elements(node: &DiffNode) -> Vec<Foreign> {
    let mut foreign = Vec::new();
    for effect in node.subject.effects {
        if let EffectKind::Element(element) = &effect.kind
            && node.is_at(&effect.property)
        {
            foreign.push(Foreign { element: element.clone(), fold: contributed(effect), is_single: true });
        }
    }
    for clause in node.clauses(|clause| !clause.aws_adds.is_empty()) {
        let described = clause.aws_adds.iter().filter_map(|element| node.fill(element, Prefer::Live));
        foreign.extend(described.filter(|element| !is_empty(element)).map(|element| Foreign {
            element: from_glob(&element),
            fold: Fold::unwatched(&clause.origin.name, "added by AWS".to_owned()),
            is_single: false,
        }));
    }
    foreign
}

fn contributed(effect: &Effect) -> Fold {
    Fold::unwatched(&effect.rule, format!("declared by {}", effect.by))
}
