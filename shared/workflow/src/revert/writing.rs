//! Writes the agreed changes. Each write is planned anew, from a read of its resource that is made just before it.

use std::cell::RefCell;

use chrono::Utc;
use driftfold_aws::{BusyRetry, WriteError, WriteOutcome, Writing, read_again};
use driftfold_drift::revert::{Backup, Change, Op, Owners, Plan, Planner, Reread, Write, holds_nothing_new, shows_in};
use driftfold_drift::{Baseline, Stack};
use driftfold_model::{Finding, Scan, Trigger};

use super::Reverter;

const MOVED: &str = "it has moved since the plan was made";

/// One run of writes to a stack.
pub(super) struct Writer<'a> {
    reverter: &'a Reverter<'a>,
    /// Each new read of a resource replaces the one before.
    stack: RefCell<Stack>,
    baseline: Option<Baseline>,
    owners: Owners,
    /// The check whose values the history saves.
    before: &'a Scan,
    /// The ops that have reached AWS, in whole or in part.
    sent: RefCell<Vec<Op>>,
}

pub(super) type Outcome<'p> = (&'p Change, Result<(), WriteError>);

impl<'a> Writer<'a> {
    pub fn new(
        reverter: &'a Reverter<'a>,
        stack: Stack,
        baseline: Option<Baseline>,
        owners: Owners,
        before: &'a Scan,
    ) -> Self {
        Self { reverter, stack: stack.into(), baseline, owners, before, sent: RefCell::default() }
    }

    /// Consent is settled by comparing its ops with those that were agreed to.
    pub fn plan(&self, findings: &[Finding]) -> Plan {
        let (stack, ignore) = (&self.stack.borrow(), &self.reverter.checker.ignore_rules());
        let (baseline, owners) = (self.baseline.as_ref(), &self.owners);
        Planner { stack, baseline, ignore: &**ignore, owners, allow_irreversible: true }.plan(findings)
    }

    /// Reads the finding's resource. An added one gives its backup, unless it is gone.
    pub async fn refresh(&self, finding: &Finding) -> Result<Option<Backup>, String> {
        let Reverter { session, described, checker, options, .. } = self.reverter;
        let wanted = Reread::of(&self.stack.borrow(), finding).ok_or("it could not be read again")?;
        match read_again(session, described, &checker.catalog, *options, wanted).await {
            Ok(fresh) => Ok(self.stack.borrow_mut().merge_fresh(finding, fresh)),
            Err(gap) => Err(self.stack.borrow().secret_table.scrub(&format!("it could not be read again ({gap})"))),
        }
    }

