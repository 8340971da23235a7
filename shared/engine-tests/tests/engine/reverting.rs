//! Revert plans. Each patch is applied as Cloud Control would, and the result is checked again.

use std::path::Path;

use driftfold_drift::revert::{Plan, Refusal, Write, plan};
use driftfold_drift::{Baseline, check};
use driftfold_model::{Finding, FindingKind};
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{NOTHING, findings, line, loud, one, record, shop, stack};

const QUEUE: &str = "AWS::SQS::Queue";

pub fn planned(snapshot: &Value, baseline: Option<&Baseline>) -> Plan {
    let stack = stack(snapshot);
    let mut findings = check(&stack, baseline).findings;
    findings.retain(|finding| finding.is_drift());
    plan(&stack, baseline, &IgnoreRules::default(), &findings)
}

fn patches(plan: &Plan) -> impl Iterator<Item = (&Finding, &Value)> {
    plan.changes.iter().filter_map(|change| match &change.writes[..] {
        [Write::Patch { patch, .. }] => Some((change.resource(), patch)),
        _ => None,
    })
}

pub fn applied(snapshot: &Value, plan: &Plan) -> Value {
    let mut after = snapshot.clone();
    for (resource, patch) in patches(plan) {
        let operations: json_patch::Patch = serde_json::from_value(patch.clone()).unwrap();
        json_patch::patch(&mut after["resources"][&resource.resource.logical_id]["live"], &operations).unwrap();
    }
    after
}

/// The model that the handler of `It` is given. Nothing may be refused, and nothing may be left.
pub fn reverted(snapshot: &Value, baseline: Option<&Baseline>) -> Value {
    let plan = planned(snapshot, baseline);
    assert_eq!(plan.refused.iter().map(|(_, why)| why).collect::<Vec<_>>(), Vec::<&Refusal>::new());
    assert_eq!(patches(&plan).count(), 1);
    let after = applied(snapshot, &plan);
    assert_eq!(loud(&after, baseline), NOTHING);
    after["resources"]["It"]["live"].clone()
}

pub fn refusal(snapshot: &Value, baseline: Option<&Baseline>) -> Refusal {
    let mut plan = planned(snapshot, baseline);
    assert_eq!((plan.changes.len(), plan.refused.len()), (0, 1), "{:?}", loud(snapshot, baseline));
    plan.refused.remove(0).1
}

/// Returns how many findings were undone by a patch.
pub fn assert_converges(snapshot: &Value, baseline: Option<&Baseline>) -> usize {
    let plan = planned(snapshot, baseline);
    let left = findings(&applied(snapshot, &plan), baseline);
    let mut undone = 0;
    for (resource, patch) in patches(&plan) {
        let text = patch.to_string();
        assert!(!text.contains("<redacted") && !text.contains("<unknown") && !text.contains('\u{FDD4}'), "{text}");
        for op in plan.ops().filter(|op| op.finding.resource.logical_id == resource.resource.logical_id) {
            let same = left.iter().find(|now| now.is_drift() && now.is_same_as(&op.finding));
            assert!(same.is_none(), "{} is as it was after {text}\n{}", line(&op.finding), snapshot["stack"]["name"]);
            undone += 1;
        }
    }
    undone
}

fn with_parameter(mut snapshot: Value, definition: Value) -> Value {
    snapshot["template"]["Parameters"] = json!({ "P": definition });
    snapshot
}

#[test]
fn a_declared_value_is_tested_and_then_written_in_the_type_that_aws_takes() {
    let plan = planned(&one(QUEUE, json!({ "DelaySeconds": "5" }), json!({ "DelaySeconds": 9 })), None);
    let test = json!({ "op": "test", "path": "/DelaySeconds", "value": 9 });
    assert_eq!(
        *patches(&plan).next().unwrap().1,
        json!([test, { "op": "replace", "path": "/DelaySeconds", "value": 5 }])
    );

    let declared =
        json!({ "DelaySeconds": "5", "ContentBasedDeduplication": "true", "Tags": [{ "Key": "n", "Value": 1 }] });
    let expected =
        json!({ "DelaySeconds": 5, "ContentBasedDeduplication": true, "Tags": [{ "Key": "n", "Value": "1" }] });
    assert_eq!(reverted(&one(QUEUE, declared, json!({})), None), expected);
}

