//! The inventories that a command works on: synced now, or as they were stored.

use std::collections::BTreeSet;

use chrono::Utc;
use driftfold_model::GLOBAL;
use driftfold_store::StoreError;
use driftfold_terraform::{Freshness, Inventory, Mapping, Reconciliation, Upload, Workspace};
use driftfold_workflow::select::matches;
use driftfold_workflow::terraform::{Account, InventorySync};

use super::Run;
use crate::args::Inventories;
use crate::commands::Outcome;

/// At CloudTrail's two calls a second, these take up to a minute and a half.
const MAX_LOOKUPS: usize = 50;

pub(super) struct LoadedInventories<'o> {
    pub accounts: Vec<(Account, Vec<Inventory>)>,
    types: &'o [String],
}

impl LoadedInventories<'_> {
    pub fn reconcile(&self) -> Vec<Reconciliation<'_>> {
        let is_meant = |name: &str| self.types.is_empty() || self.types.iter().any(|glob| matches(glob, name));
        let is_of_family = |name: &str| {
            let family = Mapping::of(name).map_or(&[][..], |mapping| Mapping::family(mapping.model_type()));
            is_meant(name) || family.iter().any(|mapping| is_meant(&mapping.type_name))
        };
        let mut all = Vec::new();
        for (account, inventories) in &self.accounts {
            for mut reconciliation in inventories.iter().map(|inventory| account.reconcile(inventory)) {
                reconciliation.rows.retain(|row| is_meant(row.type_name) || is_meant(row.mapped_type));
                reconciliation.gaps.retain(|gap| gap.type_name.as_deref().is_none_or(is_of_family));
                all.push(reconciliation);
            }
        }
        all
    }

    pub fn workspaces_of(&self, id: &str) -> &[Workspace] {
        let found = self.accounts.iter().find(|(_, inventories)| inventories.iter().any(|it| it.account == id));
        found.map_or(&[], |(account, _)| &account.workspaces)
    }

    pub fn uploads(&self) -> Vec<&Upload> {
        self.accounts.iter().flat_map(|(account, _)| &account.workspaces).map(|workspace| &workspace.upload).collect()
    }
}

impl Run<'_> {
    pub(super) async fn loaded<'o>(&self, options: &'o Inventories) -> Outcome<LoadedInventories<'o>> {
        let accounts = match options.stored {
            true => self.stored(&options.regions).await?,
            false => vec![self.synced(options).await?],
        };
        let loaded = LoadedInventories { accounts, types: &options.types };
        if options.stored {
            model_types(&options.types, &loaded.accounts.iter().map(|it| &it.0).collect::<Vec<_>>())?;
        }
        for (_, inventories) in loaded.accounts.iter().filter(|(account, _)| account.workspaces.is_empty()) {
            let (store, id) = (self.store.locate(""), inventories.first().map_or("", |it| &it.account));
            self.console.warn(&format!(
                "{store} has no state for account {id}, so nothing there is managed; see `driftfold terraform upload --help`"
            ));
        }
        Ok(loaded)
    }

    pub(super) async fn stored_inventories(&self) -> Outcome<LoadedInventories<'static>> {
        Ok(LoadedInventories { accounts: self.stored(&[]).await?, types: &[] })
    }

    async fn stored(&self, regions: &[String]) -> Outcome<Vec<(Account, Vec<Inventory>)>> {
        let regions: Vec<&String> = regions.iter().chain(self.region).collect();
        let mut places = self.store.inventories().await?;
        places.retain(|(account, region)| {
            self.account.is_none_or(|meant| meant == account)
                && (regions.is_empty() || region == GLOBAL || regions.contains(&region))
        });
        let mut accounts = Vec::new();
        for places in places.chunk_by(|one, other| one.0 == other.0) {
            let mut inventories = Vec::new();
            for (account, region) in places {
                inventories.push(self.store.inventory(account, region).await?);
            }
            // One that only `inventory` has filled was never compared with a state.
            inventories.retain(|inventory| inventory.synced_at.is_some());
            if inventories.is_empty() {
                continue;
            }
            accounts.push((Account::load(self.store, &places[0].0).await?, inventories));
        }
        if accounts.is_empty() {
            let store = self.store.locate("");
            return Err(format!(
                "{store} has no inventory of that; run `driftfold terraform status`, or check --store"
            )
            .into());
        }
        Ok(accounts)
    }

    pub(super) async fn synced(&self, options: &Inventories) -> Outcome<(Account, Vec<Inventory>)> {
        self.aws.enter_account().await?;
        let session = self.aws.session().await;
        let home = options.regions.first().cloned().map_or_else(|| session.home().map(|it| it.name.clone()), Ok)?;
        let id = &session.identity(&home).await?.account;
        let account = Account::load(self.store, id).await?;
        let only = model_types(&options.types, &[&account])?;
        let freshness = &Freshness { since: Utc::now(), types: None };
        let syncing =
            InventorySync { session, account: &account, freshness, only: only.as_ref(), progress: self.console };
        let regions: BTreeSet<&str> = options.regions.iter().chain([&home]).map(String::as_str).collect();
        let (mut inventories, mut unsaved) = (Vec::new(), None::<StoreError>);
        for region in regions.iter().copied().chain([GLOBAL]) {
            let mut inventory = self.store.inventory(id, region).await?;
            inventory.read_in = if region == GLOBAL { home.clone() } else { region.to_owned() };
            syncing.run(&mut inventory).await;
            if options.who {
                match account.name_creators(session, &mut inventory, MAX_LOOKUPS).await {
                    Ok(0) => {}
                    Ok(left) => {
                        self.console.note(&format!("{region}: run this again to ask about {left} more resource(s)"))
                    }
                    Err(error) => self.console.warn(&format!("{region}: CloudTrail names no owner, as {error}")),
                }
            }
            unsaved = unsaved.or(self.store.save_inventory(&inventory).await.err());
            inventories.push(inventory);
        }
        self.console.end_progress();
        unsaved.iter().for_each(|error| self.console.note(&format!("the inventory was not saved: {error}")));
        let named = account.workspaces.iter().flat_map(|workspace| workspace.regions()).map(String::as_str);
        let others: BTreeSet<&str> = named.filter(|region| !regions.contains(region)).collect();
        if !others.is_empty() {
            let others = Vec::from_iter(others).join(",");
            self.console.note(&format!("the states also have resources in {others}; --regions looks there too"));
        }
        Ok((account, inventories))
    }
}

/// The CloudFormation types that have to be read for these Terraform types. `None` means all.
fn model_types(globs: &[String], accounts: &[&Account]) -> Result<Option<BTreeSet<String>>, String> {
    let in_states = accounts.iter().flat_map(|account| &account.workspaces).flat_map(|it| it.awscc_mappings());
    let (known, mut types) = (Mapping::all().chain(in_states).collect::<Vec<_>>(), BTreeSet::new());
    for glob in globs {
        let meant: Vec<&Mapping> =
            known.iter().copied().filter(|it| it.names().any(|name| matches(glob, name))).collect();
        if meant.is_empty() {
            return Err(format!("no mapped type matches `{glob}`; give one such as aws_sqs_queue or 'aws_iam_*'"));
        }
        let with_parents = meant.into_iter().flat_map(|it| std::iter::successors(Some(it), |it| it.parent()));
        types.extend(with_parents.map(|mapping| mapping.model_type().to_owned()));
    }
    Ok((!globs.is_empty()).then_some(types))
}
