//! The commands that work on all that the store holds.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use driftfold_model::Severity;
use driftfold_tracking::ignore::Expiry;

use super::values::{end_time, expiry, severity, start_time};

#[derive(Args)]
pub struct Triage {
    /// Only the findings of this team, which may be a glob
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub team: Option<String>,

    /// Only findings of this severity or above
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    pub severity: Option<Severity>,

    /// Only findings that were opened before this: an age such as 7d, a date or a time
    #[arg(long, value_name = "AGE", value_parser = start_time)]
    pub older_than: Option<DateTime<Utc>>,

    /// Only findings that were opened since this
    #[arg(long, value_name = "AGE", value_parser = start_time)]
    pub newer_than: Option<DateTime<Utc>>,

    /// List every finding, with its value
    #[arg(long, short)]
    pub verbose: bool,

    /// Accept the values of this row, by ignore rules that cover no other value. Give the filters that showed it
    #[arg(long, value_name = "ROW", requires = "reason", help_heading = "Deciding")]
    pub accept: Option<String>,

    /// Accept them only until then: a duration such as 4h, a date or a time
    #[arg(long, value_name = "WHEN", value_parser = expiry, requires = "accept", help_heading = "Deciding")]
    pub until: Option<Expiry>,

    /// Why, for whoever reads the store later
    #[arg(long, value_name = "TEXT", requires = "accept", help_heading = "Deciding")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub reason: Option<String>,

    /// Do not ask after the preview
    #[arg(long, short, requires = "accept", help_heading = "Deciding")]
    pub yes: bool,
}

#[derive(Args)]
pub struct Exceptions {
    /// Only those that are expired, unused or too wide
    #[arg(long)]
    pub flagged: bool,

    /// Learn what they hide from a snapshot file or a folder of them [default: the service's results, or else a check]
    #[arg(long, value_name = "PATH")]
    pub snapshot: Option<PathBuf>,

    /// Remove the exception with this id. What it hides is reported again
    #[arg(long, value_name = "ID", group = "change", help_heading = "Changing")]
    pub remove: Option<String>,

    /// Give the ignore rule with this id a new end
    #[arg(long, value_name = "ID", group = "change", requires = "until", help_heading = "Changing")]
    pub renew: Option<String>,

    /// The new end: a duration such as 30d, a date or a time
    #[arg(long, value_name = "WHEN", value_parser = expiry, requires = "renew", help_heading = "Changing")]
    pub until: Option<Expiry>,

    /// Why, for the history
    #[arg(long, value_name = "TEXT", requires = "change", help_heading = "Changing")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AuditFormat {
    Html,
    Csv,
    Json,
}

#[derive(Args)]
pub struct Audit {
    /// The first day, in UTC. A time, or an age such as 90d, works too
    #[arg(long, value_name = "DATE", value_parser = start_time)]
    pub from: DateTime<Utc>,

    /// The last day
    #[arg(long, value_name = "DATE", value_parser = end_time)]
    pub to: DateTime<Utc>,

    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// [default: csv or json for a FILE that ends so, or else html]
    #[arg(long, value_enum, requires = "output")]
    pub format: Option<AuditFormat>,
}

impl Audit {
    pub fn format(&self) -> AuditFormat {
        let by_extension = || AuditFormat::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(AuditFormat::Html)
    }
}
