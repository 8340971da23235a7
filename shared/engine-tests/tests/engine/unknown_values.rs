//! Declared values that the template does not spell out, which only a baseline can watch.

use driftfold_catalog::{Catalog, RuleFile};
use driftfold_drift::check;
use driftfold_model::Tier;
use serde_json::{Value, json};

use crate::reverting::{planned, reverted};
use crate::support::{NOTHING, deployed, findings, loud, one, parsed, record, shop, stale};

const OFFICE: &str = "{{resolve:ssm:/net/office}}";

fn group(declared: &[Value], live: &[&str]) -> Value {
    let rule = |cidr: Value| json!({ "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": cidr });
    let mut snapshot = one(
        "AWS::EC2::SecurityGroup",
        json!({ "SecurityGroupIngress": declared.iter().cloned().map(rule).collect::<Value>() }),
        json!({ "SecurityGroupIngress": live.iter().map(|cidr| rule((*cidr).into())).collect::<Value>() }),
    );
    snapshot["template"]["Parameters"] = json!({ "Hidden": { "Type": "String", "NoEcho": true } });
    snapshot
}

#[test]
fn a_value_behind_any_unknown_is_watched() {
    for unknown in [json!(OFFICE), json!({ "Ref": "Hidden" }), json!({ "Fn::Select": [0, { "Fn::GetAZs": "" }] })] {
        let [before, after] =
            ["203.0.113.0/24", "0.0.0.0/0"].map(|cidr| group(std::slice::from_ref(&unknown), &[cidr]));
        let baseline = record(&before, None);
        assert!(findings(&before, None).iter().any(|finding| finding.is_gap()), "{unknown}");
        assert!(!findings(&before, Some(&baseline)).iter().any(|it| it.is_gap() || it.is_drift()), "{unknown}");
        assert_eq!(loud(&after, Some(&baseline)), ["undeclared It.SecurityGroupIngress.0.CidrIp"], "{unknown}");
        assert_eq!(loud(&after, Some(&record(&after, Some(&baseline)))), NOTHING, "{unknown}");
    }
}

#[test]
fn unknown_elements_in_another_order_are_no_change() {
    let declared = [json!(OFFICE), json!("{{resolve:ssm:/net/vpn}}")];
    let baseline = record(&group(&declared, &["10.1.0.0/16", "10.2.0.0/16"]), None);
    assert_eq!(loud(&group(&declared, &["10.2.0.0/16", "10.1.0.0/16"]), Some(&baseline)), NOTHING);
    assert_ne!(loud(&group(&declared, &["10.2.0.0/16", "0.0.0.0/0"]), Some(&baseline)), NOTHING);
}

#[test]
fn an_undeclared_element_beside_an_unknown_one_is_not_mistaken_for_it() {
    let policy = |live: Value| {
        one("AWS::IAM::ManagedPolicy", json!({ "Roles": [{ "Fn::GetAZs": "" }] }), json!({ "Roles": live }))
    };
    let baseline = record(&policy(json!(["ours", "theirs"])), None);
    assert_eq!(loud(&policy(json!(["theirs", "ours"])), Some(&baseline)), NOTHING);
    assert_ne!(loud(&policy(json!(["theirs"])), Some(&baseline)), NOTHING);
}

#[test]
fn an_unknown_element_that_goes_or_comes_is_drift() {
    let role = |live: Value| {
        one("AWS::IAM::Role", json!({ "ManagedPolicyArns": ["a", OFFICE] }), json!({ "ManagedPolicyArns": live }))
    };
    let (both, one) = (role(json!(["a", "b"])), role(json!(["a"])));
    assert_eq!(loud(&one, Some(&record(&both, None))), ["declared It.ManagedPolicyArns.1"]);
    assert_eq!(loud(&both, Some(&record(&one, None))), ["undeclared It.ManagedPolicyArns.1"]);
}

