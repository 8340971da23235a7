//! Masking, and snapshots that are safe to send.

use driftfold_cloudformation::Snapshot;
use serde_json::{Value, json};

use crate::support::{CATALOG, NOTHING, findings, loud, one, record, stack};

/// Everything that leaves the engine: findings, the baseline and the snapshot.
pub fn everything_written(snapshot: &Value) -> String {
    json!([findings(snapshot, None), record(snapshot, None), Snapshot::of(&stack(snapshot))]).to_string()
}

/// Each place that holds a secret, as a type and a model with `secret` there.
pub fn hiding_places(secret: &str) -> Vec<(&'static str, Value)> {
    let pairs = json!([{ "Name": "SETTING", "Value": secret }]);
    let option = json!({
        "Namespace": "aws:elasticbeanstalk:application:environment", "OptionName": "SETTING", "Value": secret,
    });
    vec![
        ("AWS::Lambda::Function", json!({ "Environment": { "Variables": { "SETTING": secret } } })),
        ("AWS::CodeBuild::Project", json!({ "Environment": { "EnvironmentVariables": pairs } })),
        ("AWS::ElasticBeanstalk::Environment", json!({ "OptionSettings": [option] })),
        ("AWS::EC2::LaunchTemplate", json!({ "LaunchTemplateData": { "UserData": secret } })),
        ("AWS::EC2::Instance", json!({ "UserData": secret })),
        ("AWS::AutoScaling::LaunchConfiguration", json!({ "UserData": secret })),
        ("AWS::ECS::TaskDefinition", json!({ "ContainerDefinitions": [{ "Name": "web", "Environment": pairs }] })),
        ("AWS::Batch::JobDefinition", json!({ "ContainerProperties": { "Environment": pairs } })),
        ("AWS::SSM::Parameter", json!({ "Value": secret })),
        ("Test::Shop::Widget", json!({ "Database": { "AdminPassword": secret } })),
    ]
}

#[test]
fn a_finding_has_the_mask_and_says_so() {
    let found = findings(&one("AWS::SSM::Parameter", json!({ "Value": "abc" }), json!({ "Value": "" })), None);
    assert_eq!(found[0].desired(), Some(&json!(CATALOG.mask_key().mask("abc"))));
    assert!(found[0].is_redacted());
}

#[test]
fn a_changed_secret_is_drift_and_an_unchanged_one_is_not() {
    for ((kind, old), (_, new)) in hiding_places("old-s3cret").into_iter().zip(hiding_places("new-s3cret")) {
        assert_eq!(loud(&one(kind, old.clone(), old.clone()), None), NOTHING, "{kind}");
        let changed = one(kind, old, new);
        assert_eq!(loud(&changed, None).len(), 1, "{kind}");
        assert!(!everything_written(&changed).contains("s3cret"), "{kind}");
    }
}

fn with_hidden_parameter(mut snapshot: Value) -> Value {
    snapshot["template"]["Parameters"] =
        json!({ "Hidden": { "Type": "String", "NoEcho": true, "Default": "default-s3cret" } });
    snapshot
}

#[test]
fn what_came_from_noecho_or_a_dynamic_reference_is_masked_wherever_it_lands() {
    for declared in [
        json!({ "Ref": "Hidden" }),
        json!({ "Fn::Sub": "user:${Hidden}" }),
        json!("user:{{resolve:secretsmanager:db}}"),
        json!({ "Fn::Select": [0, { "Fn::Split": [",", { "Ref": "Hidden" }] }] }),
    ] {
        let topic =
            one("AWS::SNS::Topic", json!({ "DisplayName": declared }), json!({ "DisplayName": "user:live-s3cret" }));
        let topic = with_hidden_parameter(topic);
        assert_eq!(loud(&topic, None), NOTHING, "{declared}");
        assert!(!everything_written(&topic).contains("s3cret"), "{declared}");
    }
}

#[test]
fn a_secret_stays_masked_when_the_text_around_it_drifts() {
    let declared = json!({ "DisplayName": "user:{{resolve:ssm-secure:db}}" });
    let topic = one("AWS::SNS::Topic", declared, json!({ "DisplayName": "admin:live-s3cret" }));
    assert_eq!(loud(&topic, None), ["declared It.DisplayName"]);
    assert!(!everything_written(&topic).contains("s3cret"));
}

#[test]
fn a_secret_stays_masked_when_the_document_around_it_changes() {
    let machine =
        |state: &str, login: &str| json!({ "States": { state: { "Result": { "login": login } } } }).to_string();
    let variables = json!({ "login": { "Ref": "Hidden" } });
    for declared in [
        json!({ "DefinitionString": { "Fn::Sub": machine("Old", "${Hidden}") } }),
        json!({ "DefinitionString": machine("Old", "${login}"), "DefinitionSubstitutions": variables }),
        json!({ "Definition": { "States": { "Old": { "Result": "${login}" } } }, "DefinitionSubstitutions": variables }),
        json!({ "DefinitionS3Location": { "Bucket": "b", "Key": "k" }, "DefinitionSubstitutions": variables }),
    ] {
        for state in ["Old", "Renamed"] {
            let live = json!({ "DefinitionString": machine(state, "live-s3cret") });
            let snapshot = with_hidden_parameter(one("AWS::StepFunctions::StateMachine", declared.clone(), live));
            assert!(!everything_written(&snapshot).contains("s3cret"), "{declared} {state}");
        }
    }
}

#[test]
fn a_secret_is_followed_into_a_resource_that_refers_to_it() {
    let mut snapshot = one("AWS::SSM::Parameter", json!({ "Value": "a-s3cret" }), json!({ "Value": "a-s3cret" }));
    snapshot["template"]["Resources"]["Topic"] =
        json!({ "Type": "AWS::SNS::Topic", "Properties": { "DisplayName": { "Fn::GetAtt": ["It", "Value"] } } });
    snapshot["resources"]["Topic"] = json!({ "physicalId": "topic", "live": { "DisplayName": "a-s3cret" } });
    assert!(!everything_written(&snapshot).contains("s3cret"));
}

#[test]
fn a_saved_snapshot_gives_the_same_findings() {
    let declared = json!({
        "Description": "{{resolve:ssm:about}} v2",
        "MemorySize": 256,
        "Code": { "ZipFile": "source" },
        "Environment": { "Variables": { "KEPT": "same", "MOVED": "old", "HIDDEN": { "Ref": "Hidden" } } },
    });
    let live = json!({
        "Description": "something v2",
        "MemorySize": 512,
        "Timeout": 9,
        "Environment": { "Variables": { "KEPT": "same", "MOVED": "new", "HIDDEN": "x", "EXTRA": "y" } },
    });
    let original = with_hidden_parameter(one("AWS::Lambda::Function", declared, live));
    assert_eq!(loud(&original, None).len(), 4);
    let saved = json!(Snapshot::of(&stack(&original)));
    assert_eq!(findings(&saved, None), findings(&original, None));
    assert_eq!(record(&saved, None), record(&original, None));
}
