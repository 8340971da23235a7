//! Carries out a revert: makes sure that the plan still holds, saves what it overwrites, writes, and reads again.

use std::time::Duration;

use chrono::Utc;
use driftfold_aws::{DescribedStack, Progress, ReadOptions, Session, WriteError, WriteOutcome, Writing};
use driftfold_drift::baseline::Signature;
use driftfold_drift::history::{Entry, Event};
use driftfold_drift::result::Trigger;
use driftfold_drift::revert::{self, Change, Op, Plan, Refusal, Write};
use driftfold_drift::status::StatusGroup;
use driftfold_drift::{Baseline, Finding, Local, Stack, StackResult, Vault};

use crate::{Checker, Error};

/// A read just after a write may still give the old value.
const SETTLING_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];

/// Hears of a revert as it goes, so that an interruption leaves an account of it.
pub trait Witness {
    fn saved(&self, place: &str);
    fn waiting(&self, resource: &Finding, why: &str);
    fn written(&self, resource: &Finding);
    fn failed(&self, resource: &Finding, why: &str);
    fn verifying(&self, resources: usize);
}

pub struct Reverter<'a> {
    pub checker: &'a Checker<'a>,
    pub session: &'a Session,
    /// As it was when the plan was made.
    pub described: &'a DescribedStack,
    pub options: ReadOptions,
    pub local: Option<&'a Local>,
    /// Write even while the stack is in the middle of an operation.
    pub force: bool,
    /// How long a busy resource is waited for.
    pub wait: Duration,
    pub progress: &'a dyn Progress,
    pub witness: &'a dyn Witness,
}

/// The counts are of resources.
pub struct Reverted {
    pub reverted: usize,
    pub failed: usize,
    /// What was written without complaint, and is not seen to be as it should.
    pub unconverged: Vec<Finding>,
    /// The check that was made last.
    pub after: Result<StackResult, Error>,
}

impl Checker<'_> {
    /// Potential drift is in the plan only with `remove_unrecorded`.
    pub async fn plan<'f>(
        &self,
        stack: &Stack,
        findings: impl Iterator<Item = &'f Finding>,
        remove_unrecorded: bool,
    ) -> Result<Plan, Error> {
        let baseline = self.baseline(stack).await?;
        let (wanted, held): (Vec<_>, _) = findings.cloned().partition(|it| remove_unrecorded || !it.unrecorded);
        let mut plan = revert::plan(stack, baseline.as_ref(), &self.ignore_rules(), &wanted);
        plan.refused.extend(held.into_iter().map(|finding| (finding, Refusal::Unrecorded)));
        Ok(plan)
    }
}

