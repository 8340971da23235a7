//! After a write, only what the calls name is read.

use driftfold_aws::{DescribedStack, Focus, ReadCheckpoint, ReadPlan, Session};
use driftfold_drift::{Baseline, Stack};
use driftfold_model::FindingKind;
use driftfold_tracking::trail;

use super::StackCheck;
use super::routine::is_settled;
use crate::check::Checker;
use crate::error::Error;
use crate::service::StoredScan;
use crate::service::changes::Changes;

impl StackCheck<'_> {
    /// `None` when the whole stack is to be read.
    pub(super) async fn read_what_changed(
        self,
        checker: &Checker<'_>,
        session: &Session,
        described: &DescribedStack,
    ) -> Result<Option<Stack>, Error> {
        let (id, store) = (&described.info.id, &self.hub.store);
        let Some(since) = self.request.calls_from.filter(|_| self.request.redos == 0) else { return Ok(None) };
        let (changes, baseline, stored, recalled) = tokio::join!(
            store.load::<Changes>(id),
            store.load::<Baseline>(id),
            store.load::<StoredScan>(id),
            self.recall(described)
        );
        let (baseline, calls) = (baseline?, changes.ok().flatten().and_then(|it| it.noted_since(since)));
        let last = stored?.map(|it| it.state).filter(|last| is_settled(described, last, baseline.as_ref()));
        let Some((calls, last)) = calls.zip(last) else { return Ok(None) };
        let choose = |stack: &Stack| trail::named_in(stack, baseline.as_ref(), &calls);
        let plan = ReadPlan {
            options: self.stack_checker.options,
            checkpoint: ReadCheckpoint { stop_at: Some(self.stop_at), ..ReadCheckpoint::default() },
            focus: Focus::ChosenBy(&choose),
            resolved: recalled.and_then(|it| it.resolved),
        };
        let stack = checker.read_live(session, described, plan, None, &()).await?;
        // A resource may take others with it when it goes.
        let was_gone =
            |id: &str| last.scan.findings.iter().any(|it| it.owner() == id && it.kind == FindingKind::Deleted);
        let is_newly_gone =
            stack.judged().any(|it| (it.read.deleted || it.read.not_found) && !was_gone(&it.logical_id));
        Ok((stack.focus.is_none() || !(is_newly_gone || self.should_carry_on())).then_some(stack))
    }
}
