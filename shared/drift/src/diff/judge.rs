//! Turns what the walk saw of one resource into findings, with the baseline if there is one.

use std::collections::BTreeMap;

use driftfold_model::path::is_within;
use driftfold_model::unknown::{Unknown, spelled_out};
use driftfold_model::value::is_empty;
use driftfold_model::{Finding, Gap, Severity, Tier};
use serde_json::Value;

use super::absence::Excuse;
use super::fold::{Fold, Folding, default_of, fold};
use super::normalise::Normalised;
use super::recorded::{Recorded, array_delta};
use super::severity::Assessment;
use super::walk::{Event, GO_ON, walk};
use super::watch::{Comparison, Verdict, moved_by_aws};
use crate::node::{Basis, Place, Subject, Via};

pub(crate) const CHANGED: &str = "changed since record";
pub(crate) const APPEARED: &str = "appeared since record";
pub(crate) const REMOVED: &str = "removed since record";
const UNVOUCHED: &str = "set by a deploy, or by hand around the time of one";

/// The findings lack what is common to the resource.
#[derive(Default)]
pub(crate) struct Judgement {
    pub findings: Vec<Finding>,
    /// The values that a deploy may have set, and that no baseline vouches for, each as potential drift. With no
    /// baseline, only those that are not among the findings.
    pub doubts: Vec<Finding>,
}

struct Judge<'a> {
    recorded: Option<Recorded<'a>>,
    /// The top-level properties that could not be read.
    unread: &'a BTreeMap<String, Gap>,
    findings: Vec<Finding>,
    doubts: Vec<Finding>,
    /// Declared places that were not looked into, so that nothing recorded below them can be called gone.
    unvisited: Vec<String>,
}

pub(crate) fn judge(subject: &Subject, normalised: &Normalised, recorded: Option<Recorded>) -> Judgement {
    let unread = &subject.resource.read.unread;
    let unvisited = unread.keys().cloned().collect();
    let mut judge = Judge { recorded, unread, findings: Vec::new(), doubts: Vec::new(), unvisited };
    let _ = walk(&subject.root(), &mut |place, event| {
        judge.see(place, event);
        GO_ON
    });
    judge.report_vanished(subject);
    judge.report_missing_defaults(subject);
    judge.report_lost_stack_tags(subject, normalised);
    let contributed =
        normalised.removed.iter().map(|(path, value, fold)| folded(path.clone(), Some(value), fold.clone()));
    judge.findings.extend(contributed);
    Judgement { findings: judge.findings, doubts: judge.doubts }
}

