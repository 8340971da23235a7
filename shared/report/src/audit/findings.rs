//! Each finding from its opening to its resolution, put together from the history.

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, Utc};
use driftfold_alerts::sentence::what_happened;
use driftfold_model::{Attribution, ChangedBy, Decision, Finding, Scan, Severity, Target};
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::lifecycle::Resolution;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AuditedFinding {
    pub id: String,
    pub stack: Target,
    pub label: String,
    pub summary: String,
    /// The highest that it had.
    pub severity: Severity,
    pub changed_by: Option<ChangedBy>,
    pub opened_at: Option<DateTime<Utc>>,
    pub resolved_at: Option<DateTime<Utc>>,
    pub seconds_to_resolve: Option<i64>,
    pub resolution: Option<Resolution>,
    /// A `revert` undid it, and `decision` is of that.
    pub reverted: bool,
    pub decision: Option<Decision>,
}

/// It takes the newest first.
#[derive(Default)]
pub struct FindingLives {
    /// A finding that is opened again has another life.
    lives: BTreeMap<(Option<DateTime<Utc>>, String), AuditedFinding>,
    /// By finding id: the reverts, records and ignores, and whether each was a revert.
    decisions: HashMap<String, Vec<(Attribution, bool)>>,
}

impl FindingLives {
    pub fn add_scan(&mut self, scan: &Scan) {
        for finding in scan.announced() {
            self.life(&scan.target, finding);
        }
    }

    pub fn add_entry(&mut self, Entry { target, attribution, event }: &Entry) {
        let mut decided = |finding: &Finding, is_revert| {
            self.decisions.entry(finding.id.clone()).or_default().push((attribution.clone(), is_revert));
        };
        match event {
            Event::Revert { ops } => ops.iter().for_each(|op| decided(&op.finding, true)),
            Event::Record { findings } | Event::Ignore { findings, .. } => {
                findings.iter().for_each(|it| decided(it, false))
            }
            Event::Check { findings, .. } => {
                for transition in findings {
                    let life = self.life(target, &transition.finding);
                    if transition.resolution.is_some() {
                        (life.resolved_at, life.resolution) = (Some(attribution.at), transition.resolution);
                        life.seconds_to_resolve = life.opened_at.map(|at| (attribution.at - at).num_seconds());
                        life.decision.clone_from(&transition.finding.decision);
                    }
                }
            }
            Event::Birth { .. } | Event::Archive { .. } | Event::Withdraw { .. } | Event::Renew { .. } => {}
        }
    }

    fn life(&mut self, target: &Target, finding: &Finding) -> &mut AuditedFinding {
        let life = self.lives.entry((finding.opened_at, finding.id.clone())).or_insert_with(|| AuditedFinding {
            id: finding.id.clone(),
            stack: target.clone(),
            label: finding.label(&target.name),
            summary: what_happened(finding),
            severity: finding.severity,
            changed_by: None,
            opened_at: finding.opened_at,
            resolved_at: None,
            seconds_to_resolve: None,
            resolution: None,
            reverted: false,
            decision: None,
        });
        life.severity = life.severity.max(finding.severity);
        life.changed_by = life.changed_by.take().or_else(|| finding.changed_by.clone().filter(|by| by.actor.is_some()));
        life
    }

    /// Oldest first.
    pub(super) fn into_findings(self) -> impl Iterator<Item = AuditedFinding> {
        self.lives.into_values().map(move |mut life| {
            let is_within = |at| Some(at) >= life.opened_at && life.resolved_at.is_none_or(|end| at <= end);
            let last = self.decisions.get(&life.id).into_iter().flatten().find(|(it, _)| is_within(it.at));
            if let Some((attribution, is_revert)) = last.filter(|_| life.decision.is_none()) {
                (life.decision, life.reverted) = (Some(attribution.into()), *is_revert);
            }
            life
        })
    }
}

impl AuditedFinding {
    pub(super) fn outcome(&self) -> &'static str {
        match self.resolution {
            None => "open",
            Some(Resolution::Matches) if self.reverted => "it was reverted",
            Some(resolution) => resolution.label(),
        }
    }

    pub(super) fn actor(&self) -> &str {
        self.changed_by.as_ref().and_then(|by| by.actor.as_deref()).unwrap_or_default()
    }
}
