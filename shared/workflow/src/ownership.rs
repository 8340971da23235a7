//! Finding out who manages the ECS clusters of one account and region.

use chrono::Utc;
use driftfold_aws::{EcsQuery, Region};
use driftfold_inventory::ecs::{Cluster, ClusterFacts, Failure, InState, States, Survey};
use driftfold_store::Store;

use crate::error::Error;

/// With the first refusal that left something unknown.
pub async fn survey(region: &Region, store: &Store, query: EcsQuery<'_>) -> Result<(Survey, Option<Failure>), Error> {
    let surveyed_at = Utc::now();
    let facts = region.ecs_clusters(query).await?;
    // An apply writes its state last, so the states are read last too.
    let states = if facts.is_empty() { States::default() } else { states(store, query.account, &region.name).await };
    let refusal = facts.iter().flat_map(ClusterFacts::failures).find(|failure| failure.is_refusal).cloned();
    let clusters = facts.iter().map(|facts| Cluster::new(facts, &states)).collect();
    Ok((Survey { account: query.account.to_owned(), region: region.name.clone(), surveyed_at, clusters }, refusal))
}

/// One at a time, since a projection can be large.
async fn states(store: &Store, account: &str, region: &str) -> States {
    let mut states = States::new(account, region);
    let uploads = store.uploads().await.unwrap_or_else(|error| {
        states.problems.push(format!("the Terraform states could not be listed: {error}"));
        Default::default()
    });
    for upload in uploads.current().filter(|upload| upload.applies_to(account)) {
        match crate::terraform::projection(store, upload).await {
            Err(why) => states.problems.push(format!("the state \"{}\" could not be read: {why}", upload.label)),
            Ok(projection) => {
                for instance in projection.instances.iter().filter(|instance| instance.deposed.is_none()) {
                    let entry = || InState { address: instance.address.clone(), label: upload.label.clone() };
                    states.add(&instance.type_name, &instance.attributes, entry);
                }
            }
        }
    }
    states
}
