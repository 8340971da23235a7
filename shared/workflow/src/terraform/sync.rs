//! The listings and reads of one sync. Each is taken in as it ends, so a sync that is cut short can be carried on.

use std::collections::{BTreeSet, HashMap};

use driftfold_aws::{InventoryReader, Progress, Session, stack_claims};
use driftfold_model::Gap;
use driftfold_terraform::{Freshness, Inventory, Mapping, SyncTime, Wanted, wanted_reads};
use futures::stream::{self, StreamExt};
use serde_json::Value;

use super::Account;

/// Each service's own limit is lower.
const AT_ONCE: usize = 32;
/// What a read finds can match an entry, and so call for one more.
const MAX_ROUNDS: usize = 3;

pub struct InventorySync<'a> {
    pub session: &'a Session,
    pub account: &'a Account,
    pub freshness: &'a Freshness,
    /// With these CloudFormation types, no other is looked at.
    pub only: Option<&'a BTreeSet<String>>,
    pub progress: &'a dyn Progress,
}

impl InventorySync<'_> {
    /// Finds what there is of these types, and reads no more than it takes to tell who manages it.
    pub async fn identify(&self, inventory: &mut Inventory, types: &BTreeSet<String>) {
        self.list(inventory, types).await;
        self.read(inventory, inventory.identifying_reads(self.freshness)).await;
    }

    /// Reads one resource, whether or not a listing has given it. Returns why that failed, if it did.
    pub(crate) async fn look_for(&self, inventory: &mut Inventory, mapping: &'static Mapping, id: &str) -> Option<Gap> {
        let unlisted =
            || Wanted { mapping, identifier: id.to_owned(), physical_id: id.to_owned(), declared: Value::Null };
        let (wanted, place) = (inventory.wanted(mapping, id).unwrap_or_else(unlisted), inventory.place());
        let model = InventoryReader::new(self.session, &place, &self.account.catalog).read(&wanted).await;
        let gap = model.as_ref().err().cloned();
        inventory.merge_read(wanted, model, self.stamp(), &self.account.workspaces, &self.account.catalog);
        gap
    }

    /// Lists and reads all that a comparison with the states needs.
    pub async fn run(&self, inventory: &mut Inventory) {
        self.list(inventory, &Mapping::types().map(str::to_owned).collect()).await;
        self.read(inventory, self.first_reads(inventory)).await;
        for _ in 0..MAX_ROUNDS {
            if !self.read(inventory, wanted_reads(inventory, &self.account.workspaces, self.freshness)).await {
                break;
            }
        }
        if self.only.is_none() && self.freshness.types.is_none() || inventory.synced_at.is_none() {
            inventory.synced_at = Some(self.freshness.since);
        }
    }

    /// Where a state calls for the same read, that one knows which values to expect.
    fn first_reads(&self, inventory: &Inventory) -> Vec<Wanted> {
        let key = |read: &Wanted| (read.mapping.type_name.clone(), read.identifier.clone());
        let stated = wanted_reads(inventory, &self.account.workspaces, self.freshness);
        let mut stated: HashMap<_, Wanted> = stated.into_iter().map(|read| (key(&read), read)).collect();
        inventory.due_reads(self.freshness).into_iter().map(|read| stated.remove(&key(&read)).unwrap_or(read)).collect()
    }

    fn stamp(&self) -> SyncTime {
        let states_at = self.account.workspaces.iter().map(|workspace| workspace.upload.uploaded_at).max();
        SyncTime { at: self.freshness.since, states_at }
    }

    fn is_meant(&self, mapping: &Mapping) -> bool {
        self.only.is_none_or(|types| types.contains(mapping.model_type()))
    }

    pub(crate) async fn list(&self, inventory: &mut Inventory, types: &BTreeSet<String>) {
        let (place, mut due) =
            (inventory.place(), inventory.due_listings(types.iter().map(String::as_str), self.freshness));
        due.retain(|mapping| self.is_meant(mapping));
        self.progress.expect(due.len());
        let survey = &InventoryReader::new(self.session, &place, &self.account.catalog);
        let list = async |mapping: &'static Mapping| (mapping, survey.list(&mapping.spec).await);
        let mut listings = stream::iter(due).map(list).buffer_unordered(AT_ONCE);
        while let Some((mapping, found)) = listings.next().await {
            inventory.merge_listing(mapping, found, self.stamp(), &self.account.workspaces, &self.account.catalog);
            self.progress.advance();
        }
        // After the listings, so that no stack is newer than what it made.
        if inventory.are_stacks_due(self.freshness) {
            let stacks = stack_claims(self.session, inventory, &self.account.catalog).await;
            inventory.merge_stacks(stacks, self.stamp());
        }
    }

    /// Returns whether there was anything to read.
    async fn read(&self, inventory: &mut Inventory, mut due: Vec<Wanted>) -> bool {
        due.retain(|wanted| self.is_meant(wanted.mapping));
        let (place, stamp, count) = (inventory.place(), self.stamp(), due.len());
        self.progress.expect(count);
        let survey = &InventoryReader::new(self.session, &place, &self.account.catalog);
        let read = async |wanted: Wanted| (survey.read(&wanted).await, wanted);
        let mut reads = stream::iter(due).map(read).buffer_unordered(AT_ONCE);
        while let Some((model, wanted)) = reads.next().await {
            inventory.merge_read(wanted, model, stamp, &self.account.workspaces, &self.account.catalog);
            self.progress.advance();
        }
        count > 0
    }
}
