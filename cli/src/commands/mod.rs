//! One module for each verb.

mod adopt;
mod audit;
mod check;
mod copy_store;
mod deploy;
mod doctor;
mod exceptions;
mod explain;
mod history;
mod iac;
mod ignore;
mod inventory;
mod menu;
mod migrate;
mod record;
mod report;
mod revert;
mod route;
mod snapshot;
mod store;
mod terraform;
mod triage;

use std::cell::Cell;
use std::error::Error;

use chrono::Utc;
use clap::CommandFactory;
use driftfold_model::text::TerminalSafe;
use driftfold_model::{Attribution, Finding, GapReason, Scan, StackId};
use driftfold_store::{CdkrdFolder, Store};
use driftfold_workflow::Checker;
use futures::StreamExt;
use serde::Serialize;

use self::store::{CDKRD_FOLDER, open};
use crate::args::{Arguments, Check, Command, Decision};
use crate::console::{Console, Exit};
use crate::prompt::terminal::EscapeWatch;
use crate::stacks::{Aws, Item, LocalFile, Read, Reader, Request, Skip, Unread};

/// Each is one line that gives the cause and the next step.
type Outcome<T> = Result<T, Box<dyn Error>>;

pub async fn run(arguments: &Arguments, console: &Console) -> Exit {
    dispatch(arguments, &Aws::new(arguments), console).await.unwrap_or_else(|error| {
        console.json(&[(); 0]);
        console.error(&error.to_string())
    })
}

async fn dispatch(arguments: &Arguments, aws: &Aws<'_>, console: &Console) -> Outcome<Exit> {
    match &arguments.command {
        Command::CopyStore(options) => {
            aws.refuse_account("copy-store")?;
            return copy_store::run(options, aws, console).await;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "driftfold", &mut script);
            console.print(&String::from_utf8_lossy(&script));
            return Ok(Exit::Success);
        }
        Command::Deploy(options) => return Box::pin(deploy::deploy(options, aws, console)).await,
        Command::Uninstall(options) => return Box::pin(deploy::uninstall(options, aws, console)).await,
        Command::TeamPolicy(options) => return deploy::team_policy(options, aws, console).await,
        _ => {}
    }
    let store = open(&arguments.store, aws).await?.for_team(arguments.team_accounts.clone());
    store::examine(&store, arguments, console).await?;
    let outcome = dispatch_on(&store, arguments, aws, console).await;
    if !matches!(arguments.command, Command::Migrate | Command::Doctor(_)) {
        migrate::after_command(&store, console).await;
    }
    outcome
}

async fn dispatch_on(store: &Store, arguments: &Arguments, aws: &Aws<'_>, console: &Console) -> Outcome<Exit> {
    if matches!(arguments.command, Command::History(_) | Command::Terraform(_) | Command::Migrate) {
        let (rule_files, unlocked) = tokio::join!(store.rule_files(), store.unlock());
        unlocked?;
        // The history is worth reading even while a rule has a mistake.
        let is_history = matches!(arguments.command, Command::History(_));
        store.use_rules(if is_history { rule_files.unwrap_or_default() } else { rule_files? });
    }
    match &arguments.command {
        Command::History(options) => return history::run(options, arguments, store, console).await,
        Command::Doctor(options) => return doctor::run(options, arguments, aws, store, console).await,
        Command::Iac(options) => return iac::run(options, aws, store, console).await,
        Command::Terraform(verb) => return terraform::run(verb, arguments, aws, store, console).await,
        Command::Migrate => return migrate::run(store, console).await,
        _ => {}
    }
    let cdkrd = CdkrdFolder::open(CDKRD_FOLDER.into());
    if let Some(cdkrd) = &cdkrd {
        cdkrd.strays().await?.iter().for_each(|stray| console.warn(stray));
    }
    let checker = Checker::load(store, cdkrd).await?;
    let run = Run { aws, checker: &checker, console, all_were_foreign: Cell::new(false) };
    match &arguments.command {
        Command::Check(options) => Ok(run.unless_all_foreign(check::run(&run, options).await?, options)),
        Command::Record(options) => {
            Ok(run.unless_unmet(record::run(&run, options).await?, "record", &options.decision))
        }
        Command::Ignore(options) => {
            Ok(run.unless_unmet(ignore::run(&run, options).await?, "ignore", &options.decision))
        }
        Command::Revert(options) => {
            Ok(run.unless_unmet(revert::run(&run, options).await?, "revert", &options.decision))
        }
        Command::Report(options) => report::run(&run, options, arguments).await,
        Command::Triage(options) => triage::run(&run, options).await,
        Command::Exceptions(options) => exceptions::run(&run, options, arguments).await,
        Command::Audit(options) => audit::run(&run, options, arguments).await,
        Command::Inventory(options) => inventory::run(&run, options).await,
        Command::Adopt(options) => adopt::run(&run, options).await,
        Command::Route(options) => route::run(&run, options, arguments).await,
        Command::Snapshot(options) => snapshot::run(&run, options).await,
        Command::Explain { resource_type } => Ok(explain::run(&run, resource_type)?),
        Command::Completions { .. }
        | Command::CopyStore(_)
        | Command::Deploy(_)
        | Command::Uninstall(_)
        | Command::TeamPolicy(_)
        | Command::History(_)
        | Command::Doctor(_)
        | Command::Iac(_)
        | Command::Migrate
        | Command::Terraform(_) => Ok(Exit::Success),
    }
}

