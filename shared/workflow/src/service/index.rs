//! Which stack has a resource of a given name: one document for each account.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use driftfold_model::StackId;
use driftfold_store::{State, Store, StoreError};
use driftfold_tracking::trail::{Call, Names};
use serde::{Deserialize, Serialize};

use super::account::scope_of;

const REMEMBERED_FOR: Duration = Duration::from_secs(300);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Index {
    /// By `REGION/STACK`.
    stacks: BTreeMap<String, Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    id: String,
    /// Digests, with spaces between them.
    names: String,
}

impl State for Index {
    const FOLDER: &str = "index";
}

impl Index {
    /// Each stack that has something which the call names, with those names. A global service's call is from anywhere.
    pub fn owners(&self, call: &Call, region: &str) -> Vec<(StackId, Names)> {
        let owner = |entry: &Entry| {
            let stack = StackId::from_arn(&entry.id).filter(|stack| call.is_global || stack.region == region)?;
            let names: Names = entry.names.split(' ').filter_map(|name| call.names.get(name).cloned()).collect();
            (!names.is_empty()).then_some((stack, names))
        };
        self.stacks.values().filter_map(owner).collect()
    }
}

/// Keeps the index that it saw last, so that a sweep does not fetch it for every stack.
#[derive(Default)]
pub(super) struct Indexer(Mutex<Option<(Instant, Index)>>);

impl Indexer {
    pub async fn enter(&self, store: &Store, stack: &StackId, names: Names) -> Result<(), StoreError> {
        let (key, entry) = (scope_of(stack), Entry { id: stack.id.clone(), names: Vec::from_iter(names).join(" ") });
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if last().as_ref().is_some_and(|(at, it)| at.elapsed() < REMEMBERED_FOR && it.stacks.get(&key) == Some(&entry))
        {
            return Ok(());
        }
        let enter = |index: &mut Index| {
            index.stacks.insert(key.clone(), entry.clone());
            index.clone()
        };
        let index = store.update_state(&stack.account, enter).await?;
        *last() = Some((Instant::now(), index));
        Ok(())
    }

    /// For the names of some of the stack's resources.
    pub async fn add(&self, store: &Store, stack: &StackId, names: &Names) -> Result<(), StoreError> {
        let add = |index: &mut Index| {
            if let Some(entry) = index.stacks.get_mut(&scope_of(stack)) {
                let all: Names =
                    entry.names.split_whitespace().map(str::to_owned).chain(names.iter().cloned()).collect();
                entry.names = Vec::from_iter(all).join(" ");
            }
        };
        store.update_state(&stack.account, add).await
    }

    pub async fn remove(&self, store: &Store, stack: &StackId) -> Result<(), StoreError> {
        store.update_state(&stack.account, |index: &mut Index| drop(index.stacks.remove(&scope_of(stack)))).await
    }
}
