//! Reads what tells who manages ECS clusters and services. A step that fails is recorded, and stops no other.

mod listing;
mod scaling;
mod stacks;

use driftfold_inventory::ecs::{ClusterFacts, Failure};
use futures::future::join_all;

use crate::error::CallError;
use crate::session::Region;

/// With neither name, every service of every cluster.
#[derive(Clone, Copy, Debug)]
pub struct EcsQuery<'a> {
    pub account: &'a str,
    pub cluster: Option<&'a str>,
    pub service: Option<&'a str>,
}

#[derive(Debug, thiserror::Error)]
pub enum EcsError {
    #[error(transparent)]
    Call(#[from] CallError),
    #[error(
        "there is no ECS cluster `{name}` in {region}; check the name and the region, or name none to see them all"
    )]
    NoSuchCluster { name: String, region: String },
    #[error("there is no ECS service `{name}` in {place}; check the name and the region, or name none to see them all")]
    NoSuchService { name: String, place: String },
}

impl From<&CallError> for Failure {
    fn from(error: &CallError) -> Self {
        let cause = if error.code.is_empty() { error.cause() } else { error.code.clone() };
        Self { text: format!("{} failed: {cause}", error.action), is_refusal: error.is_refusal() }
    }
}

impl Region {
    /// In the order of their names.
    pub async fn ecs_clusters(&self, query: EcsQuery<'_>) -> Result<Vec<ClusterFacts>, EcsError> {
        let found = join_all(self.clusters(query).await?.into_iter().map(|it| self.with_services(it, query))).await;
        let mut clusters: Vec<ClusterFacts> = found.into_iter().flatten().collect();
        if let (Some(name), []) = (query.cluster, &clusters[..]) {
            return Err(EcsError::NoSuchCluster { name: name.to_owned(), region: self.name.clone() });
        }
        if let Some(name) = query.service {
            clusters.retain(|cluster| !cluster.services.as_ref().is_ok_and(Vec::is_empty));
            if clusters.is_empty() {
                let place = query.cluster.map_or("any cluster".to_owned(), |cluster| format!("cluster `{cluster}`"));
                return Err(EcsError::NoSuchService {
                    name: name.to_owned(),
                    place: format!("{place} of {}", self.name),
                });
            }
        }
        clusters.sort_by(|one, other| one.subject.name.cmp(&other.subject.name));
        self.find_stacks(&mut clusters, query.cluster.or(query.service).is_some()).await;
        self.find_scalers(&mut clusters).await;
        Ok(clusters)
    }

    fn ecs(&self) -> &aws_sdk_ecs::Client {
        self.ecs.get_or_init(|| crate::truncation::client!(aws_sdk_ecs, &self.apis.config))
    }
}
