//! Baselines that cdk-real-drift wrote.

use driftfold_cloudformation::Snapshot;
use driftfold_cloudformation::cdkrd::CdkrdBaseline;
use driftfold_drift::Baseline;
use driftfold_model::value::short_digest;
use serde_json::{Value, json};

use crate::support::{NOTHING, loud, one, record, stack};

const QUEUE: &str = "AWS::SQS::Queue";
const FUNCTION: &str = "AWS::Lambda::Function";

fn file(kind: &str, recorded: Value) -> Value {
    let entry = |(path, value)| json!({ "logicalId": "It", "resourceType": kind, "path": path, "value": value });
    json!({ "schemaVersion": 2, "recorded": recorded.as_object().unwrap().iter().map(entry).collect::<Value>(), "completeResources": ["It"] })
}

fn imported(snapshot: &Value, file: &Value) -> Baseline {
    let stack = stack(snapshot);
    CdkrdBaseline::parse(file.to_string().as_bytes(), &stack.info.id).unwrap().for_stack(&stack)
}

fn loud_with(snapshot: &Value, file: &Value) -> Vec<String> {
    loud(snapshot, Some(&imported(snapshot, file)))
}

fn hash(json: &str) -> String {
    format!("sha256:{}", short_digest(json, 64))
}

#[test]
fn a_recorded_value_is_watched_and_a_new_one_is_confirmed_only_on_a_complete_resource() {
    let mut file = file(QUEUE, json!({ "VisibilityTimeout": 90, "KmsMasterKeyId": "k" }));
    let queue = |live| one(QUEUE, json!({}), live);
    assert_eq!(
        loud_with(&queue(json!({ "VisibilityTimeout": 90, "KmsMasterKeyId": "k", "DelaySeconds": 0 })), &file),
        NOTHING
    );

    let changed = queue(json!({ "VisibilityTimeout": 30, "DelaySeconds": 7 }));
    assert_eq!(
        loud_with(&changed, &file),
        ["DelaySeconds", "KmsMasterKeyId", "VisibilityTimeout"].map(|it| format!("undeclared It.{it}"))
    );
    file["completeResources"] = json!([]);
    assert_eq!(loud_with(&changed, &file)[0], "potential It.DelaySeconds");
}

#[test]
fn a_replaced_resource_has_no_baseline() {
    let mut file = file(QUEUE, json!({ "DelaySeconds": 5 }));
    file["recordedPhysicalIds"] = json!({ "It": "earlier" });
    assert_eq!(loud_with(&one(QUEUE, json!({}), json!({ "DelaySeconds": 7 })), &file), ["potential It.DelaySeconds"]);
}

#[test]
fn a_list_that_was_recorded_whole_or_by_element_is_judged_by_element() {
    let tag = |key, value| json!({ "Key": key, "Value": value });
    let queue = |tags| one(QUEUE, json!({}), json!({ "Tags": tags }));
    let whole = file(QUEUE, json!({ "Tags": [tag("a", "1"), tag("b", "2")] }));
    assert_eq!(loud_with(&queue(json!([tag("b", "2"), tag("a", "1")])), &whole), NOTHING);
    assert_eq!(
        loud_with(&queue(json!([tag("a", "1"), tag("c", "3")])), &whole),
        ["undeclared It.Tags[b]", "undeclared It.Tags[c]"]
    );

    let (kind, key) = ("AWS::ElasticLoadBalancingV2::LoadBalancer", "idle_timeout.timeout_seconds");
    let balancer = |seconds| one(kind, json!({}), json!({ "LoadBalancerAttributes": [tag(key, seconds)] }));
    let by_element = file(kind, json!({ format!("LoadBalancerAttributes[{key}]"): "90" }));
    assert_eq!(loud_with(&balancer("90"), &by_element), NOTHING);
    assert_eq!(loud_with(&balancer("60"), &by_element), [format!("undeclared It.LoadBalancerAttributes[{key}]")]);
}

