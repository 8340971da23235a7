//! What crosses the boundary between a stack and one nested in it.

use driftfold_cloudformation::template::{HIDDEN_PARAMETER, secret_outputs};
use driftfold_drift::StackInfo;
use driftfold_masking::MaskKey;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::items;
use driftfold_model::{Gap, GapReason};
use futures::FutureExt;
use serde_json::{Map, Value, json};

use super::{GatherError, Gatherer, empty_snapshot};
use crate::described_stack::DescribedStack;

impl Gatherer<'_> {
    /// The nested stack as a resource of its parent: the parameters that differ from its defaults, and its outputs.
    pub(super) async fn read_nested(&self, stack_id: &str) -> Result<Option<Value>, Gap> {
        let nested = self.region.stack(stack_id).await.map_err(|error| error.gap_of_action())?;
        let Some(nested) = nested.filter(|nested| !nested.is_deleted()) else { return Ok(None) };
        self.nested_model(&nested).await.map(Some).map_err(|error| match error {
            GatherError::Call(error) => error.gap_of_action(),
            GatherError::Template(error) => Gap::new(GapReason::Failed, error.to_string()),
        })
    }

    async fn nested_model(&self, nested: &DescribedStack) -> Result<Value, GatherError> {
        let template = self.template_of(nested).await?;
        let passed = self.passed_to(nested).await?;
        let snapshot = empty_snapshot(without_secrets(nested, &passed, self.catalog.mask_key()));
        let passed = &passed["Parameters"];
        let secret = secret_outputs(&template, &snapshot, self.catalog)?;
        let output = |(name, value): (&String, &String)| {
            (
                name.clone(),
                Value::from(if secret.contains(name) { self.catalog.mask_key().mask(value) } else { value.clone() }),
            )
        };
        let is_passed = |name: &String| passed.get(name).is_some() || Unknown::whole(passed).is_some();
        let parameters =
            nested.given_parameters.iter().filter(|(name, value)| is_passed(name) || !template.is_default(name, value));
        Ok(json!({
            "StackId": nested.info.id.id,
            "Parameters": parameters.map(|(name, value)| (name.clone(), value.as_str().into())).collect::<Map<_, _>>(),
            "Outputs": nested.outputs.iter().map(output).collect::<Map<_, _>>(),
        }))
    }

    /// The properties that the parent declares for the stack.
    pub(super) async fn passed_to(&self, stack: &DescribedStack) -> Result<Value, GatherError> {
        let takes_values = !stack.info.parameters.is_empty() || !stack.info.tags.is_empty();
        let Some(parent_id) = stack.parent_id.as_ref().filter(|_| takes_values) else {
            return Ok(Value::Null);
        };
        let parent = match *parent_id == self.stack.info.id.id {
            true => Some(self.stack.clone()),
            false => self.region.stack(parent_id).await?,
        };
        // A retained stack outlives its parent.
        let Some(parent) = parent.filter(|parent| !parent.is_deleted()) else { return Ok(Value::Null) };
        let declared = self.declared_by(&parent).boxed_local().await?;
        let resource = declared.iter().find(|resource| resource.physical_id.as_ref() == Some(&stack.info.id.id));
        Ok(resource.map(|resource| resource.properties.clone()).unwrap_or_default())
    }
}

/// CloudFormation returns a secret in the clear once it is passed as a tag, or to a parameter that is not NoEcho.
pub(super) fn without_secrets(stack: &DescribedStack, passed: &Value, key: &MaskKey) -> StackInfo {
    let is_secret = |value: &Value| Unknown::within(value).is_some_and(Unknown::is_secret);
    let mut info = stack.info.clone();
    for (_, value) in info.parameters.iter_mut().filter(|(name, _)| is_secret(&passed["Parameters"][name])) {
        *value = HIDDEN_PARAMETER.into();
    }
    for tag in items(&passed["Tags"]).iter().filter(|tag| is_secret(&tag["Value"])) {
        if let Some(value) = tag["Key"].as_str().and_then(|name| info.tags.get_mut(name)) {
            *value = key.mask(value);
        }
    }
    info
}