#[test]
fn an_undeclared_value_gets_its_default_written_and_is_removed_only_when_it_has_none() {
    let live = json!({ "DelaySeconds": 9, "SqsManagedSseEnabled": false, "ContentBasedDeduplication": true, "RedrivePolicy": { "maxReceiveCount": 5 } });
    let expected = json!({ "DelaySeconds": 0, "SqsManagedSseEnabled": true, "ContentBasedDeduplication": false });
    assert_eq!(reverted(&one(QUEUE, json!({}), live), None), expected);
}

#[test]
fn a_recorded_value_comes_back_whether_it_changed_or_vanished() {
    let then = json!({ "DelaySeconds": 5, "KmsMasterKeyId": "k", "Tags": [{ "Key": "a.b", "Value": "1" }] });
    let baseline = record(&one(QUEUE, json!({}), then.clone()), None);
    assert_eq!(reverted(&one(QUEUE, json!({}), json!({ "DelaySeconds": 9 })), Some(&baseline)), then);
}

#[test]
fn tags_are_edited_where_aws_has_them_and_those_of_aws_and_the_stack_stay() {
    let tags = |pairs: &[(&str, &str)]| {
        pairs.iter().map(|(key, value)| json!({ "Key": key, "Value": value })).collect::<Value>()
    };
    let live = tags(&[("aws:x", "1"), ("rogue", "1"), ("cost", "7"), ("team", "other"), ("rogue2", "1")]);
    let mut snapshot =
        one(QUEUE, json!({ "Tags": tags(&[("lost", "{\"a\":1}"), ("team", "web")]) }), json!({ "Tags": live }));
    snapshot["stack"]["tags"] = json!({ "cost": "7" });
    assert_eq!(
        reverted(&snapshot, None)["Tags"],
        tags(&[("aws:x", "1"), ("cost", "7"), ("team", "web"), ("lost", "{\"a\":1}")])
    );

    let as_map = one(
        "AWS::SSM::Parameter",
        json!({ "Tags": tags(&[("team", "web")]) }),
        json!({ "Tags": { "aws:x": "1", "team": "x", "r": "1" } }),
    );
    assert_eq!(reverted(&as_map, None)["Tags"], json!({ "aws:x": "1", "team": "web" }));
    let as_list =
        one(QUEUE, json!({ "Tags": { "team": "web" } }), json!({ "Tags": tags(&[("r", "1"), ("team", "x")]) }));
    assert_eq!(reverted(&as_list, None)["Tags"], tags(&[("team", "web")]));
}

#[test]
fn a_stack_tag_that_was_taken_off_is_put_back() {
    let tagged = |live| {
        let mut snapshot = one(QUEUE, json!({}), live);
        snapshot["stack"]["tags"] = json!({ "cost": "7" });
        snapshot
    };
    let then = json!({ "Tags": [{ "Key": "cost", "Value": "7" }] });
    assert_eq!(reverted(&tagged(json!({})), Some(&record(&tagged(then.clone()), None))), then);
}

pub fn rule(port: u64) -> Value {
    json!({ "IpProtocol": "tcp", "FromPort": port, "ToPort": port, "CidrIp": "10.0.0.0/8" })
}

pub fn group_with_a_sibling(declared: Value, live: Value) -> Value {
    let mut sibling = rule(5432);
    sibling["GroupId"] = json!({ "Ref": "It" });
    let resources = json!({
        "It": { "Type": "AWS::EC2::SecurityGroup", "Properties": declared },
        "Rule": { "Type": "AWS::EC2::SecurityGroupIngress", "Properties": sibling },
    });
    shop(
        json!({ "Resources": resources }),
        json!({ "It": { "physicalId": "sg-1", "live": live }, "Rule": { "physicalId": "r" } }),
    )
}

#[test]
fn a_list_keeps_what_a_sibling_put_there() {
    let live = json!({ "SecurityGroupIngress": [rule(22), rule(5432), rule(443)] });
    let declared =
        group_with_a_sibling(json!({ "SecurityGroupIngress": [rule(443), rule(80), rule(81)] }), live.clone());
    assert_eq!(reverted(&declared, None)["SecurityGroupIngress"], json!([rule(443), rule(80), rule(81), rule(5432)]));
    assert_eq!(reverted(&group_with_a_sibling(json!({}), live), None)["SecurityGroupIngress"], json!([rule(5432)]));
}

