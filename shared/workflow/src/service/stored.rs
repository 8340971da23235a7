//! The scans that the service has stored, for what reads no account.

use driftfold_model::{Scan, Source, Target};
use driftfold_store::{Store, StoreError};
use futures::stream::{self, StreamExt};

use crate::error::Error;
use crate::service::StoredScan;

const READS_AT_ONCE: usize = 32;

/// The last scan of each wanted target of these sources, or why it could not be read.
pub async fn last_scans(
    store: &Store,
    sources: &[Source],
    is_wanted: impl Fn(&Target) -> bool,
) -> Result<Vec<(Target, Result<Scan, StoreError>)>, Error> {
    let mut targets = Vec::new();
    for source in sources {
        targets.extend(store.targets_with::<StoredScan>(*source).await?.into_iter().filter(&is_wanted));
    }
    let load = async |target: Target| {
        let stored = store.load::<StoredScan>(&target).await.transpose()?;
        Some((target, stored.map(|stored| stored.state.restored_scan())))
    };
    let scans: Vec<_> = stream::iter(targets).map(load).buffered(READS_AT_ONCE).collect().await;
    Ok(scans.into_iter().flatten().collect())
}
