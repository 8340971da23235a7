//! The command line.

mod findings;
mod report;
mod terraform;
mod values;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use driftfold_aws::{MOST_AT_ONCE, ReadOptions};
use driftfold_drift::ignore::Expiry;
use driftfold_report::View;
use driftfold_store::Location;

pub use self::findings::Findings;
pub use self::report::{Report, ReportFormat};
pub use self::terraform::{
    DeleteUploads, IgnoreResources, ImportBlocks, Inventories, SetOwner, Terraform, TerraformStatus, UploadState,
};
use self::values::{account, duration, expiry, key_and_value};

/// Finds what no longer matches your CloudFormation templates, including what they never declared.
#[derive(Parser)]
#[command(name = "driftfold", version, arg_required_else_help = true, args_override_self = true)]
#[command(after_help = "Examples:\n  driftfold check shop\n  driftfold report -o estate.html\n\n\
        Exit codes: 0 done, 1 drift with --fail or after a revert, a gap with --strict, or a failure in doctor, 2 error.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Where baselines and rules are kept: a folder or s3://BUCKET/PREFIX
    #[arg(long, global = true, env = "DRIFTFOLD_STORE", default_value = ".driftfold", help_heading = "Global options")]
    pub store: Location,

    /// The AWS region, for a stack that its app does not pin [default: from the environment or the profile]
    #[arg(long, global = true, help_heading = "Global options")]
    pub region: Option<String>,

    /// The AWS profile [default: $AWS_PROFILE, then $AWS_DEFAULT_PROFILE]
    #[arg(long, global = true, help_heading = "Global options")]
    pub profile: Option<String>,

    /// The account that is meant. With credentials of another, nothing is done
    #[arg(long, global = true, value_name = "ID", value_parser = account, help_heading = "Global options")]
    pub account: Option<String>,

    /// Assume this role for the stacks, and not for the store: an ARN, or a name with --account
    #[arg(long, global = true, value_name = "NAME|ARN", help_heading = "Global options")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub role: Option<String>,

    /// The AWS profile for a store on S3 [default: the same as for the stacks]
    #[arg(
        long,
        global = true,
        env = "DRIFTFOLD_STORE_PROFILE",
        value_name = "PROFILE",
        help_heading = "Global options"
    )]
    pub store_profile: Option<String>,

    /// The most calls at once to one service. Fewer are made at first, and when it throttles
    #[arg(long, global = true, env = "DRIFTFOLD_CONCURRENCY", value_name = "N", help_heading = "Global options")]
    #[arg(default_value_t = MOST_AT_ONCE as u16, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub concurrency: u16,

    /// The most calls a second to one service, and five times the most to CloudFormation [default: no limit]
    #[arg(long, global = true, env = "DRIFTFOLD_CALLS_PER_SECOND", value_name = "N", help_heading = "Global options")]
    pub calls_per_second: Option<NonZeroU32>,

    /// Print JSON, and send everything else to standard error
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare stacks with their templates and baselines, and on a terminal offer to decide on what is found
    #[command(after_help = "Examples:\n  driftfold check\n  driftfold check 'shop-*' --fail --region eu-west-1\n  \
        driftfold check shop --pre-deploy --template shop.yaml")]
    Check(Check),
    /// Accept undeclared values as they are now, and watch them from here on
    #[command(after_help = "Example:\n  driftfold record shop --yes --reason 'tuned for the sale'")]
    Record(Record),
    /// Stop reporting findings, by adding rules to ignore.yaml
    #[command(after_help = "Example:\n  driftfold ignore shop --yes --until 4h --reason 'incident 42'")]
    Ignore(Ignore),
    /// Write the declared or recorded values back to AWS
    #[command(after_help = "Examples:\n  driftfold revert shop --dry-run\n  driftfold revert shop --yes --wait=5m")]
    Revert(Revert),
    /// Save all that a check of one stack needs, with secrets masked
    #[command(after_help = "Example:\n  driftfold snapshot shop -o shop.json && driftfold check --snapshot shop.json")]
    Snapshot(TakeSnapshot),
    /// Show what is known of a resource type
    #[command(after_help = "Example:\n  driftfold explain AWS::SQS::Queue")]
    Explain {
        /// Such as AWS::SQS::Queue or aws_sqs_queue
        #[arg(value_name = "TYPE")]
        resource_type: String,
    },
    /// Show what was found, recorded, ignored and reverted
    #[command(
        after_help = "Example:\n  driftfold history 'shop-*' --account 111122223333 --store s3://my-driftfold-bucket"
    )]
    History(History),
    /// Write the estate as one page for a browser, or as CSV
    #[command(after_help = "Examples:\n  driftfold report -o estate.html\n  \
        driftfold report --open --store s3://my-driftfold-bucket\n  driftfold report -o audit.csv")]
    Report(Report),
    /// Check the deployed service: its settings, store, topics and accounts
    #[command(after_help = "Example:\n  driftfold doctor --region eu-west-1 --test-alert")]
    Doctor(Doctor),
    /// Compare Terraform and OpenTofu state with what is live, and adopt what it lacks
    #[command(subcommand)]
    Terraform(Terraform),
    /// Say which tool manages each ECS cluster and service, with the evidence
    #[command(after_help = "Examples:\n  driftfold iac\n  driftfold iac --cluster prod --service api --json")]
    Iac(Iac),
    /// Copy a store between a folder and S3
    #[command(after_help = "Example:\n  driftfold copy-store .driftfold s3://my-driftfold-bucket")]
    CopyStore(CopyStore),
    /// Print a script that completes commands and options
    #[command(
        after_help = "Example:\n  driftfold completions bash > ~/.local/share/bash-completion/completions/driftfold"
    )]
    Completions { shell: clap_complete::Shell },
}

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

    /// Compare with the template on disk: what the next deploy would overwrite
    #[arg(long, group = "scope")]
    pub pre_deploy: bool,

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

    /// Write even while the stack is in the middle of an operation
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct TakeSnapshot {
    #[arg(value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub stack: String,

    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,

    /// Also read scripts in S3, to notice one that was swapped
    #[arg(long)]
    pub read_objects: bool,
}

