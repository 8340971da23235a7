//! Tells a property that is gone from one that Cloud Control's handler left out because it was denied.

use driftfold_catalog::reading::Scope;
use driftfold_catalog::{Omission, TypeSpec};
use driftfold_drift::read::ResourceRead;
use driftfold_drift::{Baseline, Resource, Stack};
use driftfold_model::Gap;
use futures::future::join_all;

use super::ReadOptions;
use super::answers::Answers;
use crate::session::Session;

impl Answers<'_> {
    /// Makes the handler's own call for each expected property that the read lacks. Gives those whose call failed.
    pub(super) async fn omitted(
        &self,
        spec: &TypeSpec,
        read: &ResourceRead,
        scope: &Scope,
        is_expected: impl Fn(&Omission) -> bool,
    ) -> Vec<(String, Gap)> {
        let mut gaps = Vec::new();
        for omission in in_doubt(spec, read).filter(|omission| is_expected(omission)) {
            let scope = scope.clone().with("live", read.live.clone().unwrap_or_default());
            let answered = self.about_existing(&omission.calls, scope).await;
            let checked = answered.and_then(|scope| omission.check.as_ref().map(|it| scope.evaluate(it)).transpose());
            gaps.extend(checked.err().map(|gap| (omission.property.clone(), gap)));
        }
        gaps
    }
}

fn in_doubt<'k>(spec: &'k TypeSpec, read: &ResourceRead) -> impl Iterator<Item = &'k Omission> {
    let is_absent = |omission: &&Omission| read.live.as_ref().is_some_and(|live| omission.is_lacking_in(live));
    spec.omissions.iter().filter(is_absent).filter(|omission| !read.unread.contains_key(&omission.property))
}

fn was_not_asked_about(resource: &Resource, omission: &Omission) -> bool {
    !omission.always && omission.is_lacking_in(&resource.declared)
}

/// Whether [`confirm_absences`] could have anything to do.
pub fn has_unconfirmed_absences(stack: &Stack) -> bool {
    stack.resources.iter().any(|it| in_doubt(&it.spec, &it.read).any(|omission| was_not_asked_about(it, omission)))
}

/// For the properties that only the baseline has. Those of the template were seen to when they were read.
pub async fn confirm_absences(session: &Session, stack: &mut Stack, baseline: &Baseline) {
    let (answers, of_stack) =
        (Answers::new(session, &stack.info.id.region, ReadOptions::default()), Scope::of_stack(&stack.info.id));
    let confirm = async |resource: &Resource| {
        let Some(recorded) = baseline.resources.get(&resource.logical_id) else { return Vec::new() };
        let was_there =
            |omission: &Omission| was_not_asked_about(resource, omission) && recorded.has_value_in(&omission.property);
        let scope = of_stack.of_resource(resource.read.physical_id.as_deref(), &resource.declared);
        answers.omitted(&resource.spec, &resource.read, &scope, was_there).await
    };
    let found = join_all(stack.resources.iter().map(confirm)).await;
    for (resource, gaps) in stack.resources.iter_mut().zip(found) {
        gaps.into_iter().for_each(|(property, gap)| resource.read.withhold(&property, gap));
    }
}
