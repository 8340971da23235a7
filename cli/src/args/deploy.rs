//! The commands that install and remove the service.

use std::path::PathBuf;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::values::{account, region};

#[derive(Args)]
pub struct Deployment {
    /// The name of driftfold's own stack
    #[arg(long, default_value = "driftfold", value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub stack_name: String,

    /// Only the member stacks of this account, in these regions. For an account that the hub cannot reach
    #[arg(long, value_name = "REGION,...", value_delimiter = ',', value_parser = region)]
    pub member: Vec<String>,

    /// Do not ask after the preview
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Deploy {
    /// Sets a parameter. One that is left out keeps its deployed value
    #[arg(value_name = "KEY=VALUE")]
    pub parameters: Vec<String>,

    #[command(flatten)]
    pub deployment: Deployment,

    /// The bucket for the zips and the templates [default: driftfold-artifacts-ACCOUNT-REGION]
    #[arg(long, value_name = "BUCKET", value_parser = NonEmptyStringValueParser::new())]
    pub artifact_bucket: Option<String>,

    /// The folder that has FUNCTION/bootstrap.zip [default: lambda beside this program, or else build/lambda]
    #[arg(long, value_name = "DIR")]
    pub lambda_dir: Option<PathBuf>,

    /// Deploy only the hub
    #[arg(long, conflicts_with = "member")]
    pub no_members: bool,

    /// Leave out the checks before the deploy, and the sweep and `doctor` after it
    #[arg(long)]
    pub no_verify: bool,

    /// List every new permission and every changed resource
    #[arg(long, short)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct Uninstall {
    #[command(flatten)]
    pub deployment: Deployment,

    /// Also delete the store, with its baselines, its history and its mask key
    #[arg(long, conflicts_with = "member")]
    pub delete_store: bool,
}

#[derive(Args)]
pub struct TeamPolicy {
    /// The team's accounts
    #[arg(value_name = "ACCOUNT", required = true, value_delimiter = ',', value_parser = account)]
    pub accounts: Vec<String>,

    /// The name of driftfold's own stack
    #[arg(long, default_value = "driftfold", value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub deployment: String,
}
