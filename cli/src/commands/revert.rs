use std::cell::RefCell;

use driftfold_aws::{DescribedStack, Progress};
use driftfold_drift::revert::{Action, Irreversible, Op, Plan};
use driftfold_model::text::TerminalSafe;
use driftfold_model::{Finding, Scan, Trigger};
use driftfold_report::json::Reverted;
use driftfold_report::revert::{ChangeSet, Planned, outcome};
use driftfold_workflow::revert::{PlanOptions, RevertProgress, Reverter};

use super::{Failures, Outcome, Run};
use crate::args::Revert;
use crate::console::{Console, Exit};
use crate::prompt;
use crate::stacks::{Read, Request, Skip};

pub(super) async fn run(run: &Run<'_>, options: &Revert) -> Outcome<Exit> {
    let failures = Failures {
        element: |stack, error, exit| Reverted { stack, exit: exit as u8, error: Some(error), ..Reverted::default() },
        unless_skipped: Some((Skip::OtherAccount, Exit::Error)),
    };
    let will_ask = run.console.is_interactive && !options.decision.yes && !options.dry_run;
    run.each_stack(Request::new(&options.selection, None, true), failures, async |subject| {
        let read = run.existing(subject).await?;
        let before = &run.checker.check(&read.stack, Trigger::Manual, read.at).await?;
        let reverting = Reverting { run, read, before, options };
        let named = before.open().filter(|finding| options.decision.findings.admits(finding));
        let plan = reverting.plan(named, will_ask).await?;
        let mut element =
            Reverted { unchecked: before.unchecked(), ..Reverted::new(read.stack.info.id.label(), &plan) };
        reverting.show(&plan).await?;
        run.warn_of_gaps(before);
        let exit = if plan.changes.is_empty() {
            run.say(
                read,
                &format!("nothing to revert{}", if element.unchecked > 0 { " in what could be read" } else { "" }),
            );
            let drift_remains = before.open().any(|finding| reverting.is_unwanted(finding));
            if drift_remains && !options.dry_run { Exit::Findings } else { Exit::Success }
        } else if options.dry_run {
            run.say(read, &format!("(--dry-run) {} op(s) planned, and nothing was written", element.plan.len()));
            Exit::Success
        } else if options.decision.yes {
            let ops = element.plan.clone();
            reverting.apply(&ops, &ops, &mut element).await?
        } else if will_ask {
            reverting.ensure_writable().await?;
            let chosen = pick(read, &plan)?.unwrap_or_default();
            reverting.confirm_and_apply(&chosen, &mut element).await?
        } else {
            element.refused = true;
            run.refuse(read, "revert", plan.ops().map(|op| &op.finding))
        };
        // What was not read may have drifted.
        let exit = if element.unchecked > 0 { exit.max(Exit::Findings) } else { exit };
        Ok((Reverted { exit: exit as u8, ..element }, exit))
    })
    .await
}

/// Nothing starts ticked, as this is the one list that writes to AWS.
pub(super) fn pick(read: &Read, plan: &Plan) -> Outcome<Option<Vec<Op>>> {
    let name = &read.stack.info.id.name;
    Ok(prompt::ticks(
        &format!("{name}: which of these should be written to AWS?"),
        plan.ops().cloned().collect(),
        |op| {
            let warning = match op.action {
                _ if op.irreversible == Some(Irreversible::Secret) => "(SECRET) ",
                _ if op.irreversible == Some(Irreversible::Data) => "(DATA LOSS) ",
                Action::Set(_) => "",
                Action::Reset(_) | Action::Remove => "(REMOVE) ",
                Action::Delete => "(DELETE) ",
            };
            (format!("{warning}{} {}", op.finding.label(name), outcome(op, false)), false)
        },
    )?)
}

pub(super) struct Reverting<'a> {
    pub run: &'a Run<'a>,
    pub read: &'a Read,
    /// The check that the plan is of.
    pub before: &'a Scan,
    pub options: &'a Revert,
}

