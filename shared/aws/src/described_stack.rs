//! A stack, as CloudFormation describes it.

use std::collections::BTreeMap;

use aws_sdk_cloudformation::types::Stack;
use chrono::{DateTime, Utc};
use driftfold_drift::StackInfo;
use driftfold_model::StackId;
use driftfold_model::status::{DELETED, StatusGroup};
use serde_json::Value;

use crate::error::{CallError, ErrorKind};

#[derive(Clone, Debug)]
pub struct DescribedStack {
    pub info: StackInfo,
    /// For a nested stack, the stack at the top.
    pub root: Option<StackId>,
    pub(crate) parent_id: Option<String>,
    /// As they were passed, so that an SSM-typed one is still a name.
    pub given_parameters: BTreeMap<String, String>,
    pub outputs: BTreeMap<String, String>,
    /// When the last operation on the stack began.
    pub deployed_at: Option<DateTime<Utc>>,
}

impl DescribedStack {
    pub fn status(&self) -> &str {
        self.info.status.as_deref().unwrap_or_default()
    }

    pub fn status_group(&self) -> StatusGroup {
        StatusGroup::of(self.status())
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.given_parameters.keys().map(String::as_str)
    }

    pub fn is_deleted(&self) -> bool {
        self.status() == DELETED
    }

    /// Whether no operation has touched the stack between the two descriptions.
    pub fn is_unchanged_in(&self, later: &Self) -> bool {
        (self.status(), self.deployed_at) == (later.status(), later.deployed_at)
    }

    pub(crate) fn new(stack: Stack) -> Result<Self, CallError> {
        let id = stack.stack_id().and_then(StackId::from_arn);
        let id =
            id.ok_or_else(|| CallError::new(DESCRIBE_STACKS, ErrorKind::Other, "a stack in the answer has no ARN"))?;
        let tags = stack.tags().iter().filter_map(|tag| Some((tag.key()?.to_owned(), tag.value()?.to_owned())));
        let parameters = stack.parameters().iter().filter_map(|parameter| {
            let value = parameter.resolved_value().or(parameter.parameter_value())?;
            Some((parameter.parameter_key()?.to_owned(), Value::from(value)))
        });
        let info = StackInfo {
            id,
            tags: tags.collect(),
            parameters: parameters.collect(),
            status: stack.stack_status().map(|status| status.as_str().to_owned()),
            notification_arns: Some(stack.notification_arns().to_vec()),
        };
        let given = stack.parameters.unwrap_or_default().into_iter();
        let outputs = stack.outputs.unwrap_or_default().into_iter();
        Ok(Self {
            info,
            root: stack.root_id.as_deref().and_then(StackId::from_arn),
            parent_id: stack.parent_id,
            given_parameters: given.filter_map(|given| given.parameter_key.zip(given.parameter_value)).collect(),
            outputs: outputs.filter_map(|output| output.output_key.zip(output.output_value)).collect(),
            deployed_at: stack.last_updated_time.or(stack.creation_time).and_then(time),
        })
    }
}

pub(crate) const DESCRIBE_STACKS: &str = "cloudformation:DescribeStacks";

pub(crate) fn time(time: aws_smithy_types::DateTime) -> Option<DateTime<Utc>> {
    DateTime::from_timestamp(time.secs(), time.subsec_nanos())
}
