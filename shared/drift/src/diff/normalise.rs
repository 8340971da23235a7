//! Takes out of a read what is not the resource's own configuration.

use driftfold_model::unknown::{from_glob, spans};
use driftfold_model::value::{is_empty, items, scalar_text};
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
    found.live = found.value(&subject.root()).unwrap_or_default();
    found
}

impl Normalised {
    fn value(&mut self, node: &DiffNode) -> Option<Value> {
        let live = node.live?;
        if node.declared.is_none() && (node.rules.is_read_only() || self.is_set_by_sibling(node)) {
            return None;
        }
        Some(match live {
            Value::Object(fields) if is_tag_property(node) && fields.values().all(Value::is_string) => {
                self.tag_map(node, fields)
            }
            Value::Object(fields) => {
                let mut kept = Map::with_capacity(fields.len());
                kept.extend(
                    fields.iter().filter_map(|(name, live)| Some((name.clone(), self.field(node, name, live)?))),
                );
                Value::Object(kept)
            }
            Value::Array(elements) => self.list(node, elements),
            scalar => scalar.clone(),
        })
    }

    /// Most fields are declared scalars, which no rule takes out.
    fn field(&mut self, object: &DiffNode, name: &str, live: &Value) -> Option<Value> {
        let declared = object.declared.and_then(|declared| declared.get(name)).filter(|value| !value.is_null());
        match live {
            Value::Null => None,
            Value::Bool(_) | Value::Number(_) | Value::String(_) if declared.is_some() => Some(live.clone()),
            _ => self.value(&object.child(Via::Key(name), declared, Some(live))),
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

    fn list(&mut self, node: &DiffNode, elements: &[Value]) -> Value {
        let layout = Layout::of(node);
        let declared = node.declared.map_or(&[][..], items);
        let named = layout.identities(declared).into_iter().enumerate().rev();
        let positions: HashMap<String, usize> = named.filter_map(|(index, name)| Some((name?, index))).collect();
        let is_tags = is_tag_property(node);
        let mut foreign = foreign_elements(node);
        let mut kept = Vec::with_capacity(elements.len());
        for (index, live) in elements.iter().enumerate() {
            let identity = layout.identity(live);
            let by_name = identity.as_ref().and_then(|name| positions.get(name).copied());
            let step = Via::Item { declared: None, live: Some(index), identity: identity.as_deref(), is_entry: false };
            let counterpart =
                if identity.is_some() { by_name } else { Some(index) }.and_then(|index| declared.get(index));
            let element = node.child(step, counterpart, Some(live));
            let is_ruled = |other: &Foreign| {
                layout
                    .identity(&other.element)
                    .zip(identity.as_ref())
                    .is_some_and(|(ruled, name)| spans(&ruled, name).is_some())
            };
            if is_tags
                && !foreign.iter().any(is_ruled)
                && by_name.is_none()
                && node.declared.zip(identity.as_ref()).is_none_or(|(tags, key)| tags.get(key).is_none())
                && let Some(key) = live.get("Key").or(live.get("key")).or(live.get("TagKey")).and_then(Value::as_str)
                && self.is_placed_by_aws(node, key, live.get("Value").or(live.get("value")).or(live.get("TagValue")))
            {
                continue;
            }
            let is_ours =
                || by_name.is_some() || declared.iter().any(|ours| agrees(&element.against(ours, Basis::Template)));
            let explains = |other: &Foreign| match other.is_single {
                true => agrees_fully(&element.against(&other.element, Basis::Rule)),
                false => agrees_where_stated(&element.against(&other.element, Basis::Record)),
            };
            match foreign.iter().position(explains).filter(|_| !is_ours()) {
                Some(found) if foreign[found].is_single => self.note(&element, foreign.swap_remove(found).fold),
                Some(found) => self.note(&element, foreign[found].fold.clone()),
                None => kept.extend(self.value(&element)),
            }
        }
        let as_entry = |tag: &Value| Some((tag.get("Key")?.as_str()?.to_owned(), tag.get("Value")?.clone()));
        let is_declared_as_map =
            is_tags && node.declared.is_some_and(|tags| tags.is_object() && tags.get("Key").is_none());
        let as_map = || kept.iter().map(as_entry).collect::<Option<Value>>();
        is_declared_as_map.then(as_map).flatten().unwrap_or(Value::Array(kept))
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
