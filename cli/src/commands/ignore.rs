use driftfold_model::text::TerminalSafe;
use driftfold_model::{Finding, Scan, Source, Target, Trigger};
use driftfold_report::json::Ignored;
use driftfold_tracking::ignore::{Expiry, IgnoreOptions, is_ignorable};
use driftfold_workflow::IgnoreDecision;
use driftfold_workflow::service::stored::last_scans;
use strum::VariantArray;

use super::{Failures, Outcome, Run, row};
use crate::args::{Decision, Ignore};
use crate::console::Exit;
use crate::prompt;
use crate::stacks::{Read, Request};

pub(super) const QUESTION: &str = "which findings should no longer be reported?";

/// A stack's element of the JSON output, and its decision if that is still to be stored.
type Pending = (Ignored, Option<IgnoreDecision>);

pub(super) async fn run(run: &Run<'_>, options: &Ignore) -> Outcome<Exit> {
    let Ignore { decision, until, any_value, source, stored } = options;
    let terms = IgnoreOptions { reason: decision.reason.clone(), until: *until, any_value: *any_value };
    if *stored {
        return ignore_stored(run, options, &terms).await;
    }
    let will_ask = run.console.is_interactive && !decision.yes;
    let element = |stack, error, _| (Ignored { stack, error: Some(error), ..Ignored::default() }, None);
    let request = Request::new(&source.selection, source.snapshot.as_deref(), will_ask);
    let decide = async |subject: crate::commands::Subject<'_>| {
        let read = run.existing(subject).await?;
        let element = Ignored { stack: read.stack.info.id.label(), ..Ignored::default() };
        let mut findings = run.checker.check(&read.stack, Trigger::Manual, read.at).await?.findings;
        findings.retain(|finding| is_ignorable(finding) && decision.findings.admits(finding));
        if will_ask && !findings.is_empty() {
            findings = pick(read, findings)?.unwrap_or_default();
        } else if !decision.yes && !findings.is_empty() {
            return Ok(((Ignored { refused: true, ..element }, None), run.refuse(read, "ignore", findings.iter())));
        }
        let ignoring = ignoring(run, read, findings, decision, &terms).await?;
        // An answer is stored before the next question, which may be interrupted.
        let pending = match ignoring {
            Some(ignoring) if will_ask => (store(run, &[ignoring]).await?.pop().unwrap_or(element), None),
            ignoring => (element, ignoring),
        };
        Ok((pending, Exit::Success))
    };
    let mut all = Vec::new();
    let exit =
        run.each_stack_into(request, Failures { element, unless_skipped: None }, decide, |it| all.push(it)).await?;
    Ok(exit.max(store_pending(run, all).await))
}

/// The named findings of any source, as the service last saw them.
async fn ignore_stored(run: &Run<'_>, Ignore { decision, .. }: &Ignore, terms: &IgnoreOptions) -> Outcome<Exit> {
    let attribution = run.store_attribution(&decision.reason).await;
    let mut decisions = Vec::new();
    for (_, scan) in last_scans(run.checker.store, Source::VARIANTS, |target| run.aws.is_meant(target)).await? {
        let Scan { target, mut findings, .. } = scan?;
        findings.retain(|finding| is_ignorable(finding) && decision.findings.admits(finding));
        if !findings.is_empty() {
            decisions.push(IgnoreDecision::new(target, findings, terms, attribution.clone()));
        }
    }
    run.console.json(&store(run, &decisions).await?);
    Ok(Exit::Success)
}

pub(super) fn pick(read: &Read, findings: Vec<Finding>) -> Outcome<Option<Vec<Finding>>> {
    let title = format!("{}: {QUESTION}", read.stack.info.id.name);
    Ok(prompt::ticks(&title, findings, |finding| (row(read, finding), false))?)
}

pub(super) async fn ignore(
    run: &Run<'_>,
    read: &Read,
    findings: &[Finding],
    decision: &Decision,
    until: Option<Expiry>,
) -> Outcome<()> {
    let terms = IgnoreOptions { reason: decision.reason.clone(), until, any_value: false };
    store(run, ignoring(run, read, findings.to_vec(), decision, &terms).await?.as_slice()).await.map(drop)
}

async fn ignoring(
    run: &Run<'_>,
    read: &Read,
    findings: Vec<Finding>,
    decision: &Decision,
    terms: &IgnoreOptions,
) -> Outcome<Option<IgnoreDecision>> {
    if findings.is_empty() {
        run.say(read, "nothing to ignore");
        return Ok(None);
    }
    Ok(Some(IgnoreDecision::new(
        Target::from(&read.stack.info.id),
        findings,
        terms,
        run.attribution(read, decision).await?,
    )))
}

/// Prints the JSON array.
async fn store_pending(run: &Run<'_>, all: Vec<Pending>) -> Exit {
    let (mut elements, mut positions, mut decisions) = (Vec::new(), Vec::new(), Vec::new());
    for (element, ignoring) in all {
        positions.extend(ignoring.is_some().then_some(elements.len()));
        decisions.extend(ignoring);
        elements.push(element);
    }
    let exit = match store(run, &decisions).await {
        Ok(stored) => {
            positions.into_iter().zip(stored).for_each(|(position, element)| elements[position] = element);
            Exit::Success
        }
        Err(error) => {
            positions.into_iter().for_each(|position| elements[position].error = Some(error.to_string()));
            run.console.error(&error.to_string())
        }
    };
    run.console.json(&elements);
    exit
}

async fn store(run: &Run<'_>, decisions: &[IgnoreDecision]) -> Outcome<Vec<Ignored>> {
    if decisions.is_empty() {
        return Ok(Vec::new());
    }
    let counts = run.checker.ignore(decisions).await?;
    Ok(decisions.iter().zip(counts).map(|(ignoring, added)| report(run, ignoring, added)).collect())
}

fn report(run: &Run<'_>, ignoring: &IgnoreDecision, added: usize) -> Ignored {
    let (stack, file) = (ignoring.target.label(), run.checker.store.ignore_file());
    if added == 0 {
        run.console.say(TerminalSafe(&format!("{stack}: nothing to ignore")));
        return Ignored { stack, ..Ignored::default() };
    }
    run.console.say(TerminalSafe(&format!("{stack}: added {added} rule(s) to {file}")));
    for (finding, rule) in ignoring.findings.iter().zip(&ignoring.rules) {
        run.console.say(TerminalSafe(&format!(
            "  ignoring {}{}",
            finding.label(&ignoring.target.name),
            rule.conditions()
        )));
    }
    Ignored { stack, added, wrote: true, config: Some(file), ..Ignored::default() }
}
