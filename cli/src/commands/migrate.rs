//! Masking what the store still holds in the clear, or under masks with no key.

use driftfold_model::text::TerminalSafe;
use driftfold_store::{Migrated, Store};
use serde_json::json;

use super::Outcome;
use crate::console::{Console, Exit};

const OLD_COPIES: &str = "git history and old object versions still hold what was there";

pub(super) async fn run(store: &Store, console: &Console) -> Outcome<Exit> {
    let Migrated { rewritten, problems, .. } = store.migrate().await?;
    problems.iter().for_each(|problem| _ = console.error(problem));
    console.say(TerminalSafe(&format!("masked the secrets in {} file(s) of {}", rewritten.len(), store.locate(""))));
    if !rewritten.is_empty() {
        console.note(OLD_COPIES);
    }
    console.json(&json!([{ "rewritten": rewritten, "problems": problems }]));
    Ok(if problems.is_empty() { Exit::Success } else { Exit::Error })
}

/// A command that wrote to the store migrates it too. One that only read says that this is due.
pub(super) async fn after_command(store: &Store, console: &Console) {
    let due = format!("{} holds secrets in the clear, or masks with no key", store.locate(""));
    if !store.is_migration_due() {
        if store.has_met_exposed_secrets() {
            console.note(&format!("{due}; run `driftfold migrate`"));
        }
        return;
    }
    match store.migrate().await {
        Ok(Migrated { rewritten, problems, .. }) => {
            if !rewritten.is_empty() {
                console.note(&format!("the secrets in {} older file(s) are masked now; {OLD_COPIES}", rewritten.len()));
            }
            // A damaged file has a message of its own, from the command that needs it.
            if !problems.is_empty() && store.has_met_exposed_secrets() {
                console.warn(&format!("{due}; `driftfold migrate` says why"));
            }
        }
        Err(error) => console.warn(&format!("the store's older files were not looked at for secrets: {error}")),
    }
}
