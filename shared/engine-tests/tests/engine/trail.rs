//! Which resource a call is about, and who made a finding.

use driftfold_catalog::trail::recorded_in;
use driftfold_drift::Baseline;
use driftfold_model::{Confidence, Tier};
use driftfold_tracking::trail::names_in;
use driftfold_tracking::trail::{Call, ChangeMatcher, NoCause, makes};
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
        ("eventName", json!("AdminInitiateAuth"), NoCause::Routine),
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
    let matcher = ChangeMatcher::of(&stack(&snapshot), &findings(&snapshot, None)[0], None);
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
        let by = matcher.best_actor(&calls);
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
        let finding = findings(&snapshot, None).into_iter().find(|finding| finding.is_drift()).unwrap();
        let by = ChangeMatcher::of(&stack(&snapshot), &finding, None)
            .best_actor(&[call(cause.0, cause.1, "A", 1), call(other.0, other.1, "B", 2)]);
        assert_eq!((by.role.as_deref(), by.confidence), (Some("A"), Confidence::Exact), "{}", cause.0);
    }
}

#[test]
fn a_deletion_is_blamed_on_the_call_that_deleted() {
    let mut snapshot = one("AWS::IAM::Role", json!({}), json!({}));
    snapshot["resources"]["It"] = json!({ "physicalId": "it", "deleted": true });
    let calls = [("iam:DeleteRole", "A", 1), ("iam:TagRole", "B", 1)];
    let calls = calls.map(|(action, role, minute)| call(action, json!({ "roleName": "it" }), role, minute));
    let by = ChangeMatcher::of(&stack(&snapshot), &findings(&snapshot, None)[0], None).best_actor(&calls);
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
        assert_eq!(makes(&made, &resource_type), is_creator, "{action}");
        made["errorCode"] = json!("AccessDenied");
        assert!(!makes(&made, &resource_type));
    }
}

