//! What is known of an account as a whole: whether it can be read, and how its first sweep is going.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::{Alert, AlertBody, Coverage, FindingSummary, InventoryDigest};
use driftfold_model::{GLOBAL, StackId};
use driftfold_store::State;
use driftfold_tracking::check_log;
use serde::{Deserialize, Serialize};

use super::hub::{Hub, ORGANIZATION};
use super::pipeline::outbox::Outbox;
use super::settings::Settings;
use crate::error::Error;

pub(crate) const ROLE: &str = "role";
pub(super) const TERRAFORM: &str = "terraform";
pub(super) const ECS: &str = "ecs";
/// Losses this close together are taken to have one cause.
const ONE_INCIDENT: TimeDelta = TimeDelta::hours(1);
/// A later sweep sends the digest of one that has not ended by then.
const MAX_FIRST_SWEEP: TimeDelta = TimeDelta::hours(1);
/// So that not every event costs a write.
pub(super) const HEARD_WITHIN: TimeDelta = TimeDelta::minutes(10);
const MAX_LOSSES: usize = 500;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Account {
    pub digested_at: Option<DateTime<Utc>>,
    first_sweep: Option<FirstSweep>,
    /// The cause, by scope: `role`, `organization`, `terraform`, `ecs/REGION`, a region, or `REGION/STACK`.
    pub lost: BTreeMap<String, String>,
    outage: Option<Outage>,
    /// Each loss, for an audit. Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<check_log::Outage>,
    /// By region, about when an event last led to a check, or else when it was first swept.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub heard: BTreeMap<String, DateTime<Utc>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inventoried_at: Option<DateTime<Utc>>,
    /// By region, until every region has had its first inventory.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    first_inventories: BTreeMap<String, InventoryDigest>,
    #[serde(skip)]
    inventory_news: Option<InventoryDigest>,
    outbox: Outbox<Alert>,
    /// The scope of the loss that is to be announced.
    #[serde(skip)]
    news: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outage {
    since: DateTime<Utc>,
    announced_at: DateTime<Utc>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FirstSweep {
    started_at: DateTime<Utc>,
    unlisted_regions: BTreeSet<String>,
    has_listed: bool,
    /// `REGION/STACK`.
    waiting: BTreeSet<String>,
    stacks: usize,
    checked: usize,
    gaps: usize,
    summary: FindingSummary,
}

impl State for Account {
    const FOLDER: &str = "accounts";
}

pub(crate) fn scope_of(stack: &StackId) -> String {
    format!("{}/{}", stack.region, stack.name)
}

impl Account {
    /// It is news unless something wider is lost, or a loss was announced just now. A lost role always is.
    pub fn lose(&mut self, scope: &str, cause: &str) {
        let region = scope.split('/').next().unwrap_or(scope);
        let is_covered = [ROLE, region, scope].iter().any(|wider| self.lost.contains_key(*wider));
        let is_same_incident = self.outage.as_ref().is_some_and(|it| Utc::now() - it.announced_at < ONE_INCIDENT);
        self.lost.entry(scope.to_owned()).or_insert_with(|| cause.to_owned());
        if !is_covered && (scope == ROLE || !is_same_incident) {
            self.news = Some(scope.to_owned());
        }
    }

    pub(super) fn hear(&mut self, region: &str) {
        if self.heard.get(region).is_none_or(|last| *last + HEARD_WITHIN < Utc::now()) {
            self.heard.insert(region.to_owned(), Utc::now());
        }
    }

    pub fn regain(&mut self, scope: &str) {
        self.lost.remove(scope);
    }

    /// The region has been listed, and `stacks` are the scopes of those watched there. What is not watched is not lost.
    pub(super) fn reached(&mut self, region: &str, stacks: &BTreeSet<String>, settings: &Settings) {
        self.heard.entry(region.to_owned()).or_insert_with(Utc::now);
        self.lost.retain(|scope, _| match scope.split('/').next().unwrap_or(scope) {
            ORGANIZATION => settings.has_organization,
            TERRAFORM => true,
            ECS => settings.regions.iter().any(|region| *scope == format!("{ECS}/{region}")),
            place if place == region => stacks.contains(scope),
            place => settings.regions.contains(place),
        });
    }

    /// `stacks` are the scopes of those being queued, or `None` if the region could not be listed.
    /// Returns whether their checks belong to the first sweep.
    pub fn listed(&mut self, region: &str, all_regions: &BTreeSet<String>, stacks: Option<&BTreeSet<String>>) -> bool {
        if self.digested_at.is_some() {
            return false;
        }
        let begin =
            || FirstSweep { started_at: Utc::now(), unlisted_regions: all_regions.clone(), ..FirstSweep::default() };
        let sweep = self.first_sweep.get_or_insert_with(begin);
        if sweep.has_listed && Utc::now() - sweep.started_at > MAX_FIRST_SWEEP {
            sweep.unlisted_regions.clear();
            sweep.waiting.clear();
            return false;
        }
        if let (true, Some(stacks)) = (sweep.unlisted_regions.remove(region), stacks) {
            sweep.has_listed = true;
            sweep.stacks += stacks.len();
            sweep.waiting.extend(stacks.iter().cloned());
        }
        true
    }

    /// `gaps` is `None` for a stack that was not checked. Returns whether the digest takes the findings.
    pub fn digest(&mut self, stack: &StackId, gaps: Option<usize>, findings: &FindingSummary) -> bool {
        let Some(sweep) = &mut self.first_sweep else { return false };
        let was_waiting = sweep.waiting.remove(&scope_of(stack));
        if was_waiting {
            sweep.checked += usize::from(gaps.is_some());
            sweep.gaps += gaps.unwrap_or_default();
            sweep.summary.add(findings.clone());
        }
        was_waiting
    }

    /// The first inventories of all regions are one digest.
    pub(super) fn inventoried(&mut self, region: &str, digest: &InventoryDigest, settings: &Settings) {
        if self.inventoried_at.is_some() {
            return;
        }
        // A region that comes round again shows that another will not come.
        let is_repeat = self.first_inventories.insert(region.to_owned(), digest.clone()).is_some();
        let mut regions = settings.regions.iter().map(String::as_str).chain([GLOBAL]);
        if is_repeat || regions.all(|region| self.first_inventories.contains_key(region)) {
            self.inventoried_at = Some(Utc::now());
            self.inventory_news = Some(std::mem::take(&mut self.first_inventories).into_values().sum());
        }
    }

    fn log_losses(&mut self, now: DateTime<Utc>) {
        for loss in self.losses.iter_mut().filter(|it| it.to.is_none() && !self.lost.contains_key(&it.scope)) {
            loss.to = Some(now);
        }
        let open: BTreeSet<String> =
            self.losses.iter().filter(|it| it.to.is_none()).map(|it| it.scope.clone()).collect();
        for (scope, cause) in self.lost.clone().into_iter().filter(|(scope, _)| !open.contains(scope)) {
            self.losses.push(check_log::Outage { scope, cause, from: now, to: None });
        }
        let mut surplus = self.losses.len().saturating_sub(MAX_LOSSES);
        self.losses
            .retain(|loss| loss.to.is_none() || surplus.checked_sub(1).inspect(|left| surplus = *left).is_none());
    }

    /// What the last change has made worth telling.
    fn take_alerts(&mut self, store: &str) -> Vec<AlertBody> {
        let (now, mut news) = (Utc::now(), Vec::new());
        if let Some(scope) = self.news.take() {
            self.outage = Some(Outage { since: self.outage.as_ref().map_or(now, |it| it.since), announced_at: now });
            let cause = self.lost.get(&scope).cloned().unwrap_or_default();
            news.push(AlertBody::Coverage(Coverage::Lost { scope, cause }));
        }
        news.extend(self.inventory_news.take().map(|digest| AlertBody::Inventory { digest, store: store.to_owned() }));
        let ended = self.outage.take_if(|_| self.lost.is_empty());
        news.extend(ended.map(|outage| AlertBody::Coverage(Coverage::Restored { since: outage.since })));
        let ended = self.first_sweep.take_if(|sweep| sweep.unlisted_regions.is_empty() && sweep.waiting.is_empty());
        // An account that could not be read has its first sweep still to come.
        if let Some(FirstSweep { stacks, checked, gaps, summary, .. }) = ended.filter(|sweep| sweep.has_listed) {
            self.digested_at = Some(now);
            news.push(AlertBody::Digest {
                stacks,
                unchecked: stacks - checked,
                gaps,
                summary,
                store: store.to_owned(),
            });
        }
        news
    }
}

impl Hub {
    /// Changes what is known of an account, and publishes what that gives rise to.
    pub async fn note<T>(&self, id: &str, holder: &str, change: impl Fn(&mut Account) -> T) -> Result<T, Error> {
        let (outcome, delivery) = self.note_apart(id, holder, change).await?;
        delivery.map(|()| outcome)
    }

    /// As [`Hub::note`], for work that must go on while a topic fails. What came of publishing is returned apart.
    pub async fn note_apart<T>(
        &self,
        id: &str,
        holder: &str,
        change: impl Fn(&mut Account) -> T,
    ) -> Result<(T, Result<(), Error>), Error> {
        let update = self.store.update_state(id, |account: &mut Account| {
            let outcome = change(account);
            account.log_losses(Utc::now());
            for news in account.take_alerts(&self.settings.store_url) {
                account.outbox.hold(Alert::new(id, Utc::now(), news), holder);
            }
            (outcome, account.outbox.due(holder))
        });
        let (outcome, due) = update.await?;
        Ok((outcome, self.publisher.deliver_from(&self.store, id, due, |it: &mut Account| &mut it.outbox).await))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn news(account: &mut Account, change: impl Fn(&mut Account)) -> Vec<&'static str> {
        change(account);
        account.take_alerts("").iter().map(AlertBody::kind).collect()
    }

    #[test]
    fn a_further_loss_is_news_when_it_is_the_role_or_another_incident() {
        let account = &mut Account::default();
        assert_eq!(news(account, |it| it.lose("eu-west-1", "")), ["coverage"]);
        assert!(news(account, |it| it.lose("eu-west-2", "")).is_empty());
        account.outage.as_mut().unwrap().announced_at -= TimeDelta::hours(2);
        assert!(news(account, |it| it.lose("eu-west-1/shop", "")).is_empty());
        assert_eq!(news(account, |it| it.lose("eu-west-3", "")), ["coverage"]);
        assert_eq!(news(account, |it| it.lose(ROLE, "")), ["coverage"]);
    }

    #[test]
    fn a_later_sweep_sends_the_digest_that_a_lost_check_held_back() {
        let (regions, stacks) = (["eu-west-1".to_owned()].into(), ["eu-west-1/shop".to_owned()].into());
        let (account, sweep) =
            (&mut Account::default(), |it: &mut Account| _ = it.listed("eu-west-1", &regions, Some(&stacks)));
        assert!(news(account, sweep).is_empty() && news(account, sweep).is_empty());
        account.first_sweep.as_mut().unwrap().started_at -= TimeDelta::hours(2);
        assert_eq!([news(account, sweep), news(account, sweep)], [vec!["digest"], vec![]]);
    }
}
