//! What the other stacks of the account declare that could reach into this one.

use std::collections::BTreeMap;
use std::sync::Arc;

use driftfold_catalog::Catalog;
use driftfold_cloudformation::template::resolve;
use driftfold_drift::read::{Neighbour, Neighbours};
use driftfold_model::Partition;
use driftfold_model::status::StatusGroup;
use futures::future::join_all;

use super::rounds::physical_id;
use super::{GatherError, Gatherer, ReadOptions};
use crate::described_stack::DescribedStack;
use crate::session::Session;

/// The regions that an account cannot switch off, for when its own cannot be listed.
#[rustfmt::skip]
const DEFAULT_REGIONS: [&str; 21] = [
    "ap-northeast-1", "ap-northeast-2", "ap-northeast-3", "ap-south-1", "ap-southeast-1", "ap-southeast-2",
    "ca-central-1", "cn-north-1", "cn-northwest-1", "eu-central-1", "eu-north-1", "eu-west-1", "eu-west-2", "eu-west-3",
    "sa-east-1", "us-east-1", "us-east-2", "us-gov-east-1", "us-gov-west-1", "us-west-1", "us-west-2",
];

/// What the other stacks of this stack's region declare.
pub async fn stacks_in_same_region(session: &Session, stack: &DescribedStack, catalog: &Catalog) -> Neighbours {
    stacks_in(session, &stack.info.id.region, stack, catalog, ReadOptions::default()).await
}

/// What the account's stacks in every other region declare. Each of them can reach a global resource.
pub async fn stacks_in_other_regions(session: &Session, stack: &DescribedStack, catalog: &Catalog) -> Neighbours {
    let home = &stack.info.id.region;
    let mut all = Neighbours::default();
    let regions = session.region(home).enabled_regions().await.unwrap_or_else(|error| {
        tracing::warn!(%error, "cannot list the regions");
        all.is_partial = error.is_transient();
        let in_partition = |name: &&str| Partition::of(name).name == Partition::of(home).name;
        DEFAULT_REGIONS.into_iter().filter(in_partition).map(str::to_owned).collect()
    });
    let others = regions.iter().filter(|region| *region != home);
    for found in join_all(others.map(|region| stacks_in(session, region, stack, catalog, ReadOptions::default()))).await
    {
        all.is_partial |= found.is_partial;
        all.resources.extend(found.resources);
        all.unreadable.extend(found.unreadable);
    }
    all
}

/// A passing fault is a gap. A lasting one is not, or it would hide every such finding for good.
async fn stacks_in(
    session: &Session,
    region: &str,
    ours: &DescribedStack,
    catalog: &Catalog,
    options: ReadOptions,
) -> Neighbours {
    let mut neighbours = Neighbours::default();
    let mut note = |error: GatherError| {
        tracing::warn!(%error, "cannot read another stack");
        neighbours.is_partial = true;
        if let GatherError::Call(error) = error {
            neighbours.gap = neighbours.gap.take().or(error.is_transient().then(|| error.gap_of_action()));
        }
    };
    let mut stacks = match session.region(region).stacks_since(options.shared_since).await {
        // Nobody can deploy to a region that the organization has closed.
        Err(error) if region != ours.info.id.region && error.message.contains("service control policy") => Vec::new(),
        listed => listed.map(|it| it.to_vec()).map_err(|error| note(error.into())).unwrap_or_default(),
    };
    stacks.retain(|it| {
        let id = &it.info.id;
        id.region == region && id.id != ours.info.id.id && it.status_group() != StatusGroup::NothingDeployed
    });
    let (mut resources, mut unreadable) = (Vec::new(), BTreeMap::new());
    // One gatherer serves the whole region, so that its exports are listed once.
    if let Some(first) = stacks.first() {
        let gatherer = Gatherer::new(session, first, catalog, options);
        for (declared, stack) in
            join_all(stacks.iter().map(|it| gatherer.declared_by(it))).await.into_iter().zip(&stacks)
        {
            if matches!(declared, Err(GatherError::Template(_))) {
                let held = gatherer.region.stack_resources(&stack.info.id.id).await.map_err(|it| note(it.into()));
                unreadable.extend(held.into_iter().flatten().map(|it| (it.resource_type, stack.info.id.name.clone())));
            }
            resources.extend(declared.map_err(&mut note).iter().flat_map(|declared| declared.iter().cloned()));
        }
    }
    Neighbours { resources, unreadable, ..neighbours }
}

impl Gatherer<'_> {
    pub(super) async fn neighbours(&self) -> &Neighbours {
        self.neighbours
            .get_or_init(|| stacks_in(self.session, &self.region.name, self.stack, self.catalog, self.options))
            .await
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
