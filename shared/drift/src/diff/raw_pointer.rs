//! Finds the place that a finding is about, and edits a read there.
//!
//! A finding's path is in the normalised read. The read as AWS gave it also holds what other resources put there, and
//! may hold tags in another form, so its positions differ.

use std::ops::ControlFlow;

use driftfold_catalog::common;
use driftfold_model::path::{ends_a_step, is_within};
use driftfold_model::value::{items, scalar_text};
use driftfold_model::{Finding, Tier};
use serde_json::{Map, Value};

use super::findings::declared_path;
use super::lists;
use super::walk::{CONTINUE, Event, field, walk};
use crate::node::layout::{Layout, is_tag_property};
use crate::node::{DiffNode, Subject, Via};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hop {
    Key(String),
    Index(usize),
    Append,
}

#[derive(Clone, Debug)]
pub struct Edit {
    at: Vec<Hop>,
    /// `None` removes what is there.
    value: Option<Value>,
}

impl Edit {
    /// Whether this one rewrites the value around the other, so that the other's position means something else.
    fn overtakes(&self, inner: &Self, model: &Value) -> bool {
        let Some(rest) = inner.at.strip_prefix(self.at.as_slice()).filter(|rest| !rest.is_empty()) else {
            return false;
        };
        rest.contains(&Hop::Append) || self.value.as_ref().is_none_or(|new| at(new, rest) != at(model, &inner.at))
    }
}

fn at<'v>(root: &'v Value, hops: &[Hop]) -> Option<&'v Value> {
    hops.iter().try_fold(root, |here, hop| match hop {
        Hop::Key(name) => here.get(name),
        Hop::Index(index) => here.get(index),
        Hop::Append => None,
    })
}

/// Positions are those of `model`, so removals come last, and from the back.
pub fn edited<'e>(model: &Value, edits: impl IntoIterator<Item = &'e Edit>) -> Value {
    let edits: Vec<&Edit> = edits.into_iter().collect();
    let standing = edits.iter().copied().filter(|edit| !edits.iter().any(|outer| outer.overtakes(edit, model)));
    let (mut sets, mut removals): (Vec<_>, Vec<_>) = standing.partition(|edit| edit.value.is_some());
    sets.sort_by_key(|edit| edit.at.len());
    removals.sort_by(|a, b| b.at.cmp(&a.at));
    removals.dedup_by(|a, b| a.at == b.at);
    let mut model = model.clone();
    sets.into_iter().chain(removals).for_each(|edit| apply(&mut model, &edit.at, edit.value.as_ref()));
    model
}

fn apply(here: &mut Value, at: &[Hop], value: Option<&Value>) {
    match (at, here, value) {
        ([], here, Some(value)) => *here = value.clone(),
        ([Hop::Key(name)], Value::Object(fields), None) => drop(fields.shift_remove(name)),
        ([Hop::Index(index)], Value::Array(list), None) if *index < list.len() => drop(list.remove(*index)),
        ([Hop::Key(name), rest @ ..], Value::Object(fields), _) if value.is_some() || fields.contains_key(name) => {
            apply(fields.entry(name).or_insert(Value::Null), rest, value);
        }
        ([Hop::Index(index), rest @ ..], Value::Array(list), _) => {
            list.get_mut(*index).into_iter().for_each(|element| apply(element, rest, value));
        }
        ([Hop::Append], Value::Array(list), Some(value)) => list.push(value.clone()),
        ([hop @ (Hop::Key(_) | Hop::Append), ..], here, Some(_)) => {
            *here = if *hop == Hop::Append { Value::Array(Vec::new()) } else { Value::Object(Map::new()) };
            apply(here, at, value);
        }
        _ => {}
    }
}

/// A place, in the read as AWS gave it.
pub struct RawPointer<'r> {
    hops: Vec<Hop>,
    /// What that read has there.
    pub raw: Option<&'r Value>,
    /// For the value of a key/value entry: the entry's other fields, and the field that holds the value.
    entry: Option<(Map<String, Value>, String)>,
}