#[test]
fn an_element_is_found_in_the_order_of_the_read_and_keeps_what_was_recorded_in_it() {
    let table = |live| {
        let index = |name| json!({ "IndexName": name, "Projection": { "ProjectionType": "ALL" } });
        one(
            "AWS::DynamoDB::Table",
            json!({ "GlobalSecondaryIndexes": [index("a"), index("b")] }),
            json!({ "GlobalSecondaryIndexes": live }),
        )
    };
    let index = |name, kind| json!({ "IndexName": name, "Projection": { "ProjectionType": kind }, "OnDemandThroughput": { "MaxReadRequestUnits": 7 } });
    let baseline = record(&table(json!([index("a", "ALL"), index("b", "ALL")])), None);

    let reordered = reverted(&table(json!([index("b", "ALL"), index("a", "KEYS_ONLY")])), Some(&baseline));
    let grown = reverted(&table(json!([index("c", "ALL"), index("b", "ALL"), index("a", "ALL")])), Some(&baseline));

    assert_eq!(reordered["GlobalSecondaryIndexes"], json!([index("b", "ALL"), index("a", "ALL")]));
    assert_eq!(grown["GlobalSecondaryIndexes"], json!([index("a", "ALL"), index("b", "ALL")]));
}

#[test]
fn a_missing_element_is_put_back_although_each_of_its_fields_is_at_its_default() {
    let rules = |priority| {
        let statement =
            json!({ "XssMatchStatement": { "TextTransformations": [{ "Priority": priority, "Type": "NONE" }] } });
        json!({ "Rules": [{ "Name": "a", "Statement": statement }] })
    };
    let mut snapshot = one("AWS::WAFv2::RuleGroup", rules(0), rules(1));
    snapshot["resources"]["It"]["physicalId"] = json!("name|id|REGIONAL");
    assert_eq!(reverted(&snapshot, None), rules(0));
}

#[test]
fn a_declared_blank_is_written_as_the_default_that_aws_made_of_it() {
    let selectors = |is_on| json!({ "EventSelectors": [{ "IncludeManagementEvents": is_on, "ReadWriteType": "All" }] });
    let trail = one("AWS::CloudTrail::Trail", json!({ "EventSelectors": [] }), selectors(false));
    assert_eq!(reverted(&trail, None), selectors(true));
}

#[test]
fn a_choice_that_is_put_back_takes_the_place_of_the_other() {
    let rules =
        |field| json!({ "Rules": [{ "Name": "a", "Statement": { "XssMatchStatement": { "FieldToMatch": field } } }] });
    let declared = rules(json!({ "SingleHeader": { "Name": "host" } }));
    let mut snapshot = one("AWS::WAFv2::RuleGroup", declared.clone(), rules(json!({ "Method": {} })));
    snapshot["resources"]["It"]["physicalId"] = json!("name|id|REGIONAL");
    assert_eq!(reverted(&snapshot, None), declared);
}

#[test]
fn an_undeclared_document_is_removed_whole_and_a_map_is_emptied() {
    let policy = json!({ "RepositoryPolicyText": { "Version": "2012-10-17", "Statement": [{ "Effect": "Allow" }] } });
    assert_eq!(reverted(&one("AWS::ECR::Repository", json!({}), policy), None), json!({}));
    let function = |variables| json!({ "Environment": { "Variables": variables } });
    assert_eq!(
        reverted(&one("AWS::Lambda::Function", json!({}), function(json!({ "A": "b" }))), None),
        function(json!({}))
    );
}

#[test]
fn a_policy_keeps_the_statements_that_aws_appended() {
    let statement = |action| json!({ "Effect": "Allow", "Principal": "*", "Action": action, "Resource": "*" });
    let delivery = json!({
        "Sid": "AWSLogDeliveryWrite", "Effect": "Allow", "Principal": { "Service": "delivery.logs.amazonaws.com" }, "Action": "s3:PutObject",
        "Condition": { "StringEquals": { "aws:SourceAccount": "111122223333" } },
    });
    let repository = |statements| json!({ "RepositoryPolicyText": { "Statement": statements } });
    let snapshot = one(
        "AWS::ECR::Repository",
        repository(json!([statement("a:B")])),
        repository(json!([statement("*"), delivery])),
    );
    assert_eq!(reverted(&snapshot, None), repository(json!([statement("a:B"), delivery])));
}

#[test]
fn a_secret_that_the_template_declares_is_written_as_it_is_and_its_neighbours_stay() {
    let function = |variables| json!({ "Environment": { "Variables": variables } });
    let snapshot = one(
        "AWS::Lambda::Function",
        function(json!({ "A": "one", "B": "two" })),
        function(json!({ "A": "other", "B": "two" })),
    );
    assert_eq!(reverted(&snapshot, None), function(json!({ "A": "one", "B": "two" })));
    assert!(!serde_json::to_string(&planned(&snapshot, None).ops().collect::<Vec<_>>()).unwrap().contains("\"one\""));
}

