//! The way of every scan, whatever its source: tracked against the last one, stored with its outbox, and delivered.

pub(super) mod outbox;
pub(super) mod publish;
pub(super) mod sink;

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::{Alert, AlertBody, Links};
use driftfold_model::{Attribution, Finding, Scan, Source, Target};
use driftfold_store::{Document, State};
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::lifecycle::Transition;
use driftfold_tracking::{FindingState, Tracked, Tracker};
use serde::{Deserialize, Serialize};

use self::outbox::{Due, Outbox, Outgoing};
use super::SIGNER;
use super::hub::Hub;
use super::survey::StoredSurvey;
use crate::error::Error;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredScan {
    #[serde(flatten)]
    pub state: FindingState,
    #[serde(default, skip_serializing_if = "Outbox::is_empty")]
    outbox: Outbox<PendingAlert>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingAlert {
    entry: Entry,
    pub alert: Option<Alert>,
    /// Of the target's first scan, so that a digest may tell it instead.
    #[serde(default)]
    pub is_first: bool,
}

pub enum Committed {
    Stored(Box<Tracked>),
    /// A scan that began later was first. These are the findings that it lacks.
    Superseded(Vec<Finding>),
}

impl StoredScan {
    /// `None` while something is left to send.
    pub fn into_settled(self) -> Option<FindingState> {
        self.outbox.is_empty().then_some(self.state)
    }
}

impl From<FindingState> for StoredScan {
    fn from(state: FindingState) -> Self {
        Self { state, outbox: Outbox::default() }
    }
}

impl Document for StoredScan {
    const FOLDER: &str = "results";

    fn folder(source: Source) -> &'static str {
        match source {
            Source::Stack => Self::FOLDER,
            Source::Terraform => "reconciled",
            _ => "scans",
        }
    }

    fn target(&self) -> Target {
        self.state.scan.target.clone()
    }
}

impl Outgoing for PendingAlert {
    fn alert(&self) -> Option<&Alert> {
        self.alert.as_ref()
    }

    fn entry(&self) -> Option<&Entry> {
        Some(&self.entry)
    }
}

/// For the history, of what the service does by itself.
pub(super) fn own_entry(target: Target, at: DateTime<Utc>, event: Event) -> Entry {
    Entry { target, attribution: Attribution { by: SIGNER.to_owned(), at, reason: None }, event }
}

impl Hub {
    /// The transitions are worked out against the very state that is replaced, so two scans never both claim one.
    /// `holder` is the id of the message.
    pub async fn commit(&self, scan: &Scan, tracker: Tracker<'_>, holder: &str) -> Result<Committed, Error> {
        let update = self.store.update(&scan.target, |stored: Option<StoredScan>| {
            let (previous, outbox) = stored.map(|stored| (stored.state, stored.outbox)).unzip();
            if let Some(later) = previous.as_ref().filter(|previous| previous.scan.checked_at > scan.checked_at) {
                return (None, Committed::Superseded(scan.open_but_not_in(&later.scan).cloned().collect()));
            }
            let tracked = tracker.track(previous.as_ref(), scan.clone());
            let mut outbox = outbox.unwrap_or_default();
            if !tracked.transitions.is_empty() {
                let told = Scan { checked_at: scan.checked_at, ..tracked.state.scan.clone() };
                outbox.hold(self.pending_alert(&told, &tracked.transitions, previous.is_none()), holder);
            }
            (Some(StoredScan { state: tracked.state.clone(), outbox }), Committed::Stored(Box::new(tracked)))
        });
        Ok(update.await?)
    }

    pub fn links(&self, target: &Target) -> Links<'_> {
        let result_key = match target.source {
            Source::Ecs => StoredSurvey::key(&StoredSurvey::name(target)),
            _ => StoredScan::key(target),
        };
        let result = self.store.locate(&result_key);
        Links {
            store: &self.settings.store_url,
            result,
            role: self.role_in(&target.account),
            hub_profile: &self.settings.hub_profile,
        }
    }

    fn pending_alert(&self, scan: &Scan, transitions: &[Transition], is_first: bool) -> PendingAlert {
        let Scan { target, checked_at, trigger, .. } = scan;
        let links = self.links(target);
        let alert =
            AlertBody::of_scan(scan, transitions, links).map(|body| Alert::new(&target.account, *checked_at, body));
        let alert_id = alert.as_ref().map(|alert| alert.id.clone());
        let event = Event::Check { trigger: *trigger, alert_id, findings: transitions.to_vec() };
        PendingAlert { entry: own_entry(target.clone(), *checked_at, event), alert, is_first }
    }

    /// What the target's outbox holds for this holder, from this try or an earlier one.
    pub async fn due_alerts(&self, target: &Target, holder: &str) -> Result<Vec<Due<PendingAlert>>, Error> {
        Ok(self.store.load::<StoredScan>(target).await?.map(|stored| stored.outbox.due(holder)).unwrap_or_default())
    }

    pub async fn deliver(&self, target: &Target, holder: &str) -> Result<(), Error> {
        self.deliver_due(target, self.due_alerts(target, holder).await?).await
    }

    pub async fn deliver_due(&self, target: &Target, due: Vec<Due<PendingAlert>>) -> Result<(), Error> {
        let save = async |due: &[Due<PendingAlert>]| {
            let settled = |mut stored: StoredScan| {
                stored.outbox.settle(due);
                stored
            };
            self.store.update(target, |stored| (stored.map(settled), ())).await
        };
        self.publisher.deliver(&self.store, due, save).await
    }

    /// Removes the state of a target that `is_gone`, once nothing is left to send.
    pub async fn forget(&self, target: &Target, is_gone: impl Fn(&Scan) -> bool) -> Result<(), Error> {
        Ok(self
            .store
            .remove(target, |stored: &StoredScan| stored.outbox.is_empty() && is_gone(&stored.state.scan))
            .await?)
    }
}
