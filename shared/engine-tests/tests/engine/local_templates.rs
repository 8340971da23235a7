//! The template on disk: as the next deploy's, and as a witness to what GetTemplate masked.

use driftfold_cloudformation::Local;
use driftfold_cloudformation::template::Template;
use driftfold_drift::revert::plan;
use driftfold_drift::{Stack, check, gate};
use driftfold_model::Tier;
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{CATALOG, line, one, parsed};

const TOPIC: &str = "AWS::SNS::Topic";

fn with_local(snapshot: &Value, template: Value, is_compared: bool) -> Stack {
    let local = Local { template: Template::parse(template).unwrap(), is_compared, parameters: None };
    let mut deployed = Template::parse(snapshot["template"].clone()).unwrap();
    deployed.complete_from(&local.template);
    parsed(snapshot).into_stack_with_local(&deployed, Some(&local), &CATALOG).unwrap()
}

fn named(name: Value) -> Value {
    one(TOPIC, json!({ "DisplayName": name }), json!({}))["template"].clone()
}

fn next(stack: &Stack) -> &Stack {
    &stack.next_deploy.as_ref().unwrap().stack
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

    assert_eq!((lines(next(&unchanged)).len(), unchanged.caveats.len()), (0, 0));
    assert_eq!(check(next(&changed), None).findings[0].desired(), Some(&json!("new")));
    assert!(["parameter P", "\"new\"", "\"given\""].iter().all(|part| changed.caveats[0].contains(part)));
}

#[test]
fn a_secret_stays_masked_when_the_local_template_no_longer_calls_it_one() {
    let mut snapshot = one(TOPIC, json!({ "DisplayName": { "Ref": "P" } }), json!({ "DisplayName": "hunter2-live" }));
    snapshot["template"]["Parameters"] = json!({ "P": { "Type": "String", "NoEcho": true } });

    let findings = check(next(&with_local(&snapshot, named(json!("plain")), true)), None).findings;

    assert_eq!(findings[0].tier(), Tier::Declared);
    assert!(!serde_json::to_string(&findings).unwrap().contains("hunter2"));
}

#[test]
fn a_serverless_resource_is_a_gap_and_a_new_one_is_not() {
    let snapshot = one("AWS::Lambda::Function", json!({ "Timeout": 5 }), json!({ "Timeout": 9 }));
    let resources = json!({ "It": { "Type": "AWS::Serverless::Function", "Properties": { "Timeout": 5 } }, "New": { "Type": TOPIC } });
    let stack =
        with_local(&snapshot, json!({ "Transform": "AWS::Serverless-2016-10-31", "Resources": resources }), true);

    let gaps: Vec<_> = check(next(&stack), None).findings.iter().map(|it| (line(it), it.is_coverage_gap())).collect();

    assert_eq!(gaps, [("skipped It".into(), true), ("skipped New".into(), false)]);
}

#[test]
fn a_path_that_is_still_to_be_packaged_is_not_drift() {
    let function = |code| one("AWS::Lambda::Function", json!({ "Code": code }), json!({ "Code": {} }));
    let snapshot = function(json!({ "S3Bucket": "b", "S3Key": "k" }));
    let stack = with_local(&snapshot, function(json!("./src"))["template"].clone(), true);
    assert!(!check(next(&stack), None).findings.iter().any(|finding| finding.is_drift()), "{:?}", lines(&stack));
}

#[test]
fn a_deploy_undoes_only_the_changes_on_what_it_touches_and_does_not_adopt() {
    let variables = |pairs: Value| json!({ "Variables": pairs });
    let function = |more: Value| {
        let mut properties =
            json!({ "FunctionName": "f", "Timeout": 5, "Environment": variables(json!({ "A": "1" })) });
        properties.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        properties.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        properties
    };
    let (added, tag) = (variables(json!({ "A": "1", "B": "2" })), json!([{ "Key": "cost", "Value": "7" }]));
    for (name, live, proposed, expected) in [
        ("an ordinary change", json!({}), json!({ "Timeout": 9 }), (0, 0)),
        ("the same template", json!({ "Timeout": 7 }), json!({}), (0, 1)),
        ("adopted", json!({ "Timeout": 7 }), json!({ "Timeout": "7", "MemorySize": 256 }), (0, 0)),
        ("overwritten", json!({ "Timeout": 7 }), json!({ "Timeout": 9 }), (1, 0)),
        ("written back with another property", json!({ "Timeout": 7 }), json!({ "MemorySize": 256 }), (1, 0)),
        ("no longer declared", json!({ "Timeout": 7 }), json!({ "Timeout": null }), (1, 0)),
        ("newly declared", json!({ "MemorySize": 512 }), json!({ "MemorySize": 256 }), (1, 0)),
        ("added to a declared map", json!({ "Environment": added }), json!({ "Timeout": 9 }), (1, 0)),
        ("that, adopted", json!({ "Environment": added }), json!({ "Environment": added, "Timeout": 9 }), (0, 0)),
        ("a tag", json!({ "Tags": tag }), json!({ "Timeout": 9 }), (0, 1)),
        ("a tag, on what is replaced", json!({ "Tags": tag }), json!({ "FunctionName": "g" }), (1, 0)),
    ] {
        let of = |declared, live| one("AWS::Lambda::Function", function(declared), function(live));
        let stack = with_local(&of(json!({}), live), of(proposed, json!({}))["template"].clone(), true);
        let verdict = gate::judge(&stack, stack.next_deploy.as_ref().unwrap(), None);
        assert_eq!((verdict.overwritten.len(), verdict.left_alone.len()), expected, "{name}: {verdict:?}");
    }
}
