//! How the elements of a list are told apart.

use std::borrow::Cow;

use driftfold_catalog::{Comparator, Cursor, common};
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{field_of, is_hex_id, items, scalar_text};
use foldhash::HashSet;
use serde_json::Value;

use super::{DiffNode, Via};

#[derive(Default)]
pub struct Layout<'a> {
    /// The fields that name an element.
    pub key: Vec<&'a str>,
    /// For a key/value list, the field that holds the value.
    pub value: Option<&'a str>,
    pub is_ordered: bool,
    /// Elements beyond the declared ones are undeclared values, not a changed declaration.
    pub is_subset: bool,
}

impl<'a> Layout<'a> {
    pub fn of(node: &DiffNode<'a>) -> Self {
        let sides = [node.declared, node.live].map(|side| side.map_or(&[][..], items));
        let elements = || sides.iter().copied().flatten().filter(|element| Unknown::whole(element).is_none());
        let shape = node.rules.shape();
        let is_tags = is_tag_property(node) && elements().all(|tag| field_of(tag, "Key").is_some());
        let is_attributes = shape.is_some_and(|shape| shape.attributes);

        let mut key = ruled_key(&node.rules);
        if key.is_empty() && elements().next().is_some_and(Value::is_object) {
            let names_all = |field: &&str| elements().all(|it| field_of(it, field).is_some_and(Value::is_string));
            key.extend(common().identity_fields.iter().map(String::as_str).find(names_all));
        }
        let is_pair = |element: &Value| {
            element.as_object().is_some_and(|fields| fields.keys().all(|name| key == [name] || name == "Value"))
        };
        let value = node.rules.clauses().find_map(|clause| clause.value.as_deref());
        let value = value.or(((is_tags || is_attributes) && elements().all(is_pair)).then_some("Value"));

        let ruled_order = node
            .clauses(|clause| !clause.compare.0.is_empty())
            .flat_map(|clause| &clause.compare.0)
            .find_map(|comparator| match comparator {
                Comparator::Ordered => Some(true),
                Comparator::Set | Comparator::Subset => Some(false),
                _ => None,
            });
        // Most schemas leave `insertionOrder` unsaid for lists that AWS reorders. Free-form JSON keeps its order.
        let is_ordered = ruled_order.unwrap_or_else(|| match shape {
            Some(shape) if shape.list => shape.ordered == Some(true) && !is_tags && !elements().all(is_resource_id),
            _ => node.rules.is_free_form() && !is_tags,
        });
        let is_subset = is_tags || is_attributes || node.compares_as(Comparator::Subset);
        Self { key, value, is_ordered, is_subset }
    }

    pub fn identity<'v>(&self, element: &'v Value) -> Option<Cow<'v, str>> {
        match element.is_object() {
            true => identity_by(&self.key, element),
            false => scalar_text(element).filter(|_| self.is_subset),
        }
    }

    /// Each element's identity. One that repeats names nothing.
    pub fn identities<'v>(&self, elements: &'v [Value]) -> Vec<Option<Cow<'v, str>>> {
        let mut identities: Vec<_> = elements.iter().map(|element| self.identity(element)).collect();
        if identities.len() > 1 {
            let mut seen = HashSet::default();
            let repeated: HashSet<_> =
                identities.iter().flatten().filter(|name| !seen.insert(*name)).cloned().collect();
            identities.iter_mut().for_each(|identity| drop(identity.take_if(|name| repeated.contains(name))));
        }
        identities
    }

    /// What is compared of an element: all of it, or the value of a key/value entry.
    pub fn content<'v>(&self, element: &'v Value, identity: Option<&str>) -> &'v Value {
        static NOTHING: Value = Value::String(String::new());
        match self.value.filter(|_| identity.is_some()) {
            Some(field) => field_of(element, field).filter(|value| !value.is_null()).unwrap_or(&NOTHING),
            None => element,
        }
    }

    pub fn step<'i>(&self, declared: Option<usize>, live: Option<usize>, identity: Option<&'i str>) -> Via<'i> {
        Via::Item { declared, live, identity, is_entry: self.value.is_some() && identity.is_some() }
    }
}

pub(crate) fn ruled_key<'a>(rules: &Cursor<'a>) -> Vec<&'a str> {
    let key = rules.clauses().map(|clause| &clause.key.0).find(|key| !key.is_empty());
    key.into_iter().flatten().map(String::as_str).collect()
}

/// The key fields that the element has, joined by `|`.
pub(crate) fn identity_by<'v>(key: &[&str], element: &'v Value) -> Option<Cow<'v, str>> {
    let parts = key.iter().filter_map(|field| scalar_text(field_of(element, field)?));
    parts.reduce(|joined, part| [&*joined, "|", &part].concat().into())
}

pub(crate) fn is_tag_property(node: &DiffNode) -> bool {
    // `CopyTags` and `PropagateTags` are switches.
    let holds_several = [node.declared, node.live].iter().flatten().any(|side| side.is_array() || side.is_object());
    let is_named = matches!(node.step, Via::Key(name) if name.ends_with("Tags") || matches!(name, "tags" | "TagList"));
    node.rules.is_schemas_tag_property() || is_named && holds_several
}

/// AWS returns lists of these in any order.
fn is_resource_id(element: &Value) -> bool {
    element.as_str().is_some_and(|text| text.starts_with("arn:") || is_hex_id(text))
}
