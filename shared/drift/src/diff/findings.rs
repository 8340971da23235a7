//! The finding of each kind at a node. It still lacks what is common to its resource.

use driftfold_model::finding::{UndeclaredValue, Values};
use driftfold_model::unknown::{Unknown, spelled_out};
use driftfold_model::{Certainty, Finding, FindingKind, Severity, Tier};
use serde_json::Value;

use super::fingerprint::fingerprint_at;
use super::fold::Fold;
use super::severity::Assessment;
use crate::node::{DiffNode, Via};

pub(crate) const CHANGED: &str = "changed since record";
pub(crate) const APPEARED: &str = "appeared since record";
pub(crate) const REMOVED: &str = "removed since record";
pub(super) const UNVOUCHED: &str = "set by a deploy, or by hand around the time of one";

/// `kind` gets the two values at the node.
fn drift(node: &DiffNode, path: String, kind: impl FnOnce(Values) -> FindingKind) -> Finding {
    let assessment = Assessment::of(node);
    let severity = assessment.severity();
    let values = Values {
        hint: assessment.hint,
        fingerprint: Some(fingerprint_at(node)),
        ..Values::new(node.declared.map(spelled_out), node.live.cloned())
    };
    Finding { severity, ..Finding::new(kind(values), path) }
}

pub(super) fn declared(node: &DiffNode) -> Finding {
    declared_as(node, false)
}

pub(super) fn out_of_range(node: &DiffNode) -> Finding {
    declared_as(node, true).with_note("outside its declared range")
}

fn declared_as(node: &DiffNode, is_out_of_range: bool) -> Finding {
    let kind = |values| FindingKind::Declared { values, is_out_of_range };
    match (node.step, node.up) {
        (Via::Item { identity, is_entry: true, .. }, Some(list)) => Finding {
            attribute_key: identity.map(str::to_owned),
            aliases: vec![format!("{}.Value", node.path().by_position())],
            ..drift(node, list.path().by_position(), kind)
        },
        _ => drift(node, node.path().by_position(), kind),
    }
}

/// As [`Finding::full_path`] gives it for a declared finding here.
pub(super) fn declared_path(node: &DiffNode) -> String {
    match (node.step, node.up) {
        (Via::Item { identity: Some(key), is_entry: true, .. }, Some(list)) => {
            format!("{}[{key}]", list.path().by_position())
        }
        _ => node.path().by_position(),
    }
}

pub(super) fn undeclared(node: &DiffNode, path: String) -> Finding {
    let nested = node.is_nested();
    let free_form_key = nested && node.rules.is_free_form();
    drift(node, path, |values| UndeclaredValue { values, nested, free_form_key, ..UndeclaredValue::default() }.into())
}

/// For a recorded value whose node no longer exists.
pub(super) fn removed(path: String, recorded: Option<Value>, severity: Severity, nested: bool) -> Finding {
    let value = UndeclaredValue { values: Values::new(recorded, None), nested, ..UndeclaredValue::default() };
    Finding { severity, ..Finding::new(value, path).with_note(REMOVED) }
}

/// The live value, as potential drift.
pub(super) fn doubt(node: &DiffNode) -> Finding {
    let finding = undeclared(&DiffNode { declared: None, ..node.clone() }, node.path().by_identity());
    finding.with_certainty(Certainty::Potential).with_note(UNVOUCHED)
}

pub(super) fn folded(path: String, actual: Option<&Value>, fold: Fold, nested: bool) -> Finding {
    let (values, is_default) = (Values::new(None, actual.cloned()), fold.tier == Tier::AtDefault);
    let kind = FindingKind::Folded { values, rule: fold.rule.to_string(), is_default, nested };
    Finding { note: fold.note, ..Finding::new(kind, path) }
}

pub(super) fn unreturned(node: &DiffNode, write_only: bool) -> Finding {
    let kind = FindingKind::Unreturned { values: Values::default(), write_only, watched: false };
    Finding::new(kind, node.path().by_position()).with_note(if write_only {
        "write-only"
    } else {
        "not returned by AWS"
    })
}

/// `watched` says that the baseline holds the live value.
pub(super) fn unverifiable(node: &DiffNode, unknown: Unknown, watched: bool) -> Finding {
    let values = Values::default();
    let kind = match unknown {
        Unknown::NonAscii => FindingKind::Unreturned { values, write_only: false, watched },
        _ => FindingKind::Unresolved { values, watched },
    };
    Finding::new(kind, node.path().by_position()).with_note(unknown.label())
}
