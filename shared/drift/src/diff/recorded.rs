//! A resource's baseline, read again under today's rules.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use driftfold_model::finding::{ArrayDelta, ChangedElement, Element};
use driftfold_model::path::select;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::is_empty;
use serde_json::Value;

use super::absence::AbsenceReason;
use super::fold::{Folding, fold};
use super::severity::Assessment;
use super::walk::{CONTINUE, Event, walk};
use crate::baseline::ResourceBaseline;
use crate::baseline::redeploy::Redeploy;
use crate::node::layout::Layout;
use crate::node::{Basis, DiffNode, Subject, Via};

/// One undeclared value as it was recorded.
pub(crate) struct Entry {
    pub value: Value,
    pub was_folded: bool,
    /// It was a known default, and not only harmless.
    pub was_default: bool,
    pub is_watched: bool,
    pub is_nested: bool,
    /// How much its disappearance would matter.
    pub if_gone: Assessment,
    /// For a value that is kept from an earlier record: the change to it that was seen, and not accepted.
    pub declined: Option<Value>,
}

pub(crate) struct Recorded<'a> {
    pub baseline: &'a ResourceBaseline,
    /// The top-level properties that the type had when the baseline was made.
    pub known_properties: Option<&'a [String]>,
    pub redeploy: Redeploy,
    /// By path. An entry is taken out when its place is visited.
    pub entries: BTreeMap<String, Entry>,
    /// The live values that their declaration did not pin down, by [`key_of`].
    loose: BTreeMap<String, Value>,
    /// The outermost list around each of those.
    lists: BTreeMap<String, Value>,
    /// Declared paths that the recorded read lacked, and why if that was no drift.
    absent: BTreeMap<String, Option<AbsenceReason>>,
}

impl<'a> Recorded<'a> {
    pub fn new(
        subject: &Subject,
        baseline: &'a ResourceBaseline,
        known_properties: Option<&'a [String]>,
        redeploy: Redeploy,
    ) -> Self {
        let (mut entries, mut absent) = (BTreeMap::new(), BTreeMap::new());
        let (mut loose, mut lists) = (BTreeMap::new(), BTreeMap::new());
        let then = Subject { declared: &redeploy.earlier_declaration, live: &baseline.live, ..*subject };
        let _ = walk(&then.root(), &mut |node, event| {
            match (event, node.live) {
                (Event::Undeclared, _) => entries.extend(entry(node).map(|entry| (node.path().by_identity(), entry))),
                (Event::Absent(absence_reason), _) => drop(absent.insert(position_of(node), Some(absence_reason))),
                (Event::Differs, None) => drop(absent.insert(position_of(node), None)),
                (Event::Unverifiable(_) | Event::Equivalent, Some(live)) => {
                    loose.insert(key_of(&redeploy, node), live.clone());
                    if let Some((list, elements)) = outermost_list(node) {
                        lists.entry(position_of(list)).or_insert_with(|| elements.clone());
                    }
                }
                _ => {}
            }
            CONTINUE
        });
        let mut recorded = Self { baseline, known_properties, redeploy, entries, loose, lists, absent };
        recorded.overlay_declined(subject);
        recorded
    }

    /// The recorded read holds what nobody accepted, too.
    fn overlay_declined(&mut self, subject: &Subject) {
        for (path, value) in &self.baseline.kept {
            let seen = self.entries.remove(path).map(|entry| entry.value);
            let entry = Entry {
                value: value.clone(),
                was_folded: false,
                was_default: false,
                is_watched: true,
                is_nested: path.contains(['.', '[']),
                if_gone: Assessment::at(subject, path, value),
                declined: seen.or_else(|| select(&self.baseline.live, path).pop().cloned()),
            };
            self.entries.insert(path.clone(), entry);
        }
        self.entries.retain(|path, _| !self.baseline.appeared.contains(path));
    }

    /// What was live at a place whose declaration leaves room for several values.
    pub fn loose_value(&self, node: &DiffNode) -> Option<&Value> {
        // An earlier release may have taken an attribute for known.
        let as_declared = || {
            let path = node.path().by_identity();
            let live = select(&self.baseline.live, &path).pop()?;
            (select(&self.redeploy.earlier_declaration, &path) == [live]).then_some(live)
        };
        self.loose.get(&key_of(&self.redeploy, node)).or_else(as_declared)
    }

    /// Which live element stands for which unknown one is a guess, so a list that is only reordered has not changed.
    pub fn is_in_unchanged_list(&self, node: &DiffNode) -> bool {
        outermost_list(node).is_some_and(|(list, _)| {
            self.lists.get(&position_of(list)).is_some_and(|recorded| change(list, recorded) == Change::None)
        })
    }

