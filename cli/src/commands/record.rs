use driftfold_drift::Baseline;
use driftfold_drift::record::{Proposal, ProposalKind, Recording};
use driftfold_model::text::TerminalSafe;
use driftfold_model::{Finding, Severity, Tier, Trigger};
use driftfold_report::json::Recorded;
use driftfold_store::Document;

use super::{Failures, Outcome, Run, row};
use crate::args::{Decision, Record};
use crate::console::Exit;
use crate::prompt;
use crate::stacks::{Read, Request};

pub(super) async fn run(run: &Run<'_>, options: &Record) -> Outcome<Exit> {
    let Record { decision, drop, source, stored } = options;
    if *stored {
        return super::inventory::record(run, decision).await;
    }
    let will_ask = run.console.is_interactive && !decision.yes;
    let element = |stack, error, _| Recorded { stack, error: Some(error), ..Recorded::default() };
    let request = Request::new(&source.selection, source.snapshot.as_deref(), will_ask);
    run.each_stack(request, Failures { element, unless_skipped: None }, async |subject| {
        let read = run.existing(subject).await?;
        let untouched = Recorded { stack: read.stack.info.id.label(), ..Recorded::default() };
        let result = run.checker.check_against(&read.stack, None, Trigger::Manual, read.at);
        if result.read_nothing() {
            run.warn_of_gaps(&result);
            return Err("nothing was recorded, as no resource could be read; `check --verbose` says why".into());
        }
        let mut unrecordable = result.open().filter(|it| matches!(it.tier(), Tier::Declared | Tier::Deleted));
        if let Some(Finding { id, .. }) = unrecordable.find(|it| decision.findings.ids.contains(&it.id)) {
            let next = "change the template, or use `revert` or `ignore`";
            return Err(format!(
                "nothing was recorded, as finding {id} differs from the template, which a record cannot accept; {next}"
            )
            .into());
        }
        let mut proposals = run.checker.proposals(&read.stack).await?;
        proposals.retain(|proposal| decision.findings.admits(&proposal.finding));
        if proposals.is_empty() && !decision.findings.ids.is_empty() {
            run.say(read, "nothing to record");
            return Ok((untouched, Exit::Success));
        }
        let chosen = if will_ask && !proposals.is_empty() {
            pick(read, proposals, *drop)?
        } else {
            // To name a finding is to mean it.
            proposals
                .retain(|proposal| *drop || !decision.findings.ids.is_empty() || proposal.kind != ProposalKind::Lapsed);
            if !decision.yes && !proposals.is_empty() {
                let exit = run.refuse(read, "record", proposals.iter().map(|proposal| &proposal.finding));
                return Ok((Recorded { refused: true, ..untouched }, exit));
            }
            Some(proposals.into_iter().map(|proposal| proposal.finding).collect())
        };
        let Some(chosen) = chosen else {
            run.say(read, "nothing was recorded");
            return Ok((untouched, Exit::Success));
        };
        Ok((record(run, read, &chosen, decision).await?, Exit::Success))
    })
    .await
}

/// Only a new value starts ticked, and none of high severity, so that one Enter never blesses a change or a grant.
pub(super) fn pick(read: &Read, proposals: Vec<Proposal>, drop: bool) -> Outcome<Option<Vec<Finding>>> {
    let title = format!("{}: which values should the baseline accept?", read.stack.info.id.name);
    let chosen = prompt::ticks(&title, proposals, |Proposal { finding, kind }| {
        let row = format!("{} [{}]", row(read, finding), finding.severity.name());
        match kind {
            ProposalKind::New => (row, finding.severity < Severity::High),
            ProposalKind::Changed => (format!("(changed) {row}"), false),
            ProposalKind::Lapsed => (format!("(drop from baseline?) {row}"), drop),
        }
    })?;
    Ok(chosen.map(|chosen| chosen.into_iter().map(|proposal| proposal.finding).collect()))
}

pub(super) async fn record(run: &Run<'_>, read: &Read, chosen: &[Finding], decision: &Decision) -> Outcome<Recorded> {
    let attribution = run.attribution(read, decision).await?;
    let (wrote, recording) = run.checker.record(&read.stack, read.at, chosen, &attribution).await?;
    let (id, recorded) = (&read.stack.info.id, recording.recorded);
    let path = run.checker.store.locate(&Baseline::key(id));
    let resources = recording.baseline.resources.len();
    run.say(
        read,
        &match wrote {
            true => format!("recorded {resources} resource(s) with {recorded} undeclared value(s) in {path}"),
            false => format!("{path} is up to date"),
        },
    );
    describe(run, read, &recording);
    let accepted = recording.accepted.into_iter().map(|proposal| proposal.finding).collect();
    Ok(Recorded { stack: id.label(), recorded, wrote, baseline_path: Some(path), accepted, ..Recorded::default() })
}

fn high_labels(proposals: &[Proposal], stack_name: &str) -> Vec<String> {
    let findings = proposals.iter().map(|proposal| &proposal.finding);
    findings.filter(|finding| finding.severity == Severity::High).map(|finding| finding.label(stack_name)).collect()
}

fn describe(run: &Run, read: &Read, Recording { accepted, declined, standing, unread, .. }: &Recording) {
    let id = &read.stack.info.id;
    for Proposal { finding, kind } in accepted {
        let note = finding.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        let verb = if *kind == ProposalKind::Lapsed { "dropped" } else { "accepted" };
        run.console.say(TerminalSafe(&format!(
            "  {verb} {} [{}]{note}",
            finding.label(&id.name),
            finding.severity.name()
        )));
    }
    let high = high_labels(accepted, &id.name);
    if !high.is_empty() {
        run.console.warn(&format!(
            "{}: accepted {} high-severity value(s): {}",
            id.label(),
            high.len(),
            high.join(", ")
        ));
    }
    for Proposal { finding, kind } in declined {
        let how = if *kind == ProposalKind::Lapsed { "; `record --drop` stops that" } else { "" };
        run.console.note(&format!("{} was not accepted, and is still reported{how}", finding.label(&id.name)));
    }
    for finding in standing {
        let (label, why) = (finding.label(&id.name), finding.note.as_deref().unwrap_or("differs from the template"));
        run.console
            .note(&format!("{label} still stands ({why}); a record does not settle it, but a revert or a deploy may"));
    }
    if !unread.is_empty() {
        let (label, count) = (id.label(), unread.len());
        run.console
            .warn(&format!("{label}: {count} resource(s) could not be read, and keep the baseline that they had"));
    }
}