type Made = (&'static str, Value);

/// The first call made the change. Each other is a bystander's, whether it comes later or alone.
fn assert_blames_the_first(snapshot: &Value, baseline: Option<&Baseline>, calls: &[Made]) {
    let finding = findings(snapshot, baseline).into_iter().find(|finding| finding.is_drift()).unwrap();
    let matcher = ChangeMatcher::of(&stack(snapshot), &finding, baseline);
    let made =
        |(index, (action, request)): (usize, &Made)| call(action, request.clone(), &index.to_string(), index as u8);
    let calls: Vec<Call> = calls.iter().enumerate().map(made).collect();
    let by = matcher.best_actor(&calls);
    assert_eq!((by.role.as_deref(), by.confidence), (Some("0"), Confidence::Exact), "{}", calls[0].action);
    for bystander in &calls[1..] {
        let by = matcher.best_actor([bystander]);
        let most = if finding.tier() == Tier::Deleted { Confidence::Unknown } else { Confidence::Probable };
        assert!(by.confidence <= most, "{} beside {}", bystander.action, calls[0].action);
    }
}

fn changed(kind: &str, same: &Value, property: &str, [declared, live]: [Value; 2]) -> Value {
    let with = |value: Value| {
        let mut model = same.clone();
        model[property] = value;
        model
    };
    one(&format!("AWS::{kind}"), with(declared), with(live))
}

#[test]
fn a_call_is_matched_by_what_it_sets() {
    let tags = ["a", "b"].map(|value| json!([{ "Key": "env", "Value": value }]));
    let policies = ["s3:Get*", "s3:*"].map(|action| json!({ "Statement": [{ "Effect": "Allow", "Action": action }] }));
    let (nothing, texts) = (json!({}), [json!("old"), json!("new")]);
    let put_policy = ("s3:PutBucketPolicy", json!({ "bucketName": "it", "policy": "" }));
    let put_tag = |key| {
        ("s3:PutBucketTagging", json!({ "bucketName": "it", "Tagging": { "TagSet": { "Tag": { "Key": key } } } }))
    };
    let tag_gateway = |path: &str| {
        let arn = format!("arn:aws:apigateway:eu-west-1::/restapis/{path}").replace('/', "%2F");
        ("apigateway:TagResource", json!({ "resourceArn": arn, "tags": { "env": "b" } }))
    };
    let target = json!({ "ResourceId": "it", "ScalableDimension": "dynamodb:table:ReadCapacityUnits" });
    let register = |id, dimension: &str| {
        let request =
            json!({ "resourceId": id, "scalableDimension": format!("dynamodb:table:{dimension}"), "maxCapacity": 9 });
        ("autoscaling:RegisterScalableTarget", request)
    };
    let limits = [100, 200].map(|most| json!({ "MaximumPercent": most }));
    let update_service =
        |limit: Value| ("ecs:UpdateService", json!({ "service": "it", "deploymentConfiguration": limit }));
    let describing = |action, member: &str| (action, json!({ member: "it", "description": "new" }));
    for (snapshot, calls) in [
        (
            changed("S3::BucketPolicy", &json!({ "Bucket": "it" }), "PolicyDocument", policies),
            vec![put_policy.clone(), put_tag("env")],
        ),
        (changed("S3::Bucket", &nothing, "Tags", tags.clone()), vec![put_tag("env"), put_policy, put_tag("team")]),
        (
            changed("ApiGateway::Stage", &json!({ "RestApiId": "api", "StageName": "it" }), "Tags", tags.clone()),
            vec![tag_gateway("api/stages/it"), tag_gateway("other/stages/it"), tag_gateway("api")],
        ),
        (
            changed("ApiGateway::RestApi", &nothing, "Tags", tags),
            vec![tag_gateway("it"), tag_gateway("it/stages/prod")],
        ),
        (
            changed("ApplicationAutoScaling::ScalableTarget", &target, "MaxCapacity", [json!(4), json!(9)]),
            vec![
                register("it", "ReadCapacityUnits"),
                register("it", "WriteCapacityUnits"),
                register("other", "ReadCapacityUnits"),
            ],
        ),
        (
            changed("ECS::Service", &nothing, "DeploymentConfiguration", limits),
            vec![
                update_service(json!({ "maximumPercent": 200 })),
                update_service(json!({ "minimumHealthyPercent": 50 })),
            ],
        ),
        (
            changed("Lambda::Function", &nothing, "Description", texts.clone()),
            ["lambda:UpdateFunctionConfiguration", "lambda:PublishVersion", "lambda:CreateAlias"]
                .map(|action| describing(action, "functionName"))
                .to_vec(),
        ),
        (
            changed("ApiGateway::RestApi", &nothing, "Description", texts),
            vec![
                (
                    "apigateway:UpdateRestApi",
                    json!({ "restApiId": "it", "patchOperations": [{ "path": "/description" }] }),
                ),
                describing("apigateway:CreateStage", "restApiId"),
            ],
        ),
    ] {
        assert_blames_the_first(&snapshot, None, &calls);
    }
}

#[test]
fn a_deletion_is_never_blamed_on_a_call_that_deleted_something_else() {
    let entry = |number, egress| json!({ "networkAclId": "acl-1", "ruleNumber": number, "egress": egress });
    let by_name = |actions: &[&'static str], request: Value| {
        actions.iter().map(|it| (*it, request.clone())).collect::<Vec<Made>>()
    };
    for (kind, model, calls) in [
        (
            "S3::Bucket",
            json!({}),
            by_name(&["s3:DeleteBucket", "s3:DeleteBucketPolicy"], json!({ "bucketName": "it" })),
        ),
        ("IAM::Role", json!({}), by_name(&["iam:DeleteRole", "iam:DeleteRolePolicy"], json!({ "roleName": "it" }))),
        (
            "EC2::EIP",
            json!({ "AllocationId": "eipalloc-1" }),
            by_name(&["ec2:ReleaseAddress", "ec2:DeleteTags"], json!({ "allocationId": "eipalloc-1" })),
        ),
        (
            "EC2::NetworkInterface",
            json!({}),
            by_name(
                &["ec2:DeleteNetworkInterface", "ec2:DetachNetworkInterface"],
                json!({ "networkInterfaceId": "it" }),
            ),
        ),
        (
            "EC2::NetworkAclEntry",
            json!({ "NetworkAclId": "acl-1", "RuleNumber": 100, "Egress": false }),
            [entry(100, false), entry(110, false), entry(100, true)]
                .map(|it| ("ec2:DeleteNetworkAclEntry", it))
                .to_vec(),
        ),
    ] {
        let mut snapshot = one(&format!("AWS::{kind}"), json!({}), model);
        let baseline = crate::support::record(&snapshot, None);
        snapshot["resources"]["It"] = json!({ "physicalId": "it", "deleted": true });
        assert_blames_the_first(&snapshot, Some(&baseline), &calls);
    }
}
