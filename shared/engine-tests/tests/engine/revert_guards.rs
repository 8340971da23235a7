//! What a revert leaves alone, although a finding covers it.

use base64::prelude::{BASE64_STANDARD, Engine};
use driftfold_drift::revert::{Irreversible, Refusal, placeholder_in, plan};
use driftfold_model::{Finding, Target};
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::reverting::{applied, group_with_a_sibling, planned, refusal, reverted, rule};
use crate::support::{findings, one, record, stack};

const QUEUE: &str = "AWS::SQS::Queue";

fn tagged(pairs: &[(&str, &str)]) -> Value {
    json!({ "Tags": pairs.iter().map(|(key, value)| json!({ "Key": key, "Value": value })).collect::<Value>() })
}

#[test]
fn a_mask_is_seen_inside_base64_and_in_a_key() {
    let mask = "<redacted:4 chars:0123abcd>";
    for value in [json!(BASE64_STANDARD.encode(format!("user:{mask}"))), json!({ mask: 1 })] {
        assert_eq!(placeholder_in(&value), Some(Refusal::Masked), "{value}");
    }
    assert_eq!(placeholder_in(&json!(BASE64_STANDARD.encode("user:name"))), None);
}

#[test]
fn a_masked_key_is_neither_written_nor_taken_for_a_rogue_one() {
    let declared = tagged(&[("??", "prod"), ("a", "b")]);
    assert_eq!(refusal(&one(QUEUE, declared, tagged(&[("a", "b")])), None), Refusal::QuestionMark);

    let map = |key: &str| json!({ "Tags": { key: "prod" } });
    for snapshot in [
        one("AWS::SSM::Parameter", map("??"), map("環境")),
        one(QUEUE, tagged(&[("??", "prod")]), tagged(&[("環境", "prod")])),
    ] {
        assert_eq!(planned(&snapshot, None).changes.len(), 0);
    }
}

#[test]
fn a_masked_text_is_not_guessed_from_another_that_it_could_be() {
    let snapshot = one(QUEUE, tagged(&[("Team", "??"), ("Env", "??")]), tagged(&[("Team", "営業"), ("Env", "dev")]));
    assert_eq!(refusal(&snapshot, None), Refusal::QuestionMark);
}

#[test]
fn a_lone_object_for_a_list_keeps_what_a_sibling_put_there() {
    let live = json!({ "SecurityGroupIngress": [rule(443), rule(22), rule(5432)] });
    let snapshot = group_with_a_sibling(json!({ "SecurityGroupIngress": rule(443) }), live);
    assert_eq!(reverted(&snapshot, None)["SecurityGroupIngress"], json!([rule(443), rule(5432)]));
}

#[test]
fn no_nameless_element_is_dropped_while_that_of_a_sibling_is_unaccounted_for() {
    let mut edited = rule(5432);
    edited["CidrIp"] = json!("10.1.0.0/16");
    let snapshot = group_with_a_sibling(
        json!({ "SecurityGroupIngress": [rule(443)] }),
        json!({ "SecurityGroupIngress": [rule(443), edited] }),
    );
    assert_eq!(refusal(&snapshot, None), Refusal::Shared("Rule".into()));
}

#[test]
fn an_ignored_place_inside_a_list_stays_as_it_is() {
    let index = |name, kind| json!({ "IndexName": name, "Projection": { "ProjectionType": kind } });
    let indexes = |list| json!({ "GlobalSecondaryIndexes": list });
    let live = indexes(json!([index("a", "KEYS_ONLY"), index("rogue", "ALL")]));
    let snapshot = one("AWS::DynamoDB::Table", indexes(json!([index("a", "ALL")])), live);
    let planned_with = |path: &str| {
        let rules = IgnoreRules::parse("ignore.yaml", format!("ignore: [{{path: '{path}'}}]").as_bytes()).unwrap();
        let (stack, mut found) = (stack(&snapshot), findings(&snapshot, None));
        rules.apply(&Target::from(&stack.info.id), &mut found);
        found.retain(Finding::is_confirmed);
        plan(&stack, None, &rules, &found)
    };

    let after = applied(&snapshot, &planned_with("It.GlobalSecondaryIndexes.0.Projection"));
    assert_eq!(after["resources"]["It"]["live"], indexes(json!([index("a", "KEYS_ONLY")])));
    assert!(matches!(planned_with("It.GlobalSecondaryIndexes[rogue]").refused[..], [(_, Refusal::HoldsIgnored)]));
}

#[test]
fn a_stack_tag_that_was_changed_is_restored_and_not_removed() {
    let owned_by = |owner| {
        let mut snapshot = one(QUEUE, json!({}), tagged(&[("Owner", owner)]));
        snapshot["stack"]["tags"] = json!({ "Owner": "team" });
        snapshot
    };
    for baseline in [None, Some(&record(&owned_by("team"), None))] {
        assert_eq!(reverted(&owned_by("rogue"), baseline), tagged(&[("Owner", "team")]));
    }
}

#[test]
fn a_write_that_makes_aws_delete_data_cannot_be_undone() {
    let lifecycle = |rules: Value| json!({ "LifecycleConfiguration": { "Rules": rules } });
    let expiry = |status, days| lifecycle(json!([{ "Id": "old", "Status": status, "ExpirationInDays": days }]));
    let uploads = |status| {
        lifecycle(
            json!([{ "Id": "a", "Status": status, "AbortIncompleteMultipartUpload": { "DaysAfterInitiation": 1 } }]),
        )
    };
    let ttl = |is_on| json!({ "TimeToLiveSpecification": { "AttributeName": "until", "Enabled": is_on } });
    let logs = |days| json!({ "RetentionInDays": days });
    let images = json!({ "LifecyclePolicy": { "LifecyclePolicyText": r#"{"rules": [{"rulePriority": 1}]}"# } });
    for (type_name, declared, live, deletes_data) in [
        ("AWS::Logs::LogGroup", logs(7), logs(30), true),
        ("AWS::Logs::LogGroup", logs(7), json!({}), true),
        ("AWS::Logs::LogGroup", logs(30), logs(7), false),
        ("AWS::Logs::LogGroup", json!({}), logs(7), false),
        ("AWS::Kinesis::Stream", json!({}), json!({ "RetentionPeriodHours": 48 }), true),
        (QUEUE, json!({}), json!({ "MessageRetentionPeriod": 60 }), false),
        ("AWS::RDS::DBCluster", json!({ "BackupRetentionPeriod": "7" }), json!({ "BackupRetentionPeriod": 35 }), true),
        ("AWS::S3::Bucket", expiry("Enabled", 30), expiry("Enabled", 90), true),
        ("AWS::S3::Bucket", expiry("Enabled", 30), expiry("Disabled", 30), true),
        ("AWS::S3::Bucket", expiry("Enabled", 30), json!({}), true),
        ("AWS::S3::Bucket", expiry("Enabled", 30), expiry("Enabled", 1), false),
        ("AWS::S3::Bucket", expiry("Disabled", 30), expiry("Enabled", 30), false),
        ("AWS::S3::Bucket", uploads("Enabled"), uploads("Disabled"), false),
        ("AWS::DynamoDB::Table", ttl(true), ttl(false), true),
        ("AWS::DynamoDB::Table", ttl(false), ttl(true), false),
        ("AWS::ECR::Repository", images, json!({}), true),
    ] {
        let plan = planned(&one(type_name, declared.clone(), live.clone()), None);
        let kinds: Vec<_> = plan.ops().map(|op| op.irreversible).collect();
        assert_eq!(kinds, [deletes_data.then_some(Irreversible::Data)], "{declared} {live}");
    }
}
