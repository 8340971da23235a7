//! The list of uploads: which one counts for each workspace, and which are kept.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::projection::Projection;

const MAX_RECENT_KEPT: usize = 20;
const SUPERSEDED_KEPT_FOR: TimeDelta = TimeDelta::days(90);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Upload {
    pub id: String,
    pub label: String,
    /// `None` for the whole organization.
    pub account: Option<String>,
    pub uploaded_at: DateTime<Utc>,
    pub uploaded_by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub serial: Option<u64>,
    pub resources: usize,
    pub redacted: usize,
    pub clamped: usize,
    /// Those that the state's ARNs name.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub accounts: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<StateObjectRef>,
    /// Why the object of a backend could not be read. Its projection is then empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// The object of an S3 backend that an upload was read from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateObjectRef {
    pub bucket: String,
    pub key: String,
    /// `None` when the object could not be fetched, so that it is tried again.
    pub etag: Option<String>,
}

/// Newest first, by arrival and not by any one machine's clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uploads {
    uploads: Vec<Upload>,
}

impl Upload {
    /// With what the projection says of itself.
    pub fn of(self, projection: &Projection) -> Self {
        Self {
            lineage: projection.lineage.clone(),
            serial: projection.serial,
            resources: projection.instances.len(),
            redacted: projection.redacted(),
            clamped: projection.clamped(),
            accounts: projection.accounts(),
            ..self
        }
    }

    /// One for every account is of no concern to an account that its ARNs never name.
    pub fn applies_to(&self, account: &str) -> bool {
        self.account.as_ref().map_or(self.accounts.is_empty() || self.accounts.contains(account), |own| own == account)
    }

    fn is_of_the_workspace_of(&self, other: &Self) -> bool {
        (&self.label, &self.account) == (&other.label, &other.account)
    }
}

impl Uploads {
    /// Each with whether it is the one that counts for its label and scope.
    pub fn all(&self) -> impl Iterator<Item = (&Upload, bool)> {
        let mut seen = std::collections::HashSet::new();
        self.uploads.iter().map(move |upload| (upload, seen.insert((&upload.label, &upload.account))))
    }

    pub fn current(&self) -> impl Iterator<Item = &Upload> {
        self.all().filter_map(|(upload, counts)| counts.then_some(upload))
    }

    pub fn current_like(&self, upload: &Upload) -> Option<&Upload> {
        self.uploads.iter().find(|known| known.is_of_the_workspace_of(upload))
    }

    /// Returns those that it prunes.
    pub fn add(&mut self, upload: Upload) -> Vec<Upload> {
        let now = upload.uploaded_at;
        // Two functions may read one object of a backend at once.
        let is_later = |known: &Upload| known.id != upload.id && known.source.is_some() && known.uploaded_at > now;
        if upload.source.is_some() && self.current_like(&upload).is_some_and(is_later) {
            return vec![upload];
        }
        // A write that was retried may have gone through already.
        self.uploads.retain(|known| known.id != upload.id);
        self.uploads.insert(0, upload);
        let is_pruned = |(rank, (upload, counts)): &(usize, (&Upload, bool))| {
            !counts && (*rank >= MAX_RECENT_KEPT || now - upload.uploaded_at > SUPERSEDED_KEPT_FOR)
        };
        let pruned: Vec<String> = self.all().enumerate().filter(is_pruned).map(|(_, (it, _))| it.id.clone()).collect();
        self.remove(|upload| pruned.contains(&upload.id))
    }

    pub fn remove(&mut self, is_meant: impl Fn(&Upload) -> bool) -> Vec<Upload> {
        self.uploads.extract_if(.., |upload| is_meant(upload)).collect()
    }
}
