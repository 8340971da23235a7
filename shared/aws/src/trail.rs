//! CloudTrail's event history.

use std::time::Duration;

use chrono::{DateTime, Utc};
use driftfold_model::value::items;
use driftfold_tracking::trail::{self, Call};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use crate::api::Mode;
use crate::error::CallError;
use crate::session::Region;

/// LookupEvents allows two calls a second in each account and region.
const BETWEEN_CALLS: Duration = Duration::from_millis(550);

#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    /// `None` for the writes to every resource.
    pub resource_name: Option<&'a str>,
    /// `None` for all 90 days.
    pub since: Option<DateTime<Utc>>,
    /// `None` for now.
    pub until: Option<DateTime<Utc>>,
    pub max_pages: usize,
    /// Whether the calls so far make further pages needless.
    pub is_enough: &'a dyn Fn(&[Call]) -> bool,
}

/// The calls that could be the cause of drift, newest first.
pub struct Writes {
    pub calls: Vec<Call>,
    /// There are no older ones.
    pub is_whole: bool,
    pub pages: usize,
}

/// Newest first.
fn records(page: &Value) -> impl Iterator<Item = Value> {
    items(&page["Events"]).iter().filter_map(|event| serde_json::from_str(event["CloudTrailEvent"].as_str()?).ok())
}

impl Region {
    pub async fn writes(&self, lookup: Lookup<'_>) -> Result<Writes, CallError> {
        let (key, value) = lookup.resource_name.map_or(("ReadOnly", "false"), |name| ("ResourceName", name));
        let mut input = json!({ "LookupAttributes": [{ "AttributeKey": key, "AttributeValue": value }] });
        lookup.since.into_iter().for_each(|since| input["StartTime"] = since.timestamp().into());
        lookup.until.into_iter().for_each(|until| input["EndTime"] = (until.timestamp() + 1).into());
        let mut calls = Vec::new();
        for pages in 1..=lookup.max_pages {
            let page = self.events_page(&input).await?;
            calls.extend(records(&page).filter_map(|record| Call::parse(&record).ok()));
            match page["NextToken"].as_str().filter(|token| !token.is_empty()) {
                Some(token) if !(lookup.is_enough)(&calls) => input["NextToken"] = token.into(),
                token => return Ok(Writes { calls, is_whole: token.is_none(), pages }),
            }
        }
        Ok(Writes { calls, is_whole: false, pages: lookup.max_pages })
    }

    /// The call that made the resource, where one page of its history shows it. An earlier one may have had its name.
    pub async fn creation_of(&self, name: &str, type_name: &str) -> Result<Option<Call>, CallError> {
        let input = json!({ "LookupAttributes": [{ "AttributeKey": "ResourceName", "AttributeValue": name }] });
        let page = self.events_page(&input).await?;
        let mut creation = None;
        for record in records(&page).filter(|record| trail::makes(record, type_name)) {
            let call = Call::of_creation(&record);
            // A `Put` also updates, so only the oldest can have made it.
            match record["eventName"].as_str().is_some_and(|name| name.starts_with("Put")) {
                true => creation = call.filter(|_| page["NextToken"].as_str().is_none_or(str::is_empty)),
                false => return Ok(call),
            }
        }
        Ok(creation)
    }

    async fn events_page(&self, input: &Value) -> Result<Value, CallError> {
        let mut next = self.next_lookup.lock().await;
        sleep_until(next.unwrap_or_else(Instant::now)).await;
        let page = self.apis.call("cloudtrail:LookupEvents", input, Mode::Read { is_paged: false }).await;
        *next = Some(Instant::now() + BETWEEN_CALLS);
        page
    }
}
