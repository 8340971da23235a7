//! A live resource, and who manages it.

use serde::{Deserialize, Serialize};

use crate::gap::Gap;
use crate::tool::Tool;

/// Stands between a parent and an added child in a construct path.
pub const CHILD_MARK: &str = " ▸ ";

/// A resource, named the same way whichever tool manages it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceRef {
    /// Unique within its target: a template's logical id, or `TYPE:ID` outside a stack.
    pub logical_id: String,
    pub resource_type: String,
    pub physical_id: Option<String>,
    /// Its name in the code, starting with its target's.
    pub construct_path: Option<String>,
    /// The start of `construct_path` that is the target's own, where that is known.
    pub stack_path: Option<String>,
    /// Set for a resource that was added under another.
    pub parent: Option<ParentRef>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParentRef {
    pub logical_id: String,
    pub resource_type: String,
}

/// Who manages a resource, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", tag = "kind")]
pub enum Manager {
    /// `resource` is `STACK/LOGICAL_ID`, or the logical id alone in the stack that is being checked.
    Stack {
        resource: String,
        tool: Tool,
    },
    Terraform {
        address: String,
        label: String,
    },
    /// AWS made it for itself.
    Aws {
        maker: String,
    },
    /// AWS makes and removes it for another resource.
    Controller {
        parent: String,
    },
    /// Every possible manager was read, and none has it.
    Nobody,
    Unknown(Gap),
}

impl Manager {
    /// For a stack of which no more is known.
    pub fn stack(resource: impl Into<String>) -> Self {
        Self::Stack { resource: resource.into(), tool: Tool::CloudFormation }
    }

    pub fn stack_resource(&self) -> Option<&str> {
        if let Self::Stack { resource, .. } = self { Some(resource) } else { None }
    }
}

impl ResourceRef {
    /// For a resource that is in no template.
    pub fn outside_stacks(resource_type: &str, id: &str) -> Self {
        Self {
            logical_id: format!("{resource_type}:{id}"),
            resource_type: resource_type.to_owned(),
            physical_id: Some(id.to_owned()),
            ..Self::default()
        }
    }

    /// The construct path within the stack, or the logical id where there is none.
    pub fn label(&self, stack_name: &str) -> &str {
        let within = || self.construct_path.as_deref()?.strip_prefix(self.stack_path.as_deref()?)?.strip_prefix('/');
        within().unwrap_or_else(|| self.guessed_label(stack_name))
    }

    /// By the stack's name alone.
    pub fn guessed_label(&self, stack_name: &str) -> &str {
        let Some(full) = self.construct_path.as_deref() else { return &self.logical_id };
        // A stack in a CDK stage is named `Stage-Stack` and has the path `Stage/Stack`.
        let is_stack = |end: &usize| full[..*end].replace('/', "-") == stack_name;
        let own = full.split(CHILD_MARK).next().unwrap_or(full);
        let ends = || own.match_indices('/').map(|(end, _)| end);
        ends().find(is_stack).or_else(|| ends().next()).map_or(full, |end| &full[end + 1..])
    }
}
