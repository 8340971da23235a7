//! Recording.

use chrono::{DateTime, Utc};
use driftfold_drift::record::{Proposal, ProposalKind, Recording};
use driftfold_drift::{Baseline, Stack};
use driftfold_model::{Attribution, Finding, Target};
use driftfold_tracking::history::{Entry, Event};

use crate::check::Checker;
use crate::error::Error;

impl Checker<'_> {
    /// What differs from the baseline, for someone to choose from.
    pub async fn proposals(&self, stack: &Stack) -> Result<Vec<Proposal>, Error> {
        let baseline = self.baseline(stack).await?;
        Ok(Baseline::proposals(stack, baseline.as_ref(), &*self.ignore_rules()))
    }

    /// Returns whether anything was written. `read_at` is when the reads of the stack began.
    ///
    /// The baseline is worked out again on each try, so a record that raced with another builds on it. What the other
    /// one has accepted since our read is newer than ours, and stays.
    pub async fn record(
        &self,
        stack: &Stack,
        read_at: DateTime<Utc>,
        chosen: &[Finding],
        attribution: &Attribution,
    ) -> Result<(bool, Recording), Error> {
        if stack.holds_masks() && !self.store.adopt_key(stack.secret_table.key()) {
            return Err(Error::OtherMaskKey);
        }
        let inherited = match self.store.load::<Baseline>(&stack.info.id).await? {
            None => self.inherited_baseline(stack).await?,
            Some(ours) if ours.is_of(&stack.info.id) => None,
            Some(void) => {
                self.store.archive(&void).await?;
                None
            }
        };
        if let Some(unread) = inherited.as_ref().and_then(|theirs| theirs.first_unread(stack)) {
            return Err(Error::WouldLoseInherited(unread.to_owned()));
        }
        let inherited = inherited.map(|theirs| theirs.for_stack(stack));
        let update = self.store.update(&stack.info.id, |ours: Option<Baseline>| {
            let is_newer = |proposal: &Proposal| {
                let accepted = ours.as_ref().and_then(|ours| ours.attribution_of(&proposal.finding));
                proposal.kind != ProposalKind::New && accepted.is_some_and(|other| other.at > read_at)
            };
            let accepts = |it: &Proposal| chosen.iter().any(|seen| seen.is_same_as(&it.finding)) && !is_newer(it);
            let previous = ours.as_ref().or(inherited.as_ref());
            let recording = Baseline::record(stack, previous, &*self.ignore_rules(), &accepts, attribution);
            let is_news = ours.is_none_or(|ours| recording.baseline.differs_from(&ours));
            (is_news.then(|| recording.baseline.clone()), (is_news, recording))
        });
        let (wrote, recording) = update.await?;
        if wrote {
            let findings = recording.accepted.iter().map(|proposal| proposal.finding.clone()).collect();
            self.remember(stack, attribution, Event::Record { findings }).await?;
        }
        Ok((wrote, recording))
    }

    async fn remember(&self, stack: &Stack, attribution: &Attribution, event: Event) -> Result<(), Error> {
        let entry = Entry { target: Target::from(&stack.info.id), attribution: attribution.clone(), event };
        self.store.add_history(&entry).await.map(drop).map_err(Error::NotInHistory)
    }
}
