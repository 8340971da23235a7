//! The stacks of a store: their last results, what has become unreadable since, and their history.

use std::collections::BTreeMap;
use std::pin::pin;

use chrono::{TimeDelta, Utc};
use driftfold_drift::Baseline;
use driftfold_model::status::DELETED;
use driftfold_model::{Source, StackId, is_account};
use driftfold_report::TargetReport;
use driftfold_store::{Document, Store};
use futures::stream::{self, StreamExt};

use super::{ReportData, Scope};
use crate::error::Error;
use crate::service::StoredScan;
use crate::service::account::{Account, ROLE, scope_of};

const READS_AT_ONCE: usize = 16;
const HISTORY_SHOWN: TimeDelta = TimeDelta::days(90);
/// Each is a read.
const MAX_ENTRIES: usize = 5000;

pub async fn has_results(store: &Store) -> Result<bool, Error> {
    let (of_stacks, others) =
        tokio::try_join!(store.stacks_with::<StoredScan>(), store.list(StoredScan::folder(Source::Inventory)))?;
    Ok(!of_stacks.is_empty() || !others.is_empty())
}

impl ReportData {
    pub(super) async fn add_stored_stacks(&mut self, store: &Store, scope: Scope<'_>) -> Result<(), Error> {
        let (checked, recorded) = tokio::try_join!(store.stacks_with::<StoredScan>(), store.stacks_with::<Baseline>())?;
        let lost = self.lost_coverage(store, scope).await;
        let refused = lost.keys().filter_map(|(account, scope)| {
            let (region, name) = scope.split_once('/').filter(|(region, _)| driftfold_model::is_region(region))?;
            StackId::named(name, account, region)
        });
        let known =
            checked.into_iter().chain(recorded).chain(refused).filter(|it| scope(&it.account, Some(&it.region)));
        let known: BTreeMap<String, StackId> = known.map(|stack| (StoredScan::key(&stack), stack)).collect();
        let examine = async |stack: StackId| {
            let scopes = [ROLE.to_owned(), stack.region.clone(), scope_of(&stack)];
            let cause = scopes.into_iter().find_map(|scope| lost.get(&(stack.account.clone(), scope))).cloned();
            Some(match store.load::<StoredScan>(&stack).await.map(|stored| stored.map(|it| it.state)) {
                Ok(Some(tracked)) if tracked.scan.status.as_deref() == Some(DELETED) => return None,
                // A result that has the denial as a gap is up to date.
                Ok(Some(tracked)) if !tracked.newly_denied.is_empty() && !is_place_lost(&lost, &stack) => {
                    TargetReport::of(tracked.scan)
                }
                Ok(Some(tracked)) => TargetReport { problem: cause, ..TargetReport::of(tracked.restored_scan()) },
                Ok(None) => TargetReport::failed(
                    stack.into(),
                    cause.unwrap_or("it has a baseline, and no sweep has checked it".to_owned()),
                ),
                Err(error) => TargetReport::failed(stack.into(), error.to_string()),
            })
        };
        let stacks: Vec<_> = stream::iter(known.into_values()).map(examine).buffered(READS_AT_ONCE).collect().await;
        self.stacks.extend(stacks.into_iter().flatten());
        Ok(())
    }

    /// The cause, by account and scope. What is wider than a stack is a problem of the whole report.
    async fn lost_coverage(&mut self, store: &Store, scope: Scope<'_>) -> Lost {
        const WHAT: &str = "Lost coverage is not shown in full";
        let (mut ids, mut lost) =
            (self.tolerate(WHAT, store.state_names::<Account>().await).unwrap_or_default(), Lost::new());
        ids.retain(|id| is_account(id) && scope(id, None));
        let load = async |id: String| (store.state::<Account>(&id).await, id);
        for (account, id) in stream::iter(ids).map(load).buffered(READS_AT_ONCE).collect::<Vec<_>>().await {
            for (place, cause) in self.tolerate(WHAT, account).into_iter().flat_map(|account| account.lost) {
                let is_of_a_stack = place.split_once('/').is_some_and(|(region, _)| driftfold_model::is_region(region));
                self.problems
                    .extend((!is_of_a_stack).then(|| format!("Coverage of account {id} is lost ({place}): {cause}")));
                lost.insert((id.clone(), place), cause);
            }
        }
        lost
    }

    /// `leads_to_the_results` says that the stacks' results are the service's, so that the history adds up to them.
    pub async fn add_history(&mut self, store: &Store, scope: Scope<'_>, leads_to_the_results: bool) {
        const WHAT: &str = "The history is not shown in full";
        let listed = store.history("", |stack| scope(&stack.account, Some(&stack.region)), ..).await;
        let Some(entries) = self.tolerate(WHAT, listed) else { return };
        let (mut entries, mut since) = (pin!(entries.enumerate()), Utc::now() - HISTORY_SHOWN);
        while let Some((count, entry)) = entries.next().await {
            let Some(entry) = self.tolerate(WHAT, entry) else {
                since = self.history.entries.last().map_or(Utc::now(), |entry| entry.attribution.at);
                break;
            };
            if entry.attribution.at < since || count == MAX_ENTRIES {
                since = since.max(entry.attribution.at);
                break;
            }
            self.history.entries.extend((entry.target.source != Source::Terraform).then_some(entry));
        }
        self.history.whole_since = leads_to_the_results.then_some(since);
    }
}

type Lost = BTreeMap<(String, String), String>;

fn is_place_lost(lost: &Lost, stack: &StackId) -> bool {
    [ROLE, &stack.region].iter().any(|scope| lost.contains_key(&(stack.account.clone(), (*scope).to_owned())))
}
