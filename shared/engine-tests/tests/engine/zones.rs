//! `Fn::GetAZs`, whose answer today may not be the deploy's.

use driftfold_model::Finding;
use serde_json::{Value, json};

use crate::support::{NOTHING, findings, loud, one, record};

fn zones(letters: &str) -> Value {
    letters.chars().map(|letter| format!("eu-west-1{letter}")).collect()
}

fn group(in_region: &str, live: &str) -> Value {
    let declared = json!({ "AvailabilityZones": { "Fn::GetAZs": "" } });
    let mut snapshot = one("AWS::AutoScaling::AutoScalingGroup", declared, json!({ "AvailabilityZones": zones(live) }));
    snapshot["lookups"] = json!({ "availabilityZones": zones(in_region) });
    snapshot
}

fn has_gap(snapshot: &Value) -> bool {
    findings(snapshot, None).iter().any(Finding::is_gap)
}

#[test]
fn it_is_resolved_where_the_read_agrees() {
    let declared = json!({ "AvailabilityZone": { "Fn::Select": [1, { "Fn::GetAZs": { "Ref": "AWS::Region" } }] } });
    let mut subnet = one("AWS::EC2::Subnet", declared, json!({ "AvailabilityZone": "eu-west-1b" }));
    assert!(has_gap(&subnet));
    subnet["lookups"] = json!({ "availabilityZones": zones("abc") });
    assert!(!has_gap(&subnet) && !has_gap(&group("abc", "cab")));
}

#[test]
fn a_zone_that_aws_has_added_is_no_drift_and_one_dropped_by_hand_is() {
    let baseline = record(&group("abc", "abc"), None);
    assert!(has_gap(&group("abcd", "abc")));
    assert_eq!(loud(&group("abcd", "abc"), None), NOTHING);
    assert_eq!(loud(&group("abcd", "abc"), Some(&baseline)), NOTHING);
    assert_eq!(loud(&group("abc", "ab"), Some(&baseline)), ["undeclared It.AvailabilityZones"]);
}
