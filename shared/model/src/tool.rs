//! The tools that make resources from code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Of those that deploy through CloudFormation, the more specific is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    Terraform,
    CloudFormation,
    Cdk,
    Copilot,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::CloudFormation => "CloudFormation",
            Self::Cdk => "CDK",
            Self::Copilot => "Copilot",
        }
    }

    /// What someone edits to change a resource for good.
    pub fn code(self) -> &'static str {
        match self {
            Self::Terraform => "the Terraform code",
            Self::CloudFormation => "the CloudFormation template",
            Self::Cdk => "the CDK app",
            Self::Copilot => "the Copilot manifest",
        }
    }
}
