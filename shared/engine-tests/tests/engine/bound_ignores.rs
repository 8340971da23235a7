//! An ignore covers what its maker saw.

use driftfold_drift::revert::plan;
use driftfold_model::{Finding, Target, Tier};
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::{IgnoreError, IgnoreOptions, IgnoreRule, is_ignorable};
use serde_json::{Value, json};

use crate::support::{NOTHING, findings, line, one, stack};

const ROLE: &str = "AWS::IAM::Role";

/// The file, after each open finding of the snapshot has been ignored.
fn ignored(file: &str, snapshot: &Value, terms: &IgnoreOptions) -> String {
    let (id, found) = (stack(snapshot).info.id, under(file, snapshot));
    let rules: Vec<_> =
        found.iter().filter(|it| is_ignorable(it)).map(|it| terms.rule_for(&Target::from(&id), it)).collect();
    assert!(!rules.is_empty());
    let file = IgnoreRules::append(file.as_bytes(), &rules).unwrap();
    assert_eq!(open(&file, snapshot), NOTHING);
    file
}

fn plainly_ignored(snapshot: &Value) -> String {
    ignored("", snapshot, &IgnoreOptions::default())
}

fn under(file: &str, snapshot: &Value) -> Vec<Finding> {
    let mut found = findings(snapshot, None);
    IgnoreRules::parse("ignore.yaml", file.as_bytes())
        .unwrap()
        .apply(&Target::from(&stack(snapshot).info.id), &mut found);
    found
}

fn open(file: &str, snapshot: &Value) -> Vec<String> {
    under(file, snapshot).iter().filter(|it| it.is_drift()).map(line).collect()
}

fn role(policies: &[(&str, &[&str])]) -> Value {
    let policy = |(name, actions): &(&str, &[&str])| json!({ "PolicyName": name, "PolicyDocument": { "Statement": [{ "Effect": "Allow", "Action": actions }] } });
    one(ROLE, json!({}), json!({ "Policies": policies.iter().map(policy).collect::<Value>() }))
}

fn queue(delay: u32) -> Value {
    one("AWS::SQS::Queue", json!({ "DelaySeconds": 0 }), json!({ "DelaySeconds": delay }))
}

#[test]
fn a_list_is_ignored_in_any_order_and_reported_once_it_changes() {
    let file = plainly_ignored(&role(&[("a", &["logs:Get", "logs:Put"]), ("b", &["s3:Get"])]));

    assert_eq!(open(&file, &role(&[("b", &["s3:Get"]), ("a", &["logs:Put", "logs:Get"])])), NOTHING);
    for changed in [
        role(&[("a", &["logs:Get", "logs:Put"]), ("b", &["s3:Get"]), ("admin", &["*"])]),
        role(&[("a", &["logs:Get", "logs:Put"]), ("b", &["*"])]),
        role(&[("a", &["s3:Get"]), ("b", &["logs:Get", "logs:Put"])]),
    ] {
        assert_eq!(open(&file, &changed), ["potential It.Policies"]);
    }
}

#[test]
fn another_order_is_another_value_where_order_counts() {
    let service = |types: [&str; 2]| {
        one("AWS::ECS::Service", json!({}), json!({ "PlacementStrategies": types.map(|it| json!({ "Type": it })) }))
    };
    let file = plainly_ignored(&service(["spread", "binpack"]));
    assert_eq!(open(&file, &service(["binpack", "spread"])), ["potential It.PlacementStrategies"]);
}

#[test]
fn the_new_value_can_be_ignored_too_and_the_old_rule_is_then_named() {
    let (first, second) = (role(&[("a", &["s3:Get"])]), role(&[("a", &["s3:Put"])]));
    let file = ignored(&plainly_ignored(&first), &second, &IgnoreOptions::default());

    let rules = IgnoreRules::parse("ignore.yaml", file.as_bytes()).unwrap();
    rules.apply(&Target::from(&stack(&second).info.id), &mut findings(&second, None));
    let idle: Vec<String> = rules.idle(false).collect();
    assert!(matches!(&idle[..], [only] if only.contains("line 5") && only.contains("another value")), "{idle:?}");
    assert_eq!(open(&file, &role(&[("a", &["*"])])), ["potential It.Policies"]);
}

#[test]
fn a_harmless_scalar_may_move_unless_its_rule_expires() {
    assert_eq!(open(&plainly_ignored(&queue(5)), &queue(9)), NOTHING);
    let snoozed =
        ignored("", &queue(5), &IgnoreOptions { until: "2999-01-01".parse().ok(), ..IgnoreOptions::default() });
    assert_eq!(open(&snoozed, &queue(9)), ["declared It.DelaySeconds"]);
}

#[test]
fn a_rule_for_a_harmless_or_a_severe_scalar_hides_no_other_severe_one() {
    let group = |cidr: &str| {
        let rules = |cidr| json!({ "SecurityGroupIngress": [{ "IpProtocol": "tcp", "FromPort": 22, "CidrIp": cidr }] });
        one("AWS::EC2::SecurityGroup", rules("10.0.0.0/16"), rules(cidr))
    };
    for seen in ["10.1.0.0/16", "203.0.113.7/32"] {
        assert_eq!(
            open(&plainly_ignored(&group(seen)), &group("0.0.0.0/0")),
            ["declared It.SecurityGroupIngress.0.CidrIp"]
        );
    }
}

#[test]
fn an_ignored_absence_covers_no_absence_below_it() {
    let block = json!({ "PublicAccessBlockConfiguration": { "BlockPublicAcls": true, "BlockPublicPolicy": true } });
    let file = plainly_ignored(&one("AWS::S3::Bucket", block.clone(), json!({})));
    let partly =
        one("AWS::S3::Bucket", block, json!({ "PublicAccessBlockConfiguration": { "BlockPublicAcls": true } }));
    assert_eq!(open(&file, &partly), ["declared It.PublicAccessBlockConfiguration.BlockPublicPolicy"]);
}

