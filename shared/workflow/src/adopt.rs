//! Reads unmanaged resources, and declares them for a stack to import. It writes nothing.

use std::collections::BTreeSet;

use chrono::Utc;
use driftfold_aws::{InventoryReader, Session};
use driftfold_cloudformation::import::{Import, ImportError};
use driftfold_drift::StandaloneResource;
use driftfold_inventory::account::Resource;
use driftfold_model::{GLOBAL, Gap, Manager, StackId};
use driftfold_report::inventory::evidence;
use driftfold_store::Store;
use driftfold_terraform::{Freshness, Inventory, Mapping};

use crate::error::Error;
use crate::inventory::with_parents;
use crate::terraform::{Account, InventorySync};

#[derive(Debug, thiserror::Error)]
pub enum Unadoptable {
    #[error("its type is not known; give CloudFormation's name, such as AWS::IAM::Role")]
    UnknownType,
    #[error("it is not in account {0} in {1}; `driftfold inventory` gives the ids")]
    NotFound(String, String),
    #[error("{0} resources have that id; give the `identifier` from `driftfold inventory --json`")]
    Ambiguous(usize),
    #[error("{0}")]
    Managed(String),
    #[error("it may be managed: {0}")]
    MayBeManaged(String),
    #[error("it could not be read ({0})")]
    Unread(Gap),
    #[error(transparent)]
    Import(#[from] ImportError),
}

pub struct Adopter<'a> {
    session: &'a Session,
    store: &'a Store,
    account: Account,
    stack: &'a StackId,
    /// Of the stack's region, and of the global types. They start empty, so that nothing stale vouches for a resource.
    inventories: [Inventory; 2],
    freshness: Freshness,
}

impl<'a> Adopter<'a> {
    pub async fn new(session: &'a Session, store: &'a Store, stack: &'a StackId) -> Result<Self, Error> {
        let mut inventories = [&*stack.region, GLOBAL].map(|region| Inventory::empty(&stack.account, region));
        inventories[1].read_in.clone_from(&stack.region);
        let (account, freshness) =
            (Account::load(store, &stack.account).await?, Freshness { since: Utc::now(), types: None });
        Ok(Self { session, store, account, stack, inventories, freshness })
    }

    /// `taken` has the template's logical ids and parameters.
    pub async fn import(
        &mut self,
        type_name: &str,
        id: &str,
        taken: &mut BTreeSet<String>,
    ) -> Result<Import, Unadoptable> {
        let (mapping, catalog) =
            (Mapping::family(type_name).first().ok_or(Unadoptable::UnknownType)?, self.store.catalog());
        let spec = &catalog.get(type_name);
        if !Import::is_possible(spec) {
            return Err(ImportError::Unsupported(type_name.to_owned()).into());
        }
        let resource = self.find(mapping, id).await?;
        match resource.manager {
            Manager::Nobody => {}
            Manager::Unknown(_) => return Err(Unadoptable::MayBeManaged(evidence(&resource))),
            _ => return Err(Unadoptable::Managed(evidence(&resource))),
        }
        let wanted = self.inventories[usize::from(mapping.is_global())].wanted(mapping, &resource.identifier);
        let reader = InventoryReader::new(self.session, self.stack, &catalog);
        let live = reader.read(&wanted.ok_or_else(|| self.not_found())?).await.map_err(Unadoptable::Unread)?;
        let standalone = StandaloneResource { spec, place: self.stack, physical_id: &resource.id };
        Ok(Import::of(standalone, &resource.identifier, live.ok_or_else(|| self.not_found())?, taken)?)
    }

    async fn find(&mut self, mapping: &'static Mapping, id: &str) -> Result<Resource, Unadoptable> {
        let Self { session, account, freshness, inventories, .. } = self;
        let (inventory, types) = (
            &mut inventories[usize::from(mapping.is_global())],
            with_parents(&[mapping.model_type().to_owned()].into()),
        );
        let sync = InventorySync { session, account, freshness, only: None, progress: &() };
        sync.list(inventory, &types).await;
        let named = |inventory: &Inventory| {
            let mut resources = account.listing(inventory, &types).resources;
            resources.retain(|it| it.type_name == mapping.model_type() && it.names.iter().any(|name| name == id));
            if let Some(exact) = resources.iter().find(|resource| resource.identifier == id) {
                return vec![exact.clone()];
            }
            resources
        };
        // Its tags may name a manager, and a listing does not give them.
        let identifier = named(inventory).first().map_or(id.to_owned(), |resource| resource.identifier.clone());
        let gap = sync.look_for(inventory, mapping, &identifier).await;
        match &named(inventory)[..] {
            [resource] => Ok(resource.clone()),
            [] => Err(gap.map_or_else(|| self.not_found(), Unadoptable::Unread)),
            several => Err(Unadoptable::Ambiguous(several.len())),
        }
    }

    fn not_found(&self) -> Unadoptable {
        Unadoptable::NotFound(self.stack.account.clone(), self.stack.region.clone())
    }
}