impl<'r> RawPointer<'r> {
    /// `None` for a place inside a list element that is gone.
    pub fn of(node: &DiffNode, raw: &'r Value) -> Option<Self> {
        let Some(above) = node.up else { return Some(Self { hops: Vec::new(), raw: Some(raw), entry: None }) };
        let pointer = Self::of(above, raw).filter(|pointer| pointer.hops.last() != Some(&Hop::Append))?;
        match (node.step, pointer.raw) {
            (Via::Key(key), Some(Value::Array(tags))) if is_tag_property(above) => {
                let found = tags.iter().position(|tag| tag["Key"] == key);
                Some(pointer.element(found).entry(Map::from_iter([("Key".to_owned(), key.into())]), "Value"))
            }
            (Via::Key(name), _) => Some(pointer.key(node.live_key.unwrap_or(name))),
            (Via::Item { identity: Some(key), .. }, _) if holds_a_tag_map(above, pointer.raw) => Some(pointer.key(key)),
            (Via::Item { live: Some(0), is_entry: false, .. }, Some(lone)) if !lone.is_array() => Some(pointer),
            (Via::Item { declared, live, identity, is_entry }, raw) if raw.is_none_or(Value::is_array) => {
                let found = match live.zip(above.live.zip(raw)) {
                    Some((index, (list, raw))) => Some(*positions(items(list), items(raw))?.get(index)?),
                    None => None,
                };
                let pointer = pointer.element(found);
                let Some(identity) = identity.filter(|_| is_entry) else { return Some(pointer) };
                let layout = entry_layout(above);
                let as_declared = declared.and_then(|index| items(above.declared?).get(index)?.as_object().cloned());
                let named = || layout.key.iter().zip(identity.splitn(layout.key.len(), '|'));
                let fields =
                    as_declared.unwrap_or_else(|| named().map(|(key, part)| ((*key).into(), part.into())).collect());
                Some(pointer.entry(fields, layout.value?))
            }
            _ => None,
        }
    }

    fn key(mut self, name: &str) -> Self {
        self.hops.push(Hop::Key(name.to_owned()));
        Self { raw: self.raw.and_then(|raw| raw.get(name)).filter(|raw| !raw.is_null()), entry: None, ..self }
    }

    fn element(mut self, index: Option<usize>) -> Self {
        self.hops.push(index.map_or(Hop::Append, Hop::Index));
        Self { raw: self.raw.zip(index).and_then(|(raw, index)| raw.get(index)), entry: None, ..self }
    }

    fn entry(self, fields: Map<String, Value>, value: &str) -> Self {
        Self { raw: self.raw.and_then(|raw| raw.get(value)), entry: Some((fields, value.to_owned())), ..self }
    }

    pub fn is_entry(&self) -> bool {
        self.entry.is_some()
    }

    /// `None` removes the value, and an entry with it.
    pub fn edit(&self, value: Option<Value>) -> Edit {
        let mut at = self.hops.clone();
        let value = value.map(|value| match self.entry.clone() {
            None => value,
            Some((mut fields, name)) if at.last() == Some(&Hop::Append) => {
                fields.insert(name, value);
                fields.into()
            }
            Some((_, name)) => {
                at.push(Hop::Key(name));
                value
            }
        });
        Edit { at, value }
    }
}

fn holds_a_tag_map(node: &DiffNode, raw: Option<&Value>) -> bool {
    let by_schema = || node.rules.shape().is_some_and(|shape| !shape.list);
    raw.map_or_else(by_schema, Value::is_object) && (is_tag_property(node) || node.live.is_none())
}

/// With no element left to tell by, the schema names the fields.
fn entry_layout<'a>(list: &DiffNode<'a>) -> Layout<'a> {
    let mut layout = Layout::of(list);
    let item = list.rules.item(None).shape();
    let has = |field: &&str| item.is_none_or(|item| item.properties.contains_key(*field));
    if layout.key.is_empty() {
        layout.key.extend(common().identity_fields.iter().map(String::as_str).find(has));
    }
    Layout { value: layout.value.or(Some("Value")), ..layout }
}

/// Where each element of a normalised list is in the list that it was made from.
pub(crate) fn positions(normalised: &[Value], raw: &[Value]) -> Option<Vec<usize>> {
    let mut next = 0;
    let mut position = |element: &Value| {
        let mut rest = next..raw.len();
        let found = rest.clone().find(|index| raw[*index] == *element);
        found.or_else(|| rest.find(|index| is_made_from(element, &raw[*index]))).inspect(|found| next = found + 1)
    };
    normalised.iter().map(&mut position).collect()
}