#[test]
fn any_value_and_a_rule_without_the_new_keys_cover_everything() {
    let terms = IgnoreOptions { any_value: true, until: "2999-01-01".parse().ok(), reason: None };
    for file in [ignored("", &role(&[("a", &["s3:Get"])]), &terms), "ignore: [{path: It.Policies}]".to_owned()] {
        assert_eq!(open(&file, &role(&[("admin", &["*"])])), NOTHING);
    }
}

#[test]
fn an_added_resource_is_reported_once_it_changes_and_is_a_gap_while_it_cannot_be_read() {
    let topic = |child: Value| {
        let mut snapshot = one("AWS::SNS::Topic", json!({}), json!({}));
        snapshot["resources"]["It"]["children"] = json!({ "AWS::SNS::Subscription": { "found": [child] } });
        snapshot
    };
    let child =
        |filter: &str| json!({ "id": "s-1", "live": { "Protocol": "sqs", "FilterPolicy": { "kind": [filter] } } });
    let file = plainly_ignored(&topic(child("orders")));

    assert_eq!(open(&file, &topic(child("payments"))).len(), 1);
    let unread = under(&file, &topic(json!({ "id": "s-1", "live": {}, "modelReadFailed": true })));
    assert!(matches!(&unread[..], [only] if only.tier() == Tier::Skipped && only.is_coverage_gap()), "{unread:?}");
}

#[test]
fn a_revert_spares_an_ignored_place_only_while_its_rule_holds() {
    let table = |capacity: u32, has_rogue: bool| {
        let index =
            |name, capacity| json!({ "IndexName": name, "ProvisionedThroughput": { "ReadCapacityUnits": capacity } });
        let live: Value = [index("a", capacity)].into_iter().chain(has_rogue.then(|| index("rogue", 1))).collect();
        let [declared, live] = [json!([index("a", 1)]), live].map(|list| json!({ "GlobalSecondaryIndexes": list }));
        one("AWS::DynamoDB::Table", declared, live)
    };
    let capacity_after = |file: &str, snapshot: Value| {
        let (rules, mut found) = (IgnoreRules::parse("", file.as_bytes()).unwrap(), under(file, &snapshot));
        found.retain(Finding::is_confirmed);
        let after = crate::reverting::applied(&snapshot, &plan(&stack(&snapshot), None, &rules, &found));
        let [index] = &after["resources"]["It"]["live"]["GlobalSecondaryIndexes"].as_array().unwrap()[..] else {
            panic!("{after}")
        };
        index["ProvisionedThroughput"]["ReadCapacityUnits"].clone()
    };
    let bound =
        ignored("", &table(5, false), &IgnoreOptions { until: "2999-01-01".parse().ok(), ..IgnoreOptions::default() });
    assert_eq!(capacity_after(&bound, table(5, true)), 5);
    assert_eq!(capacity_after(&bound, table(9, true)), 1);
    assert_eq!(capacity_after(&bound, table(9, false)), 1);
    assert_eq!(capacity_after(&plainly_ignored(&table(5, false)), table(9, true)), 9);
    assert_eq!(capacity_after(&plainly_ignored(&table(5, true)), table(9, true)), 1);
    for too_low in ["It", "It.GlobalSecondaryIndexes"] {
        assert_eq!(capacity_after(&format!("ignore: [{{path: {too_low}, maxSeverity: low}}]"), table(9, true)), 1);
    }
}

#[test]
fn a_rule_holds_neither_a_secret_nor_its_mask_and_sees_it_change() {
    let function = |token: &str| {
        one("AWS::Lambda::Function", json!({}), json!({ "Environment": { "Variables": { "TOKEN": token } } }))
    };
    let file = plainly_ignored(&function("hunter2"));
    assert!(!file.contains("hunter2") && !file.contains("redacted"), "{file}");
    assert_eq!(open(&file, &function("hunter3")), ["potential It.Environment"]);
}

/// Rules in users' files would stop holding.
#[test]
fn the_hash_of_a_value_never_changes() {
    let file = plainly_ignored(&role(&[("b", &["s3:Put", "s3:Get"]), ("a", &["logs:Get"])]));
    assert!(file.ends_with("valueHash: \"a386287c66d2ac61a323d8a567f98af7\"\n"), "{file}");
}

#[test]
fn a_binding_that_is_blank_or_cut_short_is_refused_with_its_line() {
    for key in ["valueHash: ", "valueHash: ''", "valueHash: 0123abcd", "maxSeverity: ", "maxSeverity: info"] {
        let error =
            IgnoreRules::parse("", format!("ignore:\n- path: A\n- {{path: B, {key} }}\n").as_bytes()).unwrap_err();
        assert!(
            error.to_string().starts_with("line 3: ") && error.to_string().contains("leave the key out"),
            "{error}"
        );
    }
}

#[test]
fn a_file_takes_rules_up_to_its_limit_and_then_says_so() {
    let rule =
        |number| IgnoreRule { path: format!("R{number}"), reason: Some("x".repeat(1 << 20)), ..IgnoreRule::default() };
    let refusal = IgnoreRules::append(b"", &(0..8).map(rule).collect::<Vec<_>>()).unwrap_err();
    assert!(matches!(refusal, IgnoreError::WouldBeTooLarge(8)), "{refusal}");
    let many = format!("ignore:\n{}", "- {path: a, stack: b, account: c, region: d, reason: e}\n".repeat(23_000));
    assert_eq!(IgnoreRules::parse("", many.as_bytes()).unwrap().rules().count(), 23_000);
}
