//! Reads one resource of a stack again, just before a revert writes to it.

use driftfold_catalog::Catalog;
use driftfold_catalog::reading::Found;
use driftfold_drift::revert::{Fresh, Reread};
use driftfold_inventory::ClaimIndex;
use driftfold_model::Gap;
use futures::FutureExt;
use serde_json::json;

use super::resource::ReadTarget;
use super::{Gatherer, ReadOptions};
use crate::described_stack::DescribedStack;
use crate::session::Session;

/// No earlier answer is used.
pub async fn read_again(
    session: &Session,
    stack: &DescribedStack,
    catalog: &Catalog,
    options: ReadOptions,
    wanted: Reread,
) -> Result<Fresh, Gap> {
    let gatherer = Gatherer::new(session, stack, catalog, options);
    // Boxed, as their types are otherwise too deep for the compiler.
    match &wanted.child {
        Some((type_name, id)) => gatherer.child_again(&wanted, type_name, id).boxed_local().await,
        None => gatherer.resource_again(wanted).boxed_local().await,
    }
}

impl Gatherer<'_> {
    async fn resource_again(&self, wanted: Reread) -> Result<Fresh, Gap> {
        let Reread { spec, physical_id, declared, identifier, scope, .. } = wanted;
        let target = ReadTarget { spec: &spec, declared: &declared, identifier, physical_id: &physical_id, scope };
        let read = self.read(&target).await;
        read.gap.clone().map_or(Ok(Fresh::Resource(read)), Err)
    }

    async fn child_again(&self, parent: &Reread, type_name: &str, id: &str) -> Result<Fresh, Gap> {
        for rule in parent.spec.children.iter().filter(|rule| rule.type_name == type_name) {
            let listing = self.answers.about_existing(&rule.calls, parent.scope.clone()).await?;
            let Some(found) = Found::all(rule, &listing)?.into_iter().find(|found| found.id == id) else { continue };
            let mut details = None;
            if let Some(backup) = &rule.backup {
                let scope = listing.with("child", json!({ "id": id, "key": found.key(), "model": found.model }));
                details = self.answers.about_existing(&backup.calls, scope).await?.evaluate(&backup.model)?;
            }
            let child = self.identify(rule, vec![found], &ClaimIndex::default()).await?.pop();
            return Ok(Fresh::Child(child.map(|child| (child, details))));
        }
        Ok(Fresh::Child(None))
    }
}
