//! The gaps that a deploy leaves in a baseline, until a record or the service takes that deploy in.

use driftfold_model::finding::Skipped;
use driftfold_model::{Certainty, Finding, GapReason, Severity, Tier};

use crate::baseline::Baseline;
use crate::stack::Resource;

/// For a resource of which the baseline has nothing. `baseline` is `None` when it is of another stack.
pub(super) fn of_resource(resource: &Resource, baseline: Option<&Baseline>) -> Finding {
    gap(match baseline {
        None => "the baseline is of an earlier stack of this name",
        Some(baseline) if baseline.resources.contains_key(&resource.logical_id) => "replaced since the record",
        Some(_) => "not in the baseline",
    })
}

pub(super) fn of_value(doubt: &Finding) -> Finding {
    let finding = Finding { path: doubt.path.clone(), ..gap("a deploy may have set this since the record") };
    finding.with_values(|values| values.actual = doubt.actual().cloned())
}

fn gap(cause: &str) -> Finding {
    let note = format!("{cause}; `driftfold record` starts watching it");
    Finding::new(Skipped::because(GapReason::StaleBaseline), "").with_note(note)
}

/// On a resource that came since the record, so did each of its values. One of high severity does not wait for a record.
pub(super) fn confirm(finding: &mut Finding, resource: &Resource, baseline: Option<&Baseline>) {
    let Some(baseline) = baseline.filter(|_| finding.is_potential() && finding.severity == Severity::High) else {
        return;
    };
    let predecessor = baseline.resources.get(&resource.logical_id).filter(|_| finding.tier() == Tier::Undeclared);
    let is_inherited = predecessor.is_some_and(|then| then.was_undeclared(&finding.path, finding.actual()));
    if baseline.is_older_than(resource) && !is_inherited {
        finding.kind.set_certainty(Certainty::Confirmed);
        finding.note = finding.note.take().or_else(|| Some(crate::diff::findings::APPEARED.to_owned()));
    }
}
