//! The causes and the exceptions, as `triage.js` and `exceptions.js` take them.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::commands::shell_line;
use driftfold_model::Severity;
use driftfold_tracking::exception::Exception;
use driftfold_tracking::ignore::is_ignorable;
use serde::Serialize;

use super::Page;
use crate::triage::Cause;

const MAX_NAMED: usize = 50;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Decisions<'a> {
    causes: Vec<Shown<'a>>,
    exceptions: &'a [Exception],
    /// Ready for a shell.
    store_option: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    /// Only a cause that `triage --accept` can settle has one.
    id: Option<&'a str>,
    cause: &'a str,
    actor: Option<&'a str>,
    severity: Severity,
    potential: bool,
    count: usize,
    accounts: &'a BTreeSet<&'a str>,
    teams: &'a BTreeSet<&'a str>,
    opened_at: Option<DateTime<Utc>>,
    /// The id and the place of the first findings.
    findings: Vec<(&'a str, String)>,
}

impl<'a> Decisions<'a> {
    pub fn of(page: &'a Page) -> Self {
        let shown = |it: &'a Cause| Shown {
            id: Some(it.id.as_str())
                .filter(|_| page.is_stored && it.findings.iter().all(|it| is_ignorable(it.finding))),
            cause: &it.cause,
            actor: it.actor,
            severity: it.severity,
            potential: it.potential,
            count: it.count,
            accounts: &it.accounts,
            teams: &it.teams,
            opened_at: it.opened_at,
            findings: it.findings.iter().take(MAX_NAMED).map(|it| (it.finding.id.as_str(), it.place())).collect(),
        };
        Self {
            causes: page.causes.iter().map(shown).collect(),
            exceptions: page.exceptions,
            store_option: shell_line(["--store", page.store].into_iter()),
        }
    }
}
