use driftfold_model::Scan;
use driftfold_model::text::TerminalSafe;
use driftfold_report::exceptions::ExceptionLines;
use driftfold_tracking::exception::Exception;
use driftfold_workflow::exceptions::{self, ExceptionList, Origin};
use driftfold_workflow::latest_scans::LatestScans;

use super::{Outcome, Run, check};
use crate::args::{Arguments, Check, Exceptions};
use crate::console::Exit;

pub(super) async fn run(run: &Run<'_>, options: &Exceptions, arguments: &Arguments) -> Outcome<Exit> {
    let (store, console) = (run.checker.store, run.console);
    let mut latest = LatestScans::load(store, |target| options.snapshot.is_none() && run.aws.is_meant(target)).await?;
    let is_narrowed = arguments.account.is_some() || arguments.region.is_some();
    let is_everything = !latest.scans.is_empty() && latest.problems.is_empty() && !is_narrowed;
    let changed = options.remove.as_ref().or(options.renew.as_ref());
    if latest.scans.is_empty() && changed.is_none() {
        latest.scans = checked(run, options).await?;
    }
    let scope = |account: &str, region: Option<&str>| arguments.admits(account, region);
    let list = ExceptionList::load(store, &latest.rules, &Vec::from_iter(&latest.scans), is_everything, &scope).await?;
    let problems = latest.problems.iter().chain(&list.problems);
    let exit = problems.map(|problem| console.error(problem)).max().unwrap_or(Exit::Success);
    if let Some(id) = changed {
        let named = list.all.iter().find(|(exception, _)| exception.id == *id);
        change(
            run,
            options,
            named.ok_or_else(|| format!("there is no exception {id}; `driftfold exceptions` gives the ids"))?,
        )
        .await?;
        return Ok(exit);
    }
    let shown: Vec<&Exception> = list.exceptions().filter(|it| !options.flagged || !it.flags.is_empty()).collect();
    console.json(&shown);
    if !console.is_json {
        shown.iter().for_each(|exception| console.say(ExceptionLines(exception)));
        let flagged = list.exceptions().filter(|exception| !exception.flags.is_empty()).count();
        console
            .say(format_args!("{} exception(s), of which {flagged} are expired, unused or too wide", list.all.len()));
    }
    Ok(exit)
}

/// The list is worth having even where AWS cannot be reached.
async fn checked(run: &Run<'_>, options: &Exceptions) -> Outcome<Vec<Scan>> {
    match check::for_report(run, &Check::of_all(options.snapshot.clone(), false)).await {
        Ok(reports) => Ok(reports.into_iter().filter_map(|it| it.result).filter(|it| !it.read_nothing()).collect()),
        Err(error) if options.snapshot.is_some() => Err(error),
        Err(error) => {
            run.console.warn(&format!("what the exceptions hide is not known, as {error}"));
            Ok(Vec::new())
        }
    }
}

async fn change(run: &Run<'_>, options: &Exceptions, named @ (exception, origin): &(Exception, Origin)) -> Outcome<()> {
    let (store, by) = (run.checker.store, run.store_attribution(&options.reason).await);
    let done = match (options.until, origin) {
        (None, _) => exceptions::remove(store, named, &by).await.map(|()| "removed".to_owned())?,
        (Some(until), Origin::Rule(rule)) if rule.until.is_some() => {
            exceptions::renew(store, exception, rule, until, &by).await.map(|()| format!("renewed until {until}"))?
        }
        (Some(_), _) => {
            return Err(format!("exception {} never expires, so there is nothing to renew", exception.id).into());
        }
    };
    run.console.say(TerminalSafe(&format!("{} ({}): {done}", exception.path, exception.scope())));
    run.console.json(&[exception]);
    Ok(())
}