    /// Whether the unknown that is declared here stood for no value at all.
    pub fn was_unset(&self, node: &DiffNode) -> bool {
        matches!(self.absent.get(&position_of(node)), Some(Some(AbsenceReason::Unknown(_))))
    }

    /// Whether a declared value that is now absent, with an excuse, was there when the baseline was made.
    pub fn was_returned(&self, node: &DiffNode, absence_reason: AbsenceReason) -> bool {
        let path = node.path();
        absence_reason != AbsenceReason::Empty
            && !self.redeploy.has_redeclared(path.property())
            && !self.baseline.unrecorded.contains(path.property())
            && !node.ancestry().any(|above| self.absent.contains_key(&position_of(above)))
            && !self.lacked_all_of(node)
    }

    /// The recorded read may have held the object as an empty shell.
    fn lacked_all_of(&self, node: &DiffNode) -> bool {
        let Some(Value::Object(fields)) = node.declared else { return false };
        let lacked = |name: &String| {
            let field = node.key(name);
            field.declared.is_none() || self.absent.contains_key(&position_of(&field)) || self.lacked_all_of(&field)
        };
        !fields.is_empty() && fields.keys().all(lacked)
    }
}

fn position_of(node: &DiffNode) -> String {
    node.path().by_position()
}

/// A declared position holds for as long as the property is not declared anew. An element's name may be what changed.
fn key_of(redeploy: &Redeploy, node: &DiffNode) -> String {
    let path = node.path();
    if redeploy.has_redeclared(path.property()) { path.by_identity() } else { path.by_position() }
}

fn outermost_list<'p>(node: &DiffNode<'p>) -> Option<(&'p DiffNode<'p>, &'p Value)> {
    let list = node.ancestry().filter(|it| matches!(it.step, Via::Item { .. })).last()?.up?;
    Some((list, list.live?))
}

fn entry(node: &DiffNode) -> Option<Entry> {
    let value = node.live?;
    let (was_folded, was_default, is_watched) = match fold(node) {
        Folding::Empty => return None,
        Folding::Folded(_) if is_empty(value) => return None,
        Folding::Folded(fold) => (true, fold.is_default, fold.is_watched),
        Folding::Unverifiable(_) | Folding::Unexplained => (false, false, true),
    };
    let if_gone = Assessment::of(&DiffNode { declared: Some(value), live: None, ..node.clone() });
    let is_nested = node.is_nested();
    Some(Entry { value: value.clone(), was_folded, was_default, is_watched, is_nested, if_gone, declined: None })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    None,
    /// It is too large to tell.
    Unknown,
    /// It has only gained parts that AWS may have added.
    Doubtful,
    Certain,
}

/// How the live value here differs from its recorded one.
pub(crate) fn change(node: &DiffNode, recorded: &Value) -> Change {
    let mut change = Change::None;
    let _ = walk(&node.against(recorded, Basis::Record), &mut |inner, event| {
        change = change.max(match event {
            Event::Differs | Event::OutOfRange => Change::Certain,
            Event::Undeclared => match fold(inner) {
                Folding::Unexplained if inner.rules.is_expected() => Change::Certain,
                Folding::Unexplained => Change::Doubtful,
                _ => Change::None,
            },
            Event::Unverifiable(Unknown::Limit) => Change::Unknown,
            Event::Owned(_) | Event::Absent(_) | Event::Unverifiable(_) | Event::Equivalent => Change::None,
        });
        if change == Change::Certain { ControlFlow::Break(()) } else { CONTINUE }
    });
    change
}

/// For a list whose elements have names, which of them changed.
pub(crate) fn array_delta(node: &DiffNode, recorded: &Value) -> Option<ArrayDelta> {
    let node = node.against(recorded, Basis::Record);
    let layout = Layout::of(&node);
    let named = |list: &Value| -> Option<BTreeMap<String, Value>> {
        let elements = list.as_array()?;
        layout
            .identities(elements)
            .into_iter()
            .zip(elements)
            .map(|(name, element)| Some((name?.into_owned(), element.clone())))
            .collect()
    };
    let (mut before, after) = (named(recorded)?, named(node.live?)?);
    let mut delta = ArrayDelta { identity_field: layout.key.join("|"), ..ArrayDelta::default() };
    for (id, actual) in after {
        let step = Via::Item { declared: None, live: None, identity: Some(&id), is_entry: false };
        match before.remove(&id) {
            None => delta.added.push(Element { id, value: actual }),
            Some(recorded) if change(&node.child(step, None, Some(&actual)), &recorded) == Change::None => {}
            Some(recorded) => delta.changed.push(ChangedElement { id, recorded, actual }),
        }
    }
    delta.removed = before.into_iter().map(|(id, value)| Element { id, value }).collect();
    (!layout.key.is_empty()).then_some(delta)
}
