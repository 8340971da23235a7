use driftfold_drift::Finding;
use driftfold_drift::ignore::{Expiry, is_ignorable};
use driftfold_drift::result::Trigger;
use driftfold_report::json::Ignored;
use driftfold_report::text::Inert;

use super::{Failures, Outcome, Run, row};
use crate::args::{Decision, Ignore};
use crate::console::Exit;
use crate::prompt;
use crate::stacks::{Read, Request};

pub(super) async fn run(run: &Run<'_>, options: &Ignore) -> Outcome<Exit> {
    let Ignore { decision, until, source, .. } = options;
    let will_ask = run.console.is_interactive && !decision.yes;
    let element = |stack, error, _| Ignored { stack, error: Some(error), ..Ignored::default() };
    let request = Request::new(&source.selection, source.snapshot.as_deref(), will_ask);
    run.each_stack(request, Failures { element, unless_skipped: None }, async |subject| {
        let read = run.existing(subject).await?;
        let mut findings = run.checker.check(&read.stack, Trigger::Manual, read.at).await?.findings;
        findings.retain(|finding| is_ignorable(finding) && decision.findings.admits(finding));
        if will_ask && !findings.is_empty() {
            findings = pick(read, findings)?.unwrap_or_default();
        } else if !decision.yes && !findings.is_empty() {
            let element = Ignored { stack: read.stack.info.id.label(), refused: true, ..Ignored::default() };
            return Ok((element, run.refuse(read, "ignore", findings.iter())));
        }
        Ok((ignore(run, read, &findings, decision, *until).await?, Exit::Success))
    })
    .await
}

pub(super) fn pick(read: &Read, findings: Vec<Finding>) -> Outcome<Option<Vec<Finding>>> {
    let title = format!("{}: which findings should no longer be reported?", read.stack.info.id.name);
    Ok(prompt::ticks(&title, findings, |finding| (row(read, finding), false))?)
}

pub(super) async fn ignore(
    run: &Run<'_>,
    read: &Read,
    findings: &[Finding],
    decision: &Decision,
    until: Option<Expiry>,
) -> Outcome<Ignored> {
    let (id, file) = (&read.stack.info.id, run.checker.store.ignore_file());
    let added = run.checker.ignore(&read.stack, findings, &run.signature(read, decision).await?, until).await?;
    if added == 0 {
        run.say(read, "nothing to ignore");
        return Ok(Ignored { stack: id.label(), ..Ignored::default() });
    }
    run.say(read, &format!("added {added} rule(s) to {file}"));
    let until = until.map(|until| format!(" until {until}")).unwrap_or_default();
    findings.iter().for_each(|it| run.console.say(Inert(&format!("  ignoring {}{until}", it.label(&id.name)))));
    Ok(Ignored { stack: id.label(), added, wrote: true, config: Some(file), ..Ignored::default() })
}
