//! The command line.

mod deploy;
mod environment;
mod findings;
mod inventory;
mod report;
mod review;
mod stacks;
mod terraform;
mod values;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use clap::builder::NonEmptyStringValueParser;
use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use driftfold_aws::MAX_CONCURRENCY;
use driftfold_store::Location;

pub use self::deploy::{Deploy, Deployment, TeamPolicy, Uninstall};
pub use self::environment::misspelt_variables;
pub use self::findings::Findings;
pub use self::inventory::{Adopt, Inventory};
pub use self::report::{Report, ReportFormat};
pub use self::review::{Audit, AuditFormat, Exceptions, Triage};
pub use self::stacks::{Check, Decision, Format, Ignore, Record, Revert, Selection};
pub use self::terraform::{
    DeleteUploads, IgnoreResources, ImportBlocks, Inventories, SetOwner, Terraform, TerraformStatus, UploadState,
};
use self::values::{account, end_time, start_time};

/// Finds what no longer matches your CloudFormation templates, including what they never declared.
#[derive(Parser)]
#[command(name = "driftfold", version, arg_required_else_help = true, args_override_self = true)]
#[command(after_help = "Examples:\n  driftfold check shop\n  driftfold report -o estate.html\n\n\
        Exit codes: 0 done, 1 drift with --fail, --fail-on or after a revert, a gap with --strict, or a failure in doctor, 2 error.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Where baselines and rules are kept: a folder or s3://BUCKET/PREFIX
    #[arg(long, global = true, env = "DRIFTFOLD_STORE", default_value = ".driftfold", help_heading = "Global options")]
    pub store: Location,

    /// By the option or its variable.
    #[arg(skip)]
    pub is_store_named: bool,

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

    /// For a team that has the policy of `team-policy`: its accounts
    #[arg(
        long,
        global = true,
        env = "DRIFTFOLD_TEAM_ACCOUNTS",
        value_name = "ID,...",
        help_heading = "Global options"
    )]
    #[arg(value_delimiter = ',', value_parser = account)]
    pub team_accounts: Vec<String>,

    /// The most calls at once to one service. Fewer are made at first, and when it throttles
    #[arg(long, global = true, env = "DRIFTFOLD_CONCURRENCY", value_name = "N", help_heading = "Global options")]
    #[arg(default_value_t = MAX_CONCURRENCY as u16, value_parser = clap::value_parser!(u16).range(1..=256))]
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
    /// Show everything that is open in the store by cause, and settle a whole cause at once
    #[command(after_help = "Examples:\n  driftfold triage --team payments --severity medium\n  \
        driftfold triage --accept 3fa91c07-be20d4a1 --reason 'set by FinOps'")]
    Triage(Triage),
    /// Review, remove or renew ignore rules and recorded values
    #[command(
        after_help = "Examples:\n  driftfold exceptions --flagged\n  driftfold exceptions --renew 5d0c7e91ab --until 30d"
    )]
    Exceptions(Exceptions),
    /// Write the checks, findings, decisions and exceptions of a period, for an auditor
    #[command(after_help = "Example:\n  driftfold audit --from 2026-10-01 --to 2026-12-31 -o q4.html")]
    Audit(Audit),
    /// Show where an open finding's alerts go
    #[command(
        after_help = "Example:\n  driftfold route 9a41c07d2e6b58f1 --routes routes.yaml --store s3://my-driftfold-bucket"
    )]
    Route(ShowRoute),
    /// Install or upgrade the service, in one account or a whole organization
    #[command(after_help = "Examples:\n  driftfold deploy AlertEmail=you@example.com\n  \
        driftfold deploy OrganizationId=o-a1b2c3d4e5 Regions=eu-west-1,us-east-1")]
    Deploy(Deploy),
    /// Remove the service from the hub and its members, and keep the store
    #[command(after_help = "Example:\n  driftfold uninstall --region eu-west-1")]
    Uninstall(Uninstall),
    /// Print an IAM policy with which a team sees and decides for its own accounts alone
    #[command(after_help = "Example:\n  driftfold team-policy 222222222222 333333333333 > payments.json")]
    TeamPolicy(TeamPolicy),
    /// Check the deployed service: its settings, store, topics and accounts
    #[command(after_help = "Example:\n  driftfold doctor --region eu-west-1 --test-alert")]
    Doctor(Doctor),
    /// Compare Terraform and OpenTofu state with what is live, and adopt what it lacks
    #[command(subcommand)]
    #[command(
        after_help = "Examples:\n  driftfold terraform upload terraform.tfstate --label network\n  driftfold terraform status"
    )]
    Terraform(Terraform),
    /// List an account's resources, and say who manages each
    #[command(after_help = "Examples:\n  driftfold inventory --unmanaged\n  \
        driftfold inventory --type AWS::IAM::Role,AWS::S3::Bucket --who")]
    Inventory(Inventory),
    /// Write the template and the commands that bring unmanaged resources into a stack
    #[command(after_help = "Example:\n  driftfold adopt AWS::IAM::Role:deployer --into shop -o adopt")]
    Adopt(Adopt),
    /// Say which tool manages each ECS cluster and service, with the evidence
    #[command(after_help = "Examples:\n  driftfold iac\n  driftfold iac --cluster prod --service api --json")]
    Iac(Iac),
    /// Copy a store between a folder and S3
    #[command(after_help = "Example:\n  driftfold copy-store .driftfold s3://my-driftfold-bucket")]
    CopyStore(CopyStore),
    /// Mask the secrets that an earlier release, or one without your rules, left in the store
    #[command(after_help = "Example:\n  driftfold migrate --store s3://my-driftfold-bucket")]
    Migrate,
    /// Print a script that completes commands and options
    #[command(
        after_help = "Example:\n  driftfold completions bash > ~/.local/share/bash-completion/completions/driftfold"
    )]
    Completions { shell: clap_complete::Shell },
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

    /// Only entries from then on: a date, a time, or an age such as 7d
    #[arg(long, value_name = "WHEN", value_parser = start_time)]
    pub since: Option<DateTime<Utc>>,

    /// Only entries up to then. A date includes its day
    #[arg(long, value_name = "WHEN", value_parser = end_time)]
    pub until: Option<DateTime<Utc>>,

    /// How many entries, counted from the newest
    #[arg(long, short = 'n', default_value = "50", value_name = "N")]
    pub limit: NonZeroUsize,

    /// Give values in full
    #[arg(long, short)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct ShowRoute {
    /// As an alert or the page gives it
    #[arg(value_name = "FINDING_ID")]
    pub finding: String,
    /// Try this file in place of the store's routes.yaml
    #[arg(long, value_name = "FILE")]
    pub routes: Option<PathBuf>,
    /// The name of driftfold's own stack, whose SlackRoutes apply too
    #[arg(long, default_value = "driftfold", value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub deployment: String,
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