#[test]
fn a_secret_that_only_a_baseline_knew_is_never_written() {
    let function =
        |token| one("AWS::Lambda::Function", json!({}), json!({ "Environment": { "Variables": { "A": token } } }));
    assert_eq!(refusal(&function("second"), Some(&record(&function("first"), None))), Refusal::Masked);
}

#[test]
fn a_value_that_is_not_known_in_full_is_never_written() {
    let topic = |name| one("AWS::SNS::Topic", json!({ "DisplayName": name }), json!({ "DisplayName": "other" }));
    let hidden = with_parameter(
        topic(json!({ "Fn::Sub": "a-${P}" })),
        json!({ "Type": "String", "NoEcho": true, "Default": "x" }),
    );
    assert_eq!(refusal(&hidden, None), Refusal::Unresolved("NoEcho parameter"));
    assert_eq!(refusal(&topic(json!("a-{{resolve:ssm:name}}")), None), Refusal::Unresolved("dynamic reference"));
}

#[test]
fn no_element_is_dropped_that_an_unknown_one_could_be() {
    let declared = json!({ "AlarmActions": [{ "Fn::ImportValue": "topic" }] });
    let snapshot = one("AWS::CloudWatch::Alarm", declared, json!({ "AlarmActions": ["arn:rogue", "arn:real"] }));
    assert_eq!(refusal(&snapshot, None), Refusal::Unresolved("export"));
}

#[test]
fn a_question_mark_is_written_only_as_a_read_has_shown_it() {
    let topic = |live| one("AWS::SNS::Topic", json!({ "DisplayName": "caf?" }), json!({ "DisplayName": live }));
    assert_eq!(refusal(&topic("other"), None), Refusal::QuestionMark);
    assert_eq!(reverted(&topic("other"), Some(&record(&topic("caf?"), None)))["DisplayName"], "caf?");
    // This could be what was deployed, or a change that someone made before the record.
    assert_eq!(refusal(&topic("other"), Some(&record(&topic("café"), None))), Refusal::QuestionMark);
    let schedule = |expression| json!({ "ScheduleExpression": expression });
    let cron = schedule("cron(0 12 * * ? *)");
    assert_eq!(reverted(&one("AWS::Events::Rule", cron.clone(), schedule("rate(1 day)")), None), cron);
}

#[test]
fn what_cannot_be_written_is_refused_with_its_reason() {
    assert_eq!(
        refusal(&one(QUEUE, json!({ "QueueName": "a" }), json!({ "QueueName": "b" })), None),
        Refusal::CreateOnly
    );
    let mut deleted = one(QUEUE, json!({}), Value::Null);
    deleted["resources"]["It"] = json!({ "physicalId": "it", "deleted": true });
    assert_eq!(refusal(&deleted, None), Refusal::Deleted);
    let code = |digest| one("AWS::Lambda::Function", json!({}), json!({ "CodeSha256": digest }));
    assert_eq!(refusal(&code("b"), Some(&record(&code("a"), None))), Refusal::NotAProperty);
    let nested =
        one("AWS::CloudFormation::Stack", json!({ "Parameters": { "A": "1" } }), json!({ "Parameters": { "A": "2" } }));
    assert_eq!(refusal(&nested, None), Refusal::Unsupported);
}

#[test]
fn a_value_that_an_autoscaler_owns_is_refused() {
    let target = json!({
        "ResourceId": "service/c/web", "ScalableDimension": "ecs:service:DesiredCount", "ServiceNamespace": "ecs", "MinCapacity": 1, "MaxCapacity": 4,
    });
    let resources = json!({
        "It": { "Type": "AWS::ECS::Service", "Properties": { "DesiredCount": 2 } },
        "Target": { "Type": "AWS::ApplicationAutoScaling::ScalableTarget", "Properties": target },
    });
    let read =
        json!({ "physicalId": "arn:aws:ecs:eu-west-1:111122223333:service/c/web", "live": { "DesiredCount": 9 } });
    let snapshot = shop(json!({ "Resources": resources }), json!({ "It": read, "Target": { "physicalId": "t" } }));
    assert_eq!(refusal(&snapshot, None), Refusal::Governed);
}

