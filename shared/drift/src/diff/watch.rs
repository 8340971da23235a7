//! Holds a live value against its baseline. Change is the test: what differs is drift, whatever it looks like, unless a
//! rule says that AWS moves it or a deploy may have set it.

use driftfold_model::Severity;
use driftfold_model::path::{select, top_property};
use driftfold_model::unknown::Unknown;
use driftfold_model::value::is_empty;
use serde_json::Value;

use super::fold::{Fold, Folding};
use super::ownership::{self, Ownership};
use super::recorded::{Change, Entry, Recorded, change};
use super::severity::Assessment;
use crate::node::{DiffNode, Via};

/// What the baseline says of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The baseline holds this very value.
    Accepted,
    /// The baseline has nothing to add to what the rules say.
    Silent,
    /// The two are too large to compare.
    Uncompared,
    /// A deploy may have set it, so the baseline cannot vouch for it. The rules say whether it is potential drift too.
    Stale,
    /// The same, and it is potential drift however harmless it looks.
    StalePotential,
    Potential,
    Confirmed,
}

pub(super) struct Comparison {
    pub verdict: Verdict,
    /// What the baseline has in place of the live value.
    pub recorded: Option<Value>,
    /// A deploy may be what took the recorded value away.
    pub deployed_since: bool,
}

impl From<Verdict> for Comparison {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, recorded: None, deployed_since: false }
    }
}

