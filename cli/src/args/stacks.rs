//! The four commands that work on a selection of stacks.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use driftfold_aws::ReadOptions;
use driftfold_model::Severity;
use driftfold_report::View;
use driftfold_tracking::ignore::Expiry;

use super::findings::Findings;
use super::values::{duration, expiry, key_and_value, severity};

#[derive(Args, Default)]
#[command(next_help_heading = "Stacks")]
pub struct Selection {
    /// Stack names or globs [default: every stack of the CDK app, or with no app of the region]
    #[arg(value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub stacks: Vec<String>,

    /// Every stack, as when none is named
    #[arg(long, conflicts_with = "stacks")]
    pub all: bool,

    /// The CDK app's command, or its cloud assembly [default: $CDKRD_APP, then "app" in cdk.json]
    #[arg(long, short, value_name = "CMD|DIR", value_parser = NonEmptyStringValueParser::new())]
    pub app: Option<String>,

    /// Context for the CDK app, over that of cdk.json
    #[arg(long, short, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub context: Vec<(String, String)>,

    /// The template on disk of the one stack that is named, in place of a CDK app
    #[arg(long, value_name = "FILE", conflicts_with_all = ["app", "context", "all"])]
    pub template: Option<PathBuf>,

    /// Also read scripts in S3, to notice one that was swapped
    #[arg(long)]
    pub read_objects: bool,

    /// The benchmark's baseline.
    #[arg(long, hide = true)]
    pub serial_children: bool,
}

#[derive(Args, Default)]
pub struct Source {
    #[command(flatten)]
    pub selection: Selection,

    /// Read a snapshot file, or a folder of them, instead of AWS
    #[arg(long, value_name = "PATH")]
    pub snapshot: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    /// For a pull request comment or a job summary
    Markdown,
    /// A row for each finding
    Csv,
    /// The same as --json
    Json,
}

#[derive(Args, Default)]
pub struct Check {
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Exit 1 when there is confirmed drift, and never prompt
    #[arg(long)]
    pub fail: bool,

    /// Exit 1 when there is a finding of this severity or above, potential drift included, and never prompt
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    pub fail_on: Option<Severity>,

    /// Exit 1 when a resource could not be checked
    #[arg(long)]
    pub strict: bool,

    /// Only report, even on a terminal
    #[arg(long)]
    pub no_prompt: bool,

    /// The same as --no-prompt
    #[arg(long, short)]
    pub yes: bool,

    /// List the folded, ignored and unchecked values too
    #[arg(long, short)]
    pub verbose: bool,

    /// List every undeclared value, whatever the baseline says
    #[arg(long)]
    pub show_all: bool,

    /// Report the changes made by hand that deploying the template on disk would undo
    #[arg(long, group = "scope")]
    pub pre_deploy: bool,

    /// With --pre-deploy, judge this change set of the one stack that is named. A transform such as SAM needs it
    #[arg(long, value_name = "NAME|ARN", requires = "pre_deploy", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with_all = ["template", "app", "context", "all", "snapshot"])]
    pub change_set: Option<String>,

    /// Check only this resource, and read only what is needed to judge it. It may be repeated
    #[arg(long, value_name = "LOGICAL_ID", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with_all = ["pre_deploy", "all"])]
    pub resource: Vec<String>,

    /// Report only what the deployed template declares
    #[arg(long, group = "scope")]
    pub declared_only: bool,

    /// Report only what the template does not declare
    #[arg(long, group = "scope")]
    pub undeclared_only: bool,

    /// Print the YAML or CDK code that would declare the live values
    #[arg(long)]
    pub suggest: bool,

    /// Look in CloudTrail for who made each confirmed change
    #[arg(long, conflicts_with = "snapshot")]
    pub who: bool,

    /// The menu's revert lists unrecorded values anyway.
    #[arg(long, hide = true)]
    remove_unrecorded: bool,

    #[command(flatten)]
    pub source: Source,
}

#[derive(Args, Default)]
pub struct Decision {
    #[command(flatten)]
    pub findings: Findings,

    /// Take every finding without asking
    #[arg(long, short)]
    pub yes: bool,

    /// Why, for whoever reads the store later
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,

    /// Give values and lists in full
    #[arg(long, short)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct Record {
    #[command(flatten)]
    pub decision: Decision,

    /// Also stop watching recorded values that are gone, or back at their default
    #[arg(long)]
    pub drop: bool,
    /// Accept the unmanaged resources that --finding names, as the service last saw them, and call no account
    #[arg(long, requires = "ids", conflicts_with_all = ["stacks", "snapshot", "role", "drop"])]
    pub stored: bool,

    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Ignore {
    #[command(flatten)]
    pub decision: Decision,

    /// When the rules expire: a duration such as 4h, a date, or a time such as 2027-01-31T18:00:00Z
    #[arg(long, value_name = "WHEN", value_parser = expiry)]
    pub until: Option<Expiry>,

    /// Cover whatever the value becomes, and not only the one that was seen
    #[arg(long)]
    pub any_value: bool,
    /// Take the findings that --finding names as the service last saw them, and call no account
    #[arg(long, requires = "ids", conflicts_with_all = ["stacks", "snapshot", "role"])]
    pub stored: bool,

    #[command(flatten)]
    pub source: Source,
}

#[derive(Args, Default)]
pub struct Revert {
    #[command(flatten)]
    pub decision: Decision,

    /// Print the plan, and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Keep trying a resource that is busy, for 10m or as long as given
    #[arg(long, value_name = "DURATION", num_args = 0..=1, require_equals = true, default_missing_value = "10m")]
    #[arg(value_parser = duration)]
    pub wait: Option<Duration>,

    /// Also remove the values and delete the resources that no baseline speaks of
    #[arg(long)]
    pub remove_unrecorded: bool,

    /// Also delete resources, overwrite secrets, and make AWS keep data for less long
    #[arg(long)]
    pub allow_irreversible: bool,

    /// Write even while the stack is in the middle of an operation
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub selection: Selection,
}

impl Selection {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { read_objects: self.read_objects, serial_children: self.serial_children, shared_since: None }
    }
}

impl Check {
    /// Of every stack of the region, or of the snapshots.
    pub fn of_all(snapshot: Option<PathBuf>, who: bool) -> Self {
        Self { who, source: Source { snapshot, ..Source::default() }, ..Self::default() }
    }

    /// Whether the exit code is to tell of drift.
    pub fn is_gate(&self) -> bool {
        self.fail || self.fail_on.is_some()
    }

    pub fn view(&self) -> View {
        let Self { pre_deploy, declared_only, undeclared_only, show_all, .. } = *self;
        View { pre_deploy, declared_only, undeclared_only, show_all }
    }
}
