//! Why a declared value may be missing from a read without having been removed.

use driftfold_catalog::SeverityRule;
use driftfold_model::Tier;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{as_switch, is_empty};
use serde_json::Value;

use super::fold::{self, Folding};
use super::ownership::{self, Ownership};
use crate::node::{Basis, Place, Via};

/// In order of how much a reader needs to hear of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Excuse {
    Empty,
    /// Leaving it out means the same.
    Implied,
    Unknown(Unknown),
    NotReturned,
    WriteOnly,
}

pub(crate) fn excuse(place: &Place) -> Option<Excuse> {
    let declared = place.declared?;
    if matches!(ownership::of(place), Some(Ownership::Within(_))) {
        return Some(Excuse::Empty);
    }
    if is_empty(declared) {
        // `{"Allow": {}}` holds no scalar, and still says something.
        let is_choice = declared.as_object().is_some_and(|fields| fields.values().any(Value::is_object));
        return Some(if is_choice { Excuse::Implied } else { Excuse::Empty });
    }
    if place.basis == Basis::Record {
        return None;
    }
    if let Some(unreadable) = unreadable(place) {
        return Some(unreadable);
    }
    match declared {
        Value::Object(fields) => {
            fields.keys().try_fold(Excuse::Empty, |worst, name| Some(worst.max(excuse_inside(&place.key(name))?)))
        }
        Value::Array(items) => items.iter().enumerate().try_fold(Excuse::Empty, |worst, (index, item)| {
            let step = Via::Item { declared: Some(index), live: None, identity: None, is_entry: false };
            Some(worst.max(excuse_inside(&place.child(step, Some(item), None))?))
        }),
        scalar => {
            Unknown::whole(scalar).map(Excuse::Unknown).or_else(|| is_implied(place, scalar).then_some(Excuse::Implied))
        }
    }
}

/// A null, which `Place::key` hides, is as good as empty.
fn excuse_inside(place: &Place) -> Option<Excuse> {
    if place.declared.is_none() { Some(Excuse::Empty) } else { excuse(place) }
}

fn unreadable(place: &Place) -> Option<Excuse> {
    let ruled = place.ancestry().find_map(|place| place.clauses(|clause| clause.returned.is_some()).next()?.returned);
    let rules = &place.rules;
    match ruled {
        _ if place.live.is_none() && place.clauses(|clause| clause.omitted_at_default).next().is_some() => {
            Some(Excuse::NotReturned)
        }
        _ if place.subject.resource.read.supplied.contains(place.path().property()) && ruled.is_none() => None,
        Some(true) => None,
        _ if rules.is_write_only() => Some(Excuse::WriteOnly),
        Some(false) => Some(Excuse::NotReturned),
        // Nobody can take a create-only value off a resource, so it was never in the read.
        None => {
            (rules.is_create_only() || rules.is_never_returned() || rules.is_read_only()).then_some(Excuse::NotReturned)
        }
    }
}

/// A switch that was on is never implied: deleting S3's public access block leaves no key, and no protection.
fn is_implied(place: &Place, declared: &Value) -> bool {
    let as_if_live = Place { declared: None, live: Some(declared), ..place.clone() };
    let is_protection = || place.clauses(|clause| clause.severity == Some(SeverityRule::HighWhenOff)).next().is_some();
    as_switch(declared) != Some(true)
        && (fold::is_off(declared) || !is_protection())
        && !place.rules.is_free_form()
        && matches!(fold::fold(&as_if_live), Folding::Folded(fold) if fold.tier == Tier::AtDefault)
}
