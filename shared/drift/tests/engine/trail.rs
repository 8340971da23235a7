//! Which resource a call is about, and who made a finding.

use driftfold_drift::trail::{Call, Confidence, NoCause, Suspect, creator, names_in, recorded_in};
use serde_json::{Value, json};

use crate::support::{findings, one, stack};

fn record(action: &str, request: Value, role: &str, minute: u8) -> Value {
    let (source, name) = action.split_once(':').unwrap();
    json!({
        "eventID": "1", "eventTime": format!("2026-01-01T00:{minute:02}:00Z"), "eventName": name,
        "eventSource": format!("{source}.amazonaws.com"), "requestParameters": request,
        "userIdentity": { "arn": format!("arn:aws:sts::111122223333:assumed-role/{role}/dana") },
    })
}

fn call(action: &str, request: Value, role: &str, minute: u8) -> Call {
    Call::parse(&record(action, request, role, minute)).unwrap()
}

#[test]
fn a_call_finds_its_resource_by_any_of_its_names_in_its_own_service() {
    let arn = |rest: &str| format!("arn:aws:{}", rest.replacen(' ', ":eu-west-1:111122223333:", 1));
    let url = "https://sqs.eu-west-1.amazonaws.com/111122223333/orders";
    for (resource_type, id, action, request, is_found) in [
        (
            "SQS::Queue",
            url,
            "sqs:DeleteQueue",
            json!({ "queueUrl": "https://queue.amazonaws.com/111122223333/orders" }),
            true,
        ),
        ("SQS::Queue", url, "tagging:TagResources", json!({ "resourceARNList": [arn("sqs orders")] }), true),
        ("SQS::Queue", url, "sns:DeleteTopic", json!({ "topicArn": arn("sns orders") }), false),
        ("SQS::Queue", url, "sqs:TagQueue", json!({ "queueUrl": "other", "tags": { "feeds": "orders" } }), false),
        (
            "Lambda::Function",
            "f",
            "lambda:TagResource20170331v2",
            json!({ "resource": arn("lambda function:f:live") }),
            true,
        ),
        (
            "IAM::Role",
            "app",
            "tagging:TagResources",
            json!({ "resourceARNList": ["arn:aws:iam::1:role/path/app"] }),
            true,
        ),
        (
            "SSM::Parameter",
            "/a/value",
            "ssm:AddTagsToResource",
            json!({ "resourceId": arn("ssm parameter/a/value") }),
            true,
        ),
        (
            "SSM::Parameter",
            "/a/value",
            "ssm:AddTagsToResource",
            json!({ "resourceId": arn("ssm parameter/b/value") }),
            false,
        ),
        (
            "Route53::RecordSet",
            "WWW.example.com.",
            "route53:ChangeResourceRecordSets",
            json!({ "name": "www.example.com" }),
            true,
        ),
        ("Route53::HostedZone", "Z1", "route53:UpdateHostedZoneComment", json!({ "id": "/hostedzone/Z1" }), true),
        (
            "EC2::SecurityGroup",
            "sg-1",
            "ec2:AuthorizeSecurityGroupIngress",
            json!({ "groupId": "sg-2", "ipPermissions": { "groupId": "sg-1" } }),
            false,
        ),
        ("CloudWatch::Alarm", "late", "monitoring:DeleteAlarms", json!({ "alarmNames": ["late"] }), true),
        ("ApiGatewayV2::Api", "a1", "apigateway:UpdateApi", json!({ "apiId": "a1" }), true),
        (
            "EC2::Instance",
            "i-1",
            "ec2:StopInstances",
            json!({ "instancesSet": { "items": [{ "instanceId": "i-1" }] } }),
            true,
        ),
        (
            "Logs::LogGroup",
            "g",
            "cloudcontrolapi:UpdateResource",
            json!({ "typeName": "AWS::Logs::LogGroup", "identifier": "g" }),
            true,
        ),
    ] {
        let mut snapshot = one(&format!("AWS::{resource_type}"), json!({}), json!({}));
        snapshot["resources"]["It"]["physicalId"] = id.into();
        let names = call(action, request.clone(), "Admin", 0).names;
        assert_eq!(!names.is_disjoint(&names_in(&stack(&snapshot))), is_found, "{action} {request}");
    }
}

#[test]
fn a_call_that_failed_only_read_or_was_cloudformations_is_no_cause() {
    for (field, value, why) in [
        ("errorCode", json!("AccessDenied"), NoCause::Failed),
        ("responseElements", json!({ "errorCode": "Invalid" }), NoCause::Failed),
        ("readOnly", json!(true), NoCause::ReadOnly),
        ("eventCategory", json!("Data"), NoCause::Routine),
        ("eventName", json!("CreateLogStream"), NoCause::Routine),
        ("sourceIPAddress", json!("cloudformation.amazonaws.com"), NoCause::CloudFormation),
        ("eventTime", json!("soon"), NoCause::Lacks("eventTime")),
    ] {
        let mut record = record("sqs:DeleteQueue", Value::Null, "Admin", 0);
        record[field] = value;
        assert_eq!(Call::parse(&record), Err(why));
    }
}

#[test]
fn every_kind_of_identity_has_a_name() {
    for (identity, name) in [
        (json!({ "type": "IAMUser", "arn": "arn:aws:iam::1:user/ops/dana" }), "dana"),
        (json!({ "type": "Root", "arn": "arn:aws:iam::1:root" }), "root"),
        (json!({ "type": "AWSService", "invokedBy": "config.amazonaws.com" }), "config.amazonaws.com"),
        (Value::Null, "unidentified"),
    ] {
        let mut record = record("cloudfront:UpdateDistribution2020_05_31", json!({ "id": "E1" }), "", 0);
        record["userIdentity"] = identity;
        let call = Call::parse(&record).unwrap();
        assert_eq!((&*call.actor.name, &*call.action, call.is_global), (name, "cloudfront:UpdateDistribution", true));
    }
}