impl Judge<'_> {
    fn see(&mut self, place: &Place, event: Event) {
        if !self.unread.is_empty() && self.unread.contains_key(place.path().property()) {
            return;
        }
        if self.recorded.is_some() && !matches!(event, Event::Undeclared | Event::Equivalent) {
            let aliases = place.rules.own_clauses().filter_map(|clause| clause.live_name.as_deref());
            let renamed = aliases.map(|name| Place { live_key: Some(name), ..place.clone() }.path());
            self.unvisited.extend(renamed.chain([place.path()]).map(|path| path.by_identity()));
        }
        let finding = match event {
            Event::Undeclared => self.undeclared(place),
            Event::Equivalent => self.equivalent(place),
            Event::Unverifiable(unknown) => Some(self.unknown(place, unknown)),
            Event::Differs if place.lacks_a_setting() => Some(unverifiable(place, Unknown::Lookup)),
            Event::Differs => Some(declared(place)),
            Event::OutOfRange => {
                Some(Finding { autoscaler_governed: true, ..noted(declared(place), "outside its declared range") })
            }
            Event::Owned(fold) => Some(Finding {
                desired: place.declared.map(spelled_out),
                ..folded(place.path().by_position(), place.live, fold)
            }),
            Event::Absent(excuse) => self.absent(place, excuse),
        };
        self.findings.extend(finding);
    }

    fn absent(&mut self, place: &Place, excuse: Excuse) -> Option<Finding> {
        let recorded = self.recorded.as_ref();
        let was_returned = recorded.is_some_and(|recorded| recorded.was_returned(place, excuse));
        match excuse {
            Excuse::Unknown(unknown) => Some(self.absent_unknown(place, unknown, was_returned)),
            _ if was_returned => Some(noted(declared(place), REMOVED)),
            Excuse::Empty | Excuse::Implied => None,
            Excuse::WriteOnly => Some(Finding { write_only: true, ..unchecked(place, Tier::ReadGap, "write-only") }),
            Excuse::NotReturned => Some(unchecked(place, Tier::ReadGap, "not returned by AWS")),
        }
    }

    /// An unknown may stand for no value, and a deploy may resolve it to none.
    fn absent_unknown(&mut self, place: &Place, unknown: Unknown, was_returned: bool) -> Finding {
        match &self.recorded {
            Some(recorded) if was_returned && !recorded.redeploy.has_touched => noted(declared(place), REMOVED),
            Some(recorded) if was_returned => {
                let desired = recorded.loose_value(place).cloned();
                self.doubts.push(Finding { desired, ..doubt(place) });
                unverifiable(place, unknown)
            }
            recorded => Finding { watched: recorded.is_some(), ..unverifiable(place, unknown) },
        }
    }

    fn undeclared(&mut self, place: &Place) -> Option<Finding> {
        let (path, folding) = (place.path().by_identity(), fold(place));
        let comparison = match &mut self.recorded {
            Some(recorded) => recorded.watch_undeclared(place, &path, &folding),
            None if place.rules.own_clauses().any(|clause| !clause.follows.is_empty()) => Verdict::Stale.into(),
            None => Verdict::Silent.into(),
        };
        if matches!(comparison.verdict, Verdict::Stale | Verdict::StalePotential) {
            self.doubts.push(doubt(place));
        }
        match (comparison.verdict, folding) {
            (Verdict::Confirmed | Verdict::Potential | Verdict::StalePotential, _) => {
                Some(self.against_baseline(place, path, comparison))
            }
            (Verdict::Uncompared, _) => Some(Finding { path, ..unverifiable(place, Unknown::Limit) }),
            (_, Folding::Empty) | (Verdict::Accepted, Folding::Loud | Folding::Unverifiable(_)) => None,
            (_, Folding::Folded(fold)) => Some(Finding { nested: place.is_nested(), ..folded(path, place.live, fold) }),
            (_, Folding::Unverifiable(unknown)) => {
                Some(Finding { path, actual: place.live.cloned(), ..unverifiable(place, unknown) })
            }
            (Verdict::Stale, Folding::Loud) if self.recorded.is_some() => {
                Some(self.against_baseline(place, path, comparison))
            }
            (_, Folding::Loud) => Some(Finding { unrecorded: true, ..undeclared(place, path) }),
        }
    }

    /// A declared value that is not known in full.
    fn unknown(&mut self, place: &Place, unknown: Unknown) -> Finding {
        if let Some(fold) = moved_by_aws(place) {
            return folded(place.path().by_position(), place.live, fold);
        }
        let comparison = match &mut self.recorded {
            Some(recorded) => recorded.watch_declared(place, Some(unknown)),
            None if unknown == Unknown::Limit => Verdict::Silent.into(),
            None => Verdict::Stale.into(),
        };
        let watched = comparison.verdict == Verdict::Accepted;
        match self.loosely_declared(place, comparison) {
            Some(finding) if !finding.tier.is_drift() => finding,
            Some(finding) => {
                let hint = format!("the template declares it through a value that is not known: {}", unknown.label());
                Finding { hint: Some(hint), ..finding }
            }
            None => Finding { watched, ..unverifiable(place, unknown) },
        }
    }

    /// A declared value that AWS has rewritten, as when `LATEST` has become a version.
    fn equivalent(&mut self, place: &Place) -> Option<Finding> {
        let recorded = self.recorded.as_mut()?;
        let is_structure = place.live.is_some_and(|live| live.is_array() || live.is_object());
        let paths = is_structure.then(|| place.path()).map(|path| [path.by_position(), path.by_identity()]);
        // The walk has just been inside it, so any finding there is among the latest.
        let is_inside = |finding: &&Finding| paths.iter().flatten().any(|path| is_within(&finding.path, path));
        if self.findings.iter().rev().take_while(is_inside).any(|finding| finding.tier.is_drift()) {
            return None;
        }
        let comparison = recorded.watch_declared(place, None);
        self.loosely_declared(place, comparison)
    }

    fn loosely_declared(&mut self, place: &Place, comparison: Comparison) -> Option<Finding> {
        match comparison.verdict {
            Verdict::Accepted | Verdict::Silent => None,
            Verdict::Uncompared => Some(unverifiable(place, Unknown::Limit)),
            Verdict::Stale | Verdict::StalePotential => {
                self.doubts.push(Finding { loosely_declared: true, ..doubt(place) });
                None
            }
            Verdict::Confirmed | Verdict::Potential => {
                let finding = self.against_baseline(place, place.path().by_identity(), comparison);
                Some(Finding { loosely_declared: true, ..finding })
            }
        }
    }

    fn against_baseline(&self, place: &Place, path: String, comparison: Comparison) -> Finding {
        let Comparison { verdict, recorded, deployed_since } = comparison;
        let is_unvouched = self.recorded.as_ref().is_some_and(|it| it.baseline.unvouched.contains(&path));
        let note = match &recorded {
            None if is_unvouched && verdict == Verdict::Potential => UNVOUCHED,
            None => APPEARED,
            Some(_) if place.live.is_some_and(is_empty) => REMOVED,
            Some(_) => CHANGED,
        };
        let changed = Place { declared: recorded.as_ref(), basis: Basis::Record, ..place.clone() };
        Finding {
            unrecorded: verdict != Verdict::Confirmed,
            array_delta: recorded.as_ref().and_then(|recorded| array_delta(place, recorded)),
            deployed_since,
            ..noted(undeclared(&changed, path), note)
        }
    }

    fn report_vanished(&mut self, subject: &Subject) {
        let Some(recorded) = &mut self.recorded else { return };
        for (path, entry) in std::mem::take(&mut recorded.entries) {
            if self.unvisited.iter().any(|above| is_within(&path, above)) {
                continue;
            }
            let (severity, nested) = (entry.if_gone.severity(), entry.is_nested);
            let Comparison { verdict, recorded, deployed_since } =
                recorded.watch_vanished(&path, entry, subject.declared);
            let finding = Finding {
                tier: Tier::Undeclared,
                severity,
                unrecorded: verdict != Verdict::Confirmed,
                desired: recorded,
                note: Some(REMOVED.to_owned()),
                nested,
                deployed_since,
                path,
                ..Finding::default()
            };
            if matches!(verdict, Verdict::Stale | Verdict::StalePotential) {
                self.doubts.push(finding.clone());
            }
            if matches!(verdict, Verdict::StalePotential | Verdict::Potential | Verdict::Confirmed) {
                self.findings.push(finding);
            }
        }
    }

    /// With no baseline to miss it, the absence of a protection that AWS gives every new resource is potential drift.
    fn report_missing_defaults(&mut self, subject: &Subject) {
        let root = subject.root();
        for property in subject.resource.knowledge.preset_properties().filter(|_| self.recorded.is_none()) {
            let place = root.key(property);
            let is_missing = place.declared.is_none() && place.live.is_none_or(is_empty);
            if let Some(default) = default_of(&place).filter(|_| is_missing && !self.unread.contains_key(property)) {
                let finding = undeclared(&place.against(&default, Basis::Rule), property.to_owned());
                let note = "AWS sets this on each new resource, and it is not there";
                self.findings.retain(|finding| finding.path != property);
                self.findings.push(Finding { unrecorded: true, ..noted(finding, note) });
            }
        }
    }

    /// A tag that came from the stack, and that the stack still has, should still be on the resource.
    fn report_lost_stack_tags(&mut self, subject: &Subject, normalised: &Normalised) {
        let Some(recorded) = &self.recorded else { return };
        for (property, keys) in
            recorded.baseline.stack_tags.iter().filter(|(property, _)| !recorded.redeploy.has_redeclared(property))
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
        fingerprint: Some(crate::diff::fingerprint::fingerprint_at(place)),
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

/// The live value, as potential drift.
fn doubt(place: &Place) -> Finding {
    let finding = undeclared(&Place { declared: None, ..place.clone() }, place.path().by_identity());
    Finding { unrecorded: true, ..noted(finding, UNVOUCHED) }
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
