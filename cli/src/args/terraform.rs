//! The `terraform` commands.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use driftfold_model::Severity;
use driftfold_tracking::ignore::Expiry;

use super::values::{expiry, label, region, severity};

#[derive(Subcommand)]
pub enum Terraform {
    /// Store what a state says of its resources. With --account, for that account alone
    #[command(
        after_help = "Example:\n  terraform show -json | driftfold terraform upload - --label network --account 111122223333"
    )]
    Upload(UploadState),
    /// Show the uploads, newest first
    #[command(after_help = "Example:\n  driftfold terraform list --store s3://my-driftfold-bucket")]
    List,
    /// Remove uploads
    #[command(after_help = "Example:\n  driftfold terraform delete --label network --account 111122223333")]
    Delete(DeleteUploads),
    /// Say of each live resource whether it is managed, drifted or unmanaged
    #[command(after_help = "Examples:\n  driftfold terraform status --regions eu-west-1,us-east-1\n  \
        driftfold terraform status --stored --type 'aws_iam_*' --store s3://my-driftfold-bucket")]
    Status(TerraformStatus),
    /// Write import blocks and resource stanzas for unmanaged resources
    #[command(after_help = "Examples:\n  driftfold terraform import-blocks sg-0a1b2c3d\n  \
        driftfold terraform import-blocks --all -o imports.tf")]
    ImportBlocks(ImportBlocks),
    /// Name the owner of resources in the stored inventory
    #[command(after_help = "Example:\n  driftfold terraform owner sg-0a1b2c3d --to payments")]
    Owner(SetOwner),
    /// Stop reporting resources of the stored inventory as unmanaged or drifted, by adding rules to ignore.yaml
    #[command(
        after_help = "Example:\n  driftfold terraform ignore aws_ecs_service.web --attribute task_definition --any-value"
    )]
    Ignore(IgnoreResources),
}

#[derive(Args)]
pub struct UploadState {
    /// A .tfstate file or the output of `show -json`, or - for standard input
    pub file: PathBuf,

    /// Names the workspace. Of the uploads with one label and account, the newest counts
    #[arg(long, value_name = "TEXT", value_parser = label)]
    pub label: String,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct DeleteUploads {
    /// As `list` shows them
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,

    /// Every upload of this workspace. Add --account if it was uploaded with one
    #[arg(long, value_name = "TEXT", value_parser = label)]
    pub label: Option<String>,
}

#[derive(Args, Default)]
pub struct Inventories {
    /// Use the stored inventory of every account and region, and call no account. --account and --region narrow it
    #[arg(long)]
    pub stored: bool,

    /// These regions, beside the global types [default: the one of --region]
    #[arg(long, value_name = "REGION,...", value_delimiter = ',', value_parser = region)]
    pub regions: Vec<String>,

    /// Only this Terraform type, which may be a glob. It can be repeated
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,

    /// Ask CloudTrail who made the unmanaged resources that have no owner
    #[arg(long, conflicts_with = "stored")]
    pub who: bool,
}

#[derive(Args)]
pub struct TerraformStatus {
    #[command(flatten)]
    pub inventories: Inventories,

    /// Exit 1 if anything is drifted, unmanaged or only in a state
    #[arg(long)]
    pub fail: bool,

    /// Exit 1 if there is a finding of this severity or above
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    pub fail_on: Option<Severity>,

    /// Exit 1 if there is a coverage gap, or anything is undetermined or has unknown drift
    #[arg(long)]
    pub strict: bool,

    /// List every resource, and give values in full
    #[arg(long, short)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct ImportBlocks {
    /// An id as `status` shows it, TYPE:ID, or an ARN. A resource brings its unmanaged parts along
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    pub ids: Vec<String>,

    /// Every unmanaged resource that no rule ignores
    #[arg(long)]
    pub all: bool,

    /// Write to this new file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Exit 1 if anything is left out, or a stanza lacks a setting
    #[arg(long)]
    pub strict: bool,

    #[command(flatten)]
    pub inventories: Inventories,
}

#[derive(Args)]
pub struct SetOwner {
    /// An id as `status` shows it, TYPE:ID, or an ARN
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,

    /// Whom to ask about it
    #[arg(long, value_name = "NAME", value_parser = label, required_unless_present = "unset")]
    pub to: Option<String>,

    /// Go by its tags and CloudTrail again
    #[arg(long, conflicts_with = "to")]
    pub unset: bool,
}

#[derive(Args)]
pub struct IgnoreResources {
    /// An id as `status` shows it, TYPE:ID, an ARN or an address
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,

    /// Only the drift of this attribute [default: all that differs now]
    #[arg(long, value_name = "NAME")]
    pub attribute: Option<String>,

    /// When the rules expire: a duration such as 4h, a date, or a time such as 2027-01-31T18:00:00Z
    #[arg(long, value_name = "WHEN", value_parser = expiry)]
    pub until: Option<Expiry>,

    /// Cover whatever the value becomes, and not only the one that was seen
    #[arg(long)]
    pub any_value: bool,

    /// Take every finding without asking
    #[arg(long, short)]
    pub yes: bool,

    /// Why, for whoever reads the store later
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Terraform {
    pub fn reads_an_account(&self) -> bool {
        match self {
            Self::Status(TerraformStatus { inventories, .. })
            | Self::ImportBlocks(ImportBlocks { inventories, .. }) => !inventories.stored,
            _ => false,
        }
    }
}
