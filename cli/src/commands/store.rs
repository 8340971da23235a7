//! Opening the store, and saying what is amiss with it before a command relies on it.

use std::path::Path;

use driftfold_store::{Location, Store};

use super::Outcome;
use crate::args::{Arguments, Command, Terraform};
use crate::console::Console;
use crate::stacks::Aws;

pub(super) const CDKRD_FOLDER: &str = ".cdkrd";

pub(super) async fn open(location: &Location, aws: &Aws<'_>) -> Outcome<Store> {
    let is_cdkrds =
        |path: &Path| path.canonicalize().as_deref().unwrap_or(path).iter().any(|part| part == CDKRD_FOLDER);
    if matches!(location, Location::Folder(path) if is_cdkrds(path)) {
        return Err(format!(
            "{CDKRD_FOLDER} cannot be a store; it is read where it is, and `record` moves a stack's baseline over"
        )
        .into());
    }
    Ok(Store::open(location.clone(), async || aws.store_session().await.config()).await)
}

/// `doctor` reports the same in its own way.
pub(super) async fn examine(store: &Store, arguments: &Arguments, console: &Console) -> Outcome<()> {
    if matches!(arguments.command, Command::Doctor(_)) {
        return Ok(());
    }
    if arguments.is_store_named && !store.exists().await? {
        return on_missing(&store.locate(""), &arguments.command, console);
    }
    store.strays().await?.iter().for_each(|stray| console.warn(stray));
    Ok(())
}

/// A mistyped store has no baseline and no rule, so that drift would pass and `revert` would undo what is ignored.
fn on_missing(place: &str, command: &Command, console: &Console) -> Outcome<()> {
    let missing = format!("the store {place} does not exist");
    let is_relied_on = match command {
        Command::Record(_) | Command::Terraform(Terraform::Upload(_)) => {
            console.note(&format!("{missing} yet, so this starts a new one"));
            return Ok(());
        }
        Command::Check(options) => options.is_gate() || options.strict,
        Command::Inventory(options) => options.fail_on.is_some(),
        Command::Adopt(_) | Command::Audit(_) | Command::Triage(_) => true,
        Command::Revert(options) => !options.dry_run,
        _ => false,
    };
    let advice = "check --store and $DRIFTFOLD_STORE, or start it with `driftfold record`";
    if is_relied_on {
        return Err(format!("{missing}; {advice}").into());
    }
    console.warn(&format!("{missing}, and is taken as empty; {advice}"));
    Ok(())
}