#[test]
fn a_write_only_value_is_sent_again_unless_it_is_code_or_cannot_be() {
    let function = |snap_start| {
        let declared =
            json!({ "Timeout": 5, "Code": { "ZipFile": "print()" }, "SnapStart": { "ApplyOn": snap_start } });
        one("AWS::Lambda::Function", declared, json!({ "Timeout": 9, "Code": {} }))
    };
    let expected = json!({ "Timeout": 5, "Code": {}, "SnapStart": { "ApplyOn": "PublishedVersions" } });
    assert_eq!(reverted(&function(json!("PublishedVersions")), None), expected);
    assert_eq!(refusal(&function(json!({ "Fn::ImportValue": "x" })), None), Refusal::WriteOnly("SnapStart".into()));

    let declared = json!({ "Description": "a", "GenerateSecretString": { "PasswordLength": 30 } });
    let secret = one("AWS::SecretsManager::Secret", declared, json!({ "Description": "b" }));
    assert_eq!(reverted(&secret, None), json!({ "Description": "a" }));
}

#[test]
fn a_password_that_a_read_lacks_or_stars_out_is_not_lost() {
    let connection = |description, properties| json!({ "CatalogId": "1", "ConnectionInput": { "Name": "it", "Description": description, "ConnectionProperties": properties } });
    let declared = connection("a", json!({ "USERNAME": "u", "PASSWORD": "{{resolve:ssm-secure:p}}" }));
    for live in [json!({ "USERNAME": "u" }), json!({ "USERNAME": "u", "PASSWORD": "****" })] {
        let mut snapshot = one("AWS::Glue::Connection", declared.clone(), connection("b", live));
        snapshot["resources"]["It"]["physicalId"] = json!("1|it");
        assert_eq!(
            refusal(&snapshot, None),
            Refusal::WriteOnly("ConnectionInput.ConnectionProperties.PASSWORD".into())
        );
    }
}

#[test]
fn an_update_of_a_rotation_schedule_rotates_nothing() {
    let rules = |days| json!({ "RotationRules": { "AutomaticallyAfterDays": days } });
    let schedule = one("AWS::SecretsManager::RotationSchedule", rules(30), rules(90));
    let sent = applied(&schedule, &planned(&schedule, None));
    assert_eq!(sent["resources"]["It"]["live"]["RotateImmediatelyOnUpdate"], false);
}

#[test]
fn a_finding_that_a_writer_refuses_holds_up_no_other() {
    let attribute = |key, value| json!({ "Key": key, "Value": value });
    let live = json!({ "LoadBalancerAttributes": [attribute("not.known", "7"), attribute("idle_timeout.timeout_seconds", "9")] });
    let plan = planned(&one("AWS::ElasticLoadBalancingV2::LoadBalancer", json!({}), live), None);
    assert_eq!(
        plan.ops().map(|op| op.finding.path.as_str()).collect::<Vec<_>>(),
        ["LoadBalancerAttributes[idle_timeout.timeout_seconds]"]
    );
    assert!(matches!(plan.refused[..], [(_, Refusal::ByRule(_))]));
}

#[test]
fn a_drifted_policy_is_not_copied_to_a_queue_that_has_lost_its_own() {
    let policy = |queues, action| json!({ "Queues": queues, "PolicyDocument": { "Statement": [{ "Effect": "Allow", "Action": action }] } });
    let snapshot =
        one("AWS::SQS::QueuePolicy", policy(json!(["a", "b"]), "sqs:SendMessage"), policy(json!(["a"]), "*"));
    let mut chosen = findings(&snapshot, None);
    assert_eq!(plan(&stack(&snapshot), None, &IgnoreRules::default(), &chosen).ops().count(), 2);
    chosen.retain(|finding| finding.path == "Queues");
    assert!(matches!(
        plan(&stack(&snapshot), None, &IgnoreRules::default(), &chosen).refused[..],
        [(_, Refusal::ByRule(_))]
    ));
}

#[test]
fn what_a_supplement_read_is_sent_as_it_is_now_and_never_tested() {
    let mut snapshot = one("AWS::SSM::Parameter", json!({ "Value": "a" }), json!({ "Value": "b", "Tier": "Standard" }));
    snapshot["resources"]["It"]["supplied"] = json!(["Description", "Tier"]);
    let plan = planned(&snapshot, None);
    assert_eq!(patches(&plan).next().unwrap().1[2], json!({ "op": "add", "path": "/Tier", "value": "Standard" }));

    snapshot["resources"]["It"]["unread"] = json!({ "Description": { "reason": "denied" } });
    assert_eq!(refusal(&snapshot, None), Refusal::WriteOnly("Description".into()));
}

