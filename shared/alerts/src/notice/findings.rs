//! The wording of an alert about findings.

use driftfold_model::{Decision, Finding, Tier};
use driftfold_tracking::ignore::is_ignorable;
use driftfold_tracking::lifecycle::Transition;

use super::{Choice, Detail, Line, MAX_IN_DETAIL, Notice, Span, actor, values};
use crate::alert::{Alert, FindingsAlert};
use crate::sentence::what_happened;

impl Notice {
    pub(super) fn about_findings(mut self, alert: &Alert, body: &FindingsAlert) -> Self {
        let FindingsAlert { target, drifted, potential, .. } = body;
        self.context = self.context.prose(format!(
            " · {} · {} · found by {} · now open: {drifted} confirmed, {potential} potential",
            target.region,
            alert.title(),
            body.trigger.label()
        ));
        body.warning.iter().for_each(|warning| self.say(Line::of(format!("Note that {warning}."))));
        let shown = &body.findings[..body.findings.len().min(MAX_IN_DETAIL)];
        self.details.extend(shown.iter().map(|transition| detail(alert, body, transition)));
        let left = body.findings.len() - shown.len() + body.omitted;
        if left > 0 {
            self.say(Line::of(format!("{left} more, all in ")).code(&body.result));
            self.summarise(&body.tally(), shown);
        }
        if alert.decision().is_some() {
            self.say(Line::of(
                "Slack gets no further message about this decision. The history has all that it settled.",
            ));
        }
        let open: Vec<&Finding> = body.open().filter(|_| !body.stack_deleted).collect();
        if let Some(tool) = body.managed_by.filter(|_| !open.is_empty()) {
            self.say(Line::of(format!("To keep a change in code, make it in {}.", tool.code())));
        }
        self.commands = body.commands.for_findings(&open, body.omitted == 0);
        self
    }
}

fn detail(
    alert: &Alert,
    body: &FindingsAlert,
    Transition { kind: transition, resolution, finding }: &Transition,
) -> Detail {
    let target = &body.target;
    let kind = match finding.tier() {
        _ if finding.is_potential() => "Potential drift",
        Tier::Deleted => "Deleted",
        Tier::Added if !target.is_stack() => "In no state or stack",
        Tier::Declared if !target.is_stack() => "Differs from the state",
        Tier::Declared => "Differs from the template",
        _ => "Differs from the baseline",
    };
    let title = Line::default().with(Span::Strong(format!("{}, {}", transition.name(), finding.severity.name())));
    let mut lines = vec![
        title.prose(" ").code(finding.label(&target.name)),
        Line::of(format!("{kind}: {} ", finding.resource.resource_type))
            .code(finding.resource.physical_id.clone().unwrap_or_default()),
    ];
    // The first finding's is the title.
    if body.findings.first().is_some_and(|first| first.finding.id != finding.id) {
        lines.insert(1, Line::default().code(what_happened(finding)));
    }
    if let Some(resolution) = resolution {
        lines.push(Line::of(format!("Resolved, as {}.", resolution.label())));
        lines.extend(finding.decision.iter().map(|decision| decided("Decided", decision)));
        return Detail { lines, ..Detail::default() };
    }
    lines.extend(finding.note.iter().chain(finding.hint()).map(Line::of));
    lines.extend(finding.changed_by.as_ref().map(actor));
    let links =
        alert.links_of(finding).named().map(|(name, url)| [Span::Prose("  ".to_owned()), Span::Link(name, url)]);
    lines.extend(Some(Line(links.flatten().skip(1).collect())).filter(|line| !line.0.is_empty()));
    let choice = body.details.get(&finding.id).filter(|_| is_ignorable(finding)).map(|detail| Choice {
        target: target.clone(),
        finding: finding.id.clone(),
        value_hash: detail.value_hash.clone(),
        summary: detail.summary.clone(),
    });
    Detail { lines, values: values::before_and_after(finding), choice }
}

/// `Ignored by dana until 2027-01-31: incident 42`.
pub(super) fn decided(verb: &str, Decision { by, until, reason, .. }: &Decision) -> Line {
    let mut line = Line::of(verb);
    for (label, text) in [(" by ", by), (" until ", until), (": ", reason)] {
        if let Some(text) = text {
            line = line.prose(label).code(text);
        }
    }
    line
}
