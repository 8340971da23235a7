//! Turns what the walk saw of one resource into findings, with the baseline if there is one.

use std::collections::BTreeMap;

use driftfold_model::path::is_within;
use driftfold_model::unknown::{Unknown, spelled_out};
use driftfold_model::value::is_empty;
use driftfold_model::{Certainty, Finding, Gap, Severity};

use super::absence::AbsenceReason;
use super::findings::{
    APPEARED, CHANGED, REMOVED, UNVOUCHED, declared, doubt, folded, out_of_range, removed, undeclared, unreturned,
    unverifiable,
};
use super::fold::{Folding, default_of, fold};
use super::normalise::Normalised;
use super::recorded::{Recorded, array_delta};
use super::walk::{CONTINUE, Event, walk};
use super::watch::{Comparison, Verdict, moved_by_aws};
use crate::node::{Basis, DiffNode, Subject};
use crate::stack::Resource;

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
    // Most top-level properties are either as declared or one folded value.
    let findings = Vec::with_capacity(subject.live.as_object().map_or(0, |fields| fields.len()));
    let mut builder = FindingBuilder { recorded, unread, findings, doubts: Vec::new(), unvisited };
    let _ = walk(&subject.root(), &mut |node, event| {
        builder.see(node, event);
        CONTINUE
    });
    builder.report_vanished(subject);
    builder.report_missing_defaults(subject);
    builder.report_lost_stack_tags(subject, normalised);
    let contributed =
        normalised.removed.iter().map(|(path, value, fold)| folded(path.clone(), Some(value), fold.clone(), false));
    builder.findings.extend(contributed);
    ResourceFindings { findings: builder.findings, doubts: builder.doubts }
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
            Event::Differs if node.lacks_a_setting() => Some(unverifiable(node, Unknown::Lookup, false)),
            Event::Differs => Some(declared(node)),
            Event::OutOfRange => Some(out_of_range(node)),
            Event::Owned(fold) => {
                let finding = folded(node.path().by_position(), node.live, fold, false);
                Some(finding.with_values(|values| values.desired = node.declared.map(spelled_out)))
            }
            Event::Absent(reason) => self.absent(node, reason),
        };
        self.findings.extend(finding);
    }

    fn absent(&mut self, node: &DiffNode, reason: AbsenceReason) -> Option<Finding> {
        let recorded = self.recorded.as_ref();
        let was_returned = recorded.is_some_and(|recorded| recorded.was_returned(node, reason));
        match reason {
            AbsenceReason::Unknown(unknown) => Some(self.absent_unknown(node, unknown, was_returned)),
            _ if was_returned => Some(declared(node).with_note(REMOVED)),
            AbsenceReason::Empty | AbsenceReason::Implied => None,
            AbsenceReason::WriteOnly => Some(unreturned(node, true)),
            AbsenceReason::NotReturned => Some(unreturned(node, false)),
        }
    }

    /// An unknown may stand for no value, and a deploy may resolve it to none.
    fn absent_unknown(&mut self, node: &DiffNode, unknown: Unknown, was_returned: bool) -> Finding {
        match &self.recorded {
            Some(recorded) if was_returned && !recorded.redeploy.has_touched => declared(node).with_note(REMOVED),
            Some(recorded) if was_returned => {
                let desired = recorded.loose_value(node).cloned();
                self.doubts.push(doubt(node).with_values(|values| values.desired = desired));
                unverifiable(node, unknown, false)
            }
            recorded => unverifiable(node, unknown, recorded.is_some()),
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
            (Verdict::Uncompared, _) => Some(Finding { path, ..unverifiable(node, Unknown::Limit, false) }),
            (_, Folding::Empty) | (Verdict::Accepted, Folding::Unexplained | Folding::Unverifiable(_)) => None,
            (_, Folding::Folded(fold)) => Some(folded(path, node.live, fold, node.is_nested())),
            (_, Folding::Unverifiable(unknown)) => Some(
                Finding { path, ..unverifiable(node, unknown, false) }
                    .with_values(|values| values.actual = node.live.cloned()),
            ),
            (Verdict::Stale, Folding::Unexplained) if self.recorded.is_some() => {
                Some(self.against_baseline(node, path, comparison))
            }
            (_, Folding::Unexplained) => Some(undeclared(node, path).with_certainty(Certainty::Potential)),
        }
    }

    /// A declared value that is not known in full.
    fn unknown(&mut self, node: &DiffNode, unknown: Unknown) -> Finding {
        if let Some(fold) = moved_by_aws(node) {
            return folded(node.path().by_position(), node.live, fold, false);
        }
        let comparison = match &mut self.recorded {
            Some(recorded) => recorded.watch_declared(node, Some(unknown)),
            None if unknown == Unknown::Limit => Verdict::Silent.into(),
            None => Verdict::Stale.into(),
        };
        let watched = comparison.verdict == Verdict::Accepted;
        match self.loosely_declared(node, comparison) {
            Some(finding) if !finding.is_drift() => finding,
            Some(finding) => {
                let hint = format!("the template declares it through a value that is not known: {}", unknown.label());
                finding.with_values(|values| values.hint = Some(hint))
            }
            None => unverifiable(node, unknown, watched),
        }
    }

    /// A declared value that AWS has rewritten, as when `LATEST` has become a version.
    fn equivalent(&mut self, node: &DiffNode) -> Option<Finding> {
        let recorded = self.recorded.as_mut()?;
        let is_structure = node.live.is_some_and(|live| live.is_array() || live.is_object());
        let paths = is_structure.then(|| node.path()).map(|path| [path.by_position(), path.by_identity()]);
        // The walk has just been inside it, so any finding there is among the latest.
        let is_inside = |finding: &&Finding| paths.iter().flatten().any(|path| is_within(&finding.path, path));
        if self.findings.iter().rev().take_while(is_inside).any(|finding| finding.is_drift()) {
            return None;
        }
        let comparison = recorded.watch_declared(node, None);
        self.loosely_declared(node, comparison)
    }

    fn loosely_declared(&mut self, node: &DiffNode, comparison: Comparison) -> Option<Finding> {
        match comparison.verdict {
            Verdict::Accepted | Verdict::Silent => None,
            Verdict::Uncompared => Some(unverifiable(node, Unknown::Limit, false)),
            Verdict::Stale | Verdict::StalePotential => {
                self.doubts.push(doubt(node).with_undeclared(|value| value.loosely_declared = true));
                None
            }
            Verdict::Confirmed | Verdict::Potential => {
                let finding = self.against_baseline(node, node.path().by_identity(), comparison);
                Some(finding.with_undeclared(|value| value.loosely_declared = true))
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
        undeclared(&changed, path).with_note(note).with_undeclared(|value| {
            value.certainty = Certainty::confirmed_if(verdict == Verdict::Confirmed);
            value.array_delta = recorded.as_ref().and_then(|recorded| array_delta(node, recorded));
            value.deployed_since = deployed_since;
        })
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
            let finding = removed(path, recorded, severity, nested)
                .with_certainty(Certainty::confirmed_if(verdict == Verdict::Confirmed))
                .with_undeclared(|value| value.deployed_since = deployed_since);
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
                let node = node.against(&default, Basis::Rule);
                let finding = match is_whole_read(subject.resource) {
                    true => undeclared(&node, property.to_owned()).with_certainty(Certainty::Potential),
                    false => unreturned(&node, false),
                };
                self.findings.retain(|finding| finding.path != property);
                self.findings.push(finding.with_note("AWS sets this on each new resource, and it is not there"));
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
                    self.findings.push(removed(path, Some(value.as_str().into()), Severity::Low, true));
                }
            }
        }
    }
}

/// AWS returns a resource's attributes with every read. A snapshot without any is an excerpt, and proves no absence.
fn is_whole_read(resource: &Resource) -> bool {
    let is_returned = |name: &String| resource.read.live.as_ref().is_some_and(|live| live.get(name).is_some());
    resource.spec.schema.read_only.iter().any(is_returned)
}
