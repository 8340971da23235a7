//! Turns what the walk saw of one resource into findings, with the baseline if there is one.

use std::collections::BTreeMap;

use serde_json::Value;

use super::absence::Excuse;
use super::fold::{Fold, Folding, fold};
use super::generated::ECHO;
use super::normalise::Normalised;
use super::place::{Basis, Place, Subject, Via};
use super::recorded::{Change, Entry, Recorded, array_delta, change};
use super::severity::Assessment;
use super::walk::{Event, GO_ON, walk};
use crate::finding::{Finding, Severity, Tier};
use crate::path::{Selector, is_within, selectors};
use crate::snapshot::Gap;
use crate::unknown::{Unknown, spelled_out};
use crate::value::is_empty;

pub(crate) const CHANGED: &str = "changed since record";
pub(crate) const APPEARED: &str = "appeared since record";
pub(crate) const REMOVED: &str = "removed since record";

pub(crate) struct Judge<'a> {
    recorded: Option<Recorded<'a>>,
    /// The top-level properties that could not be read.
    unread: &'a BTreeMap<String, Gap>,
    findings: Vec<Finding>,
    /// Declared places that were not looked into, so that nothing recorded below them can be called gone.
    unvisited: Vec<String>,
}

/// The findings lack what is common to the resource.
pub(crate) fn judge(subject: &Subject, normalised: &Normalised, recorded: Option<Recorded>) -> Vec<Finding> {
    let unread = &subject.resource.read.unread;
    let mut judge = Judge { recorded, unread, findings: Vec::new(), unvisited: unread.keys().cloned().collect() };
    let _ = walk(&subject.root(), &mut |place, event| {
        judge.see(place, event);
        GO_ON
    });
    judge.report_vanished();
    judge.report_lost_stack_tags(subject, normalised);
    let contributed =
        normalised.removed.iter().map(|(path, value, fold)| folded(path.clone(), Some(value), fold.clone()));
    judge.findings.extend(contributed);
    judge.findings
}

impl Judge<'_> {
    fn see(&mut self, place: &Place, event: Event) {
        if matches!(event, Event::Equivalent) {
            return;
        }
        if !self.unread.is_empty() && self.unread.contains_key(place.path().property()) {
            return;
        }
        if self.recorded.is_some() && !matches!(event, Event::Undeclared) {
            let aliases = place.rules.own_clauses().filter_map(|clause| clause.live_name.as_deref());
            let renamed = aliases.map(|name| Place { live_key: Some(name), ..place.clone() }.path());
            self.unvisited.extend(renamed.chain([place.path()]).map(|path| path.by_identity()));
        }
        let was_returned = |excuse| self.recorded.as_ref().is_some_and(|recorded| recorded.was_returned(place, excuse));
        let finding = match event {
            Event::Undeclared => self.undeclared(place),
            Event::Differs if place.lacks_a_setting() => Some(unverifiable(place, Unknown::Lookup)),
            Event::Differs => Some(declared(place)),
            Event::OutOfRange => {
                Some(Finding { autoscaler_governed: true, ..noted(declared(place), "outside its declared range") })
            }
            Event::Owned(fold) => Some(Finding {
                desired: place.declared.map(spelled_out),
                ..folded(place.path().by_position(), place.live, fold)
            }),
            Event::Absent(excuse) if was_returned(excuse) => Some(noted(declared(place), REMOVED)),
            Event::Absent(Excuse::Empty | Excuse::Implied) | Event::Equivalent => None,
            Event::Absent(Excuse::WriteOnly) => {
                Some(Finding { write_only: true, ..unchecked(place, Tier::ReadGap, "write-only") })
            }
            Event::Absent(Excuse::NotReturned) => Some(unchecked(place, Tier::ReadGap, "not returned by AWS")),
            Event::Unverifiable(unknown) | Event::Absent(Excuse::Unknown(unknown)) => {
                Some(unverifiable(place, unknown))
            }
        };
        self.findings.extend(finding);
    }

    fn undeclared(&mut self, place: &Place) -> Option<Finding> {
        let path = place.path();
        let name = path.by_identity();
        let folding = fold(place);
        let fresh = |folding: Folding| match folding {
            Folding::Empty => None,
            Folding::Folded(fold) => {
                Some(Finding { nested: place.is_nested(), ..folded(name.clone(), place.live, fold) })
            }
            Folding::Unverifiable(unknown) => {
                Some(Finding { path: name.clone(), actual: place.live.cloned(), ..unverifiable(place, unknown) })
            }
            Folding::Loud => Some(Finding { unrecorded: true, ..undeclared(place, name.clone()) }),
        };
        let Some(recorded) = &mut self.recorded else { return fresh(folding) };
        let entry = recorded.entries.remove(&name);
        let sources: Vec<&String> = place.rules.own_clauses().flat_map(|clause| &clause.follows).collect();
        if matches!(&folding, Folding::Folded(fold) if !fold.is_watched)
            || [name.as_str(), path.property()].iter().any(|at| recorded.baseline.unrecorded.contains(*at))
            || sources.iter().any(|source| recorded.was_redeclared(source))
        {
            return fresh(folding);
        }
        let is_loud = matches!(folding, Folding::Loud);
        // Once its property is declared anew, a position in a list may mean another element.
        let is_redeclared = recorded.was_redeclared(path.property());
        let is_positional = place.ancestry().any(|above| matches!(above.step, Via::Item { identity: None, .. }));

        let Some(entry) = entry else {
            let was_known =
                recorded.known_properties.is_none_or(|known| known.iter().any(|known| known == path.property()));
            let is_certain = was_known && place.rules.is_expected() && !is_redeclared;
            let is_echo =
                matches!(&folding, Folding::Folded(fold) if *fold.rule == *ECHO) && !recorded.was_redeployed();
            return match fresh(if is_echo { Folding::Loud } else { folding })? {
                finding if is_loud || is_echo => Some(Finding { unrecorded: !is_certain, ..noted(finding, APPEARED) }),
                finding => Some(finding),
            };
        };
        let is_certain = match change(place, &entry.value) {
            Change::None => {
                return if is_loud || matches!(folding, Folding::Unverifiable(_)) { None } else { fresh(folding) };
            }
            Change::Doubtful => false,
            Change::Certain if !sources.is_empty() => true,
            Change::Certain if is_redeclared && (is_positional || !is_loud) => return fresh(folding),
            // A deploy moves the defaults that follow from other properties, and may have AWS pick values anew.
            Change::Certain if recorded.was_redeployed() && entry.was_folded => match &folding {
                Folding::Folded(fold) if fold.tier == Tier::AtDefault => return fresh(folding),
                _ => is_loud || matches!(folding, Folding::Empty),
            },
            Change::Certain => true,
        };
        let finding = undeclared(&place.against(&entry.value, Basis::Record), name.clone());
        let note = if place.live.is_some_and(is_empty) { REMOVED } else { CHANGED };
        Some(Finding { unrecorded: !is_certain, array_delta: array_delta(place, &entry.value), ..noted(finding, note) })
    }

    fn report_vanished(&mut self) {
        let Some(recorded) = &mut self.recorded else { return };
        for (path, Entry { value, was_folded, is_watched, is_nested, if_gone }) in std::mem::take(&mut recorded.entries)
        {
            let is_below = |above: &String| is_within(&path, above);
            let is_redeclared =
                matches!(selectors(&path).next(), Some(Selector::Key(property)) if recorded.was_redeclared(property));
            if !is_watched || is_redeclared || self.unvisited.iter().any(is_below) {
                continue;
            }
            self.findings.push(Finding {
                tier: Tier::Undeclared,
                severity: if_gone.severity(),
                unrecorded: was_folded && recorded.was_redeployed() && if_gone.severity() < Severity::High,
                desired: Some(value),
                note: Some(REMOVED.to_owned()),
                nested: is_nested,
                path,
                ..Finding::default()
            });
        }
    }

    /// A tag that came from the stack, and that the stack still has, should still be on the resource.
    fn report_lost_stack_tags(&mut self, subject: &Subject, normalised: &Normalised) {
        let Some(recorded) = &self.recorded else { return };
        for (property, keys) in
            recorded.baseline.stack_tags.iter().filter(|(property, _)| !recorded.was_redeclared(property))
        {
            for (key, value) in keys.iter().filter_map(|key| subject.stack.info.tags.get_key_value(key)) {
                let paths = [format!("{property}[{key}]"), format!("{property}.{key}")];
                let is_there = normalised.stack_tags.iter().any(|(at, found, _)| at == property && found == key);
                if !is_there
                    && !self.findings.iter().any(|finding| paths.contains(&finding.path) || finding.path == *property)
                {
                    let [path, _] = paths;
                    let finding = Finding {
                        tier: Tier::Undeclared,
                        severity: Severity::Low,
                        path,
                        nested: true,
                        ..Finding::default()
                    };
                    self.findings
                        .push(Finding { desired: Some(Value::from(value.as_str())), ..noted(finding, REMOVED) });
                }
            }
        }
    }
}

