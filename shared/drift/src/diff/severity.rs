//! How much a difference matters, and where it probably came from.

use std::collections::HashSet;

use driftfold_catalog::{SeverityRule, policy};
use driftfold_model::Severity;
use driftfold_model::json::MAX_DEPTH;
use driftfold_model::path::{Selector, selectors};
use driftfold_model::value::{any_leaf, as_switch, is_empty, items};
use serde_json::Value;

use super::fold::is_off;
use crate::node::layout::is_tag_property;
use crate::node::{DiffNode, Subject, Via};

#[derive(Clone, Debug, Default)]
pub(crate) struct Assessment {
    ruled: Option<Severity>,
    pub hint: Option<String>,
}

impl Assessment {
    /// `place.declared` is what the value should be, if that is known.
    pub fn of(node: &DiffNode) -> Self {
        let mut assessment = Self::default();
        assessment.descend(node);
        node.ancestry().skip(1).for_each(|above| assessment.apply(above, node));
        assessment
    }

    /// For a recorded value that is gone, where only its path is known.
    pub fn at(subject: &Subject, path: &str, value: &Value) -> Self {
        fn descend(node: &DiffNode, rest: &[Selector], value: &Value) -> Assessment {
            let item = |identity| Via::Item { declared: None, live: None, identity, is_entry: false };
            let step = match rest.first() {
                None => return Assessment::of(&DiffNode { declared: Some(value), live: None, ..node.clone() }),
                Some(Selector::Key(name)) if name.parse::<usize>().is_err() => Via::Key(name),
                Some(Selector::Identity(identity)) => item(Some(*identity)),
                Some(_) => item(None),
            };
            descend(&node.child(step, None, None), &rest[1..], value)
        }
        descend(&subject.root(), &selectors(path).take(MAX_DEPTH).collect::<Vec<_>>(), value)
    }

    pub fn severity(&self) -> Severity {
        self.ruled.unwrap_or(Severity::Medium)
    }

    /// Visits the parts that differ, so that an untouched policy beside a change does not raise it.
    fn descend(&mut self, node: &DiffNode) {
        if node.declared == node.live {
            return;
        }
        self.apply(node, node);
        let sides = [node.live, node.declared];
        if sides.iter().flatten().any(|side| policy::is_document(side)) {
            self.raise(Severity::High);
        } else if sides.iter().flatten().any(|side| side.is_array()) {
            let [live, declared] = sides.map(|side| side.map_or(&[][..], items));
            let step = Via::Item { declared: None, live: None, identity: None, is_entry: false };
            let changed = |here: &[Value], there: &[Value]| {
                let there: HashSet<&Value> = there.iter().collect();
                (0..here.len()).filter(|index| !there.contains(&here[*index])).collect()
            };
            let (gained, lost): (Vec<usize>, Vec<usize>) = (changed(live, declared), changed(declared, live));
            for index in 0..gained.len().max(lost.len()) {
                let (before, after) =
                    (lost.get(index).map(|at| &declared[*at]), gained.get(index).map(|at| &live[*at]));
                self.descend(&node.child(step, before, after));
            }
        } else {
            let [live, declared] = sides.map(|side| side.and_then(Value::as_object));
            let only_declared =
                declared.into_iter().flatten().filter(|(name, _)| !live.is_some_and(|live| live.contains_key(*name)));
            live.into_iter().flatten().chain(only_declared).for_each(|(name, _)| self.descend(&node.key(name)));
        }
    }

    /// Applies the rules of `ruled` to a change at `changed`, which is there or below.
    fn apply(&mut self, ruled: &DiffNode, changed: &DiffNode) {
        let mut severity = None;
        for clause in ruled.clauses(|clause| clause.severity.is_some() || clause.hint.is_some()) {
            self.hint = self.hint.take().or_else(|| clause.hint.clone());
            severity = severity.or(clause.severity);
        }
        let is_on = |value: Option<&Value>| {
            value.is_some_and(|value| any_leaf(value, &mut |leaf| as_switch(leaf) == Some(true)))
        };
        match severity {
            Some(SeverityRule::High) => self.raise(Severity::High),
            Some(SeverityRule::HighWhenOff) if is_switched_off(changed) => self.raise(Severity::High),
            Some(SeverityRule::HighWhenOn) if is_on(changed.live) && !is_on(changed.declared) => {
                self.raise(Severity::High)
            }
            Some(SeverityRule::Medium) => self.raise(Severity::Medium),
            Some(SeverityRule::Low) => self.raise(Severity::Low),
            _ if is_tag_property(ruled) => self.raise(Severity::Low),
            _ => {}
        }
    }

    fn raise(&mut self, severity: Severity) {
        self.ruled = self.ruled.max(Some(severity));
    }
}

impl DiffNode<'_> {
    /// That of a finding here.
    pub fn severity(&self) -> Severity {
        Assessment::of(self).severity()
    }
}

/// A scalar went off, or something that was there is gone.
fn is_switched_off(node: &DiffNode) -> bool {
    let is_nothing = |value: Option<&Value>| {
        value.is_none_or(|value| !any_leaf(value, &mut |leaf| !is_off(leaf) && !is_empty(leaf)))
    };
    match (node.declared, node.live) {
        (Some(Value::Object(before)), Some(Value::Object(_))) => before.keys().any(|name| {
            let part = node.key(name);
            part.declared != part.live && is_switched_off(&part)
        }),
        (Some(Value::Array(before)), Some(Value::Array(after))) if after.len() < before.len() => true,
        // With nothing to compare with, a value that is off is worth reporting only because on is the default.
        (None, live) => live.is_some_and(|live| !is_empty(live)) && is_nothing(live),
        (before, after) => is_nothing(after) && !is_nothing(before),
    }
}
