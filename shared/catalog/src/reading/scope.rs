//! The variables that a rule's expressions see.

use std::sync::Arc;

use driftfold_model::unknown::Unknown;
use driftfold_model::value::{is_empty, items};
use driftfold_model::{Gap, GapReason, Partition, StackId};
use serde_json::{Map, Value, json};

use crate::expression::try_evaluate;
use crate::read_rules::Call;

#[derive(Clone, Default)]
pub struct Scope(Vec<(String, Arc<Value>)>);

/// One call, ready to be made.
#[derive(Debug)]
pub struct Request {
    pub input: Value,
    pub each: Option<Value>,
    pub region: Option<String>,
}

impl Scope {
    pub fn of_stack(stack: &StackId) -> Self {
        let (StackId { name, account, region, .. }, partition) = (stack, Partition::of(&stack.region));
        let facts = json!({
            "name": name, "account": account, "region": region,
            "partition": partition.name, "urlSuffix": partition.url_suffix,
        });
        Self::default().with("stack", facts)
    }

    pub fn of_resource(&self, physical_id: Option<&str>, declared: &Value) -> Self {
        self.clone().with("id", Value::from(physical_id)).with("declared", declared.clone())
    }

    pub fn with(mut self, name: &str, value: impl Into<Arc<Value>>) -> Self {
        self.0.push((name.to_owned(), value.into()));
        self
    }

    /// `None` when the expression gives nothing, which is not the same as failing.
    pub fn evaluate(&self, source: &str) -> Result<Option<Value>, Gap> {
        self.evaluate_on(&Value::Object(Map::new()), source)
    }

    /// With `input` as `$`.
    pub fn evaluate_on(&self, input: &Value, source: &str) -> Result<Option<Value>, Gap> {
        let given = self.0.iter().filter(|(_, value)| !value.is_null());
        let variables: Vec<(&str, &Value)> = given.map(|(name, value)| (name.as_str(), &**value)).collect();
        try_evaluate(source, input, &variables).map_err(|why| Gap::new(GapReason::Failed, why))
    }

    pub fn holds(&self, condition: Option<&str>) -> Result<bool, Gap> {
        condition.map_or(Ok(true), |condition| self.holds_of(&Value::Object(Map::new()), condition))
    }

    pub fn holds_of(&self, input: &Value, condition: &str) -> Result<bool, Gap> {
        Ok(self.evaluate_on(input, condition)?.is_some_and(|value| value != false && !is_empty(&value)))
    }

    /// One for each item of `each`, or else one.
    pub fn requests(&self, call: &Call) -> Result<Vec<Request>, Gap> {
        let Some(each) = &call.each else { return Ok(vec![self.request(call, None)?]) };
        let list = self.evaluate(each)?.unwrap_or_default();
        let for_item = |item: &Value| self.clone().with("item", item.clone()).request(call, Some(item.clone()));
        items(&list).iter().map(for_item).collect()
    }

    fn request(&self, call: &Call, each: Option<Value>) -> Result<Request, Gap> {
        let mut input = Map::new();
        for (member, source) in &call.input {
            let Some(value) = self.evaluate(source)? else { continue };
            if let Some(unknown) = Unknown::within(&value) {
                let detail = format!("{member} comes from a {}", unknown.label());
                return Err(Gap::new(GapReason::UnsureIdentifier, detail));
            }
            input.insert(member.clone(), value);
        }
        let region = call.region.as_deref().map(|source| self.evaluate(source)).transpose()?.flatten();
        Ok(Request { input: input.into(), each, region: region.and_then(|name| name.as_str().map(str::to_owned)) })
    }
}