#[test]
fn a_hashed_or_plain_secret_is_compared_and_never_kept_in_the_clear() {
    let function =
        |token| one(FUNCTION, json!({}), json!({ "Environment": { "Variables": { "Z": "z", "TOKEN": token } } }));
    let hashed = json!({ "__cdkrdRedactedSha256__": hash(r#"{"Variables":{"TOKEN":"made-up-1","Z":"z"}}"#) });
    for value in [hashed, json!({ "Variables": { "TOKEN": "made-up-1", "Z": "z" } })] {
        let file = file(FUNCTION, json!({ "Environment": value }));
        assert_eq!(loud_with(&function("made-up-1"), &file), NOTHING);
        assert_eq!(loud_with(&function("made-up-2"), &file), ["undeclared It.Environment"]);
        assert!(!serde_json::to_string(&imported(&function("made-up-2"), &file)).unwrap().contains("made-up"));
    }
}

#[test]
fn a_hash_settles_nothing_against_a_snapshot_that_has_only_the_mask() {
    let plain = one(FUNCTION, json!({}), json!({ "Environment": { "Variables": { "A": "b" } } }));
    let masked = serde_json::to_value(Snapshot::of(&stack(&plain))).unwrap();
    let file =
        file(FUNCTION, json!({ "Environment": { "__cdkrdRedactedSha256__": hash(r#"{"Variables":{"A":"b"}}"#) } }));
    assert_eq!(loud_with(&masked, &file), ["potential It.Environment"]);
}

#[test]
fn a_digest_of_code_is_watched_until_a_deploy_changes_the_code() {
    let function = |code| one(FUNCTION, json!({ "Code": { "ZipFile": code } }), json!({ "CodeSha256": "now" }));
    let mut file = file(FUNCTION, json!({ "CodeSha256": "then" }));
    file["recordedSourceFingerprints"] = json!({ "It::CodeSha256": hash(r#"{"ZipFile":"one"}"#) });
    assert_eq!(loud_with(&function("one"), &file), ["undeclared It.CodeSha256"]);
    assert_eq!(loud_with(&function("two"), &file), NOTHING);
}

#[test]
fn a_default_that_was_observed_must_not_vanish() {
    let mut file = file("AWS::S3::Bucket", json!({}));
    file["observedDefaults"] =
        json!([{ "logicalId": "It", "resourceType": "AWS::S3::Bucket", "path": "PublicAccessBlockConfiguration" }]);
    assert_eq!(
        loud_with(&one("AWS::S3::Bucket", json!({}), json!({})), &file),
        ["undeclared It.PublicAccessBlockConfiguration"]
    );
}

#[test]
fn an_added_resource_is_found_under_cdkrds_own_identifier() {
    let zone = |names: &[&str]| {
        let record =
            |name: &&str| json!({ "id": format!("{name}|Z1|A"), "live": { "Name": name, "Type": "A", "TTL": "60" } });
        let mut snapshot = one("AWS::Route53::HostedZone", json!({}), json!({}));
        snapshot["resources"]["It"]["children"] =
            json!({ "AWS::Route53::RecordSet": { "found": names.iter().map(record).collect::<Value>() } });
        snapshot
    };
    let entry = json!({ "logicalId": "It/Z1_a.example._A", "resourceType": "AWS::Route53::RecordSet", "path": "", "value": { "TTL": "60" } });
    let mut file = json!({ "recorded": [entry] });
    assert_eq!(loud_with(&zone(&["a.example", "b.example"]), &file), ["potential It ▸ b.example|Z1|A"]);
    file["enumeratedParents"] = json!([{ "logicalId": "It", "resourceType": "AWS::Route53::HostedZone" }]);
    assert_eq!(loud_with(&zone(&["a.example", "b.example"]), &file), ["added It ▸ b.example|Z1|A"]);
}

#[test]
fn our_first_record_keeps_what_theirs_watched() {
    let now = one(QUEUE, json!({}), json!({}));
    let ours = record(&now, Some(&imported(&now, &file(QUEUE, json!({ "KmsMasterKeyId": "k" })))));
    assert_eq!(loud(&now, Some(&ours)), ["undeclared It.KmsMasterKeyId"]);
}

#[test]
fn a_file_that_cdkrd_would_refuse_is_refused() {
    let entry = json!({ "logicalId": "It", "resourceType": QUEUE, "path": "A", "value": null });
    let id = stack(&one(QUEUE, json!({}), json!({}))).info.id;
    let error =
        |file: Value| CdkrdBaseline::parse(file.to_string().as_bytes(), &id).err().map(|error| error.to_string());
    assert_eq!(error(json!({ "accepted": [entry] })), None);
    for (file, word) in [
        (json!({ "schemaVersion": 3 }), "schemaVersion 3"),
        (json!({}), "recorded"),
        (json!({ "recorded": [], "recroded": [] }), "recroded"),
        (json!({ "recorded": [], "accountId": "999" }), "accountId"),
        (json!({ "recorded": [entry, entry] }), "twice"),
    ] {
        assert!(error(file).unwrap().contains(word), "{word}");
    }
}
