//! What a baseline says of a resource after a deploy that it has not taken in.

use driftfold_drift::Baseline;
use driftfold_model::Attribution;
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{NOTHING, deployed, findings, loud, one, record, shop, stack, stale};

const ROLE: &str = "AWS::IAM::Role";
const ADMIN: &str = "arn:aws:iam::aws:policy/AdministratorAccess";

fn function(key: &str, digest: &str, declared: Value, live: Value) -> Value {
    one(
        "AWS::Lambda::Function",
        json!({ "Code": { "S3Bucket": "assets", "S3Key": key }, "Environment": { "Variables": declared } }),
        json!({ "CodeSha256": digest, "Environment": { "Variables": live } }),
    )
}

fn with_code(key: &str, digest: &str) -> Value {
    function(key, digest, json!({ "A": "1" }), json!({ "A": "1" }))
}

#[test]
fn code_that_a_deploy_replaced_is_a_gap_until_it_is_recorded_and_is_then_watched() {
    let first = record(&with_code("v1.zip", "one"), None);
    for digest in ["two", "one"] {
        let snapshot = with_code("v2.zip", digest);
        assert_eq!(loud(&snapshot, Some(&first)), NOTHING);
        assert_eq!(stale(&snapshot, &first), ["It.CodeSha256"]);
    }
    let second = record(&with_code("v2.zip", "two"), Some(&first));
    assert_eq!(stale(&with_code("v2.zip", "two"), &second), NOTHING);
    assert_eq!(loud(&with_code("v2.zip", "evil"), Some(&second)), ["undeclared It.CodeSha256"]);
}

#[test]
fn a_record_of_something_else_does_not_accept_what_a_deploy_may_have_set() {
    let (first, snapshot) = (record(&with_code("v1.zip", "one"), None), with_code("v2.zip", "evil"));
    let none = IgnoreRules::default();
    let second = Baseline::record(&stack(&snapshot), Some(&first), &none, &|_| false, &Attribution::default()).baseline;
    assert_eq!(loud(&snapshot, Some(&second)), ["potential It.CodeSha256"]);
}

#[test]
fn what_a_deploy_did_not_touch_stays_watched() {
    let baseline = record(&with_code("v1.zip", "one"), None);
    let (declared, live) = (json!({ "A": "2" }), json!({ "A": "2", "LD_PRELOAD": "/tmp/x.so" }));
    let quiet = function("v1.zip", "one", declared.clone(), declared.clone());
    assert_eq!((loud(&quiet, Some(&baseline)), stale(&quiet, &baseline)), (vec![], vec![]));
    assert_eq!(
        loud(&function("v1.zip", "evil", declared, live), Some(&baseline)),
        ["undeclared It.CodeSha256", "undeclared It.Environment.Variables.LD_PRELOAD"]
    );
}

#[test]
fn a_change_that_was_declined_stays_confirmed_after_a_deploy() {
    let (first, swapped) = (record(&with_code("v1.zip", "one"), None), with_code("v1.zip", "evil"));
    let none = IgnoreRules::default();
    let second = Baseline::record(&stack(&swapped), Some(&first), &none, &|_| false, &Attribution::default()).baseline;
    assert_eq!(loud(&with_code("v2.zip", "evil"), Some(&second)), ["undeclared It.CodeSha256"]);
}

fn role(physical_id: &str, live: Value) -> Value {
    let mut snapshot = one(ROLE, json!({}), live);
    snapshot["resources"]["It"]["physicalId"] = physical_id.into();
    snapshot
}

#[test]
fn a_grant_on_a_replaced_or_new_resource_is_confirmed_and_the_rest_is_a_gap() {
    let (granted, empty) =
        (json!({ "ManagedPolicyArns": [ADMIN], "Description": "x" }), shop(json!({ "Resources": {} }), json!({})));
    for baseline in [record(&role("old", json!({})), None), record(&empty, None)] {
        let snapshot = role("new", granted.clone());
        assert_eq!(loud(&snapshot, Some(&baseline)), ["potential It.Description", "undeclared It.ManagedPolicyArns"]);
        assert_eq!(stale(&snapshot, &baseline), ["It"]);
    }
}

#[test]
fn a_grant_that_may_be_older_than_the_record_is_only_potential() {
    let granted = json!({ "ManagedPolicyArns": [ADMIN] });
    for baseline in [record(&role("old", granted.clone()), None), record(&role("new", Value::Null), None)] {
        let snapshot = role("new", granted.clone());
        assert_eq!(loud(&snapshot, Some(&baseline)), ["potential It.ManagedPolicyArns"]);
        assert_eq!(stale(&snapshot, &baseline), ["It"]);
    }
}

