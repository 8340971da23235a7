//! Lists too long for each element to be tried against each other one.

use serde_json::{Value, json};

use crate::support::{NOTHING, loud, one};

#[test]
fn a_thousand_rules_pair_up_though_aws_has_reordered_and_respelled_them() {
    let rule = |port: Value| json!({"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "CidrIp": "10.0.0.0/8"});
    let declared: Value = (1..=1000).map(|port| rule(port.to_string().into())).collect();
    let drift = |last: u32| {
        let live: Value = (1..1000).chain([last]).rev().map(|port| rule(port.into())).collect();
        let [declared, live] = [&declared, &live].map(|rules| json!({"SecurityGroupIngress": rules}));
        loud(&one("AWS::EC2::SecurityGroup", declared, live), None)
    };
    assert_eq!(drift(1000), NOTHING);
    assert_eq!(
        drift(22_222),
        ["declared It.SecurityGroupIngress.999.FromPort", "declared It.SecurityGroupIngress.999.ToPort"]
    );
}

#[test]
fn one_action_among_thousands_is_seen() {
    let policy =
        |actions: Vec<String>| json!({"PolicyDocument": {"Statement": {"Effect": "Allow", "Action": actions}}});
    let drift = |last: &str| {
        let actions = || (0..3000).map(|number| format!("s3:Get{number}"));
        let declared = policy(actions().chain(["s3:List".to_owned()]).collect());
        loud(
            &one("AWS::IAM::ManagedPolicy", declared, policy(actions().chain([last.to_owned()]).rev().collect())),
            None,
        )
    };
    assert_eq!(drift("S3:LIST"), NOTHING);
    assert_eq!(drift("s3:*"), ["declared It.PolicyDocument"]);
}
