//! Which stack holds each cluster and service.

use std::collections::HashMap;
use std::sync::Arc;

use aws_sdk_cloudformation::types::StackStatus;
use driftfold_inventory::ecs::{ClusterFacts, Failure, Kind, Membership, StackFacts, Step, Subject, last_segment};
use driftfold_model::status::DELETED;
use futures::future::join_all;
use futures::{StreamExt, stream};
use tokio::sync::OnceCell;

use crate::calls::all_pages;
use crate::error::CallError;
use crate::session::Region;
use crate::stacks::{StackResource, says_no_such_stack};

/// With more, going through the stacks takes fewer calls in most accounts.
const MAX_LOOKED_UP: usize = 20;
/// DescribeStackResources gives no more of a stack than this.
const MAX_DESCRIBED: usize = 100;
const LISTINGS_AT_ONCE: usize = 8;

/// By what a reverse lookup takes: a cluster's name, or the ARN of a service or a task definition.
#[derive(Default)]
struct Members {
    by_id: HashMap<String, Membership>,
    /// A stack that could not be read may hold anything.
    failure: Option<Failure>,
}

impl Members {
    fn add(&mut self, name: &str, mut resources: Vec<StackResource>) {
        resources.retain(StackResource::is_held);
        let types = resources.iter().map(|it| (it.logical_id.clone(), it.resource_type.clone()));
        let stack = Arc::new(StackFacts { name: name.to_owned(), resources: types.collect() });
        for StackResource { logical_id, physical_id, resource_type, .. } in resources {
            // An import may leave Cloud Control's identifier, `ARN|CLUSTER`.
            let Some(id) = physical_id.as_deref().and_then(|id| id.split('|').next()) else { continue };
            let id = match resource_type.strip_prefix("AWS::ECS::") {
                Some("Cluster") => last_segment(id),
                Some("Service" | "ExpressGatewayService" | "TaskDefinition") => id,
                _ => continue,
            };
            self.by_id.insert(id.to_owned(), Membership { stack: Arc::clone(&stack), logical_id });
        }
    }

    fn of(&self, id: &str) -> Step<Option<Membership>> {
        self.by_id.get(id).map_or_else(|| self.failure.clone().map_or(Ok(None), Err), |it| Ok(Some(it.clone())))
    }
}

impl Region {
    pub(super) async fn find_stacks(&self, clusters: &mut [ClusterFacts], are_named: bool) {
        let subjects: Vec<&mut Subject> = clusters.iter_mut().flat_map(ClusterFacts::subjects_mut).collect();
        let (is_few, everything) = (are_named && subjects.len() <= MAX_LOOKED_UP, OnceCell::new());
        let holder = async |id: &str| {
            if is_few && let Some(answer) = self.looked_up(id).await.transpose() {
                return answer.map_err(|error| Failure::from(&error));
            }
            everything.get_or_init(|| self.members_of_all_stacks()).await.of(id)
        };
        let place = async |subject: &mut Subject| {
            subject.stack = holder(if subject.kind == Kind::Cluster { &subject.name } else { &subject.arn }).await;
            if let (Ok(None), Some(arn)) = (&subject.stack, &subject.task_definition) {
                subject.task_definition_stack = holder(arn).await.ok().flatten();
            }
        };
        join_all(subjects.into_iter().map(place)).await;
    }

    /// `None` when it settles nothing: the one stack that it names has let the resource go, or has a namesake of it.
    async fn looked_up(&self, id: &str) -> Result<Option<Option<Membership>>, CallError> {
        let send = || self.cloudformation.describe_stack_resources().physical_resource_id(id).send();
        let described = match self.cloudformation_caller.sdk("cloudformation:DescribeStackResources", send).await {
            Err(error) if says_no_such_stack(&error) => return Ok(Some(None)),
            answer => answer?.stack_resources.unwrap_or_default(),
        };
        let Some(first) = described.first() else { return Ok(None) };
        let name = first.stack_name.clone().unwrap_or_default();
        let resources = match described.len() < MAX_DESCRIBED {
            true => described.into_iter().filter_map(StackResource::described).collect(),
            false => self.stack_resources(first.stack_id().unwrap_or(&name)).await?,
        };
        let mut members = Members::default();
        members.add(&name, resources);
        Ok(members.by_id.remove(id).map(Some))
    }

    async fn members_of_all_stacks(&self) -> Members {
        let stacks = match self.standing_stacks().await {
            Ok(stacks) => stacks,
            Err(error) => return Members { failure: Some(Failure::from(&error)), ..Members::default() },
        };
        let list = async |(name, id): (String, String)| (name, self.stack_resources(&id).await);
        let (mut listings, mut members) =
            (stream::iter(stacks).map(list).buffered(LISTINGS_AT_ONCE), Members::default());
        while let Some((name, resources)) = listings.next().await {
            match resources {
                Ok(resources) => members.add(&name, resources),
                Err(error) if says_no_such_stack(&error) => {}
                Err(error) => members.failure = members.failure.or(Some(Failure::from(&error))),
            }
        }
        members
    }

    /// Names and ids. A stack that is being updated, or has failed, still holds its resources.
    async fn standing_stacks(&self) -> Result<Vec<(String, String)>, CallError> {
        const ACTION: &str = "cloudformation:ListStacks";
        let statuses = StackStatus::values().iter().filter(|status| **status != DELETED);
        let list =
            &self.cloudformation.list_stacks().set_stack_status_filter(Some(statuses.map(|it| (*it).into()).collect()));
        all_pages(ACTION, |token| async move {
            let page =
                self.cloudformation_caller.sdk(ACTION, || list.clone().set_next_token(token.clone()).send()).await?;
            let stacks = page.stack_summaries.unwrap_or_default().into_iter();
            Ok((stacks.filter_map(|stack| stack.stack_name.zip(stack.stack_id)).collect(), page.next_token))
        })
        .await
    }
}
