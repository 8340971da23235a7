//! What the accounts are called: by `routes.yaml`, and else by Organizations.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::Alert;
use driftfold_alerts::links::Site;
use driftfold_aws::Region;
use driftfold_model::{Scan, team};
use driftfold_report::triage::OpenFinding;
use driftfold_store::{State, Store};
use driftfold_tracking::routes::{AccountInfo, Routing};
use serde::{Deserialize, Serialize};

use super::configuration::routing_or_last_good;
use super::hub::{Hub, ORGANIZATION};
use crate::error::Error;

const FRESH_FOR: TimeDelta = TimeDelta::days(1);
/// Organizations takes few calls a second, and a sweep waits for these.
const MAX_LOOKUPS: usize = 100;

/// As the last sweep listed it, so that an event costs no call to Organizations.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Organization {
    pub accounts: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    details: BTreeMap<String, Known>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Known {
    info: AccountInfo,
    at: Option<DateTime<Utc>>,
}

impl State for Organization {
    const FOLDER: &str = "accounts";
}

impl Organization {
    /// An OU or tags that cannot be read cost their names in the alerts, and no more.
    pub async fn update(&mut self, region: &Region, names: BTreeMap<String, Option<String>>) {
        self.accounts = names.keys().cloned().collect();
        self.details.retain(|id, _| names.contains_key(id));
        for (id, name) in names {
            self.details.entry(id).or_default().info.name = name;
        }
        let mut due: Vec<_> =
            self.details.iter_mut().filter(|(_, known)| known.at < Some(Utc::now() - FRESH_FOR)).collect();
        due.sort_by_key(|(_, known)| known.at);
        let mut paths = HashMap::new();
        for (id, known) in due.into_iter().take(MAX_LOOKUPS) {
            match region.account_info(id, &mut paths).await {
                Ok(info) => {
                    *known = Known { info: AccountInfo { name: known.info.name.take(), ..info }, at: Some(Utc::now()) }
                }
                Err(error) => return tracing::warn!(%error, "the accounts' units and tags are not known"),
            }
        }
    }
}

#[derive(Default)]
pub struct Directory {
    pub routing: Routing,
    organization: Organization,
    hub_region: String,
}

impl Hub {
    /// With the routes of [`Hub::routing`].
    pub async fn directory(&self, holder: &str) -> Result<Directory, Error> {
        Directory::with(self.routing(holder).await?, &self.store, &self.settings.home.region).await
    }
}

impl Directory {
    pub async fn load(store: &Store, hub_region: &str) -> Result<Self, Error> {
        Self::with(routing_or_last_good(store).await?, store, hub_region).await
    }

    pub async fn with(routing: Routing, store: &Store, hub_region: &str) -> Result<Self, Error> {
        Ok(Self { routing, organization: store.state(ORGANIZATION).await?, hub_region: hub_region.to_owned() })
    }

    /// Each with its team: by its own tag, or else its stack's, or else its account's.
    pub fn open_in<'a>(&'a self, scan: &'a Scan) -> impl Iterator<Item = OpenFinding<'a>> {
        let account = &scan.target.account;
        let infos = [self.routing.accounts.get(account), self.organization.details.get(account).map(|it| &it.info)];
        let wider =
            [&scan.tags].into_iter().chain(infos.into_iter().flatten().map(|it| &it.tags)).find_map(team::of_tags);
        scan.announced().map(move |finding| OpenFinding {
            target: &scan.target,
            finding,
            team: finding.team.as_deref().or(wider),
        })
    }

    pub fn name(&self, alert: Alert) -> Alert {
        let mut info =
            self.organization.details.get(&alert.account).map(|known| known.info.clone()).unwrap_or_default();
        if let Some(written) = self.routing.accounts.get(&alert.account).cloned() {
            info.tags.extend(written.tags);
            (info.name, info.ou) = (written.name.or(info.name), written.ou.or(info.ou));
        }
        alert.named(info, Site { region: self.hub_region.clone(), page_url: self.routing.page_url.clone() })
    }
}
