//! CloudWatch metrics, as log lines in the embedded metric format.

use std::io::Write;

use chrono::Utc;
use driftfold_model::StackId;
use serde_json::{Value, json};

use super::settings::ENVIRONMENT;

#[derive(Clone, Copy, Debug)]
pub(super) enum Metric {
    SweepsStarted,
    StacksChecked,
    OpenFindings,
    Gaps,
    OldestCheckAge,
    Throttles,
}

/// `about` is only logged. As dimensions, 80 accounts would be billed as 80 times the metrics.
pub(super) fn emit(values: &[(Metric, usize)], mut about: Value) {
    let home = ENVIRONMENT.optional("StackId").and_then(|arn| StackId::from_arn(&arn)).unwrap_or_default();
    let unit = |metric| if matches!(metric, Metric::OldestCheckAge) { "Seconds" } else { "Count" };
    let metrics: Value = values.iter().map(|(it, _)| json!({ "Name": format!("{it:?}"), "Unit": unit(*it) })).collect();
    values.iter().for_each(|(metric, value)| about[format!("{metric:?}")] = (*value).into());
    about["Deployment"] = home.name.into();
    about["_aws"] = json!({
        "Timestamp": Utc::now().timestamp_millis(),
        "CloudWatchMetrics": [{ "Namespace": "driftfold", "Dimensions": [["Deployment"]], "Metrics": metrics }],
    });
    // A metric that cannot be written is no reason to fail a check.
    let _ = writeln!(std::io::stdout(), "{about}");
}

/// For the end of an invocation.
pub fn emit_throttles() {
    if let throttles @ 1.. = driftfold_aws::take_throttles() {
        emit(&[(Metric::Throttles, throttles)], json!({}));
    }
}
