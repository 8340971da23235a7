//! What the stacks of a region declare, kept between checks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use driftfold_drift::read::Neighbour;
use driftfold_model::status::StatusGroup;
use tokio::sync::OnceCell;

use crate::described_stack::DescribedStack;

type Entry = (DescribedStack, Arc<OnceCell<Arc<[Neighbour]>>>);

/// Kept between checks, by stack id, for as long as the stack does not change.
#[derive(Default)]
pub(crate) struct StackIndex(Mutex<HashMap<String, Entry>>);

impl StackIndex {
    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn cell(&self, stack: &DescribedStack) -> Arc<OnceCell<Arc<[Neighbour]>>> {
        let mut entries = self.entries();
        let entry = entries.entry(stack.info.id.id.clone()).or_insert_with(|| (stack.clone(), Arc::default()));
        // A stack that is moving gains resources without a new revision.
        if !entry.0.is_unchanged_in(stack) || stack.status_group() == StatusGroup::Moving {
            *entry = (stack.clone(), Arc::default());
        }
        Arc::clone(&entry.1)
    }
}
