//! What a baseline adds to a check. The type has no schema and no rules, unless a test needs them.

use driftfold_drift::Baseline;
use driftfold_drift::record::ProposalKind;
use driftfold_model::{Attribution, Finding, FindingKind};
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{NOTHING, findings, loud, one, record, stack};

fn widget(live: Value) -> Value {
    one("Test::Shop::Widget", json!({ "Size": 1 }), live)
}

fn after(recorded: Value, live: Value) -> Vec<Finding> {
    let mut found = findings(&widget(live), Some(&record(&widget(recorded), None)));
    found.retain(|finding| finding.is_drift());
    found
}

fn notes(recorded: Value, live: Value) -> Vec<(String, String, bool)> {
    let describe = |finding: Finding| (finding.path.clone(), finding.note.clone().unwrap(), finding.is_confirmed());
    after(recorded, live).into_iter().map(describe).collect()
}

#[test]
fn an_undeclared_value_is_potential_drift_until_it_is_recorded() {
    let snapshot = widget(json!({ "Size": 1, "Colour": "red" }));
    assert_eq!(loud(&snapshot, None), ["potential It.Colour"]);
    assert_eq!(loud(&snapshot, Some(&record(&snapshot, None))), NOTHING);
}

#[test]
fn a_recorded_value_is_watched_for_change_arrival_and_loss() {
    let (red, blue, bare) =
        (json!({ "Size": 1, "Colour": "red" }), json!({ "Size": 1, "Colour": "blue" }), json!({ "Size": 1 }));
    let only = |note: &str| vec![("Colour".to_owned(), note.to_owned(), true)];
    assert_eq!(notes(red.clone(), blue), only("changed since record"));
    assert_eq!(notes(bare.clone(), red.clone()), only("appeared since record"));
    assert_eq!(notes(red, bare), only("removed since record"));
}

#[test]
fn a_folded_value_is_watched_too() {
    let read = |name: &str| json!({ "Size": 1, "Name": format!("Shop-It-{name}") });
    assert_eq!(loud(&widget(read("A1B2C3D4E5F6")), None), NOTHING);
    assert_eq!(notes(read("A1B2C3D4E5F6"), read("Z9Y8X7W6V5U4")).len(), 1);
}

#[test]
fn a_changed_list_says_which_elements_changed() {
    let rules = |rules: Value| json!({ "Size": 1, "Rules": rules });
    let found = after(
        rules(json!([{ "Name": "a", "Port": 1 }, { "Name": "b", "Port": 2 }, { "Name": "c", "Port": 3 }])),
        rules(json!([{ "Name": "d", "Port": 4 }, { "Name": "b", "Port": 9 }, { "Name": "a", "Port": 1 }])),
    );
    assert_eq!(
        json!(found[0].array_delta()),
        json!({
            "identityField": "Name",
            "added": [{ "id": "d", "value": { "Name": "d", "Port": 4 } }],
            "changed": [{ "id": "b", "recorded": { "Name": "b", "Port": 2 }, "actual": { "Name": "b", "Port": 9 } }],
            "removed": [{ "id": "c", "value": { "Name": "c", "Port": 3 } }],
        })
    );
}

#[test]
fn a_replaced_resource_starts_afresh() {
    let baseline = record(&widget(json!({ "Size": 1, "Colour": "red", "Shape": "round" })), None);
    let mut replaced = widget(json!({ "Size": 1, "Colour": "blue" }));
    replaced["resources"]["It"]["physicalId"] = "another".into();
    assert_eq!(loud(&replaced, Some(&baseline)), ["potential It.Colour"]);
}

#[test]
fn a_declared_value_that_vanishes_is_drift_unless_it_is_never_returned() {
    assert_eq!(loud(&widget(json!({ "Other": false })), None), ["declared It.Size"]);
    let secret = one("AWS::SecretsManager::Secret", json!({ "SecretString": "x" }), json!({ "Name": "it" }));
    let found = findings(&secret, None);
    assert!(found.iter().any(|finding| matches!(finding.kind, FindingKind::Unreturned { write_only: true, .. })));
    assert_eq!(loud(&secret, None), NOTHING);
}

#[test]
fn a_property_that_aws_adds_later_is_only_potential_drift() {
    let baseline = record(&one("AWS::SQS::Queue", json!({}), json!({ "DelaySeconds": 0 })), None);
    let later = one("AWS::SQS::Queue", json!({}), json!({ "DelaySeconds": 0, "BrandNewMode": "FAST" }));
    assert_eq!(loud(&later, Some(&baseline)), ["potential It.BrandNewMode"]);
}

