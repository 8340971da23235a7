//! What `check` offers on a terminal. Each choice runs the same code as the verb of that name.

use driftfold_drift::record::Proposal;
use driftfold_drift::revert::{Op, Plan};
use driftfold_model::{Finding, Scan, Trigger};
use driftfold_report::json::Reverted;
use driftfold_tracking::ignore::is_ignorable;

use super::revert::{self, Reverting};
use super::{Outcome, Run, ignore, record, row};
use crate::args::{Check, Decision, Revert, Selection};
use crate::console::Exit;
use crate::prompt::{self, Row};
use crate::stacks::Read;

const SKIP: &str = "skip";
const RECORD: &str = "record";
const IGNORE: &str = "ignore";
const REVERT: &str = "revert";

#[derive(Clone, Copy)]
enum Choice {
    Nothing,
    Record,
    Revert,
    Ignore,
    PerFinding,
}

pub(super) enum Ending {
    Left { is_drifted: bool },
    Reverted { has_failed: bool },
}

/// Offers again after a record or an ignore, for as long as something is left.
pub(super) async fn offer(run: &Run<'_>, read: &Read, options: &Check) -> Outcome<Ending> {
    let options = Revert {
        decision: Decision { verbose: options.verbose, ..Decision::default() },
        selection: Selection { read_objects: options.source.selection.read_objects, ..Selection::default() },
        ..Revert::default()
    };
    loop {
        let before = &run.checker.check(&read.stack, Trigger::Manual, read.at).await?;
        if before.open().next().is_none() {
            return Ok(Ending::Left { is_drifted: false });
        }
        let proposals = run.checker.proposals(&read.stack).await?;
        let revertable: Vec<Finding> = before.open().filter(|_| read.described.is_some()).cloned().collect();
        let plan = run.checker.draft_plan(&read.stack, &revertable).await?;
        let menu =
            Menu { run, read, before, reverting: Reverting { run, read, before, options: &options }, proposals, plan };
        if let Some(ending) = menu.act().await? {
            return Ok(ending);
        }
    }
}

struct Menu<'a> {
    run: &'a Run<'a>,
    read: &'a Read,
    reverting: Reverting<'a>,
    before: &'a Scan,
    proposals: Vec<Proposal>,
    /// A draft, which decides only what is offered.
    plan: Plan,
}

impl Menu<'_> {
    /// `None` to be offered again.
    async fn act(self) -> Outcome<Option<Ending>> {
        let (run, read) = (self.run, self.read);
        match self.choose()? {
            Choice::Nothing => return Ok(Some(Ending::Left { is_drifted: self.before.drifted() > 0 })),
            Choice::Record => {
                if let Some(chosen) = record::pick(read, self.proposals, false)? {
                    record::record(run, read, &chosen, &Decision::default()).await?;
                }
            }
            Choice::Ignore => {
                if let Some(chosen) =
                    self.candidates()?.map(|findings| ignore::pick(read, findings)).transpose()?.flatten()
                {
                    ignore::ignore(run, read, &chosen, &Decision::default(), None).await?;
                }
            }
            Choice::Revert => {
                let plan = self.reverting.plan(self.before.open(), true).await?;
                self.reverting.show(&plan).await?;
                if plan.changes.is_empty() {
                    return Ok(None);
                }
                self.reverting.ensure_writable().await?;
                if let Some(chosen) = revert::pick(read, &plan)? {
                    return self.revert(&chosen).await;
                }
            }
            Choice::PerFinding => return self.decide_each().await,
        }
        Ok(None)
    }

    fn choose(&self) -> Outcome<Choice> {
        let ignore = format!("Ignore — stop reporting it (writes {})", self.run.checker.store.ignore_file());
        let decidable = self.before.open().filter(|finding| is_ignorable(finding)).count();
        let choices = [
            (Choice::Nothing, true, "Nothing (decide later)"),
            (
                Choice::Record,
                !self.proposals.is_empty(),
                "Record undeclared (live-only) — accept it into the baseline (keeps watching)",
            ),
            (Choice::Revert, !self.plan.changes.is_empty(), "Revert — write the desired values back to AWS"),
            (Choice::Ignore, decidable > 0, &ignore),
            (Choice::PerFinding, decidable > 1, "Decide per finding — assign a different action to each"),
        ];
        let (choices, texts): (Vec<_>, Vec<_>) =
            choices.iter().filter(|it| it.1).map(|(choice, _, text)| (*choice, *text)).unzip();
        let title = format!("{}: drift found — what do you want to do?", self.read.stack.info.id.name);
        let picked = if choices.len() > 1 { prompt::menu(&title, &texts)? } else { None };
        Ok(picked.map_or(Choice::Nothing, |index| choices[index]))
    }

    /// A list never holds a value that the report did not show, unless that is asked for.
    fn candidates(&self) -> Outcome<Option<Vec<Finding>>> {
        let shown: Vec<Finding> = self.before.open().filter(|finding| is_ignorable(finding)).cloned().collect();
        let folded: Vec<&Finding> = self.before.findings.iter().filter(|finding| finding.tier().is_folded()).collect();
        let only = format!("Just the shown drift ({})", shown.len());
        let all = format!("The folded values too ({} more)", folded.len());
        let picked = match folded.is_empty() {
            true => Some(0),
            false if self.reverting.options.decision.verbose => Some(1),
            false => prompt::menu("Which findings do you want to choose from?", &[&only, &all])?,
        };
        Ok(picked
            .map(|index| shown.into_iter().chain(folded.iter().copied().filter(|_| index == 1).cloned()).collect()))
    }

    async fn decide_each(&self) -> Outcome<Option<Ending>> {
        let Some(findings) = self.candidates()? else { return Ok(None) };
        let row = |finding: &Finding| {
            let can_record = self.proposals.iter().any(|proposal| proposal.finding.id == finding.id);
            let can_revert = self.plan.ops().any(|op| op.finding.id == finding.id);
            let choices = [(SKIP, true), (RECORD, can_record), (IGNORE, true), (REVERT, can_revert)];
            Row {
                text: row(self.read, finding),
                choices: choices.iter().filter(|it| it.1).map(|it| it.0).collect(),
                chosen: 0,
            }
        };
        let title = format!("{}: what should be done with each?", self.read.stack.info.id.name);
        let Some(choices) = prompt::actions(&title, findings.iter().map(row).collect())? else { return Ok(None) };
        let [to_record, to_ignore, to_revert] = [RECORD, IGNORE, REVERT].map(|action| {
            findings
                .iter()
                .zip(&choices)
                .filter(|(_, choice)| **choice == action)
                .map(|(it, _)| it.clone())
                .collect::<Vec<_>>()
        });
        if !to_record.is_empty() {
            record::record(self.run, self.read, &to_record, &Decision::default()).await?;
        }
        if !to_ignore.is_empty() {
            ignore::ignore(self.run, self.read, &to_ignore, &Decision::default(), None).await?;
        }
        if to_revert.is_empty() {
            return Ok(None);
        }
        let plan = self.reverting.plan(to_revert.iter(), true).await?;
        self.reverting.show(&plan).await?;
        self.revert(&plan.ops().cloned().collect::<Vec<_>>()).await
    }

    /// `check` fails on an error, but not on drift.
    async fn revert(&self, chosen: &[Op]) -> Outcome<Option<Ending>> {
        let exit = self.reverting.confirm_and_apply(chosen, &mut Reverted::default()).await?;
        Ok(Some(Ending::Reverted { has_failed: exit == Exit::Error }))
    }
}
