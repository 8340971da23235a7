//! The message that subscribers receive. `docs/alert.schema.json` is its schema: fields may be added, never removed.

pub mod commands;
mod findings;
mod inventory;
mod ownership;
#[cfg(test)]
mod schema;
pub mod summary;

use chrono::{DateTime, Utc};
use driftfold_model::value::short_digest;
use driftfold_model::{Scan, Severity, Source, Target};
use driftfold_tracking::lifecycle::Transition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::commands::Commands;
pub(crate) use self::commands::shell_line;
pub use self::findings::FindingsAlert;
pub use self::inventory::InventoryDigest;
pub use self::ownership::OwnershipAlert;
pub use self::summary::{Cause, FindingSummary, Headline};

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
    #[serde(flatten)]
    pub body: AlertBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum AlertBody {
    /// Something opened, changed or reopened.
    Drift(FindingsAlert),
    Resolved(FindingsAlert),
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
}

impl Alert {
    pub fn new(account: &str, time: DateTime<Utc>, body: AlertBody) -> Self {
        let (kind, about) = (body.kind(), body.findings().map(|body| body.target.id.as_str()).or(body.region()));
        Self {
            version: VERSION,
            id: short_digest(format!("{kind}\n{account}\n{}\n{time:?}", about.unwrap_or_default()), 16),
            time,
            account: account.to_owned(),
            severity: body.severity(),
            body,
        }
    }

    pub fn target(&self) -> Option<&Target> {
        self.body.findings().map(|body| &body.target)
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

    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let always =
            [("account", self.account.as_str()), ("severity", self.severity.name()), ("kind", self.body.kind())];
        let place = [self.body.region().map(|it| ("region", it)), self.target().map(|it| ("stack", it.name.as_str()))];
        always.into_iter().chain(place.into_iter().flatten()).map(|(name, text)| (name, text.to_owned())).collect()
    }

    /// The part of the alert that has one of these severities, if there is one.
    pub fn narrowed(&self, severities: &[Severity]) -> Option<Self> {
        let body = match self.body.findings() {
            Some(body) => body.narrowed(severities)?.into(),
            None => severities.contains(&self.severity).then(|| self.body.clone())?,
        };
        Some(Self { id: self.id.clone(), ..Self::new(&self.account, self.time, body) })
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
        let commands = Commands::new(&scan.target, links.store, links.role);
        (!transitions.is_empty()).then(|| FindingsAlert::new(scan, transitions, links.result, commands).into())
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Drift(_) => "drift",
            Self::Resolved(_) => "resolved",
            Self::Digest { .. } => "digest",
            Self::Inventory { .. } => "inventory",
            Self::Coverage(_) => "coverage",
            Self::Ownership(_) => "ownership",
            Self::Configuration(_) => "configuration",
            Self::Test { .. } => "test",
        }
    }

    fn findings(&self) -> Option<&FindingsAlert> {
        match self {
            Self::Drift(body) | Self::Resolved(body) => Some(body),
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
            Self::Drift(body) | Self::Resolved(body) => body.severity(),
            Self::Digest { summary, .. } => summary.severity(),
            Self::Coverage(_) | Self::Configuration(_) => Severity::High,
            Self::Ownership(body) => body.severity(),
            Self::Inventory { .. } | Self::Test { .. } => Severity::Info,
        }
    }
}

impl From<FindingsAlert> for AlertBody {
    fn from(body: FindingsAlert) -> Self {
        if body.tally().total() == 0 { Self::Resolved(body) } else { Self::Drift(body) }
    }
}
