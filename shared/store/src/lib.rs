//! Plain, versioned documents in a folder or an S3 bucket. Every write is conditional.

mod backend;
mod buckets;
mod cdkrd;
mod copy;
mod documents;
mod encoding;
mod error;
mod folder;
mod history;
mod inventory;
mod keys;
mod location;
mod mask_key;
mod migration;
mod rules;
mod s3;
mod secrets_manager;
mod strays;
mod teams;
mod terraform;

use std::path::PathBuf;
use std::sync::Mutex;

use aws_config::SdkConfig;
use chrono::{DateTime, Utc};

pub use self::backend::{StateBucket, StateObject};
pub use self::buckets::Buckets;
pub use self::cdkrd::CdkrdFolder;
pub use self::copy::Copied;
pub use self::documents::{Document, State};
pub use self::error::StoreError;
use self::folder::Folder;
pub use self::folder::{read_if_present, replace_file};
pub use self::keys::IGNORE_KEY;
pub use self::location::Location;
use self::mask_key::Masking;
pub use self::migration::Migrated;
use self::s3::Bucket;
pub use self::teams::{TEAMS_FOLDER, team_key, team_policy};

/// How many times a change is tried while other writers get in first.
const MAX_TRIES: u32 = 20;
/// Links can make a folder that holds itself.
const MAX_FOLDER_DEPTH: usize = 16;

/// Names one state of an object, for a write that must find it unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision(String);

#[derive(Debug)]
pub struct Object {
    pub bytes: Vec<u8>,
    pub revision: Revision,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub key: String,
    pub written_at: DateTime<Utc>,
}

/// What is directly in a folder, by key. Hidden names are among them.
#[derive(Default)]
struct Entries {
    files: Vec<Listed>,
    folders: Vec<String>,
}

pub struct Store {
    backend: Backend,
    masking: Mutex<Masking>,
    /// For a team, the accounts whose files it may see. Empty for anyone else.
    own_accounts: Vec<String>,
}

enum Backend {
    Folder(Folder),
    S3(Bucket),
}

impl Store {
    /// `config` is asked for only when the store is on S3.
    pub async fn open<'c>(location: Location, config: impl AsyncFnOnce() -> &'c SdkConfig) -> Self {
        match location {
            Location::Folder(root) => Self::folder(root),
            Location::S3 { bucket, prefix } => Self::new(Backend::S3(Bucket::new(config().await, bucket, &prefix))),
        }
    }

    pub fn folder(root: PathBuf) -> Self {
        Self::new(Backend::Folder(Folder::new(root)))
    }

    fn new(backend: Backend) -> Self {
        Self { backend, masking: Mutex::default(), own_accounts: Vec::new() }
    }

    /// The path or URL of a key, for people.
    pub fn locate(&self, key: &str) -> String {
        match &self.backend {
            Backend::Folder(folder) => folder.locate(key),
            Backend::S3(bucket) => bucket.locate(key),
        }
    }

    /// An empty folder or bucket exists. A prefix does only once there is something under it.
    pub async fn exists(&self) -> Result<bool, StoreError> {
        match &self.backend {
            Backend::Folder(folder) => folder.exists(),
            Backend::S3(bucket) => bucket.exists().await,
        }
    }

    pub async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        match &self.backend {
            _ if self.is_the_hubs_own(key) => Ok(None),
            Backend::Folder(folder) => folder.get(key),
            Backend::S3(bucket) => bucket.get(key).await,
        }
    }

    /// Writes only if the object is still at `expected`, or still absent for `None`.
    pub async fn put(&self, key: &str, bytes: Vec<u8>, expected: Option<&Revision>) -> Result<(), StoreError> {
        let bytes = self.under_stored_key(key, bytes).await?;
        self.put_as_is(key, bytes, expected).await.inspect(|()| self.masking().has_written = true)
    }

    async fn put_as_is(&self, key: &str, bytes: Vec<u8>, expected: Option<&Revision>) -> Result<(), StoreError> {
        match &self.backend {
            Backend::Folder(folder) => folder.put(key, &bytes, expected),
            Backend::S3(bucket) => bucket.put(key, bytes, expected).await,
        }
    }

    /// Deletes only if the object is still at `expected`.
    pub async fn delete(&self, key: &str, expected: &Revision) -> Result<(), StoreError> {
        match &self.backend {
            Backend::Folder(folder) => folder.delete(key, expected),
            Backend::S3(bucket) => bucket.delete(key, expected).await,
        }
    }

    /// The keys directly in a folder of the store, in order.
    pub async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        Ok(self.list_starting(folder, "").await?.into_iter().map(|listed| listed.key).collect())
    }

    /// The objects directly in a folder whose names have this start, in order.
    pub async fn list_starting(&self, folder: &str, start: &str) -> Result<Vec<Listed>, StoreError> {
        let mut files = self.entries(folder, start).await?.files;
        files.retain(|file| !keys::file_name(&file.key).starts_with('.'));
        Ok(files)
    }

    /// The keys at any depth, in order. Hidden files are among them, and what hidden folders hold is not.
    async fn list_all_under(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        let (mut keys, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            if folder.split('/').count() > MAX_FOLDER_DEPTH {
                return Err(self.corrupt(&folder, format!("it is over {MAX_FOLDER_DEPTH} folders deep")));
            }
            let entries = self.entries(&folder, "").await?;
            keys.extend(entries.files.into_iter().map(|file| file.key));
            folders.extend(entries.folders.into_iter().filter(|key| !keys::file_name(key).starts_with('.')));
        }
        keys.sort();
        Ok(keys)
    }

    /// In order. The top of the store is the folder `""`.
    async fn entries(&self, folder: &str, start: &str) -> Result<Entries, StoreError> {
        let parent = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut entries = match &self.backend {
            Backend::Folder(root) => root.entries(&parent, start)?,
            Backend::S3(bucket) => bucket.entries(&parent, start).await?,
        };
        entries.files.retain(|file| !self.is_another_teams(&file.key));
        entries.files.sort();
        entries.folders.sort();
        Ok(entries)
    }

    /// Reads, changes and writes, and starts again if someone else wrote in between.
    ///
    /// `change` gives the new content, or `None` to leave the object alone, and a result for the caller.
    pub async fn modify<T>(
        &self,
        key: &str,
        change: impl Fn(Option<&[u8]>) -> Result<(Option<Vec<u8>>, T), StoreError>,
    ) -> Result<T, StoreError> {
        let mut tries = 0;
        loop {
            let current = self.get(key).await?;
            let (bytes, outcome) = change(current.as_ref().map(|object| object.bytes.as_slice()))?;
            let Some(bytes) = bytes else { return Ok(outcome) };
            tries += 1;
            match self.put(key, bytes, current.as_ref().map(|object| &object.revision)).await {
                Err(StoreError::Conflict { .. }) if tries < MAX_TRIES => {
                    tokio::time::sleep(std::time::Duration::from_millis(fastrand::u64(..=20 * u64::from(tries)))).await;
                }
                written => return written.map(|()| outcome),
            }
        }
    }
}
