//! What each account holds in each region, and who owns it.

use driftfold_inventory::account::InventoryBaseline;
use driftfold_terraform::{Inventory, Owners};

use crate::Store;
use crate::documents::{INVENTORY_FOLDER, State, TERRAFORM_FOLDER, UNMANAGED_FOLDER, escaped};
use crate::error::StoreError;

impl State for Owners {
    const FOLDER: &str = TERRAFORM_FOLDER;
}

impl State for InventoryBaseline {
    const FOLDER: &str = UNMANAGED_FOLDER;
}

fn key(account: &str, region: &str) -> String {
    format!("{INVENTORY_FOLDER}/{}.{}.json", escaped(account), escaped(region))
}

fn owners_name(account: &str) -> String {
    format!("owners-{account}")
}

impl Store {
    /// The account and region of each inventory, in order.
    pub async fn inventories(&self) -> Result<Vec<(String, String)>, StoreError> {
        let place = |key: &String| {
            let stem = key.strip_prefix(INVENTORY_FOLDER)?.strip_prefix('/')?.strip_suffix(".json")?;
            stem.split_once('.').map(|(account, region)| (account.to_owned(), region.to_owned()))
        };
        Ok(self.list(INVENTORY_FOLDER).await?.iter().filter_map(place).collect())
    }

    /// An empty one where there is none yet.
    pub async fn inventory(&self, account: &str, region: &str) -> Result<Inventory, StoreError> {
        let key = key(account, region);
        let Some(object) = self.get(&key).await? else { return Ok(Inventory::empty(account, region)) };
        match self.parse::<Inventory>(&key, &object.bytes)? {
            found if found.account == account && found.region == region => Ok(found),
            found => Err(self.corrupt(&key, format!("it is of account {} in {}", found.account, found.region))),
        }
    }

    /// Of two syncs at once, the later write stands. Each read carries its own time, so the other is only not saved.
    pub async fn save_inventory(&self, inventory: &Inventory) -> Result<(), StoreError> {
        let key = key(&inventory.account, &inventory.region);
        let replace = |current: Option<&[u8]>| {
            current.map(|bytes| self.parse::<serde::de::IgnoredAny>(&key, bytes)).transpose()?;
            Ok((Some(self.encode::<Inventory>(&key, inventory)?), ()))
        };
        self.modify(&key, replace).await
    }

    pub async fn owners(&self, account: &str) -> Result<Owners, StoreError> {
        self.state(&owners_name(account)).await
    }

    pub async fn change_owners(&self, account: &str, change: impl Fn(&mut Owners)) -> Result<(), StoreError> {
        self.update_state(&owners_name(account), change).await
    }
}
