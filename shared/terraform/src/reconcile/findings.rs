//! Rows as findings, so that they have the same alerts, history and ignore rules as a stack's.

use std::collections::{BTreeSet, HashSet};

use chrono::{DateTime, Utc};
use driftfold_drift::diff::fingerprint::fingerprint;
use driftfold_model::finding::{Skipped, Values};
use driftfold_model::{
    Certainty, Finding, FindingKind, Gap, GapReason, ResourceRef, Scan, Severity, Target, Tier, Trigger,
};
use driftfold_tracking::ignore::TargetRules;

use super::Reconciliation;
use super::difference::Difference;
use super::row::{CoverageGap, IgnoredBy, Row, Status};
use super::sides::Live;
use crate::mapping::TAGS;

impl Reconciliation<'_> {
    /// `checked_at` is when the reads began.
    pub fn scan(&self, checked_at: DateTime<Utc>) -> Scan {
        let of_states = self.gaps.iter().filter(|gap| gap.region.is_none());
        Scan {
            resources: self.rows.len(),
            findings: self.findings(),
            gaps: of_states.map(|gap| Gap::new(gap.reason, &gap.detail)).collect(),
            ..Scan::new(self.inventory.target(), Trigger::Reconcile, checked_at)
        }
    }

    /// What a list of the resources does not make plain.
    pub fn ignored_and_gaps(&self) -> Scan {
        let mut scan = self.scan(self.inventory.synced_at.unwrap_or_default());
        scan.findings.retain(|finding| finding.tier() == Tier::Ignored);
        let named =
            |gap: &CoverageGap| gap.type_name.iter().chain([&gap.detail]).cloned().collect::<Vec<_>>().join(": ");
        Scan { gaps: self.gaps.iter().map(|gap| Gap::new(gap.reason, named(gap))).collect(), ..scan }
    }

    /// What is unknown is a gap, which keeps an earlier finding of that resource open.
    pub fn findings(&self) -> Vec<Finding> {
        let (target, mut seen) = (self.inventory.target(), HashSet::new());
        let mut findings: Vec<Finding> = self.rows.iter().flat_map(|row| row.findings(&target)).collect();
        // Two workspaces may have the same resource.
        findings.retain(|finding| seen.insert((finding.id.clone(), finding.tier().name())));
        findings
    }

    /// Those of the rows that are of these CloudFormation types. `None` means all.
    pub fn keys_of(&self, types: Option<&BTreeSet<String>>) -> HashSet<String> {
        self.rows.iter().filter(|row| types.is_none_or(|types| types.contains(row.model_type))).map(Row::key).collect()
    }

    /// The CloudFormation types of the resources that these findings are about.
    pub fn types_of<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> BTreeSet<String> {
        let keys: HashSet<&String> = findings.map(|finding| &finding.resource.logical_id).collect();
        let rows = self.rows.iter().filter(|row| !keys.is_empty() && keys.contains(&row.key()));
        rows.map(|row| row.model_type.to_owned()).collect()
    }
}

impl Row<'_> {
    pub fn findings(&self, target: &Target) -> Vec<Finding> {
        let resource = ResourceRef {
            construct_path: self.address.map(|address| format!("{}/{address}", target.name)),
            ..ResourceRef::outside_stacks(self.type_name, &self.id)
        };
        let team =
            self.owner.as_ref().filter(|it| it.source != crate::OwnerSource::CloudTrail).map(|it| it.name.clone());
        let about = |kind: FindingKind, severity, path: &str| {
            let note = self.label.map(|label| format!("in the state \"{label}\""));
            let mut finding =
                Finding { resource: resource.clone(), severity, note, team: team.clone(), ..Finding::new(kind, path) };
            finding.assign_id(target);
            finding
        };
        let gap = |path: &str| about(Skipped::because(GapReason::NotRead).into(), Severity::Info, path);
        let ignored = |kind, severity, path: &str, position: usize| {
            let IgnoredBy { note, decision } = self.ignored_by.get(position).cloned().unwrap_or_default();
            Finding { note, decision, ..about(FindingKind::Ignored(Box::new(kind)), severity, path) }
        };
        let whole = match self.status {
            _ if self.drift_unknown && !self.is_partly_compared() || self.is_doubtful => Some(gap("")),
            Status::Undetermined => Some(gap("")),
            Status::Unmanaged if self.ignored => Some(ignored(self.unmanaged(), Severity::Info, "", 0)),
            Status::Unmanaged => {
                let severity = self.live.and_then(|live| live.mapping.rule.severity).unwrap_or(Severity::Low);
                let note = self.owner.as_ref().map(|owner| format!("its owner is {}", owner.name));
                let creator =
                    self.live.filter(|live| !live.mapping.is_part()).and_then(|live| live.item.creator.as_ref());
                let changed_by = creator.and_then(|creator| creator.call.clone());
                Some(Finding { note, changed_by, ..about(self.unmanaged(), severity, "") })
            }
            Status::StateOnly => Some(about(FindingKind::Deleted, Severity::High, "")),
            _ => None,
        };
        let open = self.diff.iter().map(|it| about(it.kind(), it.severity, &it.path));
        let covered =
            self.ignored_diff.iter().enumerate().map(|(at, it)| ignored(it.kind(), it.severity, &it.path, at));
        open.chain(covered).chain(whole).chain(self.not_compared.iter().map(|name| gap(name))).collect()
    }

    fn unmanaged(&self) -> FindingKind {
        let values = Values { fingerprint: self.live.map(settings_fingerprint), ..Values::default() };
        FindingKind::Added { values, certainty: Certainty::Confirmed, model_read_failed: false }
    }

    pub(super) fn apply(&mut self, ignore: &TargetRules, target: &Target) {
        if !matches!(self.status, Status::Drifted | Status::Unmanaged) {
            return;
        }
        let mut findings = self.findings(target);
        ignore.apply(&mut findings);
        let covered = findings.iter().filter(|finding| finding.tier() == Tier::Ignored);
        self.ignored_by =
            covered.map(|it| IgnoredBy { note: it.note.clone(), decision: it.decision.clone() }).collect();
        // The findings of the differences come first, in their order.
        let mut are_ignored = findings.iter().map(|finding| finding.tier() == Tier::Ignored);
        self.ignored_diff = self.diff.extract_if(.., |_| are_ignored.next() == Some(true)).collect();
        match self.status {
            Status::Unmanaged => self.ignored = are_ignored.next() == Some(true),
            _ if self.diff.is_empty() => self.status = Status::Managed,
            _ => {}
        }
    }
}

/// What a rule that ignores an unmanaged resource is bound to. Tags are left out, as other systems keep setting them.
fn settings_fingerprint(Live { mapping, view, .. }: Live) -> String {
    let compared = mapping.attributes.iter().filter(|it| it.is_compared() && !view.uncompared.contains(&it.name));
    let settings = compared.filter(|it| it.name != TAGS).filter_map(|attribute| {
        Some((attribute.name.clone(), attribute.canonical(view.attributes.get(&attribute.name)?)?))
    });
    fingerprint(&settings.collect())
}

impl Difference {
    fn kind(&self) -> FindingKind {
        let [desired, actual] = [&self.state, &self.live].map(|side| Some(side.clone()).filter(|it| !it.is_null()));
        let values = Values { fingerprint: Some(self.fingerprint.clone()), ..Values::new(desired, actual) };
        FindingKind::Declared { values, is_out_of_range: false }
    }
}
