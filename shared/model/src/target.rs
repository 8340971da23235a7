//! What one scan covers.

use std::borrow::Cow;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::stack_id::StackId;

/// What makes a scan. Each source but a stack has one target in an account and region.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase", ascii_case_insensitive)]
pub enum Source {
    #[default]
    Stack,
    Terraform,
    Ecs,
    Inventory,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "TargetJson", into = "TargetJson")]
pub struct Target {
    pub source: Source,
    pub account: String,
    pub region: String,
    /// A stack's name, or else that of the source.
    pub name: String,
    /// A stack's ARN, or else `SOURCE:ACCOUNT:REGION`.
    pub id: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct TargetJson {
    /// A stack's name, or else what was scanned, such as `terraform`.
    name: String,
    /// A stack's ARN, or else `NAME:ACCOUNT:REGION`.
    id: String,
    account: String,
    region: String,
}

impl Source {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The source whose targets have this name, other than a stack.
    pub fn named(name: &str) -> Option<Self> {
        Self::from_str(name).ok().filter(|source| *source != Self::Stack && source.name() == name)
    }
}

impl Target {
    /// For a source other than a stack.
    pub fn new(source: Source, account: &str, region: &str) -> Self {
        let name = source.name().to_owned();
        Self {
            source,
            id: format!("{name}:{account}:{region}"),
            name,
            account: account.to_owned(),
            region: region.to_owned(),
        }
    }

    pub fn is_stack(&self) -> bool {
        self.source == Source::Stack
    }

    pub fn stack(&self) -> Option<StackId> {
        let Self { name, id, account, region, .. } = self.clone();
        self.is_stack().then_some(StackId { name, id, account, region })
    }

    /// Whether it is a stack that has the name of another source.
    pub fn is_namesake(&self) -> bool {
        self.is_stack() && Source::named(&self.name).is_some()
    }

    /// Its name, where targets of several sources are shown together.
    pub fn title(&self) -> String {
        if self.is_namesake() { format!("stack {}", self.name) } else { self.name.clone() }
    }

    /// `shop (eu-west-1)`.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name, self.region)
    }
}

impl From<StackId> for Target {
    fn from(StackId { name, id, account, region }: StackId) -> Self {
        Self { source: Source::Stack, name, id, account, region }
    }
}

impl From<&StackId> for Target {
    fn from(stack: &StackId) -> Self {
        stack.clone().into()
    }
}

impl From<&Self> for Target {
    fn from(target: &Self) -> Self {
        target.clone()
    }
}

impl From<TargetJson> for Target {
    fn from(TargetJson { name, id, account, region }: TargetJson) -> Self {
        let source = id.split(':').next().and_then(Source::named).unwrap_or_default();
        Self { source, name, id, account, region }
    }
}

impl From<Target> for TargetJson {
    fn from(Target { name, id, account, region, .. }: Target) -> Self {
        Self { name, id, account, region }
    }
}

impl JsonSchema for Target {
    fn schema_name() -> Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        TargetJson::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_stack_named_terraform_is_not_terraform() {
        let state = Target::new(Source::Terraform, "111122223333", "eu-west-1");
        let stack = Target::from(StackId::named("terraform", "111122223333", "eu-west-1").unwrap());
        for target in [&state, &stack] {
            assert_eq!(Target::deserialize(json!(target)).unwrap(), *target);
        }
        assert_eq!([state.title(), stack.title()], ["terraform", "stack terraform"]);
    }
}
