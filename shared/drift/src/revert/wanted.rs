//! The value to write at a place. As much of the live value is kept as can be, and all that belongs to others.

use driftfold_catalog::policy;
use driftfold_model::path::select;
use driftfold_model::value::{as_switch, embedded_json, is_empty, items, scalar_text};
use serde_json::{Map, Value};

use super::guards::name_of;
use super::refusal::Refusal;
use super::resource::Reverter;
use crate::diff::fold::{self, Folding, fold};
use crate::diff::lists::each_element;
use crate::diff::raw_pointer::{RawPointer, positions};
use crate::diff::recorded::{Change, change};
use crate::diff::walk::{agrees, field, is_compared_by_field};
use crate::node::layout::Layout;
use crate::node::{Basis, DiffNode, Via};

/// `None` for no value at all.
type Wanted = Result<Option<Value>, Refusal>;

impl Reverter<'_> {
    pub(super) fn restored_at(&self, node: &DiffNode, pointer: &RawPointer) -> Wanted {
        let text = node.declared.filter(|_| pointer.is_entry() || node.is_tag()).and_then(scalar_text);
        match (text, node.declared) {
            (Some(text), _) => self.plain(&text.as_ref().into(), node.basis).map(Some),
            // AWS takes a blank for "not given", so its default is what was there.
            (None, Some(blank)) if is_empty(blank) && !blank.is_object() => {
                Ok(self.cleared(node, pointer.raw)?.or_else(|| Some(blank.clone())))
            }
            // The rules excuse some absences, which only the baseline shows to be drift.
            (None, Some(expected)) if pointer.raw.is_none_or(is_empty) => {
                self.literal(node, expected, pointer.raw).map(Some)
            }
            _ => self.restored(node, pointer.raw),
        }
    }

    /// What makes the place agree with its `declared` side, which may be a recorded value.
    fn restored(&self, node: &DiffNode, raw: Option<&Value>) -> Wanted {
        let Some(expected) = node.declared else { return Ok(raw.cloned()) };
        let is_settled = match node.basis {
            Basis::Record => change(node, expected) == Change::None,
            _ => agrees(node),
        };
        match (expected, raw) {
            _ if is_settled || self.is_off_limits(node) => Ok(raw.cloned()),
            (Value::Object(_), Some(Value::Object(raw))) if is_compared_by_field(node) => self.fields(node, raw),
            // A lone value counts as a list of one, but the JSON text of a list does not.
            (_, Some(Value::Array(raw))) if expected.as_str().and_then(embedded_json).is_none() => {
                self.elements(node, raw)
            }
            _ => self.literal(node, expected, raw).map(|value| Some(self.with_aws_statements(value, raw))),
        }
    }

    fn fields(&self, node: &DiffNode, raw: &Map<String, Value>) -> Wanted {
        let mut wanted = raw.clone();
        let declared = node.declared.and_then(Value::as_object).into_iter().flat_map(Map::keys);
        declared.flat_map(|name| rivals(&node.key(name))).for_each(|rival| set(&mut wanted, &rival, None));
        let names = [node.declared, node.live].into_iter().flatten().filter_map(Value::as_object).flat_map(Map::keys);
        for name in names.collect::<std::collections::BTreeSet<_>>() {
            let field = field(node, name);
            let name = field.live_key.unwrap_or(name);
            let value = match field.declared {
                Some(_) => self.restored(&field, raw.get(name))?,
                // Beside a declared value, an undeclared one is a finding of its own.
                None if node.basis == Basis::Record && is_unexplained(&field) && !self.is_off_limits(&field) => {
                    self.cleared(&field, raw.get(name))?
                }
                None => continue,
            };
            set(&mut wanted, name, value);
        }
        Ok(Some(wanted.into()))
    }

    fn elements(&self, node: &DiffNode, raw: &[Value]) -> Wanted {
        let at = positions(node.live.map_or(&[], items), raw).ok_or(Refusal::Unplaced)?;
        let raw_of = |element: &DiffNode| match element.step {
            Via::Item { live, .. } => live.and_then(|index| at.get(index).copied()),
            _ => None,
        };
        let layout = Layout::of(node);
        if layout.is_subset && node.basis == Basis::Template {
            // Its elements are findings of their own, so each stays where it is.
            let mut wanted = raw.to_vec();
            for outcome in
                each_element(node, |it| Ok((raw_of(it), self.member(it, raw_of(it).map(|at| &raw[at]), &layout)?)))
            {
                match outcome? {
                    (Some(index), Some(element)) => wanted[index] = element,
                    (_, element) => wanted.extend(element),
                }
            }
            return Ok(Some(wanted.into()));
        }
        let own = each_element(node, |element| match element.declared {
            Some(_) => self.element(element, raw_of(element).map(|index| &raw[index])),
            None => self.may_drop(element).map(|()| None),
        });
        let own = own.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
        Ok(Some(own.chain(others(raw, &at)).collect()))
    }

    /// A missing element is put back, even one whose every field could be left out.
    fn element(&self, element: &DiffNode, raw: Option<&Value>) -> Wanted {
        match (element.declared, raw) {
            (Some(declared), None) if !is_empty(declared) && !self.is_off_limits(element) => {
                self.is_no_namesake(element)?;
                self.literal(element, declared, None).map(Some)
            }
            _ => self.restored(element, raw),
        }
    }

    /// An element of a list that may hold more than is declared. An entry keeps its value.
    fn member(&self, element: &DiffNode, raw: Option<&Value>, layout: &Layout) -> Wanted {
        match (raw, layout.value) {
            (None, _) => self.element(element, None),
            (Some(raw), Some(name)) => Ok(self.restored(element, Some(raw))?.map(|mut entry| {
                entry.as_object_mut().into_iter().for_each(|entry| set(entry, name, raw.get(name).cloned()));
                entry
            })),
            (Some(raw), None) => Ok(Some(raw.clone())),
        }
    }

    /// What takes an undeclared value off. Handlers often take a removal for "no change", so a default is spelled out.
    pub(super) fn cleared(&self, node: &DiffNode, raw: Option<&Value>) -> Wanted {
        let (Some(live), Some(raw)) = (node.live, raw) else { return Ok(None) };
        if let Some(value) = self.stack_tag(node) {
            return self.plain(&value, Basis::Template).map(Some);
        }
        match node.step {
            Via::Item { is_entry, .. } if node.is_tag() || !is_entry => return self.may_drop(node).map(|()| None),
            _ if node.is_tag() || node.rules.is_free_form() => return Ok(None),
            _ => {}
        }
        let default =
            self.unset(node).map(|default| self.literal(&node.against(&default, Basis::Rule), &default, Some(raw)));
        match (raw, default.transpose()?) {
            (Value::Array(raw), default) if live.is_array() => {
                each_element(node, |element| self.may_drop(element)).into_iter().collect::<Result<(), _>>()?;
                let at = positions(items(live), raw).ok_or(Refusal::Unplaced)?;
                let kept: Vec<Value> = default.iter().flat_map(items).cloned().chain(others(raw, &at)).collect();
                Ok((default.is_some() || !kept.is_empty()).then(|| kept.into()))
            }
            (_, Some(default)) if live == raw => Ok(Some(default)),
            // Any JSON will do there, as in a policy, and no part of such a document stands alone.
            (Value::Object(_), _)
                if node.rules.shape().is_none_or(|it| it.properties.is_empty() && it.values.is_none()) =>
            {
                Ok(None)
            }
            (Value::Object(fields), _) => self.cleared_fields(node, fields, live != raw),
            (Value::String(_), _) if as_switch(raw) == Some(true) => Ok(Some("false".into())),
            (Value::Bool(true), _) => Ok(Some(false.into())),
            _ => Ok(None),
        }
    }

    /// A tag that came from the stack, and was changed, is not one to take off.
    pub(super) fn stack_tag(&self, node: &DiffNode) -> Option<Value> {
        self.subject.stack.info.tags.get(name_of(node).filter(|_| node.is_tag())?).map(|value| value.as_str().into())
    }

    /// Half an object is rarely valid, so it goes whole unless each part has a default, or a part is not ours.
    fn cleared_fields(&self, node: &DiffNode, raw: &Map<String, Value>, is_shared: bool) -> Wanted {
        let (mut wanted, is_shared) =
            (raw.clone(), is_shared || raw.keys().any(|name| self.is_off_limits(&node.key(name))));
        for name in raw.keys() {
            let field = node.key(name);
            if is_unexplained(&field) && !self.is_off_limits(&field) {
                let value = self.cleared(&field, raw.get(name))?;
                if value.is_none() && !is_shared && !field.rules.is_free_form() {
                    return Ok(None);
                }
                set(&mut wanted, name, value);
            }
        }
        Ok(Some(wanted).filter(|wanted| wanted != raw).map(Value::from))
    }

    fn unset(&self, node: &DiffNode) -> Option<Value> {
        let ruled = node.clauses(|clause| clause.unset.is_some()).find_map(|clause| clause.unset.clone());
        let was_blank = || {
            let then = select(&self.recorded?.live, &node.path().by_identity()).pop();
            then.filter(|then| then.as_str() == Some("")).cloned()
        };
        ruled.or_else(|| fold::default_of(node)).or_else(was_blank)
    }

    /// A policy keeps the statements that AWS appended to it, or log delivery would stop.
    fn with_aws_statements(&self, value: Value, raw: Option<&Value>) -> Value {
        let parsed = |value: &Value| value.as_str().and_then(embedded_json).unwrap_or_else(|| value.clone());
        let (mut document, live) = (parsed(&value), raw.map(parsed).unwrap_or_default());
        let mut added = policy::added_by_aws(&live, &self.subject.stack.info.id);
        added.retain(|theirs| !items(&document["Statement"]).iter().any(|ours| ours["Sid"] == theirs["Sid"]));
        if added.is_empty() || !policy::is_document(&document) {
            return value;
        }
        document["Statement"] = items(&document["Statement"]).iter().chain(added).cloned().collect();
        if value.is_string() { document.to_string().into() } else { document }
    }
}

