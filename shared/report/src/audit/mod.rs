//! For an auditor: when checks ran, what they found, what was decided, and which exceptions were in force.

mod findings;
mod formats;

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use driftfold_model::Target;
use driftfold_tracking::check_log::{CheckLog, Outage, Period};
use driftfold_tracking::exception::Exception;
use driftfold_tracking::ignore::Expiry;
use serde::Serialize;

pub use self::findings::{AuditedFinding, FindingLives};

/// The JSON output, so fields may be added but never removed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    pub from: DateTime<Utc>,
    pub to: DateTime<Utc>,
    pub made_at: DateTime<Utc>,
    pub store: String,
    pub accounts: BTreeMap<String, AccountAudit>,
    pub exceptions: Vec<AuditedException>,
    /// What could not be read for this audit.
    pub problems: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct AccountAudit {
    pub outages: Vec<Outage>,
    pub stacks: Vec<TargetAudit>,
    pub findings: Vec<AuditedFinding>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetAudit {
    pub stack: Target,
    pub checked: Vec<Period>,
    pub unchecked: Vec<Pause>,
    pub deleted_at: Option<DateTime<Utc>>,
}

#[derive(Serialize)]
pub struct Pause {
    pub from: DateTime<Utc>,
    pub to: DateTime<Utc>,
    pub cause: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AuditedException {
    #[serde(flatten)]
    pub exception: Exception,
    /// When it was removed, or replaced by its renewal.
    pub ended_at: Option<DateTime<Utc>>,
}

impl Audit {
    /// A period that reaches into the future ends now.
    pub fn new(from: DateTime<Utc>, to: DateTime<Utc>, store: String) -> Self {
        let (made_at, accounts, exceptions, problems) = (Utc::now(), BTreeMap::new(), Vec::new(), Vec::new());
        Self { from, to: to.min(made_at), made_at, store, accounts, exceptions, problems }
    }

    fn overlaps(&self, from: Option<DateTime<Utc>>, to: Option<DateTime<Utc>>) -> bool {
        from.is_none_or(|from| from < self.to) && to.is_none_or(|to| to >= self.from)
    }

    /// Before the account's targets, whose pauses they explain.
    pub fn add_outages(&mut self, account: &str, mut outages: Vec<Outage>) {
        outages.retain(|outage| self.overlaps(Some(outage.from), outage.to));
        self.accounts.entry(account.to_owned()).or_default().outages = outages;
    }

    pub fn add_target(&mut self, stack: Target, log: &CheckLog, deleted_at: Option<DateTime<Utc>>) {
        if !self.overlaps(None, deleted_at) {
            return;
        }
        let checked = log.0.iter().filter(|it| self.overlaps(Some(it.from), Some(it.to))).cloned().collect();
        let pauses = log.pauses(self.from, deleted_at.unwrap_or(self.to).min(self.to));
        let account = self.accounts.entry(stack.account.clone()).or_default();
        let scopes =
            ["role".to_owned(), stack.region.clone(), format!("{}/{}", stack.region, stack.name), stack.name.clone()];
        let explained = |(from, to)| {
            let explains =
                |it: &&Outage| scopes.contains(&it.scope) && it.from < to && it.to.is_none_or(|end| end > from);
            let cause = match account.outages.iter().find(explains) {
                Some(outage) => &outage.cause,
                None if log.0.first().is_none_or(|first| to <= first.from) => "before its first recorded check",
                None => "no check ended",
            };
            Pause { from, to, cause: cause.to_owned() }
        };
        let unchecked = pauses.into_iter().map(explained).collect();
        account.stacks.push(TargetAudit { stack, checked, unchecked, deleted_at });
    }

    pub fn add_findings(&mut self, lives: FindingLives) {
        for finding in lives.into_findings() {
            if self.overlaps(finding.opened_at, finding.resolved_at) {
                self.accounts.entry(finding.stack.account.clone()).or_default().findings.push(finding);
            }
        }
    }

    pub fn add_exception(&mut self, exception: Exception, ended_at: Option<DateTime<Utc>>) {
        let expiry = exception.until.as_ref().and_then(|until| until.parse().ok()).map(Expiry::end);
        if self.overlaps(exception.at, expiry.into_iter().chain(ended_at).min()) {
            self.exceptions.push(AuditedException { exception, ended_at });
        }
    }
}
