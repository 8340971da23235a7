//! What the other stacks of the account and region declare that could reach into this one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use driftfold_drift::snapshot::{Neighbour, Neighbours};
use driftfold_drift::status::StatusGroup;
use driftfold_drift::template::resolve;
use futures::future::join_all;
use tokio::sync::OnceCell;

use super::rounds::physical_id;
use super::{GatherError, Gatherer};
use crate::error::CallError;
use crate::stacks::DescribedStack;

type Entry = (DescribedStack, Arc<OnceCell<Arc<[Neighbour]>>>);

/// Kept between checks, by stack id, for as long as the stack does not change.
#[derive(Default)]
pub(crate) struct StackIndex(Mutex<HashMap<String, Entry>>);

impl StackIndex {
    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cell(&self, stack: &DescribedStack) -> Arc<OnceCell<Arc<[Neighbour]>>> {
        let mut entries = self.entries();
        let entry = entries.entry(stack.info.id.id.clone()).or_insert_with(|| (stack.clone(), Arc::default()));
        // A stack that is moving gains resources without a new revision.
        if !entry.0.is_unchanged_in(stack) || stack.status_group() == StatusGroup::Moving {
            *entry = (stack.clone(), Arc::default());
        }
        Arc::clone(&entry.1)
    }
}

impl Gatherer<'_> {
    /// A passing fault is a gap. A lasting one is not, or it would hide every such finding for good.
    pub(super) async fn neighbours(&self) -> &Neighbours {
        let read = || async {
            let mut neighbours = Neighbours::default();
            let mut note = |error: CallError| {
                tracing::warn!(%error, "cannot read another stack");
                neighbours.is_partial = true;
                neighbours.gap = neighbours.gap.take().or(error.is_passing().then(|| error.gap_of_action()));
            };
            let mut stacks = self.region.stacks().await.map_err(&mut note).unwrap_or_default();
            stacks.retain(|it| {
                it.info.id.id != self.stack.info.id.id && it.status_group() != StatusGroup::NothingDeployed
            });
            let mut resources = Vec::new();
            for declared in join_all(stacks.iter().map(|stack| self.declared_by(stack))).await {
                match declared {
                    Ok(declared) => resources.extend(declared.iter().cloned()),
                    Err(GatherError::Call(error)) => note(error),
                    Err(GatherError::Template(error)) => tracing::warn!(%error, "cannot read another stack"),
                }
            }
            Neighbours { resources, ..neighbours }
        };
        self.neighbours.get_or_init(read).await
    }

    /// Those of a stack's resources that can have a part in another stack.
    pub(super) async fn declared_by(&self, stack: &DescribedStack) -> Result<Arc<[Neighbour]>, GatherError> {
        let read = || async {
            let id = &stack.info.id;
            let template = self.template_of(stack).await?;
            if !template.could_declare(|type_name| self.catalog.reaches_other_stacks(type_name)) {
                return Ok(Arc::from([]));
            }
            let snapshot = self.unread(stack, &template, self.region.stack_resources(&id.id).await?).await?;
            let mut declarations = resolve(&template, &snapshot, self.catalog)?;
            declarations.retain(|declaration| self.catalog.reaches_other_stacks(&declaration.resource_type));
            let neighbours = declarations.into_iter().map(|declaration| Neighbour {
                stack: id.name.clone(),
                physical_id: physical_id(&declaration, &snapshot).map(str::to_owned),
                logical_id: declaration.logical_id,
                resource_type: declaration.resource_type,
                properties: declaration.properties,
            });
            Ok(neighbours.collect())
        };
        self.region.index.cell(stack).get_or_try_init(read).await.cloned()
    }
}