#[test]
fn a_grant_is_not_folded_for_having_its_resources_name() {
    let named =
        role("shop-worker", json!({ "ManagedPolicyArns": ["arn:aws:iam::111122223333:policy/shop-worker-admin"] }));
    assert_eq!(loud(&named, None), ["potential It.ManagedPolicyArns"]);
}

#[test]
fn a_grant_that_is_back_after_a_deploy_dropped_it_is_confirmed() {
    let granted = json!({ "ManagedPolicyArns": [ADMIN] });
    let baseline = record(&one(ROLE, granted.clone(), granted.clone()), None);
    assert_eq!(loud(&one(ROLE, json!({}), granted), Some(&baseline)), ["undeclared It.ManagedPolicyArns"]);
}

#[test]
fn the_baseline_of_another_stack_of_the_same_name_is_void() {
    let baseline = record(&role("api", json!({ "ManagedPolicyArns": [ADMIN] })), None);
    let mut again = role("api", json!({}));
    again["stack"]["id"] = "arn:aws:cloudformation:eu-west-1:111122223333:stack/Shop/2".into();
    assert_eq!(loud(&again, Some(&baseline)), NOTHING);
    assert_eq!(stale(&again, &baseline), ["It"]);
    assert_eq!(record(&again, Some(&baseline)), record(&again, None));
}

#[test]
fn a_value_that_a_deploy_may_have_removed_is_marked_even_after_a_record() {
    let is_marked = |snapshot: &Value, baseline: &Baseline| {
        let found = findings(snapshot, Some(baseline));
        found.iter().find(|finding| finding.is_confirmed()).unwrap().deployed_since()
    };
    let baseline = record(&deployed(role("api", json!({ "ManagedPolicyArns": [ADMIN] })), 1), None);
    assert!(!is_marked(&deployed(role("api", json!({})), 1), &baseline));
    let later = deployed(role("api", json!({})), 2);
    assert!(is_marked(&later, &baseline));
    assert!(is_marked(&later, &record(&later, Some(&baseline))));
}

#[test]
fn a_bucket_with_no_public_access_block_is_potential_drift_until_it_is_recorded() {
    assert_eq!(loud(&one("AWS::S3::Bucket", json!({}), json!({})), None), NOTHING, "an excerpt of a read");
    let bare = one("AWS::S3::Bucket", json!({}), json!({ "Arn": "arn:aws:s3:::it" }));
    assert_eq!(loud(&bare, None), ["potential It.PublicAccessBlockConfiguration"]);
    assert_eq!(loud(&bare, Some(&record(&bare, None))), NOTHING);
    let declined = Baseline::record(&stack(&bare), None, &IgnoreRules::default(), &|_| false, &Attribution::default());
    assert_eq!(loud(&bare, Some(&declined.baseline)), ["potential It.PublicAccessBlockConfiguration"]);
}

#[test]
fn a_value_that_nobody_accepted_is_confirmed_when_it_changes_and_never_becomes_accepted() {
    let (none, attribution) = (IgnoreRules::default(), Attribution::default());
    let decline =
        |snapshot: &Value, previous| Baseline::record(&stack(snapshot), previous, &none, &|_| false, &attribution);
    let [one, two] = [json!(["a"]), json!(["a", ADMIN])].map(|arns| role("api", json!({ "ManagedPolicyArns": arns })));
    let first = decline(&one, None).baseline;
    assert_eq!(loud(&one, Some(&first)), ["potential It.ManagedPolicyArns"]);
    assert_eq!(loud(&two, Some(&first)), ["undeclared It.ManagedPolicyArns"]);
    assert_eq!(loud(&one, Some(&decline(&two, Some(&first)).baseline)), ["potential It.ManagedPolicyArns"]);
}

#[test]
fn a_property_that_an_earlier_release_did_not_read_is_a_gap_until_it_is_recorded() {
    let declared = json!({ "Name": "orders", "SourceParameters": { "SqsQueueParameters": { "BatchSize": 5 } } });
    let baseline = record(&one("AWS::Pipes::Pipe", declared.clone(), json!({ "Name": "orders" })), None);
    let parameters = json!({ "SqsQueueParameters": { "BatchSize": 5, "MaximumBatchingWindowInSeconds": 30 } });
    let mut snapshot = one("AWS::Pipes::Pipe", declared, json!({ "Name": "orders", "SourceParameters": parameters }));
    snapshot["resources"]["It"]["supplied"] = json!(["SourceParameters"]);
    assert_eq!(loud(&snapshot, Some(&baseline)), NOTHING);
    assert_eq!(stale(&snapshot, &baseline), ["It.SourceParameters.SqsQueueParameters.MaximumBatchingWindowInSeconds"]);
}