#[test]
fn what_a_handler_will_not_take_back_is_left_out() {
    let live = json!({ "Addresses": ["0.0.0.0/1"], "Description": "" });
    let mut snapshot = one("AWS::WAFv2::IPSet", json!({ "Addresses": ["10.0.0.0/8"] }), live);
    snapshot["resources"]["It"]["physicalId"] = json!("name|id|REGIONAL");
    assert_eq!(reverted(&snapshot, None), json!({ "Addresses": ["10.0.0.0/8"] }));

    let bucket = |status, filters| json!({ "PublicAccessBlockConfiguration": { "BlockPublicAcls": true }, "VersioningConfiguration": { "Status": status }, "IntelligentTieringConfigurations": [{ "Id": "a", "TagFilters": filters }] });
    let snapshot = one("AWS::S3::Bucket", bucket("Enabled", json!([])), bucket("Suspended", json!([null])));
    assert_eq!(reverted(&snapshot, None), bucket("Enabled", json!([])));

    let rule = |state| json!({ "State": state, "EventPattern": { "detail": { "a": [null, "b"] } } });
    let snapshot = |state| one("AWS::Events::Rule", json!({}), rule(state));
    assert_eq!(reverted(&snapshot("DISABLED"), Some(&record(&snapshot("ENABLED"), None))), rule("ENABLED"));
}

#[test]
fn only_the_chosen_findings_are_written() {
    let snapshot = one(
        QUEUE,
        json!({ "DelaySeconds": 5, "VisibilityTimeout": 60 }),
        json!({ "DelaySeconds": 9, "VisibilityTimeout": 9 }),
    );
    let mut chosen = findings(&snapshot, None);
    chosen.retain(|finding| finding.path == "DelaySeconds");
    assert_eq!(
        loud(&applied(&snapshot, &plan(&stack(&snapshot), None, &IgnoreRules::default(), &chosen)), None),
        ["declared It.VisibilityTimeout"]
    );
}

#[test]
fn an_added_resource_is_deleted_unless_it_was_accepted() {
    let topic = |children: Value| {
        let mut snapshot = one("AWS::SNS::Topic", json!({}), json!({}));
        snapshot["resources"]["It"]["children"] = json!({ "AWS::SNS::Subscription": { "found": children } });
        snapshot
    };
    let child = |id, is_raw| json!({ "id": id, "live": { "Protocol": "sqs", "RawMessageDelivery": is_raw } });
    let baseline = record(&topic(json!([child("kept", false), child("gone", false)])), None);

    let plan = planned(&topic(json!([child("new", false), child("kept", true)])), Some(&baseline));

    let writes: Vec<&Write> = plan.changes.iter().flat_map(|change| &change.writes).collect();
    let [Write::Patch { identifier: kept, patch }, Write::Delete { identifier: new }] = writes[..] else { panic!() };
    assert_eq!((kept.as_str(), new.as_str(), &patch[1]["value"]), ("kept", "new", &json!(false)));
    assert!(matches!(&plan.refused[..], [(Finding { kind: FindingKind::Added { .. }, .. }, Refusal::Gone)]));
}

/// On real reads, which are not part of this repository: every number and switch is changed, and then all but
/// the top-level texts is removed.
#[test]
#[ignore = "needs the reference folder; run `make test-rust`"]
fn with_reference_a_change_to_a_recorded_read_is_undone() {
    let reference = std::env::var("DRIFTFOLD_REFERENCE").unwrap_or("../shared".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(reference).join("recordings/snapshots");
    let files = folder.read_dir().unwrap();
    let mut undone = 0;
    for file in files {
        let snapshot: Value = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let baseline = record(&snapshot, None);
        let (mut changed, mut emptied) = (snapshot.clone(), snapshot.clone());
        for (id, read) in snapshot["resources"].as_object().unwrap().iter().filter(|(_, read)| read["live"].is_object())
        {
            driftfold_model::value::for_each_leaf(&mut changed["resources"][id]["live"], &mut |leaf| match leaf {
                Value::Bool(switch) => *switch = !*switch,
                Value::Number(number) => *leaf = json!(number.as_i64().unwrap_or_default() + 1),
                _ => {}
            });
            let kept = read["live"].as_object().unwrap().iter().filter(|(_, value)| value.is_string());
            emptied["resources"][id]["live"] = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
        }
        undone += assert_converges(&changed, Some(&baseline)) + assert_converges(&emptied, Some(&baseline));
    }
    eprintln!("undone: {undone}");
    assert!(undone > 1000);
}
