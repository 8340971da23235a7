//! What would declare a live value.

use driftfold_cloudformation::adoption::{Amendment, adoptions};
use serde_json::{Value, json};

use crate::support::{findings, one, stack};

fn amendments(kind: &str, declared: Value, live: Value) -> Vec<(String, Amendment)> {
    let snapshot = one(kind, declared, live);
    adoptions(&stack(&snapshot), &findings(&snapshot, None))
        .into_iter()
        .map(|it| (it.path.join("."), it.amendment))
        .collect()
}

#[test]
fn a_value_is_given_at_its_own_path_and_a_list_whole() {
    let tag = |key, value| json!({ "Key": key, "Value": value });
    let declared = json!({ "VersioningConfiguration": { "Status": "Enabled" }, "Tags": [tag("a", "1")] });
    let live = json!({ "VersioningConfiguration": { "Status": "Suspended" }, "Tags": [tag("aws:x", "1"), tag("a", "2"), tag("b", "3")] });
    assert_eq!(
        amendments("AWS::S3::Bucket", declared, live),
        [
            ("VersioningConfiguration.Status".into(), Amendment::Declare(json!("Suspended"))),
            ("Tags".into(), Amendment::Declare(json!([tag("a", "2"), tag("b", "3")]))),
        ]
    );
}

#[test]
fn attributes_at_their_defaults_are_not_declared() {
    let attribute = |key, value| json!({ "Key": key, "Value": value });
    let live = json!({ "LoadBalancerAttributes": [attribute("routing.http2.enabled", "true"), attribute("idle_timeout.timeout_seconds", "90")] });
    assert_eq!(
        amendments("AWS::ElasticLoadBalancingV2::LoadBalancer", json!({}), live),
        [(
            "LoadBalancerAttributes".into(),
            Amendment::Declare(json!([attribute("idle_timeout.timeout_seconds", "90")]))
        )]
    );
}

#[test]
fn what_the_live_value_lacks_is_undeclared() {
    let acl = |action: &str| json!({ "DefaultAction": { action: {} } });
    assert_eq!(
        amendments("AWS::WAFv2::WebACL", acl("Allow"), acl("Block")),
        [
            ("DefaultAction.Allow".into(), Amendment::Undeclare),
            ("DefaultAction".into(), Amendment::Declare(json!({ "Block": {} }))),
        ]
    );
    assert_eq!(
        amendments("AWS::SQS::Queue", json!({ "KmsMasterKeyId": "k" }), json!({})),
        [("KmsMasterKeyId".into(), Amendment::Undeclare)]
    );
}

#[test]
fn neither_a_mask_nor_an_instruction_to_cloudformation_is_suggested() {
    for (kind, live) in [
        ("AWS::Lambda::Function", json!({ "Environment": { "Variables": { "A": "secret" } } })),
        ("AWS::SNS::Topic", json!({ "DisplayName": "{{resolve:secretsmanager:db}}" })),
        ("AWS::Events::Rule", json!({ "EventPattern": { "detail": { "Fn::ImportValue": ["x"] } } })),
    ] {
        assert!(matches!(amendments(kind, json!({}), live)[..], [(_, Amendment::ByHand(_))]), "{kind}");
    }
}
