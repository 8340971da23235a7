//! The clusters and services that Terraform's states hold.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::facts::last_segment;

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
    /// `:ecs:REGION:ACCOUNT:`.
    place: String,
    /// By cluster and service, and not by ARN, since an old-style ARN does not name its cluster.
    held: HashMap<(String, Option<String>), Vec<InState>>,
    /// Why a state that may hold more could not be read.
    pub problems: Vec<String>,
}

impl States {
    pub fn new(account: &str, region: &str) -> Self {
        Self { place: format!(":ecs:{region}:{account}:"), ..Self::default() }
    }

    /// Any other type, and any other place, is passed over.
    pub fn add(&mut self, type_name: &str, attributes: &Map<String, Value>, entry: impl FnOnce() -> InState) {
        let text = |name: &str| attributes.get(name)?.as_str().filter(|text| !text.is_empty());
        let mut ids = ["arn", "service_arn", "id"].into_iter().filter_map(text);
        let Some((_, resource)) = ids.find_map(|id| id.split('|').next()?.split_once(&self.place)) else { return };
        let key = match resource.split('/').collect::<Vec<_>>()[..] {
            ["cluster", name] if CLUSTER_TYPES.contains(&type_name) => (name, None),
            ["service", cluster, name] if SERVICE_TYPES.contains(&type_name) => (cluster, Some(name)),
            ["service", name] if SERVICE_TYPES.contains(&type_name) => {
                (text("cluster").map_or("default", last_segment), Some(name))
            }
            _ => return,
        };
        self.held.entry((key.0.to_owned(), key.1.map(str::to_owned))).or_default().push(entry());
    }

    pub(crate) fn holding(&self, cluster: &str, service: Option<&str>) -> Vec<InState> {
        self.held.get(&(cluster.to_owned(), service.map(str::to_owned))).cloned().unwrap_or_default()
    }
}
