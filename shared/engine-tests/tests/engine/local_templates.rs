//! The template on disk: as the next deploy's, and as a witness to what GetTemplate masked.

use driftfold_cloudformation::Local;
use driftfold_cloudformation::template::Template;
use driftfold_drift::revert::plan;
use driftfold_drift::{Stack, check};
use driftfold_model::Tier;
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{CATALOG, line, one, parsed};

const TOPIC: &str = "AWS::SNS::Topic";

fn with_local(snapshot: &Value, template: Value, is_compared: bool) -> Stack {
    let local = Local { template: Template::parse(template).unwrap(), is_compared };
    let mut deployed = Template::parse(snapshot["template"].clone()).unwrap();
    deployed.complete_from(&local.template);
    parsed(snapshot).into_stack_with_local(&deployed, Some(&local), &CATALOG).unwrap()
}

fn named(name: Value) -> Value {
    one(TOPIC, json!({ "DisplayName": name }), json!({}))["template"].clone()
}

fn lines(stack: &Stack) -> Vec<String> {
    check(stack, None).findings.iter().map(line).collect()
}

#[test]
fn masked_text_is_recovered_only_where_the_local_text_could_be_it() {
    let snapshot = one(TOPIC, json!({ "DisplayName": "caf?" }), json!({ "DisplayName": "cafè" }));
    for (local, expected) in
        [("cafè", vec![]), ("café", vec!["declared It.DisplayName"]), ("théé", vec!["readGap It.DisplayName"])]
    {
        assert_eq!(lines(&with_local(&snapshot, named(json!(local)), false)), expected, "{local}");
    }
}

#[test]
fn a_question_mark_that_the_local_template_has_too_can_be_written() {
    let snapshot = one(TOPIC, json!({ "DisplayName": "why?" }), json!({ "DisplayName": "other" }));
    let stack = with_local(&snapshot, named(json!("why?")), false);
    assert_eq!(plan(&stack, None, &IgnoreRules::default(), &check(&stack, None).findings).changes.len(), 1);
}

#[test]
fn a_parameter_keeps_its_deployed_value_unless_its_default_is_new() {
    let template = |default| {
        let mut template = named(json!({ "Ref": "P" }));
        template["Parameters"] = json!({ "P": { "Type": "String", "Default": default } });
        template
    };
    let mut snapshot = one(TOPIC, json!({}), json!({ "DisplayName": "given" }));
    (snapshot["template"], snapshot["stack"]["parameters"]) = (template("old"), json!({ "P": "given" }));

    let unchanged = with_local(&snapshot, template("old"), true);
    let changed = with_local(&snapshot, template("new"), true);

    assert_eq!((lines(&unchanged).len(), unchanged.caveats.len()), (0, 0));
    assert_eq!(check(&changed, None).findings[0].desired(), Some(&json!("new")));
    assert!(["parameter P", "\"new\"", "\"given\""].iter().all(|part| changed.caveats[0].contains(part)));
}

#[test]
fn a_secret_stays_masked_when_the_local_template_no_longer_calls_it_one() {
    let mut snapshot = one(TOPIC, json!({ "DisplayName": { "Ref": "P" } }), json!({ "DisplayName": "hunter2-live" }));
    snapshot["template"]["Parameters"] = json!({ "P": { "Type": "String", "NoEcho": true } });

    let findings = check(&with_local(&snapshot, named(json!("plain")), true), None).findings;

    assert_eq!(findings[0].tier(), Tier::Declared);
    assert!(!serde_json::to_string(&findings).unwrap().contains("hunter2"));
}

#[test]
fn a_serverless_resource_is_a_gap_and_a_new_one_is_not() {
    let snapshot = one("AWS::Lambda::Function", json!({ "Timeout": 5 }), json!({ "Timeout": 9 }));
    let resources = json!({ "It": { "Type": "AWS::Serverless::Function", "Properties": { "Timeout": 5 } }, "New": { "Type": TOPIC } });
    let stack =
        with_local(&snapshot, json!({ "Transform": "AWS::Serverless-2016-10-31", "Resources": resources }), true);

    let gaps: Vec<_> = check(&stack, None).findings.iter().map(|it| (line(it), it.is_coverage_gap())).collect();

    assert_eq!(gaps, [("skipped It".into(), true), ("skipped New".into(), false)]);
    assert!(stack.caveats[0].contains("transform"));
}

#[test]
fn a_path_that_is_still_to_be_packaged_is_not_drift() {
    let function = |code| one("AWS::Lambda::Function", json!({ "Code": code }), json!({ "Code": {} }));
    let snapshot = function(json!({ "S3Bucket": "b", "S3Key": "k" }));
    let stack = with_local(&snapshot, function(json!("./src"))["template"].clone(), true);
    assert!(!check(&stack, None).findings.iter().any(|finding| finding.is_drift()), "{:?}", lines(&stack));
}
