//! Lists too long, or nested too deep, for each element to be tried against each other one.

use driftfold_catalog::{Catalog, RuleFile};
use driftfold_drift::check;
use driftfold_model::{Finding, Severity};
use serde_json::{Value, json};

use crate::support::{NOTHING, findings, line, loud, one, parsed};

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

/// In an order that is neither the same nor the reverse.
fn shuffled(mut elements: Vec<Value>) -> Value {
    elements.sort_by_cached_key(|element| driftfold_model::value::short_digest(element.to_string(), 8));
    elements.into()
}

fn under(rules: &str, snapshot: &Value) -> Vec<Finding> {
    let catalog = Catalog::with_user_rules(vec![RuleFile::parse("ours.toml", rules.as_bytes()).unwrap()]);
    check(&parsed(snapshot).into_stack(&catalog).unwrap(), None).findings
}

#[test]
fn each_way_of_respelling_an_element_is_quiet_at_any_length_and_one_change_is_seen() {
    type Spelling = fn(usize) -> Value;
    fn rule(protocol: &str, n: usize) -> Value {
        json!({ "IpProtocol": protocol, "FromPort": n % 30, "ToPort": n % 30, "CidrIp": format!("10.0.{}.0/24", n / 30) })
    }
    fn record(name: String) -> Value {
        json!({ "Name": name, "Type": "A", "TTL": "60", "ResourceRecords": ["10.0.0.1"] })
    }
    let kinds: [(&str, &str, Spelling, Spelling); 4] = [
        (
            "AWS::WAFv2::IPSet",
            "Addresses",
            |n| json!(format!("2001:0DB8:{n:04X}:0::/48")),
            |n| json!(format!("2001:db8:{n:x}::/48")),
        ),
        ("AWS::EC2::SecurityGroup", "SecurityGroupIngress", |n| rule("6", n), |n| rule("tcp", n)),
        (
            "AWS::Route53::RecordSetGroup",
            "RecordSets",
            |n| record(format!("*.H{n}.example")),
            |n| record(format!("\\052.h{n}.example.")),
        ),
        (
            "AWS::IAM::User",
            "Groups",
            |n| json!(format!("arn:aws:iam::111122223333:group/g{n}")),
            |n| json!(format!("g{n}")),
        ),
    ];
    for (resource_type, property, ours, theirs) in kinds {
        let drift = |numbers: Vec<usize>| {
            let declared: Value = (0..1200).map(ours).collect();
            let live = shuffled(numbers.into_iter().map(theirs).collect());
            findings(&one(resource_type, json!({ property: declared }), json!({ property: live })), None)
        };
        assert_eq!(drift((0..1200).collect()), [], "{resource_type}");
        for changed in [0..1199, 0..1201, 1..1201, 1200..2400] {
            let found = drift(changed.clone().collect());
            assert!(!found.is_empty() && found.iter().all(Finding::is_confirmed), "{resource_type} {changed:?}");
        }
    }
}

#[test]
fn elements_that_no_key_tells_apart_are_a_gap_past_the_limit_and_never_a_verdict() {
    let rules = "[\"AWS::WAFv2::RegexPatternSet\".properties]\nRegularExpressionList = { compare = \"rate\" }";
    let told = |count: usize, extra: usize| {
        let declared: Value = (0..count).map(|n| json!(format!("rate({} hours)", 1_000_000 + n))).collect();
        let live: Value =
            (0..count + extra).rev().map(|n| json!(format!("rate({} minutes)", (1_000_000 + n) * 60))).collect();
        let [declared, live] = [declared, live].map(|list| json!({ "RegularExpressionList": list }));
        let found = under(rules, &one("AWS::WAFv2::RegexPatternSet", declared, live));
        let told = |it: &Finding| if it.is_drift() { line(it) } else { it.note.clone().unwrap() };
        found.iter().map(told).collect::<Vec<_>>()
    };
    assert_eq!(told(250, 0), NOTHING);
    assert_eq!(told(750, 0), ["too large to compare"]);
    assert_eq!(told(750, 1), ["declared It.RegularExpressionList"]);
}

#[test]
fn the_last_of_many_changes_sets_the_severity() {
    let rule = |cidr: String| json!({ "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": cidr });
    let severity = |last: &str| {
        let rules: Value = (0..250).map(|n| format!("10.0.{n}.0/24")).chain([last.to_owned()]).map(rule).collect();
        findings(&one("AWS::EC2::SecurityGroup", json!({}), json!({ "SecurityGroupIngress": rules })), None)[0].severity
    };
    assert_eq!([severity("10.1.0.0/16"), severity("0.0.0.0/0")], [Severity::Medium, Severity::High]);
}

fn header(name: &str) -> Value {
    json!({ "SqliMatchStatement": { "FieldToMatch": { "SingleHeader": { "Name": name } } } })
}

fn all_of(statements: Vec<Value>) -> Value {
    json!({ "AndStatement": { "Statements": statements } })
}

fn web_acl(declared: Value, live: Value) -> Value {
    let [declared, live] = [declared, live].map(|it| json!({ "Rules": [{ "Name": "r", "Statement": it }] }));
    one("AWS::WAFv2::WebACL", declared, live)
}

/// If each level doubled the work, this would not end.
#[test]
fn a_change_under_thirty_six_nested_lists_is_found_whatever_the_rules_do_at_each_level() {
    let nested = |name: &str| (0..36).fold(header(name), |inner, _| all_of(vec![inner, header("other")]));
    for clause in ["hint = 'a'", "transform = '$reverse($)'", "compare = 'exact'", "transform = '[$, {}]'"] {
        let rules = format!("[\"AWS::WAFv2::WebACL\".properties]\n\"**.AndStatement.Statements\" = {{ {clause} }}");
        let drift = |live: &str| {
            under(&rules, &web_acl(nested("Host"), nested(live))).iter().filter(|it| it.is_drift()).count()
        };
        assert_eq!([drift("host"), drift("cookie")], [0, 1], "{clause}");
    }
}

#[test]
fn a_tree_of_statements_is_paired_at_each_branch() {
    fn tree(levels: u32, number: u32, leaf: &dyn Fn(u32) -> String, branches: [u32; 3]) -> Value {
        match levels {
            0 => header(&leaf(number)),
            _ => all_of(branches.map(|branch| tree(levels - 1, number * 3 + branch, leaf, branches)).to_vec()),
        }
    }
    let drift = |leaf: &dyn Fn(u32) -> String| {
        loud(&web_acl(tree(6, 0, &|n| format!("H{n}"), [0, 1, 2]), tree(6, 0, leaf, [2, 0, 1])), None)
    };
    assert_eq!(drift(&|n| format!("h{n}")), NOTHING);
    let changed = drift(&|n| format!("h{}", if n == 500 { 9999 } else { n }));
    assert!(matches!(&changed[..], [only] if only.ends_with("SingleHeader.Name")), "{changed:?}");
    assert_eq!(drift(&|n| format!("x{n}")), ["declared It.Rules.0.Statement.AndStatement.Statements"]);
}