#[test]
fn a_failed_read_neither_shrinks_the_baseline_nor_looks_like_drift() {
    let baseline = record(&widget(json!({ "Size": 1, "Colour": "red" })), None);
    let mut denied = widget(Value::Null);
    denied["resources"]["It"]["gap"] = json!({ "reason": "denied" });
    assert!(findings(&denied, Some(&baseline))[0].is_coverage_gap());
    assert_eq!(record(&denied, Some(&baseline)), baseline);
}

#[test]
fn recording_does_not_settle_declared_drift_or_a_value_that_is_gone() {
    let baseline = record(&widget(json!({ "Size": 1, "Colour": "red" })), None);
    let drifted = widget(json!({ "Size": 2 }));
    assert_eq!(loud(&drifted, Some(&record(&drifted, Some(&baseline)))), ["declared It.Size", "undeclared It.Colour"]);
}

#[test]
fn declaring_a_recorded_value_anew_is_not_drift() {
    let baseline = record(&widget(json!({ "Size": 1, "Colour": "red" })), None);
    let both = json!({ "Size": 1, "Colour": "blue" });
    assert_eq!(loud(&one("Test::Shop::Widget", both.clone(), both), Some(&baseline)), NOTHING);
}

#[test]
fn a_findings_id_depends_on_its_place_alone() {
    let id = |live: Value| findings(&widget(live), None).remove(0).id;
    assert_eq!(id(json!({ "Size": 2 })), id(json!({ "Size": 3 })));
    assert_ne!(id(json!({ "Size": 2 })), id(json!({ "Size": 1, "Colour": "red" })));
}

fn queue_with(live: Value) -> Value {
    one("AWS::SQS::Queue", json!({}), live)
}

#[test]
fn the_delta_tells_new_values_from_changed_and_lapsed_ones() {
    let then =
        json!({ "DelaySeconds": 5, "VisibilityTimeout": 90, "KmsMasterKeyId": "a", "MessageRetentionPeriod": 99 });
    let now = json!({ "DelaySeconds": 0, "VisibilityTimeout": 120, "RedrivePolicy": { "a": 1 }, "MessageRetentionPeriod": 99 });
    let baseline = record(&queue_with(then), None);

    let proposals = Baseline::proposals(&stack(&queue_with(now.clone())), Some(&baseline), &IgnoreRules::default());

    let kinds: Vec<_> = proposals.iter().map(|it| (it.finding.path.as_str(), it.kind)).collect();
    use ProposalKind::{Changed, Lapsed, New};
    assert_eq!(
        kinds,
        [("DelaySeconds", Lapsed), ("VisibilityTimeout", Changed), ("RedrivePolicy", New), ("KmsMasterKeyId", Lapsed)]
    );
    let after_yes = record(&queue_with(now.clone()), Some(&baseline));
    assert_eq!(
        loud(&queue_with(now), Some(&after_yes)),
        ["undeclared It.DelaySeconds", "undeclared It.KmsMasterKeyId"]
    );
}

#[test]
fn each_value_keeps_the_signature_of_whoever_accepted_it() {
    let snapshot = queue_with(json!({ "DelaySeconds": 5, "VisibilityTimeout": 90 }));
    let accept = |previous: Option<&Baseline>, by: &str, path: &str| {
        let attribution = Attribution { by: by.to_owned(), ..Attribution::default() };
        Baseline::record(
            &stack(&snapshot),
            previous,
            &IgnoreRules::default(),
            &|it| it.finding.path == path,
            &attribution,
        )
        .baseline
    };

    let first = accept(None, "ann", "DelaySeconds");
    assert_eq!(loud(&snapshot, Some(&first)), ["potential It.VisibilityTimeout"]);
    let second = accept(Some(&first), "bo", "VisibilityTimeout");

    assert_eq!(loud(&snapshot, Some(&second)), NOTHING);
    let signed: Vec<_> =
        second.accepted.iter().map(|(place, attribution)| (place.as_str(), attribution.by.as_str())).collect();
    assert_eq!(signed, [("It.DelaySeconds", "ann"), ("It.VisibilityTimeout", "bo")]);
}

#[test]
fn a_value_that_repeats_a_declared_one_is_drift_if_it_appears_with_no_deploy() {
    let (dead_letters, alarms) =
        ("arn:aws:sns:eu-west-1:111122223333:dead", "arn:aws:sns:eu-west-1:111122223333:alarms");
    let alarm = |action: &str, ok: Value| {
        one(
            "AWS::CloudWatch::Alarm",
            json!({ "AlarmActions": [action] }),
            json!({ "AlarmActions": [action], "OKActions": ok }),
        )
    };
    let baseline = record(&alarm(alarms, Value::Null), None);
    assert_eq!(loud(&alarm(alarms, json!([alarms])), Some(&baseline)), ["undeclared It.OKActions"]);
    assert_eq!(loud(&alarm(dead_letters, json!([dead_letters])), Some(&baseline)), NOTHING);
}