impl Reverter<'_> {
    /// An error means that nothing was written.
    pub async fn apply(&self, chosen: &[Op], signature: Signature) -> Result<Reverted, Error> {
        let described = self.writable().await?;
        let (stack, baseline, result) = self.read(&described).await?;
        let (plan, moved) = self.plan_again(chosen, &stack, baseline.as_ref(), &result);
        if plan.changes.is_empty() {
            return Ok(Reverted { reverted: 0, failed: moved.len(), unconverged: Vec::new(), after: Ok(result) });
        }
        self.writable().await?;
        let event = Event::Revert { ops: plan.ops().cloned().collect() };
        self.witness
            .saved(&self.checker.store.add_history(&Entry { stack: stack.info.id.clone(), signature, event }).await?);

        let outcomes = self.write_all(&plan, &stack.vault).await;
        let sent: Vec<&Change> = outcomes
            .iter()
            .filter(|(_, it)| it.as_ref().err().is_none_or(|error| error.outcome == WriteOutcome::Unknown))
            .map(|(it, _)| *it)
            .collect();
        self.witness.verifying(sent.len());
        let after = self.verify(&described, &sent).await;
        let remains = |op: &&Op| after.as_ref().map_or(true, |result| remains(op, result));
        let (mut reverted, mut failed, mut unconverged) = (0, moved.len(), Vec::new());
        for (change, outcome) in &outcomes {
            let left: Vec<Finding> = change.ops.iter().filter(remains).map(|op| op.finding.clone()).collect();
            match outcome {
                Err(error) if is_left_to_a_read(change, error) && left.is_empty() => {
                    self.witness.written(change.resource())
                }
                Ok(()) => unconverged.extend(left),
                Err(_) => {
                    failed += usize::from(!moved.contains(&change.resource().logical_id));
                    continue;
                }
            }
            reverted += 1;
        }
        Ok(Reverted { reverted, failed, unconverged, after })
    }

    /// The stack as it is now, unless a deploy is under way or has come between.
    pub async fn writable(&self) -> Result<DescribedStack, Error> {
        let id = &self.described.info.id;
        let region = self.session.region(&id.region);
        let now = region.stack(&id.id).await?.filter(|now| !now.is_deleted()).ok_or(Error::StackMoved)?;
        if self.force {
            return Ok(now);
        }
        // A nested stack is still itself while its root's deploy is on the way to it.
        let root = match &now.root {
            Some(root) => region.stack(&root.id).await?,
            None => None,
        };
        if let Some(moving) = [&now].into_iter().chain(&root).find(|it| it.status_group() == StatusGroup::Moving) {
            return Err(Error::MidOperation { stack: moving.info.id.name.clone(), status: moving.status().to_owned() });
        }
        if self.described.is_unchanged_in(&now) { Ok(now) } else { Err(Error::StackMoved) }
    }

    async fn read(&self, described: &DescribedStack) -> Result<(Stack, Option<Baseline>, StackResult), Error> {
        let (checker, started) = (self.checker, Utc::now());
        let stack = checker
            .read_live(self.session, described, (self.options, Default::default()), self.local, self.progress)
            .await?;
        let baseline = checker.baseline(&stack).await?;
        let result = checker.check_against(&stack, baseline.as_ref(), Trigger::Manual, started);
        Ok((stack, baseline, result))
    }

    /// Only what was agreed to is written. Also returns the resources of which something has moved since.
    fn plan_again(
        &self,
        chosen: &[Op],
        stack: &Stack,
        baseline: Option<&Baseline>,
        now: &StackResult,
    ) -> (Plan, Vec<String>) {
        let standing = |finding: &&Finding| chosen.iter().any(|op| op.finding.is_same_as(finding));
        let mut findings: Vec<Finding> = now.open().filter(standing).cloned().collect();
        let is_agreed = |op: &Op| chosen.iter().any(|it| it.finding.id == op.finding.id && it.action == op.action);
        let agreed: Vec<Op> = revert::plan(stack, baseline, &self.checker.ignore_rules(), &findings)
            .ops()
            .filter(|op| is_agreed(op))
            .cloned()
            .collect();
        findings.retain(|finding| agreed.iter().any(|op| op.finding.id == finding.id));
        let plan = revert::plan(stack, baseline, &self.checker.ignore_rules(), &findings);
        let mut moved = Vec::new();
        for op in chosen.iter().filter(|op| remains(op, now) && !plan.ops().any(|it| it.finding.id == op.finding.id)) {
            let why = match now.findings.iter().find(|gap| gap.hides(&op.finding)) {
                Some(gap) => format!("it could not be read again ({})", gap.note.as_deref().unwrap_or_default()),
                None => "it has moved since the plan was made".to_owned(),
            };
            let label = op.finding.label(&stack.info.id.name);
            self.witness.failed(&op.finding, &format!("{label} was left alone, as {why}; run revert again"));
            moved.extend(Some(op.finding.logical_id.clone()).filter(|id| !moved.contains(id)));
        }
        (plan, moved)
    }

    /// One added resource may hold on to another, so a refused deletion is tried again while others go through.
    async fn write_all<'p>(&self, plan: &'p Plan, vault: &Vault) -> Vec<(&'p Change, Result<(), WriteError>)> {
        let (mut outcomes, mut due) = (Vec::new(), Vec::from_iter(&plan.changes));
        while !due.is_empty() {
            let (mut refused, mut has_deleted_since) = (Vec::new(), false);
            for change in std::mem::take(&mut due) {
                match self.write(change, vault).await {
                    Err(error) if change.is_deletion() && error.outcome == WriteOutcome::Failed => {
                        refused.push((change, Err(error)))
                    }
                    outcome => {
                        has_deleted_since |= change.is_deletion() && outcome.is_ok() && !refused.is_empty();
                        outcomes.push(self.told(change, outcome, vault));
                    }
                }
            }
            match has_deleted_since {
                true => due.extend(refused.into_iter().map(|(change, _)| change)),
                false => {
                    outcomes.extend(refused.into_iter().map(|(change, outcome)| self.told(change, outcome, vault)))
                }
            }
        }
        outcomes
    }

    async fn write(&self, change: &Change, vault: &Vault) -> Result<(), WriteError> {
        let resource = change.resource();
        let is_writable = async || self.writable().await.map(drop).map_err(|error| error.to_string());
        let before_retry = async |why: &WriteError| {
            self.witness.waiting(resource, &in_words(why, change, vault));
            is_writable().await
        };
        let writing =
            Writing { session: self.session, region: &self.described.info.id.region, wait: self.wait, before_retry };
        is_writable().await.map_err(WriteError::failed)?;
        for write in &change.writes {
            writing.perform(&resource.resource_type, write).await?;
        }
        Ok(())
    }

    fn told<'p>(
        &self,
        change: &'p Change,
        outcome: Result<(), WriteError>,
        vault: &Vault,
    ) -> (&'p Change, Result<(), WriteError>) {
        let Err(error) = &outcome else {
            self.witness.written(change.resource());
            return (change, outcome);
        };
        let next = match error.outcome {
            WriteOutcome::Failed => "",
            WriteOutcome::Busy if self.wait.is_zero() => "; it is busy, so pass --wait to keep trying",
            WriteOutcome::Busy => "; it was still busy when --wait ran out",
            WriteOutcome::Unknown if is_left_to_a_read(change, error) => {
                "; it was not sent again, and the next read decides"
            }
            WriteOutcome::Unknown => "; it was not sent again, and may be half done, so check the resource",
        };
        self.witness.failed(change.resource(), &format!("{}{next}", in_words(error, change, vault)));
        (change, outcome)
    }

    async fn verify(&self, described: &DescribedStack, sent: &[&Change]) -> Result<StackResult, Error> {
        let mut pauses = SETTLING_PAUSES.into_iter();
        loop {
            let (.., result) = self.read(described).await?;
            match pauses.next().filter(|_| sent.iter().flat_map(|change| &change.ops).any(|op| remains(op, &result))) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Ok(result),
            }
        }
    }
}