/// For a declared object that is gone, the empty objects beside it. That is how another choice is spelled.
pub(super) fn rivals(node: &DiffNode) -> Vec<String> {
    let is_gone = node.live.is_none() && node.declared.is_some_and(Value::is_object) && node.is_nested();
    let Some((parent, live)) = node.up.filter(|_| is_gone).and_then(|up| Some((up, up.live?.as_object()?))) else {
        return Vec::new();
    };
    let is_rival = |(name, value): &(&String, &Value)| {
        value.as_object().is_some_and(Map::is_empty) && parent.key(name).declared.is_none()
    };
    live.iter().filter(is_rival).map(|(name, _)| name.clone()).collect()
}

fn is_unexplained(node: &DiffNode) -> bool {
    matches!(fold(node), Folding::Unexplained)
}

/// The elements that normalising took out: those of other resources and of AWS.
fn others(raw: &[Value], own: &[usize]) -> impl Iterator<Item = Value> {
    raw.iter().enumerate().filter(|(index, it)| !own.contains(index) && !is_empty(it)).map(|(_, it)| it.clone())
}

fn set(fields: &mut Map<String, Value>, name: &str, value: Option<Value>) {
    match value {
        Some(value) => drop(fields.insert(name.to_owned(), value)),
        None => drop(fields.shift_remove(name)),
    }
}
