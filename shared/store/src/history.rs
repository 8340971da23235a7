//! What is written once and kept: the history, and the baselines of deleted stacks.

use std::ops::RangeBounds;

use chrono::{DateTime, NaiveDateTime, Utc};
use driftfold_drift::Baseline;
use driftfold_model::StackId;
use driftfold_model::value::short_digest;
use driftfold_tracking::history::Entry;
use futures::stream::{self, Stream, StreamExt};

use crate::Store;
use crate::documents::{ARCHIVE_FOLDER, Document, HISTORY_FOLDER, escaped, stem};
use crate::error::StoreError;

const TIME_FORMAT: &str = "%Y%m%dT%H%M%S%3fZ";
const READS_AT_ONCE: usize = 16;

impl Store {
    /// Returns where the entry is. The key follows from the content, so adding an entry again changes nothing.
    pub async fn add_history(&self, entry: &Entry) -> Result<String, StoreError> {
        let start = format!("{HISTORY_FOLDER}/{}.{}", stem(&entry.target), entry.attribution.at.format(TIME_FORMAT));
        self.add_once(&start, self.encode::<Entry>(&start, entry)?).await
    }

    async fn add_once(&self, start: &str, bytes: Vec<u8>) -> Result<String, StoreError> {
        let key = format!("{start}.{}.json", short_digest(&bytes, 8));
        match self.put(&key, bytes, None).await {
            // A conflict in a race does not prove that the other writer succeeded.
            Err(StoreError::Conflict { .. }) if self.get(&key).await?.is_some() => {}
            written => written?,
        }
        Ok(self.locate(&key))
    }

    /// Newest first, of the stacks whose names have this start and that `is_wanted`. Entries are read as they are taken.
    pub async fn history(
        &self,
        name_start: &str,
        is_wanted: impl Fn(&StackId) -> bool,
        period: impl RangeBounds<DateTime<Utc>>,
    ) -> Result<impl Stream<Item = Result<Entry, StoreError>>, StoreError> {
        let listed = self.list_starting(HISTORY_FOLDER, &escaped(name_start)).await?;
        let timed = listed.into_iter().filter_map(|listed| {
            let file = listed.key.strip_prefix(HISTORY_FOLDER)?.strip_prefix('/')?;
            let [name, account, region, time, _, "json"] = *file.split('.').collect::<Vec<_>>() else { return None };
            let at = NaiveDateTime::parse_from_str(time, TIME_FORMAT).ok().map(|at| at.and_utc());
            (at.is_none_or(|at| period.contains(&at)) && is_wanted(&StackId::named(name, account, region)?))
                .then(|| (time.to_owned(), listed.key.clone()))
        });
        let mut keys: Vec<(String, String)> = timed.collect();
        keys.sort();
        let read = async |(_, key): (String, String)| {
            self.get(&key).await?.map(|object| self.parse(&key, &object.bytes)).transpose()
        };
        let entries = stream::iter(keys.into_iter().rev()).map(read).buffered(READS_AT_ONCE);
        Ok(entries.filter_map(|entry| std::future::ready(entry.transpose())))
    }

    /// Copies a baseline into the archive, and returns where it is.
    pub async fn archive(&self, baseline: &Baseline) -> Result<String, StoreError> {
        let start = format!("{ARCHIVE_FOLDER}/{}", stem(&baseline.target()));
        // Masks that have another key were not read, so the file is copied as it is.
        let key = Baseline::key(&baseline.stack);
        if let Some(object) = self.get(&key).await?
            && self.has_foreign_masks(&key, &object.bytes)?
        {
            return self.add_once(&start, object.bytes).await;
        }
        self.add_once(&start, self.encode::<Baseline>(&start, baseline)?).await
    }
}
