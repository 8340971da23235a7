use std::cell::Cell;

use driftfold_cloudformation::adoption::adoptions;
use driftfold_model::{Scan, Target, Trigger};
use driftfold_report::json::Checked;
use driftfold_report::suggestion::Suggestion;
use driftfold_report::text::Report;
use driftfold_report::{TargetReport, View, csv, markdown};
use driftfold_workflow::actors::{ActorLookup, Since};

use super::menu::{self, Ending};
use super::{Failures, Outcome, Run, Subject};
use crate::args::{Check, Format};
use crate::console::Exit;
use crate::stacks::{Read, Request, Skip};

/// What came of one stack.
enum Finished {
    Checked(Box<Scan>, Option<Suggestion>),
    Failed { label: String, error: String },
}

impl Finished {
    fn examined(self) -> TargetReport {
        match self {
            Self::Checked(result, _) => TargetReport::of(*result),
            Self::Failed { label, error } => {
                let (name, region) =
                    label.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).unwrap_or((&label, ""));
                TargetReport::failed(
                    Target { name: name.to_owned(), region: region.to_owned(), ..Target::default() },
                    error,
                )
            }
        }
    }

    fn element(self, view: View) -> Checked {
        match self {
            Self::Checked(result, suggestion) => Checked { suggestion, ..Checked::new(*result, view) },
            Self::Failed { label, error } => Checked { stack: label, error: Some(error), ..Checked::default() },
        }
    }
}

pub(super) async fn run(run: &Run<'_>, options: &Check) -> Outcome<Exit> {
    let (view, selection, console) = (options.view(), &options.source.selection, run.console);
    let is_document = matches!(options.format, Format::Markdown | Format::Csv);
    if is_document && (console.is_json || options.suggest) {
        return Err("that --format goes with neither --json nor --suggest; leave one out".into());
    }
    let is_text = !(is_document || console.is_json);
    let may_prompt = is_text
        && console.is_interactive
        && view.is_whole()
        && options.resource.is_empty()
        && !(options.is_gate() || options.no_prompt || options.yes);
    let focus = options.resource.iter().cloned().collect();
    let request = Request {
        focus: (!options.resource.is_empty()).then_some(&focus),
        is_bare: !options.resource.is_empty(),
        pre_deploy: view.pre_deploy,
        change_set: options.change_set.as_deref(),
        ..Request::new(selection, options.source.snapshot.as_deref(), may_prompt)
    };
    let mut all = Vec::new();
    let (exit, has_drift) =
        check_each(run, request, options, is_text, |it| all.extend((!is_text).then_some(it))).await?;
    let all = all.into_iter();
    match options.format {
        Format::Markdown if view.pre_deploy => {
            console.print(&markdown::gate(&all.map(Finished::examined).collect::<Vec<_>>()))
        }
        Format::Markdown => console
            .print(&markdown::document(&all.map(Finished::examined).collect::<Vec<_>>(), view.consults_baseline())),
        Format::Csv => console.print(&csv::document(&all.map(Finished::examined).collect::<Vec<_>>())?),
        Format::Text | Format::Json => console.json(&all.map(|it| it.element(view)).collect::<Vec<_>>()),
    }
    if view.consults_baseline() && options.resource.is_empty() {
        let saw_every_stack = selection.stacks.is_empty() && request.snapshot.is_none() && exit != Exit::Error;
        run.checker.ignore_rules().idle(saw_every_stack).for_each(|line| console.note(&line));
    }
    if has_drift && exit == Exit::Success && !options.is_gate() {
        console.note("drift was found; pass --fail to make that exit 1");
    }
    Ok(exit)
}

/// Every stack of the region or of the snapshots, with nothing printed of it.
pub(super) async fn for_report(run: &Run<'_>, options: &Check) -> Outcome<Vec<TargetReport>> {
    let (source, mut all) = (&options.source, Vec::new());
    let request =
        Request { is_of_the_region: true, ..Request::new(&source.selection, source.snapshot.as_deref(), false) };
    check_each(run, request, options, false, |finished| all.push(finished.examined())).await?;
    Ok(all)
}

