//! Each service's manager from one survey to the next.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_model::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cluster::{Service, Survey};

/// A move to another tool needs no repair, so its finding ends by itself.
const MOVE_STAYS_OPEN: TimeDelta = TimeDelta::days(7);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Register {
    /// The first survey. What is older did not appear.
    watched_since: Option<DateTime<Utc>>,
    /// As last announced or first seen, by `CLUSTER/SERVICE`.
    managers: BTreeMap<String, Option<Tool>>,
    /// A change that is not yet announced, and when it was first seen.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    unsettled: BTreeMap<String, (Option<Tool>, DateTime<Utc>)>,
    /// The last change of each service that is still a finding, and when it settled.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    open: BTreeMap<String, (Change, DateTime<Utc>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub cluster: String,
    pub service: String,
    pub change: ChangeKind,
    pub from: Option<Tool>,
    pub to: Option<Tool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Appeared,
    Changed,
}

impl Register {
    /// Returns the changes that have lasted for `settle`, since an apply makes a service before it writes its state.
    /// What could not be read changes nothing.
    pub fn follow(&mut self, survey: &Survey, settle: TimeDelta) -> Vec<Change> {
        let (mut before, now, mut changes) = (std::mem::take(self), survey.surveyed_at, Vec::new());
        self.watched_since = before.watched_since.or(Some(now));
        for cluster in &survey.clusters {
            let start = format!("{}/", cluster.cluster);
            if cluster.services_unknown {
                self.managers.extend(before.managers.extract_if(.., |key, _| key.starts_with(&start)));
                self.unsettled.extend(before.unsettled.extract_if(.., |key, _| key.starts_with(&start)));
                self.open.extend(before.open.extract_if(.., |key, _| key.starts_with(&start)));
            }
            for service in &cluster.services {
                let key = format!("{start}{}", service.service);
                let mut manager = before.managers.get(&key).copied();
                let mut waiting = before.unsettled.get(&key).copied();
                let mut open =
                    before.open.remove(&key).filter(|(it, at)| it.to.is_none() || now - *at < MOVE_STAYS_OPEN);
                let to = service.claims.managed_by;
                let since = waiting.filter(|(seen, _)| *seen == to).map_or(now, |(_, since)| since);
                match before.change_of(service, manager) {
                    _ if service.claims.uncertain => {}
                    Some(_) if now - since < settle => waiting = Some((to, since)),
                    kind => {
                        if let Some(change) = kind {
                            let (cluster, service) = (cluster.cluster.clone(), service.service.clone());
                            let change = Change { cluster, service, change, from: manager.flatten(), to };
                            changes.push(change.clone());
                            open = Some((change, now));
                        }
                        (manager, waiting) = (Some(to), None);
                    }
                }
                self.managers.extend(manager.map(|manager| (key.clone(), manager)));
                self.unsettled.extend(waiting.map(|waiting| (key.clone(), waiting)));
                self.open.extend(open.map(|open| (key, open)));
            }
        }
        changes
    }

    pub fn open_changes(&self) -> impl Iterator<Item = &Change> {
        self.open.values().map(|(change, _)| change)
    }

    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    fn change_of(&self, service: &Service, known: Option<Option<Tool>>) -> Option<ChangeKind> {
        let times = self.watched_since.zip(service.created_at);
        let is_new = times.is_some_and(|(since, created)| created.timestamp() >= since.timestamp());
        match (known, service.claims.managed_by) {
            (Some(then), now) => (then != now).then_some(ChangeKind::Changed),
            (None, now) => (is_new && now.is_none()).then_some(ChangeKind::Appeared),
        }
    }
}
