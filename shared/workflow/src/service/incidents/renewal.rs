//! Sends Security Hub the open findings that no alert would: those of a first sweep, those older than their route,
//! and those that it would drop for want of an update.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_alerts::alert::{Alert, AlertBody};
use driftfold_aws::Queue;
use driftfold_model::value::short_digest;
use driftfold_model::{Scan, Target};
use driftfold_store::State;
use driftfold_tracking::routes::Destination;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Error;
use crate::service::directory::Directory;
use crate::service::hub::Hub;
use crate::service::settings::ENVIRONMENT;

const NAME: &str = "renewals";
/// Security Hub deletes a finding 90 days after its last update.
const RENEW_AFTER: TimeDelta = TimeDelta::days(30);
/// The rest wait for the next run, so that new alerts do not queue behind a whole estate.
const MAX_TARGETS_AT_ONCE: usize = 500;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Renewals {
    /// By a digest of the ids of one target's findings.
    queued_at: BTreeMap<String, DateTime<Utc>>,
}

impl State for Renewals {
    const FOLDER: &str = "incidents";
}

impl Hub {
    /// `scans` are the last of every target.
    pub async fn renew_security_hub(&self, scans: &[Scan], directory: &Directory) -> Result<(), Error> {
        let Some(queue_url) = ENVIRONMENT.optional("SecurityHubQueueUrl") else { return Ok(()) };
        let now = Utc::now();
        let routed: BTreeMap<String, &Target> =
            scans.iter().filter_map(|scan| Some((self.digest_of_routed(scan, directory)?, &scan.target))).collect();
        let mut renewals = self.store.state::<Renewals>(NAME).await?;
        renewals.queued_at.retain(|digest, at| routed.contains_key(digest) && now - *at < RENEW_AFTER);

        let due = routed.iter().filter(|(digest, _)| !renewals.queued_at.contains_key(*digest));
        let due: Vec<_> = due.take(MAX_TARGETS_AT_ONCE).collect();
        let messages: Vec<String> = due.iter().map(|(_, target)| json!({ "renew": target }).to_string()).collect();
        Queue::new(&self.session, queue_url).send(&messages).await?;

        renewals.queued_at.extend(due.into_iter().map(|(digest, _)| (digest.clone(), now)));
        Ok(self.store.update_state(NAME, |stored: &mut Renewals| stored.clone_from(&renewals)).await?)
    }

    /// `None` if no open finding of the scan is routed to Security Hub.
    fn digest_of_routed(&self, scan: &Scan, directory: &Directory) -> Option<String> {
        let is_drift = |alert: &Alert| matches!(alert.body, AlertBody::Drift(_));
        let alert = directory.name(self.about_open(scan, scan.announced(), scan.checked_at).filter(is_drift)?);
        let routed = scan.announced().filter(|finding| {
            directory.routing.destinations(&alert.subject_of(Some(finding))).contains(&Destination::SecurityHub)
        });
        let mut ids: Vec<&str> = routed.map(|finding| finding.id.as_str()).collect();
        ids.sort_unstable();
        (!ids.is_empty()).then(|| short_digest(ids.join(" "), 16))
    }
}
