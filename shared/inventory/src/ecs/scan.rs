//! A survey as a scan, whose findings are the services that have no manager, or a new one.

use driftfold_model::finding::{UndeclaredValue, Values};
use driftfold_model::{Certainty, Finding, FindingKind, ResourceRef, Scan, Severity, Source, Target, Tool, Trigger};
use serde::Deserialize;
use serde_json::json;

use super::cluster::Survey;
use super::register::{Change, ChangeKind, Register};
use super::states::SERVICE;

const MANAGER_PATH: &str = "managedBy";

impl Survey {
    pub fn scan(&self, register: &Register) -> Scan {
        let target = Target::new(Source::Ecs, &self.account, &self.region);
        let findings = register.open_changes().map(|change| change.finding(&target)).collect();
        let resources = self.clusters.iter().map(|cluster| cluster.services.len()).sum();
        Scan { findings, resources, baseline: true, ..Scan::new(target, Trigger::Sweep, self.surveyed_at) }
    }
}

impl Change {
    fn finding(&self, target: &Target) -> Finding {
        let finding = match self.change {
            ChangeKind::Appeared => {
                let kind = FindingKind::Added {
                    values: Values::default(),
                    certainty: Certainty::Confirmed,
                    model_read_failed: false,
                };
                Finding::new(kind, "").with_note("it appeared with no known manager")
            }
            ChangeKind::Changed => {
                let values = Values::new(self.from.map(|tool| json!(tool)), self.to.map(|tool| json!(tool)));
                Finding::new(UndeclaredValue { values, ..UndeclaredValue::default() }, MANAGER_PATH)
            }
        };
        let mut finding = Finding {
            resource: ResourceRef::outside_stacks(SERVICE, &format!("{}/{}", self.cluster, self.service)),
            severity: if self.to.is_none() { Severity::Medium } else { Severity::Low },
            ..finding
        };
        finding.assign_id(target);
        finding
    }

    /// The change that a survey's finding is about.
    pub fn of(finding: &Finding) -> Option<Self> {
        let (cluster, service) = finding.resource.physical_id.as_ref()?.split_once('/')?;
        let [from, to] = [finding.desired(), finding.actual()].map(|side| Tool::deserialize(side?).ok());
        let change = if finding.path == MANAGER_PATH { ChangeKind::Changed } else { ChangeKind::Appeared };
        Some(Self { cluster: cluster.to_owned(), service: service.to_owned(), change, from, to })
    }
}
