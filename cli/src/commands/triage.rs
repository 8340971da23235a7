use std::collections::BTreeMap;

use driftfold_model::text::TerminalSafe;
use driftfold_model::{Finding, Target};
use driftfold_report::json::Ignored;
use driftfold_report::triage::{CAUSE_DIGITS, Cause, CauseLines, OpenFinding};
use driftfold_tracking::ignore::{IgnoreRule, is_ignorable};
use driftfold_workflow::IgnoreDecision;
use driftfold_workflow::latest_scans::LatestScans;
use driftfold_workflow::select::matches;

use super::{Outcome, Run};
use crate::args::Triage;
use crate::console::Exit;
use crate::prompt;

/// A result that cannot be read is an error, and hides no other.
pub(super) async fn run(run: &Run<'_>, options: &Triage) -> Outcome<Exit> {
    let (store, console) = (run.checker.store, run.console);
    let latest = LatestScans::load(store, |target| run.aws.is_meant(target)).await?;
    let exit = latest.problems.iter().map(|problem| console.error(problem)).max().unwrap_or(Exit::Success);
    let causes = Cause::all(latest.open().filter(|open| is_wanted(open, options)));
    if let Some(id) = &options.accept {
        return Ok(exit.max(accept(run, options, named(&causes, id)?).await?));
    }
    console.json(&causes);
    if latest.scans.is_empty() {
        console
            .warn(&format!("{} has no results of the service for that; check --store and --account", store.locate("")));
    } else if !console.is_json {
        causes.iter().for_each(|cause| console.say(CauseLines { cause, verbose: options.verbose }));
        let count: usize = causes.iter().map(|cause| cause.count).sum();
        let gaps = latest.scans.iter().filter(|scan| scan.has_gaps()).count();
        let (causes, results) = (causes.len(), latest.scans.len());
        console.say(format_args!(
            "{count} open finding(s) with {causes} cause(s); {gaps} of {results} result(s) have gaps"
        ));
    }
    Ok(exit)
}

fn is_wanted(OpenFinding { finding, team, .. }: &OpenFinding, options: &Triage) -> bool {
    options.team.as_ref().is_none_or(|wanted| team.is_some_and(|team| matches(wanted, team)))
        && Some(finding.severity) >= options.severity
        && options.older_than.is_none_or(|time| finding.opened_at < Some(time))
        && finding.opened_at >= options.newer_than
}

fn named<'c>(causes: &'c [Cause<'c>], id: &str) -> Result<&'c Cause<'c>, String> {
    let Some(cause) = causes.iter().find(|cause| cause.id.get(..CAUSE_DIGITS) == id.get(..CAUSE_DIGITS)) else {
        return Err(format!("there is no open row {id}; `driftfold triage` gives the rows"));
    };
    if cause.id != id {
        let next = "give the filters that showed it, or look at it again";
        return Err(format!("nothing was accepted, as row {id} now has other findings or values; {next}"));
    }
    Ok(cause)
}

async fn accept(run: &Run<'_>, options: &Triage, cause: &Cause<'_>) -> Outcome<Exit> {
    let console = run.console;
    if !cause.findings.iter().all(|open| is_ignorable(open.finding)) {
        return Err("a deleted resource cannot be accepted; deploy it again, or take it out of the code".into());
    }
    console.say(CauseLines { cause, verbose: true });
    if !options.yes && !console.is_interactive {
        return Err(format!("nothing was written; pass --yes to accept these {} value(s)", cause.count).into());
    }
    if !options.yes && !prompt::confirm(&format!("Accept these {} value(s)?", cause.count))? {
        console.say("nothing was accepted");
        return Ok(Exit::Success);
    }
    let (attribution, mut by_target) =
        (run.store_attribution(&options.reason).await, BTreeMap::<&Target, Vec<Finding>>::new());
    cause.findings.iter().for_each(|open| by_target.entry(open.target).or_default().push(open.finding.clone()));
    let decide = |(target, findings): (&Target, Vec<Finding>)| {
        let rule = |it| IgnoreRule {
            reason: options.reason.clone(),
            until: options.until,
            ..IgnoreRule::for_value(target, it)
        };
        let rules = findings.iter().map(rule).collect();
        IgnoreDecision { target: target.clone(), findings, rules, attribution: attribution.clone() }
    };
    let decisions: Vec<IgnoreDecision> = by_target.into_iter().map(decide).collect();
    let (counts, file) = (run.checker.ignore(&decisions).await?, run.checker.store.ignore_file());
    console.say(TerminalSafe(&format!("added {} rule(s) to {file}", counts.iter().sum::<usize>())));
    let element = |(decision, added): (&IgnoreDecision, usize)| Ignored {
        stack: decision.target.label(),
        added,
        wrote: added > 0,
        config: Some(file.clone()),
        ..Ignored::default()
    };
    console.json(&decisions.iter().zip(counts).map(element).collect::<Vec<_>>());
    Ok(Exit::Success)
}
