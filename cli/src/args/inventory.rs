//! `inventory` and `adopt`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use driftfold_model::Severity;

use super::values::{region, resource, severity};

#[derive(Args)]
pub struct Inventory {
    /// List only what nobody manages
    #[arg(long)]
    pub unmanaged: bool,
    /// Only this CloudFormation type, which may be a glob [default: the types that people make by hand]
    #[arg(long = "type", value_name = "TYPE,...", value_delimiter = ',')]
    pub types: Vec<String>,
    /// These regions, beside the global types [default: the one of --region]
    #[arg(long, value_name = "REGION,...", value_delimiter = ',', value_parser = region)]
    pub regions: Vec<String>,
    /// Use the stored inventory of every account and region, and call no account. --account and --region narrow it
    #[arg(long, conflicts_with = "role")]
    pub stored: bool,
    /// Ask CloudTrail who made the unmanaged resources
    #[arg(long, conflicts_with = "stored")]
    pub who: bool,
    /// Exit 1 on an unmanaged resource of this severity or above: low, medium or high
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    pub fail_on: Option<Severity>,
    /// Exit 1 if there is a coverage gap, or a manager is unknown
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Adopt {
    /// A type and an id as `inventory` shows them, such as AWS::IAM::Role:deployer
    #[arg(value_name = "TYPE:ID", required = true, value_parser = resource)]
    pub resources: Vec<(String, String)>,
    /// The stack that is to manage them
    #[arg(long, value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub into: String,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    pub output: PathBuf,
    /// Add them to this file's text, and not to CloudFormation's copy of the template
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
}
