//! What one survey of ECS has to tell.

use driftfold_inventory::ecs::Change;
use driftfold_model::{Severity, Target};
use driftfold_tracking::lifecycle::{Transition, TransitionKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Links;
use super::commands::shell_line;

/// With the longest names that ECS allows, these take 130 kB.
const MAX_CHANGES: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnershipAlert {
    pub region: String,
    /// Those that have no manager come first.
    pub services: Vec<Change>,
    pub omitted: usize,
    /// Where the whole survey can be read.
    pub result: String,
    /// It shows the evidence.
    pub command: String,
}

impl OwnershipAlert {
    /// `None` when findings have only been resolved.
    pub(super) fn new(
        target: &Target,
        transitions: &[Transition],
        Links { store, result, role, .. }: Links,
    ) -> Option<Self> {
        let open = transitions.iter().filter(|transition| transition.kind != TransitionKind::Resolved);
        let mut services: Vec<Change> = open.filter_map(|transition| Change::of(&transition.finding)).collect();
        let mut words = vec!["driftfold", "iac"];
        let cluster = services.first().map(|first| first.cluster.as_str());
        let cluster = cluster.filter(|cluster| services.iter().all(|change| change.cluster == *cluster));
        let service = services.first().filter(|_| services.len() == 1).map(|only| only.service.as_str());
        let place = [("--account", Some(target.account.as_str())), ("--region", Some(&target.region))];
        let named = [("--cluster", cluster), ("--service", service)].into_iter().chain(place);
        for (option, value) in named.chain([("--store", Some(store)), ("--role", role)]) {
            words.extend(value.into_iter().flat_map(|value| [option, value]));
        }
        let command = shell_line(words.into_iter());
        services.sort_by_key(|change| change.to.is_some());
        let omitted = services.drain(services.len().min(MAX_CHANGES)..).count();
        (!services.is_empty()).then(|| Self { region: target.region.clone(), services, omitted, result, command })
    }

    pub(super) fn severity(&self) -> Severity {
        if self.services.iter().any(|change| change.to.is_none()) { Severity::Medium } else { Severity::Low }
    }

    pub(super) fn title(&self) -> String {
        let what = match [true, false].map(|has_none| self.services.iter().any(|it| it.to.is_none() == has_none)) {
            [true, false] => "no known manager",
            [false, _] => "a new manager",
            [true, true] => "a new or no known manager",
        };
        format!("{} ECS service(s) with {what}", self.services.len() + self.omitted)
    }
}