fn is_made_from(normalised: &Value, raw: &Value) -> bool {
    match (normalised, raw) {
        (Value::Object(kept), Value::Object(raw)) => {
            kept.iter().all(|(name, value)| raw.get(name).is_some_and(|raw| is_made_from(value, raw)))
        }
        (Value::Array(kept), Value::Array(raw)) => positions(kept, raw).is_some(),
        (Value::Array(_), Value::Object(_)) | (Value::Object(_), Value::Array(_)) => true,
        _ => normalised == raw,
    }
}

/// Visits the place of a declared or undeclared finding, which need not exist any more.
pub fn at_finding<T>(subject: &Subject, finding: &Finding, then: &dyn Fn(&DiffNode) -> T) -> T {
    let (path, root, mut found) = (finding.full_path(), subject.root(), None);
    let _ = walk(&root, &mut |node, event| {
        let is_here = match event {
            Event::Undeclared => finding.tier() != Tier::Declared && node.path().by_identity() == path,
            _ => finding.tier() == Tier::Declared && declared_path(node) == path,
        };
        found = is_here.then(|| then(node));
        if is_here { ControlFlow::Break(()) } else { CONTINUE }
    });
    found.unwrap_or_else(|| at_path(&root, &path, finding.desired(), then))
}

/// Follows a path as findings write it. `value` is what belongs there, which tells an entry from a whole element.
pub fn at_path<T>(node: &DiffNode, path: &str, value: Option<&Value>, then: &dyn Fn(&DiffNode) -> T) -> T {
    if let Some(inside) = path.strip_prefix('[') {
        let end = inside.match_indices(']').map(|(end, _)| end).find(|end| ends_a_step(&inside[end + 1..]));
        let (identity, rest) = end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]));
        if node.live.is_some_and(Value::is_object) {
            return at_path(&node.key(identity), rest, value, then);
        }
        let layout = Layout::of(node);
        let [declared, live] = [node.declared, node.live].map(|side| {
            let list = side.map_or(&[][..], items);
            let index = layout.identities(list).iter().position(|name| name.as_deref() == Some(identity));
            index.map(|index| (index, layout.content(&list[index], Some(identity))))
        });
        let is_own_name = |text: std::borrow::Cow<str>| text == identity && !is_tag_property(node);
        let is_entry = layout.value.is_some()
            || rest.is_empty() && value.and_then(scalar_text).is_some_and(|text| !is_own_name(text));
        let [declared_at, live_at] = [declared, live].map(|side| side.map(|(index, _)| index));
        let step = Via::Item { declared: declared_at, live: live_at, identity: Some(identity), is_entry };
        return at_path(&node.child(step, declared.map(|it| it.1), live.map(|it| it.1)), rest, value, then);
    }
    let path = path.strip_prefix('.').unwrap_or(path);
    if path.is_empty() {
        return then(node);
    }
    let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    if let Some(index) = name.parse().ok().filter(|_| node.declared.is_some_and(Value::is_array)) {
        let inside = |element: &DiffNode| match element.step {
            Via::Item { declared, .. } if declared == Some(index) => Some(at_path(element, rest, value, then)),
            _ => None,
        };
        if let Some(found) = lists::each_element(node, inside).into_iter().flatten().next() {
            return found;
        }
    }
    // The key of a free-form map may hold dots.
    let keys = [node.declared, node.live].into_iter().flatten().filter_map(Value::as_object).flat_map(Map::keys);
    let known = keys.filter(|key| is_within(path, key)).map(String::len).max();
    let is_free_form = node.rules.key(name).is_free_form();
    let (name, rest) = path.split_at(known.unwrap_or(if is_free_form { path.len() } else { name.len() }));
    at_path(&field(node, name), rest, value, then)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_edit_inside_a_rewritten_list_holds_only_while_its_element_has_kept_its_place() {
        let second = Edit { at: vec![Hop::Index(1)], value: None };
        for (whole, expected) in [(json!(["a", "b", "c"]), json!(["a", "c"])), (json!(["b", "a"]), json!(["b", "a"]))] {
            assert_eq!(edited(&json!(["a", "b"]), [&second, &Edit { at: Vec::new(), value: Some(whole) }]), expected);
        }
    }
}
