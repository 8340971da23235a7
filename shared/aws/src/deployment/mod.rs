//! Deploying and deleting driftfold's own stacks.

mod stack_set;

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::Utc;
use driftfold_cloudformation::deploys::StackEvent;
use driftfold_model::status::StatusGroup;
use serde_json::{Value, json};

pub use self::stack_set::{Instance, Organization, StackSet, StackSetState};
use crate::api::Mode;
use crate::calls::new_token;
use crate::described_stack::DescribedStack;
use crate::error::{CallError, ErrorKind};
use crate::session::Region;
use crate::stacks::says_no_changes;

pub type Parameters = BTreeMap<String, String>;

const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const CAPABILITIES: [&str; 2] = ["CAPABILITY_NAMED_IAM", "CAPABILITY_AUTO_EXPAND"];

/// Asks until there is an answer.
async fn poll<T>(mut ask: impl AsyncFnMut() -> Result<Option<T>, CallError>) -> Result<T, CallError> {
    let mut pause = Duration::from_millis(100);
    loop {
        if let Some(answer) = ask().await? {
            return Ok(answer);
        }
        tokio::time::sleep(pause).await;
        pause = pause.mul_f64(1.3).min(LONGEST_PAUSE);
    }
}

fn parameter_list(parameters: &Parameters) -> Value {
    parameters.iter().map(|(key, value)| json!({ "ParameterKey": key, "ParameterValue": value })).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Region {
    pub(crate) async fn read(&self, action: &str, input: Value) -> Result<Value, CallError> {
        self.apis.call(action, &input, Mode::Read { is_paged: true }).await
    }

    async fn write(&self, action: &str, input: Value) -> Result<Value, CallError> {
        self.apis.call(action, &input, Mode::Write).await
    }

    /// The stack, once no operation is under way on it. `None` if there is none, or it has been deleted.
    pub async fn settled_stack(&self, name: &str) -> Result<Option<DescribedStack>, CallError> {
        let is_settled =
            |stack: &Option<DescribedStack>| stack.as_ref().is_none_or(|it| it.status_group() != StatusGroup::Moving);
        let stack = poll(async || Ok(Some(self.stack(name).await?).filter(is_settled))).await?;
        Ok(stack.filter(|stack| !stack.is_deleted()))
    }

    /// By logical id.
    pub async fn physical_ids(&self, stack_id: &str) -> Result<BTreeMap<String, String>, CallError> {
        Ok(self
            .stack_resources(stack_id)
            .await?
            .into_iter()
            .filter_map(|it| Some((it.logical_id, it.physical_id?)))
            .collect())
    }

    /// Creates or updates the stack, and waits. The inner error says why CloudFormation refused or rolled back.
    pub async fn apply_template(
        &self,
        name: &str,
        url: &str,
        parameters: &Parameters,
        is_update: bool,
    ) -> Result<Result<(), String>, CallError> {
        let request = json!({
            "StackName": name,
            "ChangeSetName": format!("deploy-{}", new_token()),
            "ChangeSetType": if is_update { "UPDATE" } else { "CREATE" },
            "TemplateURL": url,
            "Parameters": parameter_list(parameters),
            "Capabilities": CAPABILITIES,
        });
        let created = self.write("cloudformation:CreateChangeSet", request).await?;
        let change_set = json!({ "ChangeSetName": created["Id"] });
        let is_ready = |it: &Value| !matches!(it["Status"].as_str(), Some("CREATE_PENDING" | "CREATE_IN_PROGRESS"));
        let described = poll(async || {
            Ok(Some(self.read("cloudformation:DescribeChangeSet", change_set.clone()).await?).filter(is_ready))
        })
        .await?;
        let reason = text(&described["StatusReason"]);
        if described["Status"] != "CREATE_COMPLETE" {
            self.write("cloudformation:DeleteChangeSet", change_set).await?;
            return Ok(if says_no_changes(&reason) {
                Ok(())
            } else {
                Err(format!("CloudFormation refused stack {name}: {reason}"))
            });
        }
        let stack_id = text(&created["StackId"]);
        self.execute(name, &stack_id, change_set).await
    }

    pub async fn delete_stack(&self, stack: &DescribedStack) -> Result<Result<(), String>, CallError> {
        let id = &stack.info.id;
        self.write("cloudformation:DeleteStack", json!({ "StackName": id.id })).await?;
        let has_ended = |now: &Option<DescribedStack>| {
            now.as_ref().is_none_or(|it| it.is_deleted() || it.status() == "DELETE_FAILED")
        };
        let left =
            poll(async || Ok(Some(self.stack(&id.id).await?).filter(has_ended))).await?.filter(|it| !it.is_deleted());
        let Some(left) = left else { return Ok(Ok(())) };
        let events = self.stack_events(&id.id, Utc::now()).await?;
        let failure = events.iter().find(|event| event.status.ends_with("_FAILED") && event.logical_id.is_some());
        Ok(Err(format!("stack {} ended in {}: {}", id.name, left.status(), explained(failure))))
    }

    async fn execute(&self, name: &str, stack_id: &str, change_set: Value) -> Result<Result<(), String>, CallError> {
        let action = "cloudformation:ExecuteChangeSet";
        let mark = |event: &StackEvent| (event.at, event.status.clone(), event.logical_id.clone());
        let newest = async || Ok::<_, CallError>(self.stack_events(stack_id, Utc::now()).await?.first().map(mark));
        let before = newest().await?;
        self.write(action, change_set).await?;
        // Until its first event, the stack can still show the status that it had before.
        poll(async || Ok((newest().await? != before).then_some(()))).await?;
        let has_ended = |stack: &DescribedStack| !stack.status().ends_with("_IN_PROGRESS");
        let gone = || CallError::new(action, ErrorKind::Other, "the stack was deleted meanwhile");
        let stack = poll(async || Ok(Some(self.stack(stack_id).await?.ok_or_else(gone)?).filter(has_ended))).await?;
        if matches!(stack.status(), "CREATE_COMPLETE" | "UPDATE_COMPLETE") {
            return Ok(Ok(()));
        }
        let events = self.stack_events(stack_id, before.as_ref().map(|it| it.0).unwrap_or_default()).await?;
        // Later failures are mostly the consequences of the first.
        let ours = events.iter().take_while(|event| Some(mark(event)) != before);
        let failure = ours.filter(|event| event.status.ends_with("_FAILED")).last();
        Ok(Err(format!("stack {name} ended in {}: {}", stack.status(), explained(failure))))
    }

    /// It does not wait for the function.
    pub async fn start_function(&self, name: &str) -> Result<(), CallError> {
        self.write("lambda:Invoke", json!({ "FunctionName": name, "InvocationType": "Event" })).await.map(drop)
    }
}

fn explained(failure: Option<&StackEvent>) -> String {
    let told = |event: &StackEvent| format!("{}: {}", event.logical_id.as_deref().unwrap_or("the stack"), event.reason);
    failure.map_or("see the stack's events".to_owned(), told)
}