impl Arguments {
    /// Of the command line and the environment.
    pub fn read() -> Result<Self, clap::Error> {
        environment::validate()?;
        let matches = Self::command().try_get_matches().map_err(environment::with_variable_named)?;
        let is_store_named = matches.value_source("store") != Some(ValueSource::DefaultValue);
        Ok(Self { is_store_named, ..Self::from_arg_matches(&matches)? })
    }

    /// Whether --account and --region take in an account, and a region of it.
    pub fn admits(&self, account: &str, region: Option<&str>) -> bool {
        self.account.as_ref().is_none_or(|meant| meant == account)
            && self.region.as_deref().zip(region).is_none_or(|(meant, region)| meant == region)
    }

    pub fn wants_json(&self) -> bool {
        self.json || matches!(&self.command, Command::Check(check) if check.format == Format::Json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_with(flags: &str) -> Result<Arguments, clap::Error> {
        Arguments::try_parse_from(["driftfold", "check"].into_iter().chain(flags.split(' ')))
    }

    #[test]
    fn flags_that_make_no_sense_are_refused_with_exit_2() {
        assert!(check_with("shop --declared-only").is_ok());
        for flags in [
            "shop --all",
            "--apq",
            "--app",
            "-c novalue",
            "--pre-deploy --declared-only",
            "--pre-deploy --undeclared-only",
            "--declared-only --undeclared-only",
        ] {
            assert_eq!(check_with(flags).err().map(|error| error.exit_code()), Some(2), "{flags}");
        }
    }
}