#[test]
fn a_value_that_a_deploy_may_have_resolved_anew_is_a_gap_and_no_drift() {
    let at = |reference: &str, cidr, minute| deployed(group(&[reference.into()], &[cidr]), minute);
    let baseline = record(&at(OFFICE, "10.1.0.0/16", 1), None);
    for snapshot in [at(OFFICE, "10.2.0.0/16", 2), at("{{resolve:ssm:/net/office:2}}", "10.2.0.0/16", 1)] {
        assert_eq!(loud(&snapshot, Some(&baseline)), NOTHING);
        assert_eq!(stale(&snapshot, &baseline), ["It.SecurityGroupIngress.0.CidrIp"]);
    }
    assert_eq!(stale(&at(OFFICE, "10.1.0.0/16", 2), &baseline), NOTHING);
}

#[test]
fn a_rule_excuses_a_secret_that_is_rotated() {
    let alarm = |text: &str| {
        one("AWS::CloudWatch::Alarm", json!({ "AlarmDescription": OFFICE }), json!({ "AlarmDescription": text }))
    };
    let baseline = record(&alarm("first secret"), None);
    let rule = b"[\"AWS::CloudWatch::Alarm\".properties]\nAlarmDescription = { moves = true }";
    let catalog = Catalog::with_user_rules(vec![RuleFile::parse("ours.toml", rule).unwrap()]);
    let excused = check(&parsed(&alarm("second secret")).into_stack(&catalog).unwrap(), Some(&baseline)).findings;
    assert!(!excused.iter().any(|finding| finding.is_drift() || finding.is_gap()), "{excused:?}");
    assert_eq!(loud(&alarm("second secret"), Some(&baseline)), ["undeclared It.AlarmDescription"]);
}

#[test]
fn what_a_request_such_as_latest_resolved_to_is_watched() {
    let service = |version: &str| {
        one("AWS::ECS::Service", json!({ "PlatformVersion": "LATEST" }), json!({ "PlatformVersion": version }))
    };
    let baseline = record(&service("1.4.0"), None);
    assert_eq!(loud(&service("1.3.0"), None), NOTHING);
    assert_eq!(loud(&service("1.3.0"), Some(&baseline)), ["undeclared It.PlatformVersion"]);
}

fn fleet(latest: &str, in_use: &str) -> Value {
    let declared =
        json!({ "LaunchTemplateId": { "Ref": "Lt" }, "Version": { "Fn::GetAtt": ["Lt", "LatestVersionNumber"] } });
    shop(
        json!({ "Resources": {
            "Lt": { "Type": "AWS::EC2::LaunchTemplate" },
            "It": { "Type": "AWS::AutoScaling::AutoScalingGroup", "Properties": { "LaunchTemplate": declared } },
        } }),
        json!({
            "Lt": { "physicalId": "lt-0123abcd", "live": { "LatestVersionNumber": latest } },
            "It": { "physicalId": "it", "live": { "LaunchTemplate": { "LaunchTemplateId": "lt-0123abcd", "Version": in_use } } },
        }),
    )
}

#[test]
fn an_attribute_is_what_it_was_at_the_deploy() {
    let baseline = record(&fleet("1", "1"), None);
    for baseline in [None, Some(&baseline)] {
        assert_eq!(loud(&fleet("2", "1"), baseline), NOTHING);
        assert!(planned(&fleet("2", "1"), baseline).changes.is_empty());
    }
    assert!(findings(&fleet("2", "2"), None).iter().any(|finding| finding.tier() == Tier::Unresolved));
    assert_eq!(reverted(&fleet("2", "2"), Some(&baseline))["LaunchTemplate"]["Version"], "1");
}

#[test]
fn an_attribute_that_names_its_resource_is_still_compared_with_no_baseline() {
    let snapshot = shop(
        json!({ "Resources": {
            "Role": { "Type": "AWS::IAM::Role" },
            "It": { "Type": "AWS::Lambda::Function", "Properties": { "Role": { "Fn::GetAtt": ["Role", "Arn"] } } },
        } }),
        json!({
            "Role": { "physicalId": "api", "live": { "Arn": "arn:aws:iam::111122223333:role/api" } },
            "It": { "physicalId": "it", "live": { "Role": "arn:aws:iam::111122223333:role/admin" } },
        }),
    );
    assert_eq!(loud(&snapshot, None), ["declared It.Role"]);
}
