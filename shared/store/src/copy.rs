//! Copies one store into another.

use crate::Store;
use crate::error::StoreError;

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
        tokio::try_join!(self.unlock(), target.unlock())?;
        target.adopt_key_of(self);
        let (mut copied, mut due) = (Copied::default(), Vec::new());
        for key in self.document_keys().await? {
            let (Some(ours), theirs) = tokio::try_join!(self.get(&key), target.get(&key))? else { continue };
            let bytes = self.for_target(&key, ours.bytes, target)?;
            match theirs {
                Some(theirs) if theirs.bytes == bytes => copied.unchanged += 1,
                Some(_) if !overwrite => copied.conflicts.push(key),
                theirs => due.push((key, bytes, theirs.map(|object| object.revision))),
            }
        }
        for (key, bytes, revision) in due.into_iter().filter(|_| copied.conflicts.is_empty()) {
            target.put(&key, bytes, revision.as_ref()).await?;
            copied.written.push(key);
        }
        Ok(copied)
    }

    /// The same bytes, unless its masks have to move to the target's key, or it holds a secret that is masked now.
    fn for_target(&self, key: &str, bytes: Vec<u8>, target: &Self) -> Result<Vec<u8>, StoreError> {
        let is_masked_kind = Self::MASKED_FOLDERS.iter().any(|folder| key.starts_with(folder));
        // A damaged file is copied too, as the copy may be a backup.
        let parsed = is_masked_kind.then(|| self.parse_as_is(key, &bytes).ok()).flatten();
        let Some((_, header)) = parsed else { return Ok(bytes) };
        let (ours, theirs) = (self.catalog().mask_key().clone(), target.catalog().mask_key().clone());
        let (mut document, is_exposed) = self.parse_current(key, &bytes)?;
        if !is_exposed && (ours.id() == theirs.id() || header.mask_key.as_deref() != Some(ours.id())) {
            return Ok(bytes);
        } else if ours.is_missing() {
            return Err(self.key_is_missing(key));
        }
        theirs.rekey(&mut document, Some(&ours));
        Ok(target.write(key, document, &theirs)?.into_bytes())
    }
}
