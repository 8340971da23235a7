//! Carries out a revert: makes sure that the plan still holds, saves what it overwrites, writes, and reads again.

mod planning;
mod writing;

use std::time::Duration;

use chrono::Utc;
use driftfold_aws::{DescribedStack, Progress, ReadOptions, Session, WriteOutcome};
use driftfold_cloudformation::Local;
use driftfold_drift::revert::{Change, Op, Plan};
use driftfold_drift::{Baseline, Stack};
use driftfold_model::status::StatusGroup;
use driftfold_model::{Attribution, Finding, Scan, Trigger};
use driftfold_tracking::history::{Entry, Event};

pub use self::planning::PlanOptions;
use self::writing::{Writer, is_left_to_a_read};
use crate::check::Checker;
use crate::error::Error;

/// A read just after a write may still give the old value.
const SETTLING_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];

/// Hears of a revert as it goes, so that an interruption leaves an account of it.
pub trait RevertProgress {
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
    pub observer: &'a dyn RevertProgress,
}

/// The counts are of resources.
pub struct Reverted {
    pub reverted: usize,
    pub failed: usize,
    /// What was written without complaint, and is not seen to be as it should.
    pub unconverged: Vec<Finding>,
    /// The check that was made last.
    pub after: Result<Scan, Error>,
}

impl Reverter<'_> {
    /// An error means that nothing was written.
    pub async fn apply(&self, chosen: &[Op], attribution: Attribution) -> Result<Reverted, Error> {
        let described = self.writable().await?;
        let (stack, baseline, result) = self.read(&described).await?;
        let standing = |finding: &&Finding| chosen.iter().any(|op| op.finding.is_same_as(finding));
        let findings: Vec<Finding> = result.open().filter(standing).cloned().collect();
        let owners = self.checker.owners(self.session, &described, &findings).await;
        let writer = Writer::new(self, stack, baseline, owners, &result);
        let (mut plan, mut moved) = self.plan_again(&writer, chosen, findings, &result);
        moved.extend(self.back_up(&writer, &mut plan).await);
        if plan.changes.is_empty() {
            return Ok(Reverted { reverted: 0, failed: moved.len(), unconverged: Vec::new(), after: Ok(result) });
        }
        self.writable().await?;
        let event = Event::Revert { ops: plan.ops().cloned().collect() };
        let entry = Entry { target: result.target.clone(), attribution, event };
        self.observer.saved(&self.checker.store.add_history(&entry).await?);

        let outcomes = writer.write_all(&plan).await;
        let sent: Vec<&Change> = outcomes
            .iter()
            .filter(|(_, it)| it.as_ref().err().is_none_or(|error| error.outcome == WriteOutcome::Unknown))
            .map(|(it, _)| *it)
            .collect();
        self.observer.verifying(sent.len());
        let after = self.verify(&described, &sent).await;
        let remains = |op: &&Op| after.as_ref().map_or(true, |result| remains(op, result));
        let (mut reverted, mut failed, mut unconverged) = (0, moved.len(), Vec::new());
        for (change, outcome) in &outcomes {
            let left: Vec<Finding> = change.ops.iter().filter(remains).map(|op| op.finding.clone()).collect();
            match outcome {
                Err(error) if is_left_to_a_read(change, error) && left.is_empty() => {
                    self.observer.written(change.resource())
                }
                Ok(()) => unconverged.extend(left),
                Err(_) => {
                    failed += usize::from(!moved.contains(&change.resource().resource.logical_id));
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

    async fn read(&self, described: &DescribedStack) -> Result<(Stack, Option<Baseline>, Scan), Error> {
        let (checker, started) = (self.checker, Utc::now());
        let stack = checker.read_live(self.session, described, self.options.into(), self.local, self.progress).await?;
        let baseline = checker.baseline(&stack).await?;
        let result = checker.check_against(&stack, baseline.as_ref(), Trigger::Manual, started);
        Ok((stack, baseline, result))
    }

    /// Only what was agreed to is written. Also returns the resources of which something has moved since.
    fn plan_again(
        &self,
        writer: &Writer,
        chosen: &[Op],
        mut findings: Vec<Finding>,
        now: &Scan,
    ) -> (Plan, Vec<String>) {
        let draft = writer.plan(&findings);
        let agreed: Vec<&Op> = draft.ops().filter(|op| chosen.iter().any(|it| it.covers(op))).collect();
        findings.retain(|finding| agreed.iter().any(|op| op.finding.id == finding.id));
        let plan = writer.plan(&findings);
        let mut moved = Vec::new();
        for op in chosen.iter().filter(|op| remains(op, now) && !plan.ops().any(|it| it.finding.id == op.finding.id)) {
            let gap = now.findings.iter().find(|gap| gap.is_coverage_gap() && gap.hides(&op.finding));
            let refusal = draft.refused.iter().chain(&plan.refused).find(|(it, _)| it.id == op.finding.id);
            let why = match (gap, refusal) {
                (Some(gap), _) => {
                    format!(
                        "it could not be read again ({}); run revert again",
                        gap.note.as_deref().unwrap_or_default()
                    )
                }
                (None, Some((_, refusal))) => refusal.to_string(),
                (None, None) => "it has moved since the plan was made; run revert again".to_owned(),
            };
            let label = op.finding.label(&now.target.name);
            self.observer.failed(&op.finding, &format!("{label} was left alone, as {why}"));
            moved.extend(Some(op.finding.resource.logical_id.clone()).filter(|id| !moved.contains(id)));
        }
        (plan, moved)
    }

    /// Gives each deletion its backup. One that gets none leaves the plan, and its resource is returned.
    async fn back_up(&self, writer: &Writer<'_>, plan: &mut Plan) -> Vec<String> {
        let mut unsaved = Vec::new();
        for change in plan.changes.iter_mut().filter(|change| change.is_deletion()) {
            match writer.refresh(change.resource()).await {
                Ok(backup) => change.ops[0].backup = backup,
                Err(why) => {
                    self.observer.failed(change.resource(), &format!("it was not deleted, as {why}"));
                    unsaved.push(change.resource().resource.logical_id.clone());
                }
            }
        }
        plan.changes.retain(|change| !change.is_deletion() || change.ops[0].backup.is_some());
        unsaved
    }

    async fn verify(&self, described: &DescribedStack, sent: &[&Change]) -> Result<Scan, Error> {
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

/// A failed read does not show that a finding is gone.
fn remains(op: &Op, result: &Scan) -> bool {
    result.open().any(|now| now.id == op.finding.id) || result.findings.iter().any(|gap| gap.hides(&op.finding))
}
