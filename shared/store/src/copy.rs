//! Copies one store into another.

use crate::{Store, StoreError};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Copied {
    pub written: Vec<String>,
    /// How many the target had already, byte for byte.
    pub unchanged: usize,
    /// The keys that the target has with other content. With any, nothing was written.
    pub conflicts: Vec<String>,
}

impl Store {
    /// What only the target has stays.
    pub async fn copy_to(&self, target: &Self, overwrite: bool) -> Result<Copied, StoreError> {
        let (mut copied, mut due) = (Copied::default(), Vec::new());
        for key in self.document_keys().await? {
            let (Some(ours), theirs) = tokio::try_join!(self.get(&key), target.get(&key))? else { continue };
            match theirs {
                Some(theirs) if theirs.bytes == ours.bytes => copied.unchanged += 1,
                Some(_) if !overwrite => copied.conflicts.push(key),
                theirs => due.push((key, ours.bytes, theirs.map(|object| object.revision))),
            }
        }
        for (key, bytes, revision) in due.into_iter().filter(|_| copied.conflicts.is_empty()) {
            target.put(&key, bytes, revision.as_ref()).await?;
            copied.written.push(key);
        }
        Ok(copied)
    }
}
