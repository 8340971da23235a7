//! Which services Application Auto Scaling resizes.

use std::collections::HashMap;

use driftfold_inventory::ecs::{ClusterFacts, Failure, Scaler};
use driftfold_model::value::items;
use serde_json::{Value, json};

use crate::api::Mode;
use crate::error::CallError;
use crate::session::Region;

impl Region {
    pub(super) async fn find_scalers(&self, clusters: &mut [ClusterFacts]) {
        let mut open = Vec::new();
        for ClusterFacts { subject, services } in clusters {
            let counted =
                services.iter_mut().flatten().filter(|it| matches!(it.scaler, Ok(Scaler::DesiredCount { .. })));
            open.extend(counted.map(|it| (format!("service/{}/{}", subject.name, it.subject.name), &mut it.scaler)));
        }
        let found = if open.is_empty() { Ok(HashMap::new()) } else { self.scalers().await };
        for (id, scaler) in open {
            match found.as_ref().map(|scalers| scalers.get(&id)) {
                Ok(Some(found)) => *scaler = Ok(found.clone()),
                Ok(None) => {}
                Err(error) => *scaler = Err(Failure::from(error)),
            }
        }
    }

    /// By `service/CLUSTER/NAME`.
    async fn scalers(&self) -> Result<HashMap<String, Scaler>, CallError> {
        let input = &json!({ "ServiceNamespace": "ecs" });
        let list = |action| self.apis.call(action, input, Mode::Read { is_paged: true });
        let (targets, policies) = tokio::try_join!(
            list("application-autoscaling:DescribeScalableTargets"),
            list("application-autoscaling:DescribeScalingPolicies")
        )?;
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let mut names: HashMap<String, Vec<String>> = HashMap::new();
        for policy in items(&policies["ScalingPolicies"]) {
            names.entry(text(&policy["ResourceId"])).or_default().push(text(&policy["PolicyName"]));
        }
        let scaler = |target: &Value| {
            let [min, max] = ["MinCapacity", "MaxCapacity"].map(|name| target[name].as_i64().unwrap_or_default());
            let id = text(&target["ResourceId"]);
            let policies = names.remove(&id).unwrap_or_default();
            (id, Scaler::ApplicationAutoScaling { min, max, policies })
        };
        Ok(items(&targets["ScalableTargets"]).iter().map(scaler).collect())
    }
}
