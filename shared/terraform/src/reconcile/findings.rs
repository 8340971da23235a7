//! Rows as findings, so that they have the same alerts, history and ignore rules as a stack's.

use std::collections::{BTreeSet, HashSet};

use driftfold_drift::diff::fingerprint::fingerprint;
use driftfold_model::{Finding, GapReason, Severity, StackId, Tier};
use driftfold_tracking::ignore::StackRules;

use super::Reconciliation;
use super::difference::Difference;
use super::row::{Row, Status};
use super::sides::Live;
use crate::mapping::TAGS;

impl Reconciliation<'_> {
    /// What is unknown is a gap, which keeps an earlier finding of that resource open.
    pub fn findings(&self) -> Vec<Finding> {
        let (stack, mut seen) = (self.inventory.as_stack(), HashSet::new());
        let mut findings: Vec<Finding> = self.rows.iter().flat_map(|row| row.findings(&stack)).collect();
        // Two workspaces may have the same resource.
        findings.retain(|finding| seen.insert((finding.id.clone(), finding.tier.name())));
        findings
    }

    /// Those of the rows that are of these CloudFormation types. `None` means all.
    pub fn keys_of(&self, types: Option<&BTreeSet<String>>) -> HashSet<String> {
        self.rows.iter().filter(|row| types.is_none_or(|types| types.contains(row.model_type))).map(Row::key).collect()
    }

    /// The CloudFormation types of the resources that these findings are about.
    pub fn types_of<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> BTreeSet<String> {
        let keys: HashSet<&String> = findings.map(|finding| &finding.logical_id).collect();
        let rows = self.rows.iter().filter(|row| !keys.is_empty() && keys.contains(&row.key()));
        rows.map(|row| row.model_type.to_owned()).collect()
    }
}

impl Row<'_> {
    pub fn findings(&self, stack: &StackId) -> Vec<Finding> {
        let about = |tier, severity, path: &str| {
            let mut finding = Finding {
                tier,
                severity,
                logical_id: self.key(),
                resource_type: self.type_name.to_owned(),
                path: path.to_owned(),
                physical_id: Some(self.id.clone()),
                construct_path: self.address.map(|address| format!("{}/{address}", stack.name)),
                note: self.label.map(|label| format!("in the state \"{label}\"")),
                ..Finding::default()
            };
            finding.assign_id(stack);
            finding
        };
        let gap = |path: &str| Finding { gap: Some(GapReason::NotRead), ..about(Tier::Skipped, Severity::Info, path) };
        let differs = |tier, it: &Difference| {
            let [desired, actual] = [&it.state, &it.live].map(|side| Some(side.clone()).filter(|it| !it.is_null()));
            Finding { desired, actual, fingerprint: Some(it.fingerprint.clone()), ..about(tier, it.severity, &it.path) }
        };
        let whole = match self.status {
            _ if self.drift_unknown && !self.is_partly_compared() || self.is_doubtful => Some(gap("")),
            Status::Undetermined => Some(gap("")),
            Status::Unmanaged if self.ignored => Some(about(Tier::Ignored, Severity::Info, "")),
            Status::Unmanaged => {
                let severity = self.live.and_then(|live| live.mapping.rule.severity).unwrap_or(Severity::Low);
                let note = self.owner.as_ref().map(|owner| format!("its owner is {}", owner.name));
                Some(Finding {
                    note,
                    fingerprint: self.live.map(settings_fingerprint),
                    ..about(Tier::Added, severity, "")
                })
            }
            Status::StateOnly => Some(about(Tier::Deleted, Severity::High, "")),
            _ => None,
        };
        let open = self.diff.iter().map(|difference| differs(Tier::Declared, difference));
        let ignored = self.ignored_diff.iter().map(|difference| differs(Tier::Ignored, difference));
        open.chain(ignored).chain(whole).chain(self.not_compared.iter().map(|name| gap(name))).collect()
    }

    pub(super) fn apply(&mut self, ignore: &StackRules, stack: &StackId) {
        if !matches!(self.status, Status::Drifted | Status::Unmanaged) {
            return;
        }
        let mut findings = self.findings(stack);
        ignore.apply(&mut findings);
        // The findings of the differences come first, in their order.
        let mut are_ignored = findings.iter().map(|finding| finding.tier == Tier::Ignored);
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
