//! Clusters and services, with their tags.

use std::collections::BTreeMap;

use aws_sdk_ecs::types::{DeploymentControllerType, SchedulingStrategy, Service, ServiceField, Tag};
use driftfold_inventory::ecs::{
    ClusterFacts, Deployer, Failure, Kind, Scaler, ServiceFacts, Step, Subject, last_segment,
};
use driftfold_model::Partition;
use futures::future::join_all;

use super::EcsQuery;
use crate::calls::all_pages;
use crate::described_stack::time;
use crate::error::CallError;
use crate::session::Region;

const PAGE: i32 = 100;
const DESCRIBED_AT_ONCE: usize = 10;
const DESCRIBE_SERVICES: &str = "ecs:DescribeServices";
/// ECS goes on describing what was deleted, for a while.
const DELETED: Option<&str> = Some("INACTIVE");
const MISSING: Option<&str> = Some("MISSING");

type Tags = BTreeMap<String, String>;

fn tags_of(tags: &[Tag]) -> Tags {
    tags.iter().filter_map(|tag| Some((tag.key()?.to_owned(), tag.value().unwrap_or_default().to_owned()))).collect()
}

fn says_no_such_cluster(error: &CallError) -> bool {
    error.code == "ClusterNotFoundException"
}

impl Region {
    /// Their ARNs.
    pub(super) async fn clusters(&self, query: EcsQuery<'_>) -> Result<Vec<String>, CallError> {
        const LIST: &str = "ecs:ListClusters";
        let Some(name) = query.cluster else {
            let page = |token: Option<String>| async move {
                let send = || self.ecs().list_clusters().max_results(PAGE).set_next_token(token.clone()).send();
                let page = self.ecs_caller.sdk(LIST, send).await?;
                Ok((page.cluster_arns.unwrap_or_default(), page.next_token))
            };
            return all_pages(LIST, page).await;
        };
        let send = || self.ecs().describe_clusters().clusters(name).send();
        match self.ecs_caller.sdk("ecs:DescribeClusters", send).await {
            Ok(answer) if answer.failures().iter().all(|failure| failure.reason() == MISSING) => {
                let active = answer.clusters.unwrap_or_default().into_iter().filter(|it| it.status() != DELETED);
                Ok(active.filter_map(|cluster| cluster.cluster_arn).collect())
            }
            Err(error) if says_no_such_cluster(&error) => Ok(Vec::new()),
            Err(error) if error.kind == crate::error::ErrorKind::Credentials => Err(error),
            // The next call says whether it exists.
            _ => Ok(vec![self.ecs_arn(query, "cluster", name)]),
        }
    }

    fn ecs_arn(&self, query: EcsQuery, kind: &str, name: &str) -> String {
        match name.starts_with("arn:") {
            true => name.to_owned(),
            false => {
                format!("arn:{}:ecs:{}:{}:{kind}/{name}", Partition::of(&self.name).name, self.name, query.account)
            }
        }
    }

    /// `None` if the cluster is gone.
    pub(super) async fn with_services(&self, arn: String, query: EcsQuery<'_>) -> Option<ClusterFacts> {
        let mut subject = Subject::new(Kind::Cluster, &arn);
        let (tags, listed) = tokio::join!(self.tags(&arn), self.service_arns(&subject.name, query));
        let services = match listed {
            Err(error) if says_no_such_cluster(&error) => return None,
            Err(error) => Err(Failure::from(&error)),
            Ok(arns) => {
                let refusal = tags.as_ref().err().filter(|failure| failure.is_refusal);
                let batches = arns.chunks(DESCRIBED_AT_ONCE).map(|arns| self.described(&subject.name, arns, refusal));
                let mut services: Vec<ServiceFacts> = join_all(batches).await.into_iter().flatten().collect();
                services.sort_by(|one, other| one.subject.name.cmp(&other.subject.name));
                Ok(services)
            }
        };
        subject.tags = tags;
        Some(ClusterFacts { subject, services })
    }