fn noted(finding: Finding, note: &str) -> Finding {
    Finding { note: Some(note.to_owned()), ..finding }
}

fn drift(place: &Place, tier: Tier, path: String) -> Finding {
    let assessment = Assessment::of(place);
    let (desired, actual) = (place.declared.map(spelled_out), place.live.cloned());
    Finding {
        tier,
        severity: assessment.severity(),
        hint: assessment.hint,
        fingerprint: Some(crate::ignore::fingerprint_at(place)),
        path,
        desired,
        actual,
        ..Finding::default()
    }
}

fn declared(place: &Place) -> Finding {
    match (place.step, place.up) {
        (Via::Item { identity, is_entry: true, .. }, Some(list)) => Finding {
            attribute_key: identity.map(str::to_owned),
            aliases: vec![format!("{}.Value", place.path().by_position())],
            ..drift(place, Tier::Declared, list.path().by_position())
        },
        _ => drift(place, Tier::Declared, place.path().by_position()),
    }
}

/// As [`Finding::full_path`] gives it for a declared finding here.
pub(super) fn declared_path(place: &Place) -> String {
    match (place.step, place.up) {
        (Via::Item { identity: Some(key), is_entry: true, .. }, Some(list)) => {
            format!("{}[{key}]", list.path().by_position())
        }
        _ => place.path().by_position(),
    }
}

fn undeclared(place: &Place, path: String) -> Finding {
    let nested = place.is_nested();
    Finding { nested, free_form_key: nested && place.rules.is_free_form(), ..drift(place, Tier::Undeclared, path) }
}

fn folded(path: String, actual: Option<&Value>, fold: Fold) -> Finding {
    Finding {
        tier: fold.tier,
        path,
        actual: actual.cloned(),
        rule: Some(fold.rule.to_string()),
        note: fold.note,
        ..Finding::default()
    }
}

fn unchecked(place: &Place, tier: Tier, why: &str) -> Finding {
    noted(Finding { tier, path: place.path().by_position(), ..Finding::default() }, why)
}

fn unverifiable(place: &Place, unknown: Unknown) -> Finding {
    unchecked(place, if unknown == Unknown::NonAscii { Tier::ReadGap } else { Tier::Unresolved }, unknown.label())
}
