//! The clusters and services that Terraform's states hold.

use driftfold_model::Manager;
use driftfold_model::arn::Arn;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::facts::last_segment;
use crate::claims::ClaimIndex;

const CLUSTER: &str = "AWS::ECS::Cluster";
pub(super) const SERVICE: &str = "AWS::ECS::Service";
const CLUSTER_TYPES: [&str; 2] = ["aws_ecs_cluster", "awscc_ecs_cluster"];
const SERVICE_TYPES: [&str; 4] =
    ["aws_ecs_service", "aws_ecs_express_gateway_service", "awscc_ecs_service", "awscc_ecs_express_gateway_service"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InState {
    pub address: String,
    /// Of the upload.
    pub label: String,
}

/// Of one account and region.
#[derive(Debug, Default)]
pub struct States {
    account: String,
    region: String,
    /// By `CLUSTER` or `CLUSTER/SERVICE`, and not by ARN, since an old-style ARN does not name its cluster.
    claims: ClaimIndex,
    /// Why a state that may hold more could not be read.
    pub problems: Vec<String>,
}

impl States {
    pub fn new(account: &str, region: &str) -> Self {
        Self { account: account.to_owned(), region: region.to_owned(), ..Self::default() }
    }

    /// Any other type, and any other account or region, is passed over.
    pub fn add(&mut self, type_name: &str, attributes: &Map<String, Value>, entry: impl FnOnce() -> InState) {
        let text = |name: &str| attributes.get(name)?.as_str().filter(|text| !text.is_empty());
        let ids = ["arn", "service_arn", "id"].into_iter().filter_map(text);
        let mut arns = ids.filter_map(|id| Arn::parse(id.split('|').next()?));
        let Some(arn) = arns.find(|arn| (arn.service, arn.region, arn.account) == ("ecs", &self.region, &self.account))
        else {
            return;
        };
        let is_service = SERVICE_TYPES.contains(&type_name);
        let (claimed_type, key) = match arn.resource.split('/').collect::<Vec<_>>()[..] {
            ["cluster", name] if CLUSTER_TYPES.contains(&type_name) => (CLUSTER, name.to_owned()),
            ["service", cluster, name] if is_service => (SERVICE, format!("{cluster}/{name}")),
            ["service", name] if is_service => {
                (SERVICE, format!("{}/{name}", text("cluster").map_or("default", last_segment)))
            }
            _ => return,
        };
        let InState { address, label } = entry();
        self.claims.add(claimed_type, &key, Manager::Terraform { address, label });
    }

    pub(crate) fn holding(&self, cluster: &str, service: Option<&str>) -> Vec<InState> {
        let managers = match service {
            Some(service) => self.claims.managers(SERVICE, &format!("{cluster}/{service}")),
            None => self.claims.managers(CLUSTER, cluster),
        };
        let in_state = |manager: &Manager| match manager.clone() {
            Manager::Terraform { address, label } => Some(InState { address, label }),
            _ => None,
        };
        managers.iter().filter_map(in_state).collect()
    }
}
