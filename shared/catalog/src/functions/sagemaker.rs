//! The request that reverts a monitoring schedule.

use driftfold_model::value::as_switch;
use serde_json::{Value, json};

use super::changes::rebased;
use super::registry::Registry;
use super::values::omit;

const DATASET_FORMAT: &str = "/MonitoringJobDefinition/MonitoringInputs/0/BatchTransformInput/DatasetFormat";

pub(super) fn register(registry: &mut Registry) {
    registry.add("sagemaker_schedule_input", schedule_input);
}

fn schedule_input(live: Value, wanted: Value, fresh: Value) -> Value {
    let mut config = rebased(&fresh, &live, &wanted);
    // A template chooses Parquet with a switch, and the API with an empty object.
    if let Some(format) = config.pointer_mut(DATASET_FORMAT) {
        match as_switch(&format["Parquet"]) {
            Some(true) => format["Parquet"] = json!({}),
            Some(false) => *format = omit(format, &["Parquet"]),
            None => {}
        }
    }
    config
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    #[test]
    fn an_input_keeps_what_the_schema_lacks_and_parquet_is_an_object() {
        let config = |input: Value| json!({ "MonitoringJobDefinition": { "MonitoringInputs": [{ "BatchTransformInput": input }] } });
        let live = config(json!({ "DatasetFormat": { "Csv": {} } }));
        let wanted = config(json!({ "DatasetFormat": { "Parquet": true } }));
        let fresh = config(json!({ "DatasetFormat": { "Csv": {} }, "FeaturesAttribute": "f" }));
        let expected = config(json!({ "DatasetFormat": { "Parquet": {} }, "FeaturesAttribute": "f" }));
        assert_eq!(call("sagemaker_schedule_input", [live, wanted, fresh]), expected);
    }
}
