//! Reads what only a comparison can tell is needed: facts about the account, and other stacks.

use std::collections::BTreeSet;

use driftfold_catalog::account_lookups;
use driftfold_cloudformation::Snapshot;
use driftfold_cloudformation::template::Template;
use driftfold_cloudformation::template::ZONES_LOOKUP;
use driftfold_drift::read::Neighbours;
use driftfold_drift::{Stack, check, could_be_another_stacks};
use driftfold_model::Gap;
use futures::future::join_all;
use serde_json::Value;

use super::Gatherer;

impl Gatherer<'_> {
    /// One lookup may show the need for another. One that fails leaves its values unresolved.
    pub(super) async fn settle(&self, stack: &mut Stack) {
        let mut tried = BTreeSet::new();
        let findings = loop {
            let comparison = check(stack, None);
            let wanted: Vec<String> =
                comparison.wanted_lookups.into_iter().filter(|it| tried.insert(it.clone())).collect();
            if wanted.is_empty() {
                break comparison.findings;
            }
            for (name, found) in wanted.iter().zip(join_all(wanted.iter().map(|name| self.look_up(name))).await) {
                match found {
                    Ok(found) => found.into_iter().for_each(|value| stack.lookups.set(name, value)),
                    Err(gap) => {
                        tracing::warn!(%gap, name, "an account lookup failed");
                        stack.lookups.failed.push(name.clone());
                    }
                }
            }
        };
        if findings.iter().any(could_be_another_stacks) {
            let neighbours = self.in_time(self.neighbours()).await.cloned();
            let unread = |gap| Neighbours { gap: Some(gap), is_partial: true, ..Neighbours::default() };
            stack.meet(neighbours.unwrap_or_else(unread), self.catalog);
        }
    }

    /// Without them the values are unresolved, which the findings say.
    pub(super) async fn add_zones(&self, template: &Template, snapshot: &mut Snapshot) {
        if template.asks_for_zones() {
            let zones = self.look_up(ZONES_LOOKUP).await.inspect_err(|gap| tracing::warn!(%gap, "no zones"));
            zones.into_iter().flatten().for_each(|zones| snapshot.lookups.set(ZONES_LOOKUP, zones));
        }
    }

    async fn look_up(&self, name: &str) -> Result<Option<Value>, Gap> {
        let Some(lookup) = account_lookups().get(name) else { return Ok(None) };
        let Some(scope) = self.answers.to(&lookup.calls, self.scope.clone()).await? else { return Ok(None) };
        scope.evaluate(&lookup.model)
    }
}