#[test]
fn blame_is_exact_only_when_one_actor_aimed_at_that_property() {
    let snapshot = one("AWS::IAM::Role", json!({ "MaxSessionDuration": 3600 }), json!({ "MaxSessionDuration": 7200 }));
    let suspect = Suspect::of(&stack(&snapshot), &findings(&snapshot, None)[0]);
    let aimed =
        |role, minute| call("iam:UpdateRole", json!({ "roleName": "it", "maxSessionDuration": 7200 }), role, minute);
    let beside = |role, minute| call("iam:TagRole", json!({ "roleName": "it" }), role, minute);
    let elsewhere = call("iam:UpdateRole", json!({ "roleName": "other", "maxSessionDuration": 7200 }), "C", 9);
    let to_another_value = call("iam:UpdateRole", json!({ "roleName": "it", "maxSessionDuration": 4000 }), "B", 5);
    for (calls, role, confidence) in [
        (vec![aimed("A", 1), beside("B", 2), elsewhere.clone()], Some("A"), Confidence::Exact),
        (vec![aimed("B", 2), aimed("A", 1)], Some("B"), Confidence::Probable),
        (vec![beside("A", 1)], Some("A"), Confidence::Probable),
        (vec![aimed("A", 1), to_another_value.clone()], Some("A"), Confidence::Exact),
        (vec![to_another_value], None, Confidence::Unknown),
        (vec![elsewhere], None, Confidence::Unknown),
    ] {
        let by = suspect.blame(&calls);
        assert_eq!((by.role.as_deref(), by.confidence), (role, confidence));
    }
}

#[test]
fn a_call_that_only_sounds_alike_or_is_on_a_namesake_is_not_blamed() {
    let policy = json!([{ "PolicyName": "p", "PolicyDocument": { "Statement": [] } }]);
    let rule = json!([{ "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": "0.0.0.0/0" }]);
    let in_cluster = |cluster: &str| json!({ "cluster": cluster, "service": "it", "desiredCount": 0 });
    for (snapshot, [cause, other]) in [
        (
            one("AWS::IAM::Role", json!({}), json!({ "Policies": policy })),
            ["iam:PutRolePolicy", "iam:AttachRolePolicy"].map(|action| (action, json!({ "roleName": "it" }))),
        ),
        (
            one("AWS::EC2::SecurityGroup", json!({}), json!({ "SecurityGroupIngress": rule })),
            ["ec2:ModifySecurityGroupRules", "ec2:RevokeSecurityGroupEgress"]
                .map(|it| (it, json!({ "groupId": "it" }))),
        ),
        (
            one(
                "AWS::ECS::Service",
                json!({ "Cluster": "prod", "DesiredCount": 2 }),
                json!({ "Cluster": "prod", "DesiredCount": 0 }),
            ),
            ["prod", "staging"].map(|cluster| ("ecs:UpdateService", in_cluster(cluster))),
        ),
    ] {
        let finding = findings(&snapshot, None).into_iter().find(|finding| finding.tier.is_drift()).unwrap();
        let by = Suspect::of(&stack(&snapshot), &finding)
            .blame(&[call(cause.0, cause.1, "A", 1), call(other.0, other.1, "B", 2)]);
        assert_eq!((by.role.as_deref(), by.confidence), (Some("A"), Confidence::Exact), "{}", cause.0);
    }
}

#[test]
fn a_deletion_is_blamed_on_the_call_that_deleted() {
    let mut snapshot = one("AWS::IAM::Role", json!({}), json!({}));
    snapshot["resources"]["It"] = json!({ "physicalId": "it", "deleted": true });
    let calls = [("iam:DeleteRole", "A", 1), ("iam:TagRole", "B", 1)];
    let calls = calls.map(|(action, role, minute)| call(action, json!({ "roleName": "it" }), role, minute));
    let by = Suspect::of(&stack(&snapshot), &findings(&snapshot, None)[0]).blame(&calls);
    assert_eq!((by.action.as_deref(), by.confidence), (Some("iam:DeleteRole"), Confidence::Exact));
}

#[test]
fn a_global_service_is_recorded_in_its_own_region() {
    let places = [("AWS::IAM::Role", "eu-west-1"), ("AWS::SQS::Queue", "eu-west-1"), ("AWS::IAM::Role", "cn-north-1")];
    assert_eq!(places.map(|(name, region)| recorded_in(name, region)), ["us-east-1", "eu-west-1", "cn-north-1"]);
}

#[test]
fn a_creator_is_whoever_made_that_very_type() {
    for (action, resource_type, is_creator) in [
        ("ec2:CreateVpc", "EC2::VPC", true),
        ("ec2:CreateSubnet", "EC2::VPC", false),
        ("ec2:CreateTags", "EC2::Instance", false),
        ("ec2:RunInstances", "EC2::Instance", true),
        ("ec2:AllocateAddress", "EC2::EIP", true),
        ("iam:CreatePolicy", "IAM::ManagedPolicy", true),
        ("iam:PutRolePolicy", "IAM::Role", false),
        ("lambda:CreateFunction20150331", "Lambda::Function", true),
        ("eks:CreateCluster", "ECS::Cluster", false),
    ] {
        let (mut made, resource_type) = (record(action, json!({}), "Admin", 1), format!("AWS::{resource_type}"));
        assert_eq!(creator(&made, &resource_type).as_deref(), is_creator.then_some("Admin/dana"), "{action}");
        made["errorCode"] = json!("AccessDenied");
        assert_eq!(creator(&made, &resource_type), None);
    }
}