    async fn service_arns(&self, cluster: &str, query: EcsQuery<'_>) -> Result<Vec<String>, CallError> {
        const LIST: &str = "ecs:ListServices";
        let page = |token: Option<String>| async move {
            let send =
                || self.ecs().list_services().cluster(cluster).max_results(PAGE).set_next_token(token.clone()).send();
            let page = self.ecs_caller.sdk(LIST, send).await?;
            Ok((page.service_arns.unwrap_or_default(), page.next_token))
        };
        match (all_pages(LIST, page).await, query.service.map(last_segment)) {
            (Ok(mut arns), wanted) => {
                arns.retain(|arn| wanted.is_none_or(|name| last_segment(arn) == name));
                arns.sort();
                arns.dedup();
                Ok(arns)
            }
            (Err(error), Some(name)) if query.cluster.is_some() && !says_no_such_cluster(&error) => {
                Ok(vec![self.ecs_arn(query, "service", &format!("{cluster}/{name}"))])
            }
            (Err(error), _) => Err(error),
        }
    }

    /// `refusal` is of reading tags. A description may then come without them, so their absence proves nothing.
    async fn described(&self, cluster: &str, arns: &[String], refusal: Option<&Failure>) -> Vec<ServiceFacts> {
        let names: Vec<String> = arns.iter().map(|arn| last_segment(arn).to_owned()).collect();
        let describe = self.ecs().describe_services().cluster(cluster).set_services(Some(names));
        let answer =
            self.ecs_caller.sdk(DESCRIBE_SERVICES, || describe.clone().include(ServiceField::Tags).send()).await;
        let facts = async |arn: &String| {
            let is_it = |other: Option<&str>| other.is_some_and(|other| last_segment(other) == last_segment(arn));
            let failure = match &answer {
                Err(error) if says_no_such_cluster(error) => return None,
                Err(error) => Failure::from(error),
                Ok(answer) => {
                    let mut found = answer.services().iter().filter(|service| is_it(service.service_arn())).peekable();
                    if found.peek().is_some() {
                        return found.find(|it| it.status() != DELETED).map(|it| facts_of(it, refusal));
                    }
                    let reason = answer.failures().iter().find(|it| is_it(it.arn())).and_then(|it| it.reason());
                    if reason == MISSING {
                        return None;
                    }
                    let text = format!("{DESCRIBE_SERVICES} failed: {}", reason.unwrap_or("the answer leaves it out"));
                    Failure { text, is_refusal: false }
                }
            };
            let tags = match refusal {
                Some(refusal) => Err(refusal.clone()),
                None => self.tags(arn).await,
            };
            let subject = Subject { tags, ..Subject::new(Kind::Service, arn) };
            Some(ServiceFacts { subject, created_at: None, deployer: Err(failure.clone()), scaler: Err(failure) })
        };
        join_all(arns.iter().map(facts)).await.into_iter().flatten().collect()
    }

    async fn tags(&self, arn: &str) -> Step<Tags> {
        let send = || self.ecs().list_tags_for_resource().resource_arn(arn).send();
        match self.ecs_caller.sdk("ecs:ListTagsForResource", send).await {
            Ok(answer) => Ok(tags_of(answer.tags())),
            Err(error) if error.code == "InvalidParameterException" && is_of_the_old_style(arn) => Ok(Tags::new()),
            Err(error) => Err(Failure::from(&error)),
        }
    }
}

/// Such a service cannot have tags.
fn is_of_the_old_style(arn: &str) -> bool {
    arn.split_once(":service/").is_some_and(|(_, name)| !name.contains('/'))
}

fn facts_of(service: &Service, refusal: Option<&Failure>) -> ServiceFacts {
    let (arn, tags) = (service.service_arn().unwrap_or_default(), tags_of(service.tags()));
    let is_hidden = tags.is_empty() && !is_of_the_old_style(arn);
    let subject = Subject {
        tags: refusal.filter(|_| is_hidden).cloned().map_or(Ok(tags), Err),
        task_definition: service.task_definition.clone(),
        ..Subject::new(Kind::Service, arn)
    };
    let deployer = match service.deployment_controller().map(|controller| controller.r#type()) {
        Some(DeploymentControllerType::CodeDeploy) => Deployer::CodeDeploy,
        None | Some(DeploymentControllerType::Ecs) => Deployer::Ecs,
        Some(_) => Deployer::External,
    };
    let scaler = match service.scheduling_strategy() {
        Some(SchedulingStrategy::Daemon) => Scaler::Daemon,
        _ => Scaler::DesiredCount { count: service.desired_count() },
    };
    ServiceFacts { subject, created_at: service.created_at.and_then(time), deployer: Ok(deployer), scaler: Ok(scaler) }
}
