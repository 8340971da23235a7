//! What a stack's latest deploys did to each resource, going by its events.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use driftfold_drift::record::Deployed;

const SUCCESSES: [&str; 2] = ["CREATE_COMPLETE", "UPDATE_COMPLETE"];
/// How CloudFormation announces a replacement, which may keep the physical id.
const REPLACING: [&str; 2] = ["creation of a new physical resource", "replacement of the existing resource"];

#[derive(Clone, Debug, Default)]
pub struct StackEvent {
    /// `None` for an event of the stack itself.
    pub logical_id: Option<String>,
    /// Empty until the resource has one.
    pub physical_id: String,
    pub status: String,
    pub reason: String,
    pub at: DateTime<Utc>,
}

impl StackEvent {
    pub fn ends_a_deploy(&self) -> bool {
        self.logical_id.is_none() && !self.status.ends_with("_IN_PROGRESS")
    }
}

/// By logical id, for the successful deploys that ended at `not_before` or later. The events come newest first.
pub fn deployed_since(events: &[StackEvent], not_before: DateTime<Utc>) -> BTreeMap<String, Deployed> {
    let deploys = events.chunk_by(|_, older| !older.ends_a_deploy());
    let is_fresh = |end: &StackEvent| end.ends_a_deploy() && end.at >= not_before && SUCCESSES.contains(&&*end.status);
    let mut all: BTreeMap<String, Deployed> = BTreeMap::new();
    for deploy in deploys.rev().filter(|deploy| deploy.first().is_some_and(is_fresh)) {
        let mut by_resource: BTreeMap<&String, Vec<&StackEvent>> = BTreeMap::new();
        for event in deploy.iter().filter(|event| !event.status.starts_with("DELETE")) {
            event.logical_id.iter().for_each(|logical_id| by_resource.entry(logical_id).or_default().push(event));
        }
        for (logical_id, now) in by_resource.into_iter().filter_map(|(id, own)| Some((id, outcome(&own)?))) {
            // An update in the next deploy does not undo a birth.
            let earlier = all.get(logical_id).filter(|then| then.physical_id == now.physical_id);
            let born_at = now.born_at.or(earlier.and_then(|then| then.born_at));
            all.insert(logical_id.clone(), Deployed { born_at, ..now });
        }
    }
    all
}

/// From one resource's events in one deploy, newest first.
fn outcome(events: &[&StackEvent]) -> Option<Deployed> {
    let last = events.first().filter(|last| SUCCESSES.contains(&last.status.as_str()))?;
    let tells_of_a_birth = |event: &&StackEvent| {
        event.status == "CREATE_COMPLETE"
            || REPLACING.iter().any(|phrase| event.reason.contains(phrase))
            || !event.physical_id.is_empty() && event.physical_id != last.physical_id
    };
    let is_imported = events.iter().any(|event| event.status.starts_with("IMPORT"));
    let is_new = !is_imported && events.iter().any(tells_of_a_birth);
    Some(Deployed { physical_id: last.physical_id.clone(), born_at: is_new.then_some(last.at), at: last.at })
}
