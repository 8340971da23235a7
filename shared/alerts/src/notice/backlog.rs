//! Many alerts, held back to be told as one.

use serde::{Deserialize, Serialize};

use super::{Line, Notice};
use crate::alert::{Alert, AlertBody, Coverage, FindingSummary};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AlertBacklog {
    alerts: usize,
    tally: FindingSummary,
    /// Accounts.
    coverage_lost: Vec<String>,
    coverage_restored: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ownership_changed: Vec<String>,
}

impl AlertBacklog {
    pub fn add(&mut self, alert: &Alert) {
        self.alerts += 1;
        self.tally.add(alert.tally());
        match alert.body {
            AlertBody::Coverage(Coverage::Lost { .. }) => self.coverage_lost.push(alert.account.clone()),
            AlertBody::Coverage(Coverage::Restored { .. }) => self.coverage_restored.push(alert.account.clone()),
            AlertBody::Ownership(_) => self.ownership_changed.push(alert.account.clone()),
            _ => {}
        }
    }

    pub fn notice(&self, store: &str) -> Notice {
        let Self { alerts, tally, .. } = self;
        let mut notice = Notice {
            title: format!("{alerts} more alert(s): {} finding(s), {} resolved", tally.total(), tally.resolved),
            context: Line::of("Too many came at once to post each. The store has them all."),
            ..Notice::default()
        };
        for (heading, accounts) in [
            ("Coverage lost", &self.coverage_lost),
            ("Coverage restored", &self.coverage_restored),
            ("ECS services with a new or no known manager", &self.ownership_changed),
        ] {
            notice.list(heading, accounts.chunks(8).map(|some| Line::of(some.join(", "))).collect(), 0);
        }
        notice.summarise(tally, &[]);
        notice.point_to_history(store, &[]);
        notice
    }
}