impl Recorded<'_> {
    /// For a value that the template does not declare.
    pub(super) fn watch_undeclared(&mut self, node: &DiffNode, path: &str, folding: &Folding) -> Comparison {
        let entry = self.entries.remove(path);
        if matches!(folding, Folding::Folded(fold) if !fold.is_watched) {
            return Verdict::Silent.into();
        }
        let sources: Vec<&String> = node.rules.own_clauses().flat_map(|clause| &clause.follows).collect();
        let has_new_source = sources.iter().any(|source| self.redeploy.has_redeclared(source));
        let Some(entry) = entry else {
            let was_unread = [path, top_property(path)].iter().any(|it| self.baseline.unrecorded.contains(*it));
            return match () {
                () if has_new_source || was_unread && !sources.is_empty() => Verdict::Stale,
                () if was_unread => Verdict::Silent,
                () => self.of_new_value(node, path, folding),
            }
            .into();
        };
        let is_unexplained = matches!(folding, Folding::Unexplained);
        let is_redeclared = self.redeploy.has_redeclared(node.path().property());
        let is_positional = node.ancestry().any(|above| matches!(above.step, Via::Item { identity: None, .. }));
        let may_have_resolved = |source: &&String| self.redeploy.may_have_resolved(node.subject.resource, source);
        let verdict = match change(node, &entry.value) {
            // Even the old digest may be someone's work, once other content is declared.
            Change::None if has_new_source => return Verdict::Stale.into(),
            Change::None => return self.of_unchanged_value(path).into(),
            Change::Unknown => return Verdict::Uncompared.into(),
            Change::Doubtful => Verdict::Potential,
            Change::Certain if is_still_declined(node, &entry) => Verdict::Confirmed,
            Change::Certain if has_new_source || sources.iter().any(may_have_resolved) => Verdict::Stale,
            Change::Certain if !sources.is_empty() => Verdict::Confirmed,
            // Once its property is declared anew, a position in a list may mean another element.
            Change::Certain if is_redeclared && (is_positional || !is_unexplained) => {
                return self.of_new_value(node, path, folding).into();
            }
            // A deploy moves the defaults that follow from other properties, and may have AWS pick values anew.
            Change::Certain if self.redeploy.has_touched && entry.was_folded => match folding {
                Folding::Folded(fold) if fold.is_default => return Verdict::Silent.into(),
                Folding::Unexplained | Folding::Empty => Verdict::Confirmed,
                Folding::Folded(_) | Folding::Unverifiable(_) => Verdict::StalePotential,
            },
            Change::Certain => Verdict::Confirmed,
        };
        let deployed_since = self.may_have_been_removed(path, &entry);
        Comparison { verdict, recorded: Some(entry.value), deployed_since }
    }

    fn of_unchanged_value(&self, path: &str) -> Verdict {
        match () {
            () if self.baseline.unrecorded.contains(path) => Verdict::Silent,
            // With a kept value, it is the loss of that value that was in doubt.
            () if self.baseline.unvouched.contains(path) && !self.baseline.kept.contains_key(path) => {
                Verdict::Potential
            }
            () => Verdict::Accepted,
        }
    }

    fn of_new_value(&self, node: &DiffNode, path: &str, folding: &Folding) -> Verdict {
        let steps = node.path();
        let property = steps.property();
        // AWS adds properties, and fills them in for everyone.
        let was_known = self.known_properties.is_none_or(|known| known.iter().any(|known| known == property))
            && node.rules.is_expected();
        let is_followed = node.rules.own_clauses().any(|clause| !clause.follows.is_empty());
        let is_newly_supplied = node.rules.is_write_only()
            && self.baseline.declared.get(property).is_some()
            && self.baseline.live.get(property).is_none();
        match folding {
            Folding::Empty | Folding::Unverifiable(_) => Verdict::Silent,
            Folding::Folded(fold) if fold.is_default => Verdict::Silent,
            _ if self.baseline.appeared.contains(path) => Verdict::Confirmed,
            _ if self.has_only_moved(node, property) => Verdict::Accepted,
            // An earlier release did not read it.
            Folding::Folded(_) if !was_known && is_followed => Verdict::Stale,
            _ if is_newly_supplied => Verdict::Stale,
            Folding::Folded(_) if !was_known => Verdict::Silent,
            Folding::Folded(_) if self.redeploy.has_touched => Verdict::Stale,
            Folding::Unexplained if !was_known => Verdict::Potential,
            Folding::Unexplained if self.redeploy.has_redeclared(property) && self.could_be_a_deploys(node, path) => {
                Verdict::Stale
            }
            Folding::Folded(_) | Folding::Unexplained => Verdict::Confirmed,
        }
    }

    /// Beside an unknown element, which of the live ones are undeclared depends on their order.
    fn has_only_moved(&self, node: &DiffNode, property: &str) -> bool {
        let mut declined = self.baseline.appeared.iter().chain(&self.baseline.unrecorded);
        !self.redeploy.has_redeclared(property)
            && !declined.any(|path| top_property(path) == property)
            && self.is_in_unchanged_list(node)
    }

    /// For a value that no rule explains, in a property that a deploy has declared anew.
    fn could_be_a_deploys(&self, node: &DiffNode, path: &str) -> bool {
        let is_left_over = self.redeploy.had_declared(path) && select(&self.baseline.live, path).pop() == node.live;
        let is_element = matches!(node.step, Via::Item { .. }) || node.live.is_some_and(Value::is_array);
        // AWS fills in the fields of an object. A whole tag or variable is someone's own.
        let is_entry = node.is_tag() || node.is_nested() && node.rules.is_free_form();
        match is_left_over {
            // Handlers often leave a setting as it was, but they do take a grant off a list.
            true => !(is_element && is_high(node)),
            false => !is_entry && !is_high(node),
        }
    }

    /// For a declared value that agrees with the template, as other values might. `unknown` is why it may.
    pub(super) fn watch_declared(&mut self, node: &DiffNode, unknown: Option<Unknown>) -> Comparison {
        let steps = node.path();
        let (path, property) = (steps.by_identity(), steps.property());
        let kept = self.baseline.kept.contains_key(&path).then(|| self.entries.remove(&path)).flatten();
        let is_silent = match unknown {
            None => self.redeploy.has_redeclared(property) || moved_by_aws(node).is_some(),
            Some(Unknown::Limit) => true,
            // A read that failed this time is no reason to judge the value in another way.
            Some(unknown) => {
                !unknown.is_lasting() && self.redeploy.earlier_declaration.get(property).is_some_and(is_known)
            }
        };
        if is_silent || self.baseline.is_rebuilt {
            return Verdict::Silent.into();
        }
        let Some(recorded) = kept.as_ref().map(|entry| &entry.value).or_else(|| self.loose_value(node)) else {
            let has_appeared = self.was_unset(node) && !self.redeploy.has_touched;
            return match unknown {
                None => Verdict::Silent,
                Some(_) if has_appeared || self.baseline.appeared.contains(&path) => Verdict::Confirmed,
                Some(_) => Verdict::Stale,
            }
            .into();
        };
        let is_unchanged = match change(node, recorded) {
            Change::Unknown => return Verdict::Uncompared.into(),
            Change::None | Change::Doubtful => true,
            Change::Certain => kept.is_none() && self.is_in_unchanged_list(node),
        };
        let verdict = match &kept {
            _ if is_unchanged && self.baseline.appeared.contains(&path) => return Verdict::Confirmed.into(),
            _ if is_unchanged => return self.of_unchanged_value(&path).into(),
            Some(entry) if is_still_declined(node, entry) => Verdict::Confirmed,
            _ if self.redeploy.has_touched => Verdict::Stale,
            _ => Verdict::Confirmed,
        };
        let deployed_since = self.redeploy.has_touched || self.baseline.outdated.contains(&path);
        Comparison { verdict, recorded: Some(recorded.clone()), deployed_since }
    }

    /// For a recorded value that the walk did not meet. `declared` is the resource's declaration.
    pub(super) fn watch_vanished(&self, path: &str, entry: Entry, declared: &Value) -> Comparison {
        let is_high = entry.if_gone.severity() == Severity::High;
        let was_accepted = !self.baseline.unrecorded.contains(path);
        let is_declared_now = !select(declared, path).is_empty();
        let verdict = match () {
            () if !entry.is_watched || !was_accepted || is_declared_now => Verdict::Silent,
            () if self.baseline.unvouched.contains(path) => match self.baseline.kept.contains_key(path) {
                true => Verdict::Potential,
                false => Verdict::Silent,
            },
            // A deploy writes a property whole, and takes with it what was added by hand.
            () if self.redeploy.has_redeclared(top_property(path)) => match entry.was_folded {
                true => Verdict::Silent,
                false => Verdict::Stale,
            },
            () if self.redeploy.has_touched && entry.was_folded && !is_high => Verdict::StalePotential,
            () => Verdict::Confirmed,
        };
        let deployed_since = self.may_have_been_removed(path, &entry);
        Comparison { verdict, recorded: Some(entry.value), deployed_since }
    }

    /// A deploy may have declared the value and dropped it again, with no check in between. A default is safe to restore.
    fn may_have_been_removed(&self, path: &str, entry: &Entry) -> bool {
        self.baseline.outdated.contains(path) || self.redeploy.has_touched && !entry.was_default
    }
}

/// A change that someone saw and did not accept stays drift, whatever is deployed after it.
fn is_still_declined(node: &DiffNode, entry: &Entry) -> bool {
    entry.declined.as_ref().is_some_and(|declined| !is_empty(declined) && change(node, declined) == Change::None)
}

fn is_high(node: &DiffNode) -> bool {
    Assessment::of(node).severity() == Severity::High
}

fn is_known(declared: &Value) -> bool {
    Unknown::within(declared).is_none()
}

/// The rule by which AWS or a controller moves the value, or one around it.
pub(super) fn moved_by_aws(node: &DiffNode) -> Option<Fold> {
    node.ancestry().find_map(|above| match ownership::of(above)? {
        Ownership::Within(fold) => Some(fold),
        Ownership::Outside => None,
    })
}
