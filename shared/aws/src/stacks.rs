//! What CloudFormation knows of a stack.

use std::collections::BTreeMap;
use std::sync::Arc;

use aws_sdk_cloudformation::types::{RegistryType, TemplateStage};
use chrono::{DateTime, Utc};
use driftfold_catalog::Schema;
use driftfold_cloudformation::deploys::StackEvent;
use serde_json::Value;

use crate::calls::all_pages;
use crate::described_stack::{DESCRIBE_STACKS, DescribedStack, time};
use crate::error::{CallError, ErrorKind};
use crate::session::Region;

#[derive(Clone)]
pub(crate) struct StackResource {
    pub logical_id: String,
    pub physical_id: Option<String>,
    pub resource_type: String,
    pub status: String,
    pub updated_at: Option<DateTime<Utc>>,
}

impl StackResource {
    pub fn described(resource: aws_sdk_cloudformation::types::StackResource) -> Option<Self> {
        Some(Self {
            logical_id: resource.logical_resource_id?,
            physical_id: resource.physical_resource_id,
            resource_type: resource.resource_type?,
            status: resource.resource_status.map(|status| status.as_str().to_owned()).unwrap_or_default(),
            updated_at: resource.timestamp.and_then(time),
        })
    }

    /// One that CloudFormation itself is changing, or failed to, says nothing about drift.
    pub fn is_in_place(&self) -> bool {
        let status = self.status.as_str();
        let is_complete = status.ends_with("_COMPLETE") && !matches!(status, "DELETE_COMPLETE" | "ROLLBACK_COMPLETE");
        is_complete && self.physical_id.is_some()
    }

    pub fn is_held(&self) -> bool {
        !has_left_its_stack(&self.status)
    }
}

fn has_left_its_stack(status: &str) -> bool {
    matches!(status, "DELETE_COMPLETE" | "DELETE_SKIPPED")
}

pub(crate) struct OwnedResource {
    /// `STACK/LOGICAL_ID`.
    pub label: String,
    pub resource_type: String,
}

pub(crate) fn says_no_such_stack(error: &CallError) -> bool {
    error.code == "ValidationError" && error.message.contains("does not exist")
}

/// CloudFormation fails a change set that would change nothing, with such a reason.
pub(crate) fn says_no_changes(reason: &str) -> bool {
    ["didn't contain changes", "No updates are to be performed"].iter().any(|text| reason.contains(text))
}

impl Region {
    /// Every stack that has not been deleted.
    pub async fn stacks(&self) -> Result<Vec<DescribedStack>, CallError> {
        let stacks = all_pages(DESCRIBE_STACKS, |token| async move {
            let send = || self.cloudformation.describe_stacks().set_next_token(token.clone()).send();
            let page = self.cloudformation_caller.sdk(DESCRIBE_STACKS, send).await?;
            Ok((page.stacks.unwrap_or_default(), page.next_token))
        });
        let live = |stack: &Result<DescribedStack, _>| !stack.as_ref().is_ok_and(DescribedStack::is_deleted);
        stacks.await?.into_iter().map(DescribedStack::new).filter(live).collect()
    }

    /// As [`Region::stacks`], from a recent listing if there is one since that time.
    pub async fn stacks_since(&self, since: Option<DateTime<Utc>>) -> Result<Arc<[DescribedStack]>, CallError> {
        self.shared.stacks.get("", since, async { self.stacks().await.map(Arc::from) }).await
    }

