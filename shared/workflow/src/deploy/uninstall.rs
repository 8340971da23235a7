//! Removing the service. The members go first, since the hub's parameters say where they are.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use driftfold_aws::deployment::Parameters;
use driftfold_store::{Location, State, Store};
use serde::{Deserialize, Serialize};

use super::Installer;
use super::members::Members;
use super::stack::OwnStack;
use crate::error::Error;

const UNINSTALLED: &str = "uninstalled";
/// CloudFormation shortens a stack's name to fit it into a bucket's.
const NAME_IN_BUCKET: usize = 16;

/// In a store that was kept, for the next deploy to find.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Uninstalled {
    /// `ACCOUNT REGION STACK`.
    deployment: String,
    at: DateTime<Utc>,
}

impl State for Uninstalled {
    const FOLDER: &str = "accounts";
}

pub struct Removal<'a> {
    /// Empty when there is nothing to remove.
    pub preview: Vec<String>,
    pub commands_for_others: Vec<String>,
    /// The store's.
    pub bucket: Option<String>,
    hub: Option<OwnStack>,
    members: Members<'a>,
    deletes_artifacts: bool,
    deletes_store: bool,
}

impl Installer<'_> {
    fn deployment(&self) -> String {
        format!("{} {} {}", self.account, self.region.name, self.name)
    }

    async fn store_in(&self, bucket: &str) -> Store {
        let location = Location::S3 { bucket: bucket.to_owned(), prefix: String::new() };
        Store::open(location, async || self.session.config()).await
    }

    /// The bucket that the last uninstall of this deployment has left.
    pub(super) async fn kept_store(&self) -> Result<Option<String>, Error> {
        let (start, mut found) =
            (self.name.to_lowercase().chars().take(NAME_IN_BUCKET).collect::<String>(), Vec::new());
        for bucket in
            self.artifacts.buckets.named_like(&start).await?.into_iter().filter(|it| it.contains("-storebucket-"))
        {
            let note = self.store_in(&bucket).await.state::<Uninstalled>(UNINSTALLED).await?;
            found.extend((note.deployment == self.deployment()).then_some((note.at, bucket)));
        }
        Ok(found.into_iter().max().map(|(_, bucket)| bucket))
    }

    /// It changes nothing.
    pub async fn plan_removal(&self, deletes_store: bool) -> Result<Removal<'_>, Error> {
        let hub = OwnStack::find(Arc::clone(&self.region), self.name).await?;
        let members = match hub.deployed() {
            Some(stack) => self.members(&stack.given_parameters).await?,
            None => Members::default(),
        };
        let bucket = match hub.deployed().and_then(|stack| stack.outputs.get("Store")?.strip_prefix("s3://")) {
            Some(bucket) => Some(bucket.to_owned()),
            None => self.kept_store().await?,
        };
        let stacks = self.region.stacks().await?;
        let has_another_hub =
            stacks.iter().any(|it| it.info.id.name != self.name && it.outputs.contains_key("SweepFunctionName"));
        let deletes_artifacts = !has_another_hub && self.artifacts.exists().await?;
        let commands_for_others = self.commands_for_others(&members, "uninstall", &Parameters::new());
        let removal = Removal {
            preview: Vec::new(),
            commands_for_others,
            bucket,
            hub: Some(hub),
            members,
            deletes_artifacts,
            deletes_store,
        };
        Ok(self.previewed(removal))
    }

    pub async fn plan_member_removal(&self, regions: &[String]) -> Result<Removal<'_>, Error> {
        let members = Members { own: self.member_stacks(regions).await?, ..Members::default() };
        let (preview, commands_for_others) = Default::default();
        Ok(self.previewed(Removal {
            preview,
            commands_for_others,
            bucket: None,
            hub: None,
            members,
            deletes_artifacts: false,
            deletes_store: false,
        }))
    }

    fn previewed<'r>(&self, removal: Removal<'r>) -> Removal<'r> {
        let Removal { hub, members, bucket, deletes_artifacts, deletes_store, .. } = &removal;
        let set = members.rollout.as_ref().and_then(|it| Some((&it.set.name, it.state.as_ref()?.instances.len())));
        let mut preview =
            Vec::from_iter(set.map(|(name, count)| format!("Delete StackSet {name}, with its {count} stack(s)")));
        let stacks = members.own.iter().chain(hub).filter(|stack| stack.found.is_some());
        preview.extend(stacks.map(|it| format!("Delete stack {} in {} {}", it.name, self.account, it.region.name)));
        preview.extend(deletes_artifacts.then(|| format!("Delete bucket {}", self.artifacts.name)));
        let store = bucket.as_ref().filter(|_| *deletes_store);
        preview.extend(
            store.map(|it| format!("Delete the store s3://{it} for good, with its baselines, history and mask key")),
        );
        Removal { preview, ..removal }
    }

    pub async fn remove(
        &self,
        Removal { hub, members, bucket, deletes_artifacts, deletes_store, .. }: &Removal<'_>,
    ) -> Result<(), Error> {
        if let Some((set, state)) = members.rollout.as_ref().and_then(|it| Some((&it.set, it.state.as_ref()?))) {
            (self.tell)(&format!("deleting StackSet {}", set.name));
            if let Some(left) = set.delete(state, &|instance| self.tell_of(instance)).await?.first() {
                let place = format!("{} {}", left.account, left.region);
                return Err(Error::Deploy(format!(
                    "the member in {place} was not deleted: {}; mend that, and uninstall again",
                    left.reason
                )));
            }
        }
        if let Some(bucket) = bucket {
            let note = Uninstalled { deployment: self.deployment(), at: Utc::now() };
            self.store_in(bucket)
                .await
                .update_state(UNINSTALLED, |stored: &mut Uninstalled| stored.clone_from(&note))
                .await?;
        }
        for stack in members.own.iter().chain(hub).filter(|stack| stack.found.is_some()) {
            (self.tell)(&format!("deleting stack {} in {}", stack.name, stack.region.name));
            stack.delete().await?;
        }
        if *deletes_artifacts {
            self.artifacts.buckets.delete(&self.artifacts.name).await?;
        }
        if let Some(bucket) = bucket.as_ref().filter(|_| *deletes_store) {
            self.artifacts.buckets.delete_mask_key(bucket).await?;
            self.artifacts.buckets.delete(bucket).await?;
        }
        Ok(())
    }
}
