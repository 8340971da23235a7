//! Bringing an inventory up to date, for the states that are in scope for its account.

mod creators;
mod sync;

use std::collections::BTreeSet;
use std::sync::Arc;

use driftfold_catalog::Catalog;
use driftfold_inventory::account::Listing;
use driftfold_store::Store;
use driftfold_terraform::{
    Inventory, Owners, Projection, Reconciliation, Upload, Uploads, Workspace, listing, reconcile,
};
use driftfold_tracking::IgnoreRules;
use futures::stream::{self, StreamExt};

pub use self::creators::name_creators_of;
pub use self::sync::InventorySync;
use crate::error::Error;

/// A projection can be large, and is held twice while it is parsed.
const PROJECTIONS_AT_ONCE: usize = 4;

/// What the store holds that bears on one account.
pub struct Account {
    /// Newest first.
    pub workspaces: Vec<Workspace>,
    owners: Owners,
    ignore: IgnoreRules,
    catalog: Arc<Catalog>,
}

/// Or why there is none.
pub(crate) async fn projection(store: &Store, upload: &Upload) -> Result<Projection, String> {
    match &upload.problem {
        Some(problem) => Err(problem.clone()),
        None => store.projection(upload).await.map_err(|error| error.to_string()),
    }
}

impl Account {
    /// A state that cannot be read is no error. It makes what it might hold undetermined.
    pub async fn load(store: &Store, id: &str) -> Result<Self, Error> {
        let (rules, uploads) = tokio::try_join!(store.ignore_rules(), store.uploads())?;
        Self::load_with(store, id, rules, &uploads).await
    }

    pub(crate) async fn load_with(
        store: &Store,
        id: &str,
        rules: IgnoreRules,
        uploads: &Uploads,
    ) -> Result<Self, Error> {
        let owners = store.owners(id).await?;
        let load = async |upload: Upload| {
            let projection = projection(store, &upload).await;
            Workspace::new(upload, projection)
        };
        let in_scope: Vec<Upload> = uploads.current().filter(|upload| upload.applies_to(id)).cloned().collect();
        let workspaces = stream::iter(in_scope).map(load).buffered(PROJECTIONS_AT_ONCE).collect().await;
        let mut ignore = IgnoreRules::default();
        ignore.merge(rules, chrono::Utc::now());
        Ok(Self { workspaces, owners, ignore, catalog: store.catalog() })
    }

    pub fn reconcile<'a>(&'a self, inventory: &'a Inventory) -> Reconciliation<'a> {
        reconcile(inventory, &self.workspaces, &self.owners, &self.ignore, &self.catalog)
    }

    /// The resources of these CloudFormation types, and who manages each.
    pub fn listing(&self, inventory: &Inventory, types: &BTreeSet<String>) -> Listing {
        listing(inventory, &self.workspaces, &self.owners, &self.catalog, types)
    }

    pub fn ignore_rules(&self) -> &IgnoreRules {
        &self.ignore
    }
}