/// A stack that was read, or one that is gone and still has a baseline.
type Subject<'a> = Result<&'a Read, &'a StackId>;

/// What every verb has at hand.
struct Run<'a> {
    aws: &'a Aws<'a>,
    checker: &'a Checker<'a>,
    console: &'a Console,
    /// Every stack was skipped, as its app pins it to another account.
    all_were_foreign: Cell<bool>,
}

/// How a verb reports a stack that it could not work on.
struct Failures<Element> {
    /// From the stack's label, the reason and the exit code.
    element: fn(String, String, Exit) -> Element,
    /// The one kind of skipped stack that is not a success, and its exit code.
    unless_skipped: Option<(Skip, Exit)>,
}

impl Run<'_> {
    async fn reader<'r>(&'r self, request: Request<'r>) -> Outcome<Reader<'r>> {
        match request.snapshot {
            Some(_) => self.aws.refuse_account("--snapshot")?,
            None => self.aws.enter_account().await?,
        }
        Ok(Reader { request, aws: self.aws, checker: self.checker, console: self.console })
    }

    /// Does a verb's work on each stack, and prints the JSON array. A stack that fails stops no other.
    async fn each_stack<Element: Serialize>(
        &self,
        request: Request<'_>,
        failures: Failures<Element>,
        work: impl AsyncFn(Subject) -> Outcome<(Element, Exit)>,
    ) -> Outcome<Exit> {
        let mut elements = Vec::new();
        let keep = |element| elements.extend(self.console.is_json.then_some(element));
        let exit = self.each_stack_into(request, failures, work, keep).await?;
        self.console.json(&elements);
        Ok(exit)
    }

    async fn each_stack_into<Element>(
        &self,
        request: Request<'_>,
        failures: Failures<Element>,
        work: impl AsyncFn(Subject) -> Outcome<(Element, Exit)>,
        mut take: impl FnMut(Element),
    ) -> Outcome<Exit> {
        let reader = self.reader(request).await?;
        let app = reader.app().await?;
        let mut items = reader.items(app.as_ref()).await?;
        let recorded = self.checker.recorded_stacks().await?;
        let mut has_own = false;
        let mut worst = request.is_of_the_region.then_some(Exit::Success);
        loop {
            let watch = request.snapshot.is_none().then(EscapeWatch::start);
            let Some(Item { label, read }) = items.next().await else { break };
            drop(watch);
            has_own |= !matches!(read, Err(Unread::Skipped(Skip::OtherAccount, _)));
            self.all_were_foreign.set(!has_own);
            if request.is_in_turn {
                self.console.end_progress();
            }
            let outcome = match read {
                Ok(read) => {
                    self.warn_of(&read);
                    self.warn_of_misspelt_baseline(&read.stack.info.id, &recorded);
                    work(Ok(&read)).await
                }
                Err(Unread::Deleted(id)) => work(Err(&id)).await,
                Err(Unread::Skipped(skip, why)) => {
                    let exit =
                        failures.unless_skipped.filter(|(kind, _)| *kind == skip).map_or(Exit::Success, |it| it.1);
                    match exit {
                        Exit::Error => drop(self.console.error(&format!("{label}: nothing was written, as {why}"))),
                        _ => self.console.warn(&format!("{label}: skipped, as {why}")),
                    }
                    Ok(((failures.element)(label.clone(), format!("skipped, as {why}"), exit), exit))
                }
                Err(Unread::Failed(error)) => Err(error.into()),
            };
            let (element, exit) = outcome.unwrap_or_else(|error| {
                let exit = self.console.error(&format!("{label}: {error}"));
                ((failures.element)(label, error.to_string(), exit), exit)
            });
            take(element);
            worst = worst.max(Some(exit));
        }
        Ok(worst.ok_or_else(|| format!("no snapshot is of a stack named {}", request.selection.stacks.join(" or ")))?)
    }

    fn warn_of(&self, Read { stack, local, .. }: &Read) {
        let label = stack.info.id.label();
        local
            .iter()
            .flat_map(LocalFile::warnings)
            .for_each(|warning| self.console.warn(&format!("{label}: {warning}")));
        let warning = stack.info.status.as_deref().and_then(driftfold_model::status::warning);
        warning.iter().for_each(|warning| self.console.warn(&format!("{label}: {warning}")));
        stack.caveats.iter().for_each(|caveat| self.console.note(&format!("{label}: {caveat}")));
    }

    /// Stack names are case-sensitive, and some file systems are not.
    fn warn_of_misspelt_baseline(&self, stack: &StackId, recorded: &[StackId]) {
        let is_here = |other: &&StackId| other.account == stack.account && other.region == stack.region;
        let mut names = recorded.iter().filter(is_here).map(|other| &other.name);
        if names.clone().all(|name| *name != stack.name)
            && let Some(name) = names.find(|name| name.eq_ignore_ascii_case(&stack.name))
        {
            let file = format!("{name}.{}.{}.json", stack.account, stack.region);
            self.console
                .warn(&format!("{}: the baseline {file} is not used, as its letter case differs", stack.label()));
        }
    }

    fn warn_of_gaps(&self, result: &Scan) {
        if let Some(gap) = result.findings.iter().find(|finding| finding.gap() == Some(GapReason::MaskKey)) {
            let why = self.checker.store.key_problem().or(gap.note.clone()).unwrap_or_default();
            self.console.warn(&format!("{}: masked values were not compared: {why}", result.target.label()));
        }
        if let Some(first) = result.findings.iter().find(|finding| finding.is_coverage_gap()) {
            let (label, count, reason) =
                (result.target.label(), result.unchecked(), first.note.as_deref().unwrap_or_default());
            self.console.warn(&format!(
                "{label}: {count} resource(s) not checked, such as {} ({reason})",
                first.resource.logical_id
            ));
        }
    }

    /// For the verbs that can do nothing with a stack that is gone.
    async fn existing<'s>(&self, subject: Subject<'s>) -> Outcome<&'s Read> {
        match subject {
            Ok(read) => Ok(read),
            Err(id) => Err(self.deleted(id).await),
        }
    }

    async fn deleted(&self, stack: &StackId) -> Box<dyn Error> {
        match self.checker.orphaned_baseline(stack).await {
            Ok(orphan) => driftfold_workflow::Error::StackDeleted(orphan.unwrap_or_default().1).into(),
            Err(error) => error.into(),
        }
    }

    /// With a snapshot there are no credentials, so the name is that of the user on this machine.
    async fn attribution(&self, read: &Read, decision: &Decision) -> Outcome<Attribution> {
        let by = match &read.described {
            Some(stack) => self.aws.caller().await.identity(&stack.info.id.region).await?.arn.clone(),
            None => local_user(),
        };
        Ok(Attribution { by, at: Utc::now(), reason: decision.reason.clone() })
    }

    /// For a decision that reads no account.
    async fn store_attribution(&self, reason: &Option<String>) -> Attribution {
        Attribution {
            by: self.aws.store_user().await.unwrap_or_else(local_user),
            at: Utc::now(),
            reason: reason.clone(),
        }
    }

    /// A gate that is run with the wrong account's credentials must not pass.
    fn unless_all_foreign(&self, exit: Exit, options: &Check) -> Exit {
        match self.all_were_foreign.get() && (options.is_gate() || options.strict) {
            true => self.console.error("nothing was checked, as every stack is of another account; check the profile"),
            false => exit,
        }
    }

    /// An id may be of any stack of the run, so it is known to be of none only at the end.
    fn unless_unmet(&self, exit: Exit, verb: &str, decision: &Decision) -> Exit {
        match decision.findings.unmet().join(", ") {
            ids if ids.is_empty() || exit == Exit::Error => exit,
            ids => {
                self.console.error(&format!("there is no finding {ids} to {verb}; `check --json` gives the open ones"))
            }
        }
    }

    fn say(&self, read: &Read, text: &str) {
        self.console.say(TerminalSafe(&format!("{}: {text}", read.stack.info.id.label())));
    }

    /// Lists what is waiting for a decision.
    fn refuse<'f>(&self, read: &Read, verb: &str, findings: impl Iterator<Item = &'f Finding>) -> Exit {
        let id = &read.stack.info.id;
        let mut labels: Vec<String> = findings.map(|finding| finding.label(&id.name)).collect();
        let count = labels.len();
        labels.splice(count.min(5).., (count > 5).then(|| "…".to_owned()));
        let labels = labels.join(", ");
        self.console
            .error(&format!("{}: nothing was written; pass --yes to {verb} {count} finding(s): {labels}", id.label()))
    }
}

fn local_user() -> String {
    ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok()).unwrap_or("unknown".into())
}

/// `Queue.DelaySeconds: 0 → 5`, for a row of a list.
fn row(read: &Read, finding: &Finding) -> String {
    let shown = |value: Option<&serde_json::Value>| value.map_or("(absent)".to_owned(), ToString::to_string);
    let label = finding.label(&read.stack.info.id.name);
    match finding.desired() {
        Some(_) => format!("{label}: {} → {}", shown(finding.desired()), shown(finding.actual())),
        None => format!("{label} = {}", shown(finding.actual())),
    }
}
