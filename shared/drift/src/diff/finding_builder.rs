//! Turns what the walk saw of one resource into findings, with the baseline if there is one.

use std::collections::BTreeMap;

use driftfold_model::path::is_within;
use driftfold_model::unknown::{Unknown, spelled_out};
use driftfold_model::value::is_empty;
use driftfold_model::{Finding, Gap, Severity, Tier};
use serde_json::Value;

use super::absence::AbsenceReason;
use super::fold::{Fold, Folding, default_of, fold};
use super::normalise::Normalised;
use super::recorded::{Recorded, array_delta};
use super::severity::Assessment;
use super::walk::{Event, GO_ON, walk};
use super::watch::{Comparison, Verdict, moved_by_aws};
use crate::node::{Basis, DiffNode, Subject, Via};

pub(crate) const CHANGED: &str = "changed since record";
pub(crate) const APPEARED: &str = "appeared since record";
pub(crate) const REMOVED: &str = "removed since record";
const UNVOUCHED: &str = "set by a deploy, or by hand around the time of one";

/// The findings lack what is common to the resource.
#[derive(Default)]
pub(crate) struct ResourceFindings {
    pub findings: Vec<Finding>,
    /// The values that a deploy may have set, and that no baseline vouches for, each as potential drift. With no
    /// baseline, only those that are not among the findings.
    pub doubts: Vec<Finding>,
}

struct FindingBuilder<'a> {
    recorded: Option<Recorded<'a>>,
    /// The top-level properties that could not be read.
    unread: &'a BTreeMap<String, Gap>,
    findings: Vec<Finding>,
    doubts: Vec<Finding>,
    /// Declared places that were not looked into, so that nothing recorded below them can be called gone.
    unvisited: Vec<String>,
}

pub(crate) fn build_findings(
    subject: &Subject,
    normalised: &Normalised,
    recorded: Option<Recorded>,
) -> ResourceFindings {
    let unread = &subject.resource.read.unread;
    let unvisited = unread.keys().cloned().collect();
    let mut build_findings = FindingBuilder { recorded, unread, findings: Vec::new(), doubts: Vec::new(), unvisited };
    let _ = walk(&subject.root(), &mut |node, event| {
        build_findings.see(node, event);
        GO_ON
    });
    build_findings.report_vanished(subject);
    build_findings.report_missing_defaults(subject);
    build_findings.report_lost_stack_tags(subject, normalised);
    let contributed =
        normalised.removed.iter().map(|(path, value, fold)| folded(path.clone(), Some(value), fold.clone()));
    build_findings.findings.extend(contributed);
    ResourceFindings { findings: build_findings.findings, doubts: build_findings.doubts }
}

