//! Masks what an earlier release left exposed in the store, a little with each piece of work.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;
use std::time::Duration;

use driftfold_store::{Migrated, State};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::hub::Hub;
use crate::error::Error;

const MIGRATION: &str = "migration";
const TIME_FOR_EACH_TURN: Duration = Duration::from_secs(10);
/// A document that fails more often than this is damaged, and must not hold up the others.
const MAX_REPEATS: u32 = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Migration {
    done: BTreeSet<String>,
    /// For each folder that is begun, the last key that was looked at.
    reached: BTreeMap<String, String>,
    /// How many turns in a row have left some document as it was.
    failed_turns: u32,
}

impl State for Migration {
    const FOLDER: &str = "accounts";
}

impl Hub {
    /// Takes one turn at the folders that this function may write. A failure is left to the next turn.
    pub async fn migrate(&self, folders: &[&str]) {
        if self.is_migrated.load(Ordering::Relaxed) || self.store.key_problem().is_some() {
            return;
        }
        match Box::pin(self.take_turn(folders)).await {
            Ok(is_done) => self.is_migrated.store(is_done, Ordering::Relaxed),
            Err(error) => tracing::warn!(%error, "cannot mask the store's old documents yet"),
        }
    }

    /// Returns whether nothing is left.
    async fn take_turn(&self, folders: &[&str]) -> Result<bool, Error> {
        let (known, stop_at) = (self.store.state::<Migration>(MIGRATION).await?, Instant::now() + TIME_FOR_EACH_TURN);
        let (mut migrated, mut done, mut reached) = (Migrated::default(), Vec::new(), None);
        for folder in folders.iter().map(|folder| (*folder).to_owned()).filter(|it| !known.done.contains(it)) {
            let after = known.reached.get(&folder).map_or("", String::as_str);
            self.store.migrate_folder(&folder, after, Some(stop_at), &mut migrated).await?;
            if let Some(key) = migrated.stopped_after.take() {
                reached = Some((folder, key));
                break;
            }
            done.push(folder);
        }
        migrated.problems.iter().for_each(|problem| tracing::warn!(problem, "an old document is not masked"));
        if !migrated.problems.is_empty() && known.failed_turns < MAX_REPEATS {
            self.store.update_state(MIGRATION, |migration: &mut Migration| migration.failed_turns += 1).await?;
            return Ok(false);
        }
        if !done.is_empty() || reached.is_some() {
            let note = |migration: &mut Migration| {
                migration.failed_turns = 0;
                migration.done.extend(done.clone());
                migration.reached.extend(reached.clone());
            };
            self.store.update_state(MIGRATION, note).await?;
        }
        Ok(reached.is_none())
    }
}