#[derive(Args)]
pub struct CopyStore {
    /// A folder or s3://BUCKET/PREFIX
    pub from: Location,

    /// A folder or s3://BUCKET/PREFIX
    pub to: Location,

    /// Replace the files that the target has with other content
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args)]
pub struct History {
    /// A stack name or glob [default: every stack, in every account and region]
    #[arg(value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub stack: Option<String>,

    #[command(flatten)]
    pub findings: Findings,

    /// How many entries, counted from the newest
    #[arg(long, short = 'n', default_value = "50", value_name = "N")]
    pub limit: NonZeroUsize,

    /// Give values in full
    #[arg(long, short)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct Doctor {
    /// The name of driftfold's own stack
    #[arg(long, default_value = "driftfold", value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub deployment: String,

    /// Also publish a test alert, which reaches every subscriber and Slack channel
    #[arg(long)]
    pub test_alert: bool,
}

#[derive(Args)]
pub struct Iac {
    /// A name or an ARN [default: every cluster of the region]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub cluster: Option<String>,

    /// A name or an ARN [default: every service]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub service: Option<String>,

    /// Exit 1 when something could not be read
    #[arg(long)]
    pub strict: bool,
}

impl Selection {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { read_objects: self.read_objects, serial_children: self.serial_children }
    }
}

impl Arguments {
    pub fn wants_json(&self) -> bool {
        self.json || matches!(&self.command, Command::Check(check) if check.format == Format::Json)
    }
}

impl Check {
    /// As a report runs it.
    pub fn for_report(report: &Report) -> Self {
        let source = Source { snapshot: report.snapshot.clone(), ..Source::default() };
        Self { who: report.who, source, ..Self::default() }
    }

    pub fn view(&self) -> View {
        let Self { pre_deploy, declared_only, undeclared_only, show_all, .. } = *self;
        View { pre_deploy, declared_only, undeclared_only, show_all }
    }
}