    /// `None` only when CloudFormation says that there is no such stack.
    pub async fn stack(&self, name_or_id: &str) -> Result<Option<DescribedStack>, CallError> {
        let send = || self.cloudformation.describe_stacks().stack_name(name_or_id).send();
        match self.cloudformation_caller.sdk(DESCRIBE_STACKS, send).await {
            Ok(answer) => match answer.stacks.unwrap_or_default().pop() {
                Some(stack) => DescribedStack::new(stack).map(Some),
                None => Err(CallError::new(DESCRIBE_STACKS, ErrorKind::Other, "the answer holds no stack")),
            },
            Err(error) if says_no_such_stack(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Newest first, and at least as far back as the start of each deploy that ended at `not_before` or later.
    pub async fn stack_events(&self, stack_id: &str, not_before: DateTime<Utc>) -> Result<Vec<StackEvent>, CallError> {
        const ACTION: &str = "cloudformation:DescribeStackEvents";
        all_pages(ACTION, |token| async move {
            let send = || {
                self.cloudformation.describe_stack_events().stack_name(stack_id).set_next_token(token.clone()).send()
            };
            let page = self.cloudformation_caller.sdk(ACTION, send).await?;
            let events = page.stack_events.unwrap_or_default().into_iter().map(|event| StackEvent {
                logical_id: event
                    .logical_resource_id
                    .filter(|_| event.physical_resource_id.as_deref() != Some(stack_id)),
                physical_id: event.physical_resource_id.unwrap_or_default(),
                status: event.resource_status.map(|status| status.as_str().to_owned()).unwrap_or_default(),
                reason: event.resource_status_reason.unwrap_or_default(),
                at: event.timestamp.and_then(time).unwrap_or_default(),
            });
            // The event of a hook has no status.
            let events: Vec<StackEvent> = events.filter(|event| !event.status.is_empty()).collect();
            let is_enough = events.iter().any(|event| event.ends_a_deploy() && event.at < not_before);
            Ok((events, page.next_token.filter(|_| !is_enough)))
        })
        .await
    }

    /// The template after transforms, which is the one that the resources were made from.
    pub(crate) async fn template(&self, stack_id: &str) -> Result<String, CallError> {
        self.template_at(stack_id, None, TemplateStage::Processed).await
    }

    /// The template as it was written.
    pub async fn original_template(&self, stack_id: &str) -> Result<String, CallError> {
        self.template_at(stack_id, None, TemplateStage::Original).await
    }

    /// The processed template of a change set, and its parameters.
    pub async fn change_set(&self, stack: &str, name: &str) -> Result<(String, BTreeMap<String, Value>), CallError> {
        const ACTION: &str = "cloudformation:DescribeChangeSet";
        let send = || self.cloudformation.describe_change_set().stack_name(stack).change_set_name(name).send();
        let described = self.cloudformation_caller.sdk(ACTION, send).await?;
        let status = described.status().map(|status| status.as_str()).unwrap_or_default();
        let reason = described.status_reason().unwrap_or_default();
        if status != "CREATE_COMPLETE" && !says_no_changes(reason) {
            let problem = format!("the change set is {status} ({reason}); name one that is CREATE_COMPLETE");
            return Err(CallError::new(ACTION, ErrorKind::Other, problem));
        }
        let parameters = described.parameters().iter().filter_map(|it| {
            Some((it.parameter_key()?.to_owned(), Value::from(it.resolved_value().or(it.parameter_value())?)))
        });
        Ok((self.template_at(stack, Some(name), TemplateStage::Processed).await?, parameters.collect()))
    }

    async fn template_at(
        &self,
        stack: &str,
        change_set: Option<&str>,
        stage: TemplateStage,
    ) -> Result<String, CallError> {
        let request = self.cloudformation.get_template().stack_name(stack).template_stage(stage);
        let request = request.set_change_set_name(change_set.map(str::to_owned));
        let answer = self.cloudformation_caller.sdk("cloudformation:GetTemplate", || request.clone().send()).await?;
        Ok(answer.template_body.unwrap_or_default())
    }

    pub(crate) async fn stack_resources(&self, stack_id: &str) -> Result<Vec<StackResource>, CallError> {
        self.stack_resources_by_page(stack_id, &|_| ()).await
    }

    pub(crate) async fn stack_resource(
        &self,
        stack_id: &str,
        logical_id: &str,
    ) -> Result<Option<StackResource>, CallError> {
        let request =
            self.cloudformation.describe_stack_resources().stack_name(stack_id).logical_resource_id(logical_id);
        let answer = self.cloudformation_caller.sdk("cloudformation:DescribeStackResources", || request.clone().send());
        let mut resources = answer.await?.stack_resources.into_iter().flatten().filter_map(StackResource::described);
        Ok(resources.find(|it| it.logical_id == logical_id))
    }

    /// `on_page` is given each page that another one follows.
    pub(crate) async fn stack_resources_by_page(
        &self,
        stack_id: &str,
        on_page: &(dyn Fn(&[StackResource]) + Sync),
    ) -> Result<Vec<StackResource>, CallError> {
        const ACTION: &str = "cloudformation:ListStackResources";
        all_pages(ACTION, |token| async move {
            let send =
                || self.cloudformation.list_stack_resources().stack_name(stack_id).set_next_token(token.clone()).send();
            let page = self.cloudformation_caller.sdk(ACTION, send).await?;
            let resources = page.stack_resource_summaries.unwrap_or_default().into_iter().filter_map(|summary| {
                Some(StackResource {
                    logical_id: summary.logical_resource_id?,
                    physical_id: summary.physical_resource_id.filter(|id| !id.is_empty()),
                    resource_type: summary.resource_type.unwrap_or_default(),
                    status: summary.resource_status.map(|status| status.as_str().to_owned()).unwrap_or_default(),
                    updated_at: summary.last_updated_timestamp.and_then(time),
                })
            });
            let resources: Vec<StackResource> = resources.collect();
            page.next_token.iter().for_each(|_| on_page(&resources));
            Ok((resources, page.next_token))
        })
        .await
    }

    /// `None` when no stack has such a resource. Only one stack is searched, and only its first 100 resources.
    pub(crate) async fn resources_with_id(&self, physical_id: &str) -> Result<Option<Vec<OwnedResource>>, CallError> {
        let send = || self.cloudformation.describe_stack_resources().physical_resource_id(physical_id).send();
        let mut resources = match self.cloudformation_caller.sdk("cloudformation:DescribeStackResources", send).await {
            Err(error) if says_no_such_stack(&error) => return Ok(None),
            answer => answer?.stack_resources.unwrap_or_default(),
        };
        resources.retain(|resource| {
            let status = resource.resource_status().map(|status| status.as_str());
            resource.physical_resource_id() == Some(physical_id) && !status.is_some_and(has_left_its_stack)
        });
        let owned = resources.into_iter().filter_map(|resource| {
            let label = format!("{}/{}", resource.stack_name?, resource.logical_resource_id?);
            Some(OwnedResource { label, resource_type: resource.resource_type? })
        });
        Ok(Some(owned.collect()))
    }

    pub(crate) async fn exports(&self) -> Result<BTreeMap<String, String>, CallError> {
        const ACTION: &str = "cloudformation:ListExports";
        let exports = all_pages(ACTION, |token| async move {
            let send = || self.cloudformation.list_exports().set_next_token(token.clone()).send();
            let page = self.cloudformation_caller.sdk(ACTION, send).await?;
            Ok((page.exports.unwrap_or_default(), page.next_token))
        });
        Ok(exports.await?.into_iter().filter_map(|export| export.name.zip(export.value)).collect())
    }

    /// `None` when the registry has no such type.
    pub(crate) async fn registry_schema(&self, type_name: &str) -> Result<Option<Schema>, CallError> {
        const ACTION: &str = "cloudformation:DescribeType";
        let send = || self.cloudformation.describe_type().r#type(RegistryType::Resource).type_name(type_name).send();
        match self.cloudformation_caller.sdk(ACTION, send).await {
            Ok(answer) => match serde_json::from_str(answer.schema().unwrap_or_default()) {
                Ok(schema) => Ok(Some(Schema::from_registry(&schema))),
                Err(error) => Err(CallError::new(ACTION, ErrorKind::Other, format!("the schema is not JSON: {error}"))),
            },
            Err(error) if error.code == "TypeNotFoundException" => Ok(None),
            Err(error) => Err(error),
        }
    }
}
