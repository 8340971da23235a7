//! The message that subscribers receive. `docs/alert.schema.json` is its schema: fields may be added, never removed.

pub mod commands;
mod findings;
mod inventory;
mod ownership;
mod reminders;
mod routing;
#[cfg(test)]
mod schema;
pub mod summary;

use chrono::{DateTime, Utc};
use driftfold_model::value::short_digest;
use driftfold_model::{Decision, Scan, Severity, Source, Target};
use driftfold_tracking::lifecycle::Transition;
use driftfold_tracking::routes::{AccountInfo, Routing};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::commands::Commands;
pub(crate) use self::commands::shell_line;
pub use self::findings::FindingsAlert;
pub use self::inventory::InventoryDigest;
pub use self::ownership::OwnershipAlert;
pub use self::reminders::{ExpiringException, WeeklySummary};
pub use self::summary::{Cause, FindingSummary, Headline};
use crate::links::Site;

const VERSION: u32 = 1;
const MAX_SUBJECT_LENGTH: usize = 99;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub version: u32,
    /// The same when the alert is sent again.
    pub id: String,
    pub time: DateTime<Utc>,
    pub account: String,
    pub severity: Severity,
    /// The first line for a person.
    #[serde(default)]
    pub headline: String,
    #[serde(default, rename = "accountInfo")]
    pub account_info: AccountInfo,
    /// By a tag of the stack or of the account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(default)]
    pub site: Site,
    #[serde(flatten)]
    pub body: AlertBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum AlertBody {
    /// Something opened, changed or reopened.
    Drift(FindingsAlert),
    Resolved(FindingsAlert),
    /// High-severity findings that are still open.
    Reminder(FindingsAlert),
    Expiring(ExpiringException),
    Summary(WeeklySummary),
    /// An account's first sweep.
    Digest {
        stacks: usize,
        unchecked: usize,
        gaps: usize,
        summary: FindingSummary,
        store: String,
    },
    /// An account's first inventory.
    Inventory {
        #[serde(flatten)]
        digest: InventoryDigest,
        store: String,
    },
    Coverage(Coverage),
    Ownership(OwnershipAlert),
    Configuration(ConfigurationAlert),
    Test {
        by: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", tag = "state")]
pub enum Coverage {
    Lost {
        /// `role`, `organization`, `terraform`, `ecs/REGION`, a region, or `REGION/STACK`.
        scope: String,
        cause: String,
    },
    Restored {
        since: DateTime<Utc>,
    },
}

/// Of driftfold's own rules, stored files and settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", tag = "state")]
pub enum ConfigurationAlert {
    /// Those that are new. Each names a file and its line, or a setting.
    Broken {
        problems: Vec<String>,
    },
    Mended,
}

/// Where a reader of an alert can go on.
pub struct Links<'a> {
    pub store: &'a str,
    /// Where the whole result can be read.
    pub result: String,
    /// The role through which the account is read.
    pub role: Option<&'a str>,
    /// The AWS profile with which people reach the store.
    pub hub_profile: &'a str,
}

impl Alert {
    pub fn new(account: &str, time: DateTime<Utc>, body: AlertBody) -> Self {
        let (kind, about) = (body.kind(), body.findings().map(|body| body.target.id.as_str()).or(body.region()));
        let about = if let AlertBody::Expiring(rule) = &body {
            format!("{rule:?}")
        } else {
            about.unwrap_or_default().to_owned()
        };
        Self {
            version: VERSION,
            id: short_digest(format!("{kind}\n{account}\n{about}\n{time:?}"), 16),
            time,
            account: account.to_owned(),
            severity: body.severity(),
            headline: String::new(),
            account_info: AccountInfo::default(),
            team: None,
            site: Site::default(),
            body,
        }
    }

    pub fn target(&self) -> Option<&Target> {
        self.body.findings().map(|body| &body.target)
    }

    /// The one record or ignore rule that has resolved all of its findings.
    pub fn decision(&self) -> Option<&Decision> {
        let AlertBody::Resolved(body) = &self.body else { return None };
        let first = body.findings.first()?.finding.decision.as_ref().filter(|decision| decision.by.is_some())?;
        let is_alike = |other: &Decision| (&other.by, &other.reason) == (&first.by, &first.reason);
        body.findings.iter().all(|it| it.finding.decision.as_ref().is_some_and(is_alike)).then_some(first)
    }

    /// Whether it tells of a new, confirmed finding of high severity.
    pub fn is_urgent(&self) -> bool {
        let AlertBody::Drift(body) = &self.body else { return false };
        body.open().any(|finding| finding.severity == Severity::High && finding.is_confirmed())
    }

    pub fn is_test(&self) -> bool {
        matches!(self.body, AlertBody::Test { .. })
    }

    pub fn is_about_configuration(&self) -> bool {
        matches!(self.body, AlertBody::Configuration(_))
    }

    /// Without the account.
    pub fn title(&self) -> String {
        match &self.body {
            AlertBody::Drift(body) | AlertBody::Resolved(body) => body.title(),
            AlertBody::Reminder(body) => format!("still {}", body.title()),
            AlertBody::Expiring(rule) => format!("an exception is about to expire: {}", rule.path),
            AlertBody::Summary(weekly) => format!("weekly summary: {} open finding(s)", weekly.summary.total()),
            AlertBody::Digest { stacks, summary, .. } => {
                format!("first sweep: {} finding(s) in {stacks} stack(s)", summary.total())
            }
            AlertBody::Inventory { digest, .. } => {
                format!(
                    "first inventory: {} of {} resource(s) unmanaged",
                    digest.resources.unmanaged,
                    digest.resources.total()
                )
            }
            AlertBody::Coverage(Coverage::Lost { .. }) => "coverage lost".to_owned(),
            AlertBody::Coverage(Coverage::Restored { .. }) => "coverage restored".to_owned(),
            AlertBody::Ownership(body) => body.title(),
            AlertBody::Configuration(ConfigurationAlert::Broken { .. }) => "mistake in the configuration".to_owned(),
            AlertBody::Configuration(ConfigurationAlert::Mended) => "configuration mended".to_owned(),
            AlertBody::Test { .. } => "test alert".to_owned(),
        }
    }

    pub fn subject(&self) -> String {
        let region = self.body.region().map(|region| format!(" {region}")).unwrap_or_default();
        let subject = format!("driftfold: {} ({}{region})", self.title(), self.account);
        subject.chars().filter(|c| !c.is_control()).take(MAX_SUBJECT_LENGTH).collect()
    }

    /// For filter policies.
    pub fn attributes(&self, routing: &Routing) -> Vec<(&'static str, Value)> {
        let always =
            [("account", self.account.as_str()), ("severity", self.severity.name()), ("kind", self.body.kind())];
        let place = [self.body.region().map(|it| ("region", it)), self.target().map(|it| ("stack", it.name.as_str()))];
        let team = self.team.as_deref().map(|it| ("team", it));
        let texts = always.into_iter().chain(place.into_iter().flatten()).chain(team);
        let routes = Some(self.sns_routes(routing)).filter(|names| !names.is_empty());
        let routes = routes.map(|names| ("routes", Value::from_iter(names)));
        texts.map(|(name, text)| (name, Value::from(text))).chain(routes).collect()
    }

    /// What the alert adds to a summary of many.
    pub fn tally(&self) -> FindingSummary {
        match &self.body {
            AlertBody::Drift(body) | AlertBody::Resolved(body) => body.tally(),
            AlertBody::Digest { summary, .. } => summary.clone(),
            _ => FindingSummary::default(),
        }
    }
}

impl AlertBody {
    /// What subscribers hear of a scan's transitions, if anything.
    pub fn of_scan(scan: &Scan, transitions: &[Transition], links: Links) -> Option<Self> {
        if scan.target.source == Source::Ecs {
            return OwnershipAlert::new(&scan.target, transitions, links).map(Self::Ownership);
        }
        let commands = Commands::new(&scan.target, links.store, links.role, links.hub_profile);
        (!transitions.is_empty()).then(|| FindingsAlert::new(scan, transitions, links.result, commands).into())
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Drift(_) => "drift",
            Self::Resolved(_) => "resolved",
            Self::Reminder(_) => "reminder",
            Self::Expiring(_) => "expiring",
            Self::Summary(_) => "summary",
            Self::Digest { .. } => "digest",
            Self::Inventory { .. } => "inventory",
            Self::Coverage(_) => "coverage",
            Self::Ownership(_) => "ownership",
            Self::Configuration(_) => "configuration",
            Self::Test { .. } => "test",
        }
    }

    pub fn findings(&self) -> Option<&FindingsAlert> {
        match self {
            Self::Drift(body) | Self::Resolved(body) | Self::Reminder(body) => Some(body),
            _ => None,
        }
    }

    fn region(&self) -> Option<&str> {
        match self {
            Self::Ownership(body) => Some(&body.region),
            _ => self.findings().map(|body| body.target.region.as_str()),
        }
    }

    /// An ending has the severity of its beginning, so that it passes the same filters.
    fn severity(&self) -> Severity {
        match self {
            Self::Drift(body) | Self::Resolved(body) | Self::Reminder(body) => body.severity(),
            Self::Digest { summary, .. } => summary.severity(),
            Self::Coverage(_) | Self::Configuration(_) => Severity::High,
            Self::Ownership(body) => body.severity(),
            Self::Expiring(_) => Severity::Low,
            Self::Inventory { .. } | Self::Summary(_) | Self::Test { .. } => Severity::Info,
        }
    }
}

impl From<FindingsAlert> for AlertBody {
    fn from(body: FindingsAlert) -> Self {
        if body.tally().total() == 0 { Self::Resolved(body) } else { Self::Drift(body) }
    }
}
