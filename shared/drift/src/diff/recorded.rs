//! A resource's baseline, read again under today's rules.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use serde_json::Value;

use super::absence::Excuse;
use super::fold::{Folding, fold};
use super::layout::Layout;
use super::place::{Basis, Place, Subject, Via};
use super::severity::Assessment;
use super::walk::{Event, GO_ON, walk};
use crate::baseline::ResourceBaseline;
use crate::finding::{ArrayDelta, ChangedElement, Element};
use crate::masking::same_text;
use crate::unknown::{Unknown, mark_unknowns};
use crate::value::{is_empty, same_scalar};

/// One undeclared value as it was recorded.
pub(crate) struct Entry {
    pub value: Value,
    pub was_folded: bool,
    pub is_watched: bool,
    pub is_nested: bool,
    /// How much its disappearance would matter.
    pub if_gone: Assessment,
}

pub(crate) struct Recorded<'a> {
    pub baseline: &'a ResourceBaseline,
    /// The top-level properties that the type had when the baseline was made.
    pub known_properties: Option<&'a [String]>,
    /// By path. An entry is taken out when its place is visited.
    pub entries: BTreeMap<String, Entry>,
    /// Declared paths that the recorded read lacked.
    absent: BTreeSet<String>,
    /// The top-level properties whose declaration has changed since.
    redeclared: BTreeSet<String>,
}

impl<'a> Recorded<'a> {
    pub fn new(subject: &Subject, baseline: &'a ResourceBaseline, known_properties: Option<&'a [String]>) -> Self {
        let mut declared = baseline.declared.clone();
        mark_unknowns(&mut declared);
        let names =
            [&declared, subject.declared].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
        let redeclared =
            names.filter(|name| !is_same_declaration(&declared[name], &subject.declared[name])).cloned().collect();
        let (mut entries, mut absent) = (BTreeMap::new(), BTreeSet::new());
        let then = Subject { declared: &declared, live: &baseline.live, ..*subject };
        let _ = walk(&then.root(), &mut |place, event| {
            match event {
                Event::Undeclared => entries.extend(entry(place).map(|entry| (place.path().by_identity(), entry))),
                Event::Absent(_) => drop(absent.insert(place.path().by_position())),
                Event::Differs if place.live.is_none() => drop(absent.insert(place.path().by_position())),
                _ => {}
            }
            GO_ON
        });
        for (path, value) in &baseline.kept {
            let is_nested = path.contains(['.', '[']);
            let if_gone = Assessment::at(subject, path, value);
            entries.insert(
                path.clone(),
                Entry { value: value.clone(), was_folded: false, is_watched: true, is_nested, if_gone },
            );
        }
        entries.retain(|path, _| !baseline.unrecorded.contains(path) && !baseline.appeared.contains(path));
        Self { baseline, known_properties, entries, absent, redeclared }
    }

    /// A deploy has changed something in the resource's declaration.
    pub fn was_redeployed(&self) -> bool {
        !self.redeclared.is_empty()
    }

    pub fn was_redeclared(&self, property: &str) -> bool {
        self.redeclared.contains(property)
    }

    /// Whether a declared value that is now absent, with an excuse, was there when the baseline was made.
    pub fn was_returned(&self, place: &Place, excuse: Excuse) -> bool {
        excuse != Excuse::Empty
            && !self.was_redeclared(place.path().property())
            && !place.ancestry().any(|above| self.absent.contains(&above.path().by_position()))
            && !self.lacked_all_of(place)
    }

    /// The recorded read may have held the object as an empty shell.
    fn lacked_all_of(&self, place: &Place) -> bool {
        let Some(Value::Object(fields)) = place.declared else { return false };
        let lacked = |name: &String| {
            let field = place.key(name);
            field.declared.is_none() || self.absent.contains(&field.path().by_position()) || self.lacked_all_of(&field)
        };
        !fields.is_empty() && fields.keys().all(lacked)
    }
}

fn entry(place: &Place) -> Option<Entry> {
    let value = place.live?;
    let (was_folded, is_watched) = match fold(place) {
        Folding::Empty => return None,
        Folding::Folded(_) if is_empty(value) => return None,
        Folding::Folded(fold) => (true, fold.is_watched),
        Folding::Unverifiable(_) | Folding::Loud => (false, true),
    };
    let if_gone = Assessment::of(&Place { declared: Some(value), live: None, ..place.clone() });
    Some(Entry { value: value.clone(), was_folded, is_watched, is_nested: place.is_nested(), if_gone })
}

/// A value that is unknown or masked on one side is no sign of a deploy.
fn is_same_declaration(then: &Value, now: &Value) -> bool {
    match (then, now) {
        _ if Unknown::whole(then).or(Unknown::whole(now)).is_some() => !then.is_null() && !now.is_null(),
        (Value::Object(then), Value::Object(now)) => {
            then.len() == now.len()
                && then.iter().all(|(name, value)| now.get(name).is_some_and(|now| is_same_declaration(value, now)))
        }
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(a, b)| is_same_declaration(a, b))
        }
        (Value::String(a), Value::String(b)) => {
            same_text(a, b) || Unknown::in_text(a).or(Unknown::in_text(b)).is_some()
        }
        _ => then == now || same_scalar(then, now),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    None,
    /// It has only gained parts that AWS may have added.
    Doubtful,
    Certain,
}

/// How the live value here differs from its recorded one.
pub(crate) fn change(place: &Place, recorded: &Value) -> Change {
    let mut change = Change::None;
    let _ = walk(&place.against(recorded, Basis::Record), &mut |inner, event| {
        change = change.max(match event {
            Event::Differs | Event::OutOfRange => Change::Certain,
            Event::Undeclared => match fold(inner) {
                Folding::Loud if inner.rules.is_expected() => Change::Certain,
                Folding::Loud => Change::Doubtful,
                _ => Change::None,
            },
            Event::Owned(_) | Event::Absent(_) | Event::Unverifiable(_) | Event::Equivalent => Change::None,
        });
        if change == Change::Certain { ControlFlow::Break(()) } else { GO_ON }
    });
    change
}

/// For a list whose elements have names, which of them changed.
pub(crate) fn array_delta(place: &Place, recorded: &Value) -> Option<ArrayDelta> {
    let place = place.against(recorded, Basis::Record);
    let layout = Layout::of(&place);
    let named = |list: &Value| -> Option<BTreeMap<String, Value>> {
        let elements = list.as_array()?;
        layout
            .identities(elements)
            .into_iter()
            .zip(elements)
            .map(|(name, element)| Some((name?, element.clone())))
            .collect()
    };
    let (mut before, after) = (named(recorded)?, named(place.live?)?);
    let mut delta = ArrayDelta { identity_field: layout.key.join("|"), ..ArrayDelta::default() };
    for (id, actual) in after {
        let step = Via::Item { declared: None, live: None, identity: Some(&id), is_entry: false };
        match before.remove(&id) {
            None => delta.added.push(Element { id, value: actual }),
            Some(recorded) if change(&place.child(step, None, Some(&actual)), &recorded) == Change::None => {}
            Some(recorded) => delta.changed.push(ChangedElement { id, recorded, actual }),
        }
    }
    delta.removed = before.into_iter().map(|(id, value)| Element { id, value }).collect();
    (!layout.key.is_empty()).then_some(delta)
}