/// One Cloud Control request has worked if its findings are gone. A writer may have had more to do.
fn is_left_to_a_read(change: &Change, error: &WriteError) -> bool {
    error.outcome == WriteOutcome::Unknown && matches!(change.writes[..], [Write::Patch { .. } | Write::Delete { .. }])
}

/// Of a write to a secret, AWS may quote a new value that we have never seen, and so cannot mask.
fn in_words(error: &WriteError, change: &Change, vault: &Vault) -> String {
    let is_secret = |text: &str| vault.scrub(text) != text;
    let holds_secret = |write: &Write| matches!(write, Write::Patch { patch, .. } if is_secret(&patch.to_string()));
    vault.scrub(&match error.quotation.as_str() {
        "" => error.summary.clone(),
        _ if change.ops.iter().any(|op| op.finding.redacted) || change.writes.iter().any(holds_secret) => {
            format!("{} (AWS's message may quote a secret, so it is left out; CloudTrail has it)", error.summary)
        }
        quotation => format!("{}: {quotation}", error.summary),
    })
}

/// A failed read does not show that a finding is gone.
fn remains(op: &Op, result: &StackResult) -> bool {
    result.open().any(|now| now.id == op.finding.id) || result.findings.iter().any(|gap| gap.hides(&op.finding))
}