    /// One added resource may hold on to another, so a refused deletion is tried again while others go through.
    pub async fn write_all<'p>(&self, plan: &'p Plan) -> Vec<Outcome<'p>> {
        let (mut outcomes, mut due) = (Vec::new(), Vec::from_iter(&plan.changes));
        while !due.is_empty() {
            let (mut refused, mut has_deleted_since) = (Vec::new(), false);
            for change in std::mem::take(&mut due) {
                match self.write(change).await {
                    Err(error) if change.is_deletion() && error.outcome == WriteOutcome::Failed => {
                        refused.push((change, Err(error)))
                    }
                    outcome => {
                        has_deleted_since |= change.is_deletion() && outcome.is_ok() && !refused.is_empty();
                        outcomes.push(self.told(change, outcome));
                    }
                }
            }
            match has_deleted_since {
                true => due.extend(refused.into_iter().map(|(change, _)| change)),
                false => outcomes.extend(refused.into_iter().map(|(change, outcome)| self.told(change, outcome))),
            }
        }
        outcomes
    }

    async fn write(&self, agreed: &Change) -> Result<(), WriteError> {
        let (mut pending, mut retry) = (Vec::from_iter(&agreed.ops), BusyRetry::new(self.reverter.wait));
        while !pending.is_empty() {
            let Some(change) = self.plan_next(agreed, &pending).await.map_err(WriteError::failed)? else { break };
            let (ops, writes) = change.first_step();
            match self.perform(agreed, writes).await {
                Err(why) if retry.wait_after(&why).await => self.tell_of_waiting(agreed, &why),
                Err(error) if error.outcome != WriteOutcome::Unknown => return Err(error),
                outcome => {
                    self.sent.borrow_mut().extend_from_slice(ops);
                    pending.retain(|op| !ops.iter().any(|sent| sent.finding.id == op.finding.id));
                    outcome?;
                }
            }
        }
        Ok(())
    }

    /// `None` when nothing is left to write.
    async fn plan_next(&self, agreed: &Change, pending: &[&Op]) -> Result<Option<Change>, String> {
        let mut open = self.open_unless_moved(agreed, pending, false).await?;
        open.retain(|finding| pending.iter().any(|op| op.finding.id == finding.id));
        let mut plan = self.plan(&open);
        match plan.refused.first() {
            Some((_, refusal)) => Err(left_alone(&refusal.to_string())),
            None if plan.ops().all(|op| pending.iter().any(|it| it.covers(op))) => Ok(plan.changes.pop()),
            None => Err(left_alone(MOVED)),
        }
    }

    /// Reads the resource, and returns its drift. `is_half_done` says that a writer has made some of its calls.
    async fn open_unless_moved(
        &self,
        agreed: &Change,
        pending: &[&Op],
        is_half_done: bool,
    ) -> Result<Vec<Finding>, String> {
        let resource = agreed.resource();
        self.reverter.writable().await.map_err(|error| error.to_string())?;
        let backup = self.refresh(resource).await.map_err(|why| left_alone(&why))?;
        let saved = agreed.ops[0].backup.as_ref();
        if saved.zip(backup).is_some_and(|(saved, now)| saved.details != now.details) {
            return Err(left_alone(MOVED));
        }
        let (stack, sent) = (self.stack.borrow(), self.sent.borrow());
        let now = self.reverter.checker.check_against(&stack, self.baseline.as_ref(), Trigger::Manual, Utc::now());
        let mut gaps = now.findings.iter().filter(|finding| finding.is_coverage_gap());
        if let Some(gap) = gaps.find(|gap| pending.iter().any(|op| gap.hides(&op.finding))) {
            return Err(left_alone(&format!(
                "it could not be read again ({})",
                gap.note.as_deref().unwrap_or_default()
            )));
        }
        let has_begun = pending.len() < agreed.ops.len();
        let is_reached = is_half_done || has_begun || sent.iter().any(|op| shows_in(&stack, &op.finding, resource));
        let is_as_expected = |finding: &Finding| {
            // A write may have effects of its own, which are no reason to hold up the resource's next one.
            let is_side_effect = has_begun && !pending.iter().any(|op| op.finding.id == finding.id);
            self.before.open().any(|then| then.is_same_as(finding))
                || is_side_effect
                || is_reached && holds_nothing_new(finding, agreed.ops.iter().chain(sent.iter()))
        };
        let is_of_resource = |it: &&Finding| {
            it.resource.logical_id == resource.resource.logical_id
                && it.resource.resource_type == resource.resource.resource_type
        };
        let open: Vec<Finding> = now.open().filter(is_of_resource).cloned().collect();
        if open.iter().all(is_as_expected) { Ok(open) } else { Err(left_alone(MOVED)) }
    }

    async fn perform(&self, agreed: &Change, writes: &[Write]) -> Result<(), WriteError> {
        let Reverter { session, described, wait, .. } = self.reverter;
        let before_retry = async |why: &WriteError| {
            self.tell_of_waiting(agreed, why);
            let checked = self.open_unless_moved(agreed, &Vec::from_iter(&agreed.ops), true).await;
            checked.map(drop).map_err(|why| format!("its write stopped half way, and then {why}"))
        };
        let writing = Writing { session, region: &described.info.id.region, wait: *wait, before_retry };
        for write in writes {
            writing.perform(&agreed.resource().resource.resource_type, write).await?;
        }
        Ok(())
    }

    fn tell_of_waiting(&self, change: &Change, why: &WriteError) {
        self.reverter.observer.waiting(change.resource(), &self.in_words(why, change));
    }

    fn told<'p>(&self, change: &'p Change, outcome: Result<(), WriteError>) -> Outcome<'p> {
        let Reverter { observer, wait, .. } = self.reverter;
        let Err(error) = &outcome else {
            observer.written(change.resource());
            return (change, outcome);
        };
        let next = match error.outcome {
            WriteOutcome::Failed => "",
            WriteOutcome::Busy if wait.is_zero() => "; it is busy, so pass --wait to keep trying",
            WriteOutcome::Busy => "; it was still busy when --wait ran out",
            WriteOutcome::Unknown if is_left_to_a_read(change, error) => {
                "; it was not sent again, and the next read decides"
            }
            WriteOutcome::Unknown => "; it was not sent again, and may be half done, so check the resource",
        };
        observer.failed(change.resource(), &format!("{}{next}", self.in_words(error, change)));
        (change, outcome)
    }

    /// Of a write to a secret, AWS may quote a new value that we have never seen, and so cannot mask.
    fn in_words(&self, error: &WriteError, change: &Change) -> String {
        let secret_table = &self.stack.borrow().secret_table;
        let is_secret = |text: &str| secret_table.scrub(text) != text;
        let holds_secret = |write: &Write| matches!(write, Write::Patch { patch, .. } if is_secret(&patch.to_string()));
        secret_table.scrub(&match error.quotation.as_str() {
            "" => error.summary.clone(),
            _ if change.ops.iter().any(|op| op.finding.is_redacted()) || change.writes.iter().any(holds_secret) => {
                format!("{} (AWS's message may quote a secret, so it is left out; CloudTrail has it)", error.summary)
            }
            quotation => format!("{}: {quotation}", error.summary),
        })
    }
}

fn left_alone(why: &str) -> String {
    format!("it was left alone, as {why}; run revert again")
}

/// One Cloud Control request has worked if its findings are gone. A writer may have had more to do.
pub(super) fn is_left_to_a_read(change: &Change, error: &WriteError) -> bool {
    error.outcome == WriteOutcome::Unknown && matches!(change.writes[..], [Write::Patch { .. } | Write::Delete { .. }])
}
