//! The `terraform` commands.

mod decisions;
mod inventories;
mod status;
mod uploads;

use driftfold_store::Store;
use driftfold_terraform::Inventory;
use driftfold_workflow::terraform::Account;

use super::{Outcome, local_user};
use crate::args::{Arguments, Inventories, Terraform};
use crate::console::{Console, Exit};
use crate::stacks::Aws;

struct Run<'a> {
    aws: &'a Aws<'a>,
    store: &'a Store,
    console: &'a Console,
    account: Option<&'a String>,
    region: Option<&'a String>,
}

pub(super) async fn run(
    verb: &Terraform,
    arguments: &Arguments,
    aws: &Aws<'_>,
    store: &Store,
    console: &Console,
) -> Outcome<Exit> {
    if arguments.role.is_some() && !verb.reads_an_account() {
        return Err("this command uses only the store; leave out --role".into());
    }
    let run = Run { aws, store, console, account: arguments.account.as_ref(), region: arguments.region.as_ref() };
    match verb {
        Terraform::Upload(options) => run.upload(options).await?,
        Terraform::List => run.list().await?,
        Terraform::Delete(options) => run.delete(options).await?,
        Terraform::Status(options) => return run.status(options).await,
        Terraform::ImportBlocks(options) => return run.import_blocks(options).await,
        Terraform::Owner(options) => run.set_owner(options).await?,
        Terraform::Ignore(options) => return run.ignore(options).await,
    }
    Ok(Exit::Success)
}

/// Every type of the current account and region, read now.
pub(super) async fn synced(aws: &Aws<'_>, store: &Store, console: &Console) -> Outcome<(Account, Vec<Inventory>)> {
    Run { aws, store, console, account: None, region: None }.synced(&Inventories::default()).await
}

impl Run<'_> {
    async fn user(&self) -> String {
        self.aws.store_user().await.unwrap_or_else(local_user)
    }
}
