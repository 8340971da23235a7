//! The size of a value never changes the verdict on it.

use driftfold_model::Tier;
use driftfold_terraform::{Projection, Upload, Workspace};
use serde_json::{Value, json};

use crate::support::{GROUP, World, queue};

fn policy(last_action: &str) -> Value {
    let actions = (0..400).map(|number| format!("sqs:Get{number}")).chain([last_action.to_owned()]);
    json!({ "Statement": [{ "Effect": "Allow", "Principal": "*", "Action": actions.collect::<Vec<_>>() }] })
}

#[test]
fn the_end_of_a_long_text_is_compared() {
    let mut world = World::new();
    world.upload("app", &[queue("orders", json!({ "policy": policy("sqs:SendMessage").to_string() }))]);
    for (action, status) in [("SQS:sendmessage", "managed"), ("sqs:*", "drifted")] {
        let row = world.add_queue("orders", json!({ "Policy": policy(action) })).sync().only_row();
        assert_eq!((&row["status"], &row["notCompared"]), (&json!(status), &Value::Null));
    }
}

#[test]
fn the_end_of_a_long_list_is_compared() {
    let stated =
        |port: u32| json!({ "protocol": "tcp", "from_port": port, "to_port": port, "cidr_blocks": ["10.0.0.0/8"] });
    let live = |port: u32| json!({ "IpProtocol": "tcp", "FromPort": port, "ToPort": port, "CidrIp": "10.0.0.0/8" });
    let mut world = World::new();
    world.upload(
        "app",
        &[("aws_security_group", json!({ "id": "sg-1", "ingress": (1..=100).map(stated).collect::<Value>() }))],
    );
    for (last, status) in [(100, "managed"), (101, "drifted")] {
        let rules: Value = (1..=last).map(live).collect();
        let row =
            world.add(GROUP, "sg-1", json!({ "GroupId": "sg-1", "SecurityGroupIngress": rules })).sync().only_row();
        assert_eq!((&row["status"], &row["notCompared"]), (&json!(status), &Value::Null));
    }
}

#[test]
fn what_an_earlier_release_clamped_is_a_gap_and_the_rest_is_compared() {
    let attributes = queue("orders", json!({ "policy": "{\"Statement\": [", "delay_seconds": 0 })).1;
    let instance = json!({
        "address": "aws_sqs_queue.orders", "type": "aws_sqs_queue", "provider": "aws",
        "attributes": attributes, "clamped": ["policy"],
    });
    let stored: Projection = serde_json::from_value(json!({ "instances": [instance] })).unwrap();
    let mut world = World::new();
    world.workspaces.push(Workspace::new(Upload::default(), Ok(stored)));

    let row = world.add_queue("orders", json!({ "Policy": policy("*"), "DelaySeconds": 0 })).sync().only_row();
    assert_eq!((&row["driftUnknown"], &row["notCompared"]), (&json!(true), &json!(["policy"])));
    assert!(row["note"].as_str().unwrap().contains("upload the state again"), "{row}");
    assert_eq!(world.reconciled()[0].gaps[0].detail, "1 could be compared only in part");

    world.add_queue("orders", json!({ "Policy": policy("*"), "DelaySeconds": 5 })).sync();
    let findings: Vec<_> = world.reconciled()[0].findings().into_iter().map(|it| (it.tier(), it.path)).collect();
    assert_eq!(findings, [(Tier::Declared, "delay_seconds".to_owned()), (Tier::Skipped, "policy".to_owned())]);
}

#[test]
fn a_value_beyond_the_reach_of_an_awscc_mapping_is_a_gap_on_either_side() {
    let stated = json!([{ "name": "r", "statement": { "not_statement": { "statement": { "geo_match_statement": { "country_codes": ["DE"] } } } } }]);
    let live = json!([{ "Name": "r", "Statement": { "NotStatement": { "Statement": { "GeoMatchStatement": { "CountryCodes": ["FR"] } } } } }]);
    let [plain_stated, plain_live] = [json!([{ "name": "r" }]), json!([{ "Name": "r" }])];
    for (stated, live, is_gap) in [
        (&plain_stated, &plain_live, false),
        (&stated, &live, true),
        (&stated, &plain_live, true),
        (&plain_stated, &live, true),
    ] {
        let mut world = World::new();
        world.add("AWS::WAFv2::RuleGroup", "a|b|REGIONAL", json!({ "Rules": live }));
        world.upload("app", &[("awscc_wafv2_rule_group", json!({ "id": "a|b|REGIONAL", "rules": stated }))]);
        let row = world.sync().only_row();
        assert_eq!(row["driftUnknown"] == true && row["notCompared"] == json!(["rules"]), is_gap, "{row}");
    }
}