/// With whether drift is left.
async fn check_each(
    run: &Run<'_>,
    request: Request<'_>,
    options: &Check,
    is_text: bool,
    take: impl FnMut(Finished),
) -> Outcome<(Exit, bool)> {
    let failures = Failures {
        element: |label, error, _| Finished::Failed { label, error },
        unless_skipped: options.strict.then_some((Skip::NoLocalTemplate, Exit::Findings)),
    };
    let has_drift = Cell::new(false);
    let work = async |subject: Subject| {
        let result = match subject {
            Ok(read) => check(run, read, options).await?,
            Err(id) => match run.checker.check_deleted(id, Trigger::Manual).await? {
                Some(result) => result,
                None => return Err(run.deleted(id).await),
            },
        };
        let suggestion = subject.ok().filter(|_| options.suggest).and_then(|read| suggest(read, &result));
        if is_text {
            report(run, &result, suggestion.as_ref(), options);
        }
        run.warn_of_gaps(&result);
        let is_drifted = result.drifted() > 0;
        let mut exit = exit_code(run, &result, options);
        let ending = match subject {
            Ok(read) if request.is_in_turn => menu::offer(run, read, options).await?,
            _ => Ending::Left { is_drifted },
        };
        match ending {
            Ending::Left { is_drifted } => has_drift.set(has_drift.get() || is_drifted),
            Ending::Reverted { has_failed: true } => exit = Exit::Error,
            Ending::Reverted { has_failed: false } => {}
        }
        Ok((Finished::Checked(Box::new(result), suggestion), exit))
    };
    Ok((run.each_stack_into(request, failures, work, take).await?, has_drift.get()))
}

/// A gate must not pass for want of a read.
fn exit_code(run: &Run, result: &Scan, options: &Check) -> Exit {
    let label = result.target.label();
    if let Some(first) = result.findings.iter().find(|finding| finding.is_stale()) {
        let (count, place) = (result.stale(), first.label(&result.target.name));
        run.console.warn(&format!(
            "{label}: the baseline cannot vouch for {count} resource(s), such as {place} ({})",
            first.note.as_deref().unwrap_or_default()
        ));
    }
    let next = "`check --verbose` says why";
    match result.lost() {
        _ if options.is_gate() && result.read_nothing() => {
            run.console.error(&format!("{label}: no resource could be read, so drift cannot be ruled out; {next}"))
        }
        lost if options.is_gate() && lost > 0 => {
            run.console.error(&format!("{label}: {lost} resource(s) that the baseline holds could not be read; {next}"))
        }
        _ if options.fail && result.drifted() > 0 => Exit::Findings,
        _ if options.fail_on.is_some_and(|least| result.worst_severity() >= Some(least)) => Exit::Findings,
        _ if options.strict && result.unchecked() + result.stale() > 0 => Exit::Findings,
        _ => Exit::Success,
    }
}

async fn check(run: &Run<'_>, read: &Read, options: &Check) -> Outcome<Scan> {
    let view = options.view();
    if read.local.as_ref().is_some_and(|file| view.pre_deploy && file.local.template.needs_transform()) {
        let problem = "its template has a transform, which only CloudFormation can expand; make a change set, \
            as `sam deploy --no-execute-changeset` does, and pass --change-set in place of the template";
        if options.is_gate() {
            return Err(problem.into());
        }
        run.console.warn(&format!("{}: {problem}", read.stack.info.id.label()));
    }
    let baseline = if view.show_all { None } else { run.checker.baseline(&read.stack).await? };
    let mut result = run.checker.check_against(&read.stack, baseline.as_ref(), Trigger::Manual, read.at);
    result.findings.retain(|finding| view.shows(finding));
    if options.who || view.pre_deploy && read.described.is_some() {
        let confirmed = result.findings.iter_mut().filter(|finding| finding.is_confirmed());
        let deployed_at = read.described.as_ref().and_then(|stack| stack.deployed_at);
        let since = Since::Likely(deployed_at.max(baseline.as_ref().map(|baseline| baseline.recorded_at)));
        let actor_lookup = ActorLookup::new(run.aws.session().await, &read.stack, since, Vec::new());
        actor_lookup.with_baseline(baseline.as_ref()).name_actors(confirmed).await;
    }
    if let Some(file) = options.source.selection.template.as_ref().filter(|_| read.stack.is_behind_local) {
        run.console.note(&format!(
            "{} is not the deployed template; pass --pre-deploy to see what it would undo",
            file.display()
        ));
    }
    Ok(result)
}

fn suggest(read: &Read, result: &Scan) -> Option<Suggestion> {
    let is_cdk = read.stack.resources.iter().any(|resource| resource.construct_path.is_some());
    Suggestion::new(&adoptions(&read.stack, &[&result.findings[..], &result.left_alone].concat()), is_cdk)
}

fn report(run: &Run, result: &Scan, suggestion: Option<&Suggestion>, options: &Check) {
    run.console.say(Report { result, view: options.view(), verbose: options.verbose });
    if let Some(Suggestion { yaml, cdk }) = suggestion {
        let (mark, how, code) = match cdk {
            Some(cdk) => ("//", "paste this at the end of the stack's constructor", cdk),
            None => ("#", "merge this in", yaml),
        };
        run.console
            .say(format_args!("{mark} To keep the live values, {how}. Then the next deploy keeps them.\n{code}"));
    }
}