impl FindingBuilder<'_> {
    fn see(&mut self, node: &DiffNode, event: Event) {
        if !self.unread.is_empty() && self.unread.contains_key(node.path().property()) {
            return;
        }
        if self.recorded.is_some() && !matches!(event, Event::Undeclared | Event::Equivalent) {
            let aliases = node.rules.own_clauses().filter_map(|clause| clause.live_name.as_deref());
            let renamed = aliases.map(|name| DiffNode { live_key: Some(name), ..node.clone() }.path());
            self.unvisited.extend(renamed.chain([node.path()]).map(|path| path.by_identity()));
        }
        let finding = match event {
            Event::Undeclared => self.undeclared(node),
            Event::Equivalent => self.equivalent(node),
            Event::Unverifiable(unknown) => Some(self.unknown(node, unknown)),
            Event::Differs if node.lacks_a_setting() => Some(unverifiable(node, Unknown::Lookup)),
            Event::Differs => Some(declared(node)),
            Event::OutOfRange => {
                Some(Finding { autoscaler_governed: true, ..noted(declared(node), "outside its declared range") })
            }
            Event::Owned(fold) => Some(Finding {
                desired: node.declared.map(spelled_out),
                ..folded(node.path().by_position(), node.live, fold)
            }),
            Event::Absent(absence_reason) => self.absent(node, absence_reason),
        };
        self.findings.extend(finding);
    }

    fn absent(&mut self, node: &DiffNode, absence_reason: AbsenceReason) -> Option<Finding> {
        let recorded = self.recorded.as_ref();
        let was_returned = recorded.is_some_and(|recorded| recorded.was_returned(node, absence_reason));
        match absence_reason {
            AbsenceReason::Unknown(unknown) => Some(self.absent_unknown(node, unknown, was_returned)),
            _ if was_returned => Some(noted(declared(node), REMOVED)),
            AbsenceReason::Empty | AbsenceReason::Implied => None,
            AbsenceReason::WriteOnly => {
                Some(Finding { write_only: true, ..unchecked(node, Tier::ReadGap, "write-only") })
            }
            AbsenceReason::NotReturned => Some(unchecked(node, Tier::ReadGap, "not returned by AWS")),
        }
    }

    /// An unknown may stand for no value, and a deploy may resolve it to none.
    fn absent_unknown(&mut self, node: &DiffNode, unknown: Unknown, was_returned: bool) -> Finding {
        match &self.recorded {
            Some(recorded) if was_returned && !recorded.redeploy.has_touched => noted(declared(node), REMOVED),
            Some(recorded) if was_returned => {
                let desired = recorded.loose_value(node).cloned();
                self.doubts.push(Finding { desired, ..doubt(node) });
                unverifiable(node, unknown)
            }
            recorded => Finding { watched: recorded.is_some(), ..unverifiable(node, unknown) },
        }
    }

    fn undeclared(&mut self, node: &DiffNode) -> Option<Finding> {
        let (path, folding) = (node.path().by_identity(), fold(node));
        let comparison = match &mut self.recorded {
            Some(recorded) => recorded.watch_undeclared(node, &path, &folding),
            None if node.rules.own_clauses().any(|clause| !clause.follows.is_empty()) => Verdict::Stale.into(),
            None => Verdict::Silent.into(),
        };
        if matches!(comparison.verdict, Verdict::Stale | Verdict::StalePotential) {
            self.doubts.push(doubt(node));
        }
        match (comparison.verdict, folding) {
            (Verdict::Confirmed | Verdict::Potential | Verdict::StalePotential, _) => {
                Some(self.against_baseline(node, path, comparison))
            }
            (Verdict::Uncompared, _) => Some(Finding { path, ..unverifiable(node, Unknown::Limit) }),
            (_, Folding::Empty) | (Verdict::Accepted, Folding::Unexplained | Folding::Unverifiable(_)) => None,
            (_, Folding::Folded(fold)) => Some(Finding { nested: node.is_nested(), ..folded(path, node.live, fold) }),
            (_, Folding::Unverifiable(unknown)) => {
                Some(Finding { path, actual: node.live.cloned(), ..unverifiable(node, unknown) })
            }
            (Verdict::Stale, Folding::Unexplained) if self.recorded.is_some() => {
                Some(self.against_baseline(node, path, comparison))
            }
            (_, Folding::Unexplained) => Some(Finding { unrecorded: true, ..undeclared(node, path) }),
        }
    }

    /// A declared value that is not known in full.
    fn unknown(&mut self, node: &DiffNode, unknown: Unknown) -> Finding {
        if let Some(fold) = moved_by_aws(node) {
            return folded(node.path().by_position(), node.live, fold);
        }
        let comparison = match &mut self.recorded {
            Some(recorded) => recorded.watch_declared(node, Some(unknown)),
            None if unknown == Unknown::Limit => Verdict::Silent.into(),
            None => Verdict::Stale.into(),
        };
        let watched = comparison.verdict == Verdict::Accepted;
        match self.loosely_declared(node, comparison) {
            Some(finding) if !finding.tier.is_drift() => finding,
            Some(finding) => {
                let hint = format!("the template declares it through a value that is not known: {}", unknown.label());
                Finding { hint: Some(hint), ..finding }
            }
            None => Finding { watched, ..unverifiable(node, unknown) },
        }
    }

    /// A declared value that AWS has rewritten, as when `LATEST` has become a version.
    fn equivalent(&mut self, node: &DiffNode) -> Option<Finding> {
        let recorded = self.recorded.as_mut()?;
        let is_structure = node.live.is_some_and(|live| live.is_array() || live.is_object());
        let paths = is_structure.then(|| node.path()).map(|path| [path.by_position(), path.by_identity()]);
        // The walk has just been inside it, so any finding there is among the latest.
        let is_inside = |finding: &&Finding| paths.iter().flatten().any(|path| is_within(&finding.path, path));
        if self.findings.iter().rev().take_while(is_inside).any(|finding| finding.tier.is_drift()) {
            return None;
        }
        let comparison = recorded.watch_declared(node, None);
        self.loosely_declared(node, comparison)
    }

    fn loosely_declared(&mut self, node: &DiffNode, comparison: Comparison) -> Option<Finding> {
        match comparison.verdict {
            Verdict::Accepted | Verdict::Silent => None,
            Verdict::Uncompared => Some(unverifiable(node, Unknown::Limit)),
            Verdict::Stale | Verdict::StalePotential => {
                self.doubts.push(Finding { loosely_declared: true, ..doubt(node) });
                None
            }
            Verdict::Confirmed | Verdict::Potential => {
                let finding = self.against_baseline(node, node.path().by_identity(), comparison);
                Some(Finding { loosely_declared: true, ..finding })
            }
        }
    }

    fn against_baseline(&self, node: &DiffNode, path: String, comparison: Comparison) -> Finding {
        let Comparison { verdict, recorded, deployed_since } = comparison;
        let is_unvouched = self.recorded.as_ref().is_some_and(|it| it.baseline.unvouched.contains(&path));
        let note = match &recorded {
            None if is_unvouched && verdict == Verdict::Potential => UNVOUCHED,
            None => APPEARED,
            Some(_) if node.live.is_some_and(is_empty) => REMOVED,
            Some(_) => CHANGED,
        };
        let changed = DiffNode { declared: recorded.as_ref(), basis: Basis::Record, ..node.clone() };
        Finding {
            unrecorded: verdict != Verdict::Confirmed,
            array_delta: recorded.as_ref().and_then(|recorded| array_delta(node, recorded)),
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
        for property in subject.resource.spec.preset_properties().filter(|_| self.recorded.is_none()) {
            let node = root.key(property);
            let is_missing = node.declared.is_none() && node.live.is_none_or(is_empty);
            if let Some(default) = default_of(&node).filter(|_| is_missing && !self.unread.contains_key(property)) {
                let finding = undeclared(&node.against(&default, Basis::Rule), property.to_owned());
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

fn drift(node: &DiffNode, tier: Tier, path: String) -> Finding {
    let assessment = Assessment::of(node);
    let (desired, actual) = (node.declared.map(spelled_out), node.live.cloned());
    Finding {
        tier,
        severity: assessment.severity(),
        hint: assessment.hint,
        fingerprint: Some(crate::diff::fingerprint::fingerprint_at(node)),
        path,
        desired,
        actual,
        ..Finding::default()
    }
}

fn declared(node: &DiffNode) -> Finding {
    match (node.step, node.up) {
        (Via::Item { identity, is_entry: true, .. }, Some(list)) => Finding {
            attribute_key: identity.map(str::to_owned),
            aliases: vec![format!("{}.Value", node.path().by_position())],
            ..drift(node, Tier::Declared, list.path().by_position())
        },
        _ => drift(node, Tier::Declared, node.path().by_position()),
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

fn undeclared(node: &DiffNode, path: String) -> Finding {
    let nested = node.is_nested();
    Finding { nested, free_form_key: nested && node.rules.is_free_form(), ..drift(node, Tier::Undeclared, path) }
}

/// The live value, as potential drift.
fn doubt(node: &DiffNode) -> Finding {
    let finding = undeclared(&DiffNode { declared: None, ..node.clone() }, node.path().by_identity());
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

fn unchecked(node: &DiffNode, tier: Tier, why: &str) -> Finding {
    noted(Finding { tier, path: node.path().by_position(), ..Finding::default() }, why)
}

fn unverifiable(node: &DiffNode, unknown: Unknown) -> Finding {
    unchecked(node, if unknown == Unknown::NonAscii { Tier::ReadGap } else { Tier::Unresolved }, unknown.label())
}
