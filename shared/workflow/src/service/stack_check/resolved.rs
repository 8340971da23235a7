//! What a whole check has learnt of a deploy, so that later checks need not ask CloudFormation again.

use driftfold_aws::DescribedStack;
use driftfold_cloudformation::ResolvedStack;
use driftfold_drift::Stack;
use driftfold_model::value::short_digest;
use driftfold_model::{StackId, Target};
use driftfold_store::Document;
use driftfold_tracking::trail;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::StackCheck;

/// The bucket expires it after a week.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StoredResolved {
    stack: StackId,
    /// Of the deploy, and of the release that resolved it.
    version: String,
    /// A digest of the names that the index has for the stack.
    indexed: String,
    pub resolved: Option<ResolvedStack>,
}

impl Document for StoredResolved {
    const FOLDER: &str = "resolved";

    fn target(&self) -> Target {
        Target::from(&self.stack)
    }
}

impl StoredResolved {
    pub fn of(described: &DescribedStack, stack: &Stack) -> Self {
        Self {
            stack: described.info.id.clone(),
            version: version(described),
            indexed: short_digest(json!(trail::names_in(stack)).to_string(), 12),
            resolved: ResolvedStack::of(stack),
        }
    }

    /// What tells two of them apart.
    pub fn summary(&self) -> (String, String, Option<bool>) {
        (self.version.clone(), self.indexed.clone(), self.resolved.as_ref().map(|it| it.template.is_some()))
    }
}

fn version(described: &DescribedStack) -> String {
    let parts = json!([env!("CARGO_PKG_VERSION"), described.info.id.id, described.status(), described.deployed_at]);
    short_digest(parts.to_string(), 16)
}

impl StackCheck<'_> {
    /// It only saves calls, so one that cannot be read is done without.
    pub(super) async fn recall(self, described: &DescribedStack) -> Option<StoredResolved> {
        let stored = self.hub.store.load::<StoredResolved>(&described.info.id).await;
        let stored = stored.inspect_err(|error| tracing::warn!(%error, "cannot recall the deploy")).ok()??;
        (stored.version == version(described)).then_some(stored)
    }

    pub(super) async fn remember(self, described: &DescribedStack, stack: &Stack) {
        let save = |stored: Option<StoredResolved>| {
            let now = StoredResolved::of(described, stack);
            (stored.is_none_or(|stored| stored.summary() != now.summary()).then_some(now), ())
        };
        if let Err(error) = self.hub.store.update(&described.info.id, save).await {
            tracing::warn!(%error, "cannot remember the deploy");
        }
    }
}
