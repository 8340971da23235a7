//! Why a declared value may be missing from a read without having been removed.

use driftfold_catalog::SeverityRule;
use driftfold_model::Tier;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{as_switch, is_empty, same_scalar};
use serde_json::Value;

use super::fold::{self, Folding};
use super::ownership::{self, Ownership};
use crate::node::{Basis, DiffNode, Via};

/// In order of how much a reader needs to hear of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AbsenceReason {
    Empty,
    /// Leaving it out means the same.
    Implied,
    Unknown(Unknown),
    NotReturned,
    WriteOnly,
}

pub(crate) fn absence_reason(node: &DiffNode) -> Option<AbsenceReason> {
    let declared = node.declared?;
    if matches!(ownership::of(node), Some(Ownership::Within(_))) {
        return Some(AbsenceReason::Empty);
    }
    if is_empty(declared) {
        // `{"Allow": {}}` holds no scalar, and still says something.
        let is_choice = declared.as_object().is_some_and(|fields| fields.values().any(Value::is_object));
        return Some(if is_choice { AbsenceReason::Implied } else { AbsenceReason::Empty });
    }
    if node.basis == Basis::Record {
        return None;
    }
    if let Some(unreadable) = unreadable(node) {
        return Some(unreadable);
    }
    match declared {
        Value::Object(fields) => fields
            .keys()
            .try_fold(AbsenceReason::Empty, |worst, name| Some(worst.max(absence_reason_inside(&node.key(name))?))),
        Value::Array(items) => items.iter().enumerate().try_fold(AbsenceReason::Empty, |worst, (index, item)| {
            let step = Via::Item { declared: Some(index), live: None, identity: None, is_entry: false };
            Some(worst.max(absence_reason_inside(&node.child(step, Some(item), None))?))
        }),
        scalar => Unknown::whole(scalar)
            .map(AbsenceReason::Unknown)
            .or_else(|| is_implied(node, scalar).then_some(AbsenceReason::Implied)),
    }
}

/// A null, which `DiffNode::key` hides, is as good as empty.
fn absence_reason_inside(node: &DiffNode) -> Option<AbsenceReason> {
    if node.declared.is_none() { Some(AbsenceReason::Empty) } else { absence_reason(node) }
}

fn could_be_at_omitted_default(node: &DiffNode) -> bool {
    let known = || node.clauses(|clause| clause.default.is_some()).next()?.default.as_ref();
    node.clauses(|clause| clause.omitted_at_default).next().is_some()
        && known()
            .zip(node.declared)
            .is_none_or(|(default, declared)| Unknown::within(declared).is_some() || same_scalar(default, declared))
}

/// Our own reads have a gap for its absence. A snapshot that was made in another way may not.
fn is_always_there(node: &DiffNode) -> bool {
    node.subject.resource.spec.omissions.iter().any(|omission| omission.required && node.is_at(&omission.property))
}

fn unreadable(node: &DiffNode) -> Option<AbsenceReason> {
    let ruled = node.ancestry().find_map(|node| node.clauses(|clause| clause.returned.is_some()).next()?.returned);
    let rules = &node.rules;
    match ruled {
        _ if node.live.is_none() && (could_be_at_omitted_default(node) || is_always_there(node)) => {
            Some(AbsenceReason::NotReturned)
        }
        _ if node.subject.resource.read.supplied.contains(node.path().property()) && ruled.is_none() => None,
        Some(true) => None,
        _ if rules.is_write_only() => Some(AbsenceReason::WriteOnly),
        Some(false) => Some(AbsenceReason::NotReturned),
        // Nobody can take a create-only value off a resource, so it was never in the read.
        None => (rules.is_create_only() || rules.is_never_returned() || rules.is_read_only())
            .then_some(AbsenceReason::NotReturned),
    }
}

/// A switch that was on is never implied: deleting S3's public access block leaves no key, and no protection.
fn is_implied(node: &DiffNode, declared: &Value) -> bool {
    let as_if_live = DiffNode { declared: None, live: Some(declared), ..node.clone() };
    let is_protection = || node.clauses(|clause| clause.severity == Some(SeverityRule::HighWhenOff)).next().is_some();
    as_switch(declared) != Some(true)
        && (fold::is_off(declared) || !is_protection())
        && !node.rules.is_free_form()
        && matches!(fold::fold(&as_if_live), Folding::Folded(fold) if fold.tier == Tier::AtDefault)
}
