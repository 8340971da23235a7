//! Which of a check's findings get an actor.

use std::collections::{HashMap, HashSet};

use driftfold_aws::DescribedStack;
use driftfold_model::{Finding, Scan, Trigger};
use driftfold_tracking::lifecycle::TransitionKind;
use driftfold_tracking::{FindingState, Tracker};

use super::{CheckContext, StackCheck};
use crate::actors::{ActorLookup, Since};
use crate::service::changes::Changes;

impl StackCheck<'_> {
    /// Those that are news. One that was there at the first check is worth a lookup only if it is confirmed.
    pub(super) async fn name_actors(
        self,
        context: CheckContext<'_>,
        stack: &DescribedStack,
        tracker: Tracker<'_>,
        scan: &mut Scan,
    ) {
        let mut news = tracker.track(context.previous, scan.clone()).transitions;
        news.retain(|it| {
            it.kind != TransitionKind::Resolved && (context.previous.is_some() || it.finding.is_confirmed())
        });
        if news.is_empty() && self.request.trigger != Trigger::ChangeEvent {
            return;
        }
        let ids: HashSet<&String> = news.iter().map(|it| &it.finding.id).collect();
        let open = scan.findings.iter_mut().filter(|finding| finding.is_drift());
        let (new, old): (Vec<&mut Finding>, Vec<_>) = open.partition(|finding| ids.contains(&finding.id));
        // A finding that was held back is older than the last check.
        let unaware =
            context.previous.filter(|last| !last.scan.open().any(|then| then.is_pending() && ids.contains(&then.id)));
        let last_seen = |last: &FindingState| {
            Since::Check(new.iter().map(|it| last.seen_at(it.owner())).min().unwrap_or(last.scan.checked_at))
        };
        let since = unaware.map_or(Since::Likely(stack.deployed_at), last_seen);
        let actor_lookup = self.actor_lookup(context, since).await.with_baseline(tracker.baseline);
        if let Some(last) = context.previous {
            let known: HashMap<&String, &Finding> = last.scan.open().map(|finding| (&finding.id, finding)).collect();
            for finding in old {
                finding.changed_by =
                    known.get(&finding.id).and_then(|then| actor_lookup.late_actor(then, last.seen_at(then.owner())));
            }
        }
        actor_lookup.name_actors(new.into_iter()).await;
    }

    /// Notes that cannot be read cost a lookup, and no more.
    pub(super) async fn actor_lookup<'c>(self, context: CheckContext<'c>, since: Since) -> ActorLookup<'c> {
        let changes = self.hub.store.load::<Changes>(&context.stack.info.id).await;
        let changes = changes.inspect_err(|error| tracing::warn!(%error, "cannot read the noted calls"));
        ActorLookup::new(
            context.session,
            context.stack,
            since,
            changes.ok().flatten().map(|it| it.calls).unwrap_or_default(),
        )
    }
}
