//! A revert's plan, for a terminal.

use std::fmt::{self, Display, Formatter};

use driftfold_drift::revert::{Action, Op, Plan};
use driftfold_model::text::TerminalSafe;
use driftfold_model::{StackId, Tier};

use crate::text::{BOLD, shortened};

/// How many findings are named for each reason, without `--verbose`.
const MAX_NAMED: usize = 3;

pub struct Planned<'a> {
    pub plan: &'a Plan,
    pub stack: &'a StackId,
    pub change_set: &'a ChangeSet,
    pub verbose: bool,
}

/// The stack that a `REVERT_DRIFT` change set would be made on: for a nested stack, its root.
pub struct ChangeSet {
    pub stack: StackId,
    pub parameters: Vec<String>,
}

/// `-> 60 (declared)`, and the like.
pub fn outcome(op: &Op, verbose: bool) -> String {
    let why = match (op.finding.tier(), &op.action) {
        (Tier::Declared, _) => "declared",
        (_, Action::Set(_)) if op.finding.desired().is_none() => "the stack's tag",
        (_, Action::Set(_)) => "recorded",
        (Tier::Added, _) => "added, not in baseline",
        _ => "undeclared, not in baseline",
    };
    match &op.action {
        Action::Set(value) => format!("-> {} ({why})", shortened(value, verbose)),
        Action::Reset(value) => format!("-> remove, by writing {} ({why})", shortened(value, verbose)),
        Action::Remove => format!("-> remove ({why})"),
        Action::Delete => format!("-> DELETE the resource ({why})"),
    }
}

impl Display for Planned<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{BOLD}=== revert: {} ==={BOLD:#}", TerminalSafe(&self.stack.label()))?;
        for change in &self.plan.changes {
            let resource = change.resource();
            writeln!(
                out,
                "\n  {} ({})",
                TerminalSafe(resource.resource.label(&self.stack.name)),
                TerminalSafe(&resource.resource.resource_type)
            )?;
            for op in &change.ops {
                let warning = op.irreversible.map(|kind| format!("; this {kind}, and cannot be undone"));
                let line =
                    format!("{} {}{}", op.finding.full_path(), outcome(op, self.verbose), warning.unwrap_or_default());
                writeln!(out, "    - {}", TerminalSafe(line.trim_start_matches(" -> ")))?;
            }
        }
        if !self.plan.refused.is_empty() {
            self.refusals(out)?;
        }
        Ok(())
    }
}

impl Planned<'_> {
    fn refusals(&self, out: &mut Formatter) -> fmt::Result {
        let refused = &self.plan.refused;
        writeln!(out, "\n{BOLD}[Not revertable: {}]{BOLD:#}", refused.len())?;
        let firsts = refused.iter().enumerate().filter(|(at, (_, why))| !refused[..*at].iter().any(|it| it.1 == *why));
        for (_, (_, reason)) in firsts {
            let findings: Vec<_> = refused.iter().filter(|(_, why)| why == reason).map(|(it, _)| it).collect();
            let named = if self.verbose || reason.irreversible().is_some() {
                findings.len()
            } else {
                findings.len().min(MAX_NAMED)
            };
            writeln!(out, "  {}:", TerminalSafe(&reason.to_string()))?;
            for finding in &findings[..named] {
                writeln!(
                    out,
                    "    - {} ({})",
                    TerminalSafe(&finding.label(&self.stack.name)),
                    TerminalSafe(&finding.resource.resource_type)
                )?;
            }
            if named < findings.len() {
                writeln!(out, "    and {} more (--verbose lists them)", findings.len() - named)?;
            }
        }
        if refused.iter().any(|(finding, why)| why.suits_a_change_set(finding)) {
            writeln!(
                out,
                "\nCloudFormation can restore what the template declares. Review this change set, and then execute it:"
            )?;
            writeln!(out, "  {}", TerminalSafe(&self.change_set.to_string()))?;
        }
        Ok(())
    }
}

impl Display for ChangeSet {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let StackId { name, region, .. } = &self.stack;
        write!(out, "aws cloudformation create-change-set --stack-name {} --region {}", word(name), word(region))?;
        write!(out, " --change-set-name revert-drift --deployment-mode REVERT_DRIFT --use-previous-template")?;
        write!(out, " --include-nested-stacks --capabilities CAPABILITY_NAMED_IAM CAPABILITY_AUTO_EXPAND")?;
        if !self.parameters.is_empty() {
            write!(out, " --parameters")?;
        }
        self.parameters
            .iter()
            .try_for_each(|key| write!(out, " {}", word(&format!("ParameterKey={key},UsePreviousValue=true"))))
    }
}

/// One word, to a POSIX shell.
fn word(text: &str) -> String {
    match text.chars().all(|c| c.is_ascii_alphanumeric() || "-_=,".contains(c)) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