impl Reverting<'_> {
    fn described(&self) -> Outcome<&DescribedStack> {
        Ok(self.read.described.as_ref().ok_or("a snapshot cannot be reverted")?)
    }

    /// What needs a flag is in the plan without it when the person is going to be asked.
    pub async fn plan<'f>(&self, findings: impl Iterator<Item = &'f Finding>, will_ask: bool) -> Outcome<Plan> {
        let reach = PlanOptions {
            unrecorded: will_ask || self.options.remove_unrecorded,
            irreversible: will_ask || self.options.allow_irreversible,
        };
        Ok(self.reverter(&self.progress()).await?.plan(&self.read.stack, findings, reach).await?)
    }

    pub async fn show(&self, plan: &Plan) -> Outcome<()> {
        let mut top = self.described()?.clone();
        if let Some(root) = top.root.as_ref().filter(|_| !plan.refused.is_empty()) {
            top = self.run.aws.session().await.region(&root.region).stack(&root.id).await?.unwrap_or(top);
        }
        let change_set =
            &ChangeSet { parameters: top.parameter_names().map(str::to_owned).collect(), stack: top.info.id };
        let (stack, verbose) = (&self.read.stack.info.id, self.options.decision.verbose);
        self.run.console.say(Planned { plan, stack, change_set, verbose });
        Ok(())
    }

    /// So that nobody makes a choice that is then refused.
    pub async fn ensure_writable(&self) -> Outcome<()> {
        Ok(self.reverter(&self.progress()).await?.writable().await.map(drop)?)
    }

    pub async fn confirm_and_apply(&self, chosen: &[Op], element: &mut Reverted) -> Outcome<Exit> {
        let question =
            format!("Apply {} revert op(s) to {}? This WRITES to AWS.", chosen.len(), self.read.stack.info.id.name);
        if chosen.is_empty() || !prompt::confirm(&question)? {
            self.run.say(self.read, "nothing was written");
            element.aborted = true;
            return Ok(Exit::Success);
        }
        let (irreversible, others): (Vec<Op>, Vec<Op>) =
            chosen.iter().cloned().partition(|op| op.irreversible.is_some());
        if irreversible.is_empty() || self.options.allow_irreversible || self.confirm_irreversible(&irreversible)? {
            return self.apply(chosen, chosen, element).await;
        }
        self.run.say(self.read, &format!("{} op(s) that cannot be undone are left out", irreversible.len()));
        self.apply(chosen, &others, element).await
    }

    fn confirm_irreversible(&self, ops: &[Op]) -> Outcome<bool> {
        for (op, kind) in ops.iter().filter_map(|op| Some((op, op.irreversible?))) {
            self.run
                .console
                .say(TerminalSafe(&format!("  {}: {kind}", op.finding.label(&self.read.stack.info.id.name))));
        }
        Ok(prompt::confirm(&format!("These {} op(s) CANNOT BE UNDONE. Apply them too?", ops.len()))?)
    }

    /// Writes the `allowed` ops. The revert is whole only if all the `chosen` ones are settled.
    async fn apply(&self, chosen: &[Op], allowed: &[Op], element: &mut Reverted) -> Outcome<Exit> {
        let (progress, attribution) = (self.progress(), self.run.attribution(self.read, &self.options.decision).await?);
        let done = self.reverter(&progress).await?.apply(allowed, attribution).await?;
        self.run.console.end_progress();
        (element.reverted, element.failed) = (done.reverted, done.failed);
        let mut errors = progress.errors.take();
        let exit = match done.after {
            Ok(mut result) => {
                element.unchecked = result.unchecked();
                result.keep_unchecked_from(self.before);
                self.verdict(&result, chosen, &done.unconverged)
            }
            Err(error) => {
                errors.push(format!("the result could not be verified: {error}"));
                self.run.console.error(&format!("{}: {}", element.stack, errors[errors.len() - 1]))
            }
        };
        element.error = Some(errors.join("; ")).filter(|_| done.failed > 0 || exit == Exit::Error);
        Ok(if done.failed > 0 { Exit::Error } else { exit })
    }

    fn is_unwanted(&self, finding: &Finding) -> bool {
        (finding.is_confirmed() || self.options.remove_unrecorded) && self.options.decision.findings.admits(finding)
    }

    fn verdict(&self, result: &Scan, chosen: &[Op], unconverged: &[Finding]) -> Exit {
        let name = &result.target.name;
        let left = result.open().filter(|it| self.is_unwanted(it) || chosen.iter().any(|op| op.finding.id == it.id));
        let described = |finding: &Finding| {
            let why = match () {
                () if result.findings.iter().any(|gap| gap.is_coverage_gap() && gap.hides(finding)) => {
                    " (it could not be read again)"
                }
                () if unconverged.iter().any(|it| it.id == finding.id) => {
                    " (AWS accepted the write, and the value has not come back)"
                }
                () => "",
            };
            format!("{}{why}", finding.label(name))
        };
        let remaining: Vec<String> = left.map(described).collect();
        if remaining.is_empty() {
            let unchecked = result.unchecked();
            let verdict = match () {
                () if unchecked > 0 => {
                    format!("what was read is settled, but {unchecked} resource(s) could not be checked")
                }
                () if !self.options.decision.findings.ids.is_empty() => "what was named is settled".to_owned(),
                () if result.findings.iter().any(Finding::is_coverage_gap) => {
                    "what could be compared is settled; `check` names the gaps".to_owned()
                }
                () => "CLEAN after revert".to_owned(),
            };
            self.run.console.say(TerminalSafe(&format!("{name}: {verdict}.")));
            return if unchecked > 0 { Exit::Findings } else { Exit::Success };
        }
        self.run.console.say(TerminalSafe(&format!("{name}: {} drift(s) remain after revert.", remaining.len())));
        remaining.iter().for_each(|line| self.run.console.say(TerminalSafe(&format!("  {line}"))));
        Exit::Findings
    }

    fn progress(&self) -> ConsoleProgress<'_> {
        ConsoleProgress {
            console: self.run.console,
            stack_name: &self.read.stack.info.id.name,
            errors: RefCell::default(),
        }
    }

    async fn reverter<'r>(&'r self, progress: &'r ConsoleProgress<'r>) -> Outcome<Reverter<'r>> {
        Ok(Reverter {
            checker: self.run.checker,
            session: self.run.aws.session().await,
            described: self.described()?,
            options: self.options.selection.read_options(),
            local: self.read.local.as_ref().map(|file| &file.local),
            force: self.options.force,
            wait: self.options.wait.unwrap_or_default(),
            progress: self.run.console as &dyn Progress,
            observer: progress,
        })
    }
}

struct ConsoleProgress<'a> {
    console: &'a Console,
    stack_name: &'a str,
    errors: RefCell<Vec<String>>,
}

impl RevertProgress for ConsoleProgress<'_> {
    fn saved(&self, place: &str) {
        self.console.end_progress();
        self.console.say(TerminalSafe(&format!("  saved what will be overwritten to {place}")));
    }

    fn waiting(&self, resource: &Finding, why: &str) {
        self.console.note(&format!("{} is busy, so trying again ({why})", resource.resource.label(self.stack_name)));
    }

    fn written(&self, resource: &Finding) {
        self.console.say(TerminalSafe(&format!("  reverted: {}", resource.resource.label(self.stack_name))));
    }

    fn failed(&self, resource: &Finding, why: &str) {
        let message = format!("{}: {why}", resource.resource.label(self.stack_name));
        self.console.error(&message);
        self.errors.borrow_mut().push(message);
    }

    fn verifying(&self, resources: usize) {
        self.console.say(format_args!("\nverifying convergence (re-reading {resources} resource(s))..."));
    }
}
