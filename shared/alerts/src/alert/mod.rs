//! The message that subscribers receive. `docs/alert.schema.json` is its schema: fields may be added, never removed.

pub mod commands;
mod ownership_news;
mod stack_news;
pub mod tally;

use chrono::{DateTime, Utc};
use driftfold_model::value::short_digest;
use driftfold_model::{Severity, StackId};
use serde::{Deserialize, Serialize};

pub use self::commands::Commands;
pub(crate) use self::commands::shell_line;
pub use self::ownership_news::OwnershipNews;
pub use self::stack_news::StackNews;
pub use self::tally::{Cause, Headline, Tally};

const VERSION: u32 = 1;
const LONGEST_SUBJECT: usize = 99;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub version: u32,
    /// The same when the alert is sent again.
    pub id: String,
    pub time: DateTime<Utc>,
    pub account: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub news: News,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum News {
    /// Something opened, changed or reopened.
    Drift(StackNews),
    Resolved(StackNews),
    /// An account's first sweep.
    Digest {
        stacks: usize,
        unchecked: usize,
        gaps: usize,
        summary: Tally,
        store: String,
    },
    Coverage(Coverage),
    Ownership(OwnershipNews),
    Configuration(ConfigurationNews),
    Test {
        by: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", tag = "state")]
pub enum ConfigurationNews {
    /// Those that are new. Each names a file and its line, or a setting.
    Broken {
        problems: Vec<String>,
    },
    Mended,
}

impl Alert {
    pub fn new(account: &str, time: DateTime<Utc>, news: News) -> Self {
        let (kind, about) = (news.kind(), news.of_stack().map(|news| news.stack.id.as_str()).or(news.region()));
        Self {
            version: VERSION,
            id: short_digest(format!("{kind}\n{account}\n{}\n{time:?}", about.unwrap_or_default()), 16),
            time,
            account: account.to_owned(),
            severity: news.severity(),
            news,
        }
    }

    pub fn stack(&self) -> Option<&StackId> {
        self.news.of_stack().map(|news| &news.stack)
    }

    pub fn is_test(&self) -> bool {
        matches!(self.news, News::Test { .. })
    }

    pub fn is_about_configuration(&self) -> bool {
        matches!(self.news, News::Configuration(_))
    }

    /// Without the account.
    pub fn title(&self) -> String {
        match &self.news {
            News::Drift(news) | News::Resolved(news) => news.title(),
            News::Digest { stacks, summary, .. } => {
                format!("first sweep: {} finding(s) in {stacks} stack(s)", summary.total())
            }
            News::Coverage(Coverage::Lost { .. }) => "coverage lost".to_owned(),
            News::Coverage(Coverage::Restored { .. }) => "coverage restored".to_owned(),
            News::Ownership(news) => news.title(),
            News::Configuration(ConfigurationNews::Broken { .. }) => "mistake in the configuration".to_owned(),
            News::Configuration(ConfigurationNews::Mended) => "configuration mended".to_owned(),
            News::Test { .. } => "test alert".to_owned(),
        }
    }

    pub fn subject(&self) -> String {
        let region = self.news.region().map(|region| format!(" {region}")).unwrap_or_default();
        let subject = format!("driftfold: {} ({}{region})", self.title(), self.account);
        subject.chars().filter(|c| !c.is_control()).take(LONGEST_SUBJECT).collect()
    }

    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let always =
            [("account", self.account.as_str()), ("severity", self.severity.name()), ("kind", self.news.kind())];
        let place = [self.news.region().map(|it| ("region", it)), self.stack().map(|it| ("stack", it.name.as_str()))];
        always.into_iter().chain(place.into_iter().flatten()).map(|(name, text)| (name, text.to_owned())).collect()
    }

    /// The part of the alert that has one of these severities, if there is one.
    pub fn narrowed(&self, severities: &[Severity]) -> Option<Self> {
        let news = match self.news.of_stack() {
            Some(news) => news.narrowed(severities)?.into(),
            None => severities.contains(&self.severity).then(|| self.news.clone())?,
        };
        Some(Self { id: self.id.clone(), ..Self::new(&self.account, self.time, news) })
    }

    /// What the alert adds to a summary of many.
    pub fn tally(&self) -> Tally {
        match &self.news {
            News::Drift(news) | News::Resolved(news) => news.tally(),
            News::Digest { summary, .. } => summary.clone(),
            News::Coverage(_) | News::Ownership(_) | News::Configuration(_) | News::Test { .. } => Tally::default(),
        }
    }
}

impl News {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Drift(_) => "drift",
            Self::Resolved(_) => "resolved",
            Self::Digest { .. } => "digest",
            Self::Coverage(_) => "coverage",
            Self::Ownership(_) => "ownership",
            Self::Configuration(_) => "configuration",
            Self::Test { .. } => "test",
        }
    }

    fn of_stack(&self) -> Option<&StackNews> {
        match self {
            Self::Drift(news) | Self::Resolved(news) => Some(news),
            _ => None,
        }
    }

    fn region(&self) -> Option<&str> {
        match self {
            Self::Ownership(news) => Some(&news.region),
            _ => self.of_stack().map(|news| news.stack.region.as_str()),
        }
    }

    /// An ending has the severity of its beginning, so that it passes the same filters.
    fn severity(&self) -> Severity {
        match self {
            Self::Drift(news) | Self::Resolved(news) => news.severity(),
            Self::Digest { summary, .. } => summary.severity(),
            Self::Coverage(_) | Self::Configuration(_) => Severity::High,
            Self::Ownership(news) => news.severity(),
            Self::Test { .. } => Severity::Info,
        }
    }
}

impl From<StackNews> for News {
    fn from(news: StackNews) -> Self {
        if news.tally().total() == 0 { Self::Resolved(news) } else { Self::Drift(news) }
    }
}
