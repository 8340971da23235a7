//! Rewrites the documents that hold a secret in the clear, or a mask with no key. The others stay as they are.

use std::collections::HashMap;

use driftfold_model::value::short_digest;
use serde_json::Value;
use tokio::time::Instant;

use crate::documents::{ARCHIVE_FOLDER, HISTORY_FOLDER};
use crate::error::StoreError;
use crate::{Backend, Store};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Migrated {
    pub rewritten: Vec<String>,
    /// Why some documents could not be.
    pub problems: Vec<String>,
    /// The last key that was looked at, if time ran out.
    pub stopped_after: Option<String>,
    /// The new names of archived baselines, by the old ones.
    renamed: HashMap<String, String>,
}

impl Store {
    /// Baselines come first, since they tell which values in the other documents are secrets.
    pub const MASKED_FOLDERS: [&str; 7] =
        ["baselines", ARCHIVE_FOLDER, "results", "terraform", "inventory", "reconciled", HISTORY_FOLDER];

    /// Whether this process has written to the store, and should see to its old documents as well.
    ///
    /// Reading all of a bucket takes long, so that is done only when such a document was met.
    pub fn is_migration_due(&self) -> bool {
        let masking = self.masking();
        masking.has_written && (masking.has_met_exposed || matches!(self.backend, Backend::Folder(_)))
    }

    pub fn has_met_exposed_secrets(&self) -> bool {
        self.masking().has_met_exposed
    }

    pub async fn migrate(&self) -> Result<Migrated, StoreError> {
        let mut migrated = Migrated::default();
        for folder in Self::MASKED_FOLDERS {
            self.migrate_folder(folder, "", None, &mut migrated).await?;
        }
        Ok(migrated)
    }

    /// Takes the keys that come after `after`, in order.
    pub async fn migrate_folder(
        &self,
        folder: &str,
        after: &str,
        stop_at: Option<Instant>,
        migrated: &mut Migrated,
    ) -> Result<(), StoreError> {
        let keys = self.list(folder).await?.into_iter().filter(|key| key.ends_with(".json") && key.as_str() > after);
        for key in keys {
            let mut outcome = self.migrate_document(&key, migrated).await;
            // Whoever got in the way may have written it in today's format, or may have failed too.
            if matches!(outcome, Err(StoreError::Conflict { .. })) {
                outcome = self.migrate_document(&key, migrated).await;
            }
            match outcome {
                Ok(()) => {}
                Err(error @ StoreError::Unreachable { .. }) if error.lasting_cause().is_none() => return Err(error),
                Err(error) => migrated.problems.push(error.to_string()),
            }
            if stop_at.is_some_and(|end| Instant::now() >= end) {
                migrated.stopped_after = Some(key);
                break;
            }
        }
        Ok(())
    }

    async fn migrate_document(&self, key: &str, migrated: &mut Migrated) -> Result<(), StoreError> {
        let Some(object) = self.get(key).await? else { return Ok(()) };
        let (mut document, is_exposed) = self.parse_current(key, &object.bytes)?;
        if !(follow_rename(&mut document, &migrated.renamed) | is_exposed) {
            return Ok(());
        }
        let bytes = self.write(key, document, self.catalog().mask_key())?.into_bytes();
        match self.new_name(key, &bytes) {
            None => self.put(key, bytes, Some(&object.revision)).await?,
            Some(name) => {
                // An interrupted run may have got this far.
                if self.get(&name).await?.is_none() {
                    self.put(&name, bytes, None).await?;
                }
                self.delete(key, &object.revision).await?;
                migrated.renamed.insert(key.to_owned(), name);
            }
        }
        migrated.rewritten.push(key.to_owned());
        Ok(())
    }

    /// A name that ends in a digest of the old content could be tested against guesses too. A bucket keeps its old
    /// versions anyway, and lets no function delete history.
    fn new_name(&self, key: &str, bytes: &[u8]) -> Option<String> {
        let is_named_by_content = [HISTORY_FOLDER, ARCHIVE_FOLDER].iter().any(|folder| key.starts_with(folder));
        let (start, _) = key.strip_suffix(".json")?.rsplit_once('.')?;
        let name = format!("{start}.{}.json", short_digest(bytes, 8));
        (is_named_by_content && matches!(self.backend, Backend::Folder(_)) && name != key).then_some(name)
    }
}

/// The entry of a deleted stack says where its baseline is. Returns whether that has moved.
fn follow_rename(entry: &mut Value, renamed: &HashMap<String, String>) -> bool {
    let Some(Value::String(place)) = entry.get_mut("baseline") else { return false };
    let start = place.rfind(&format!("{ARCHIVE_FOLDER}/")).unwrap_or_default();
    renamed.get(&place[start..]).inspect(|name| place.replace_range(start.., name)).is_some()
}
