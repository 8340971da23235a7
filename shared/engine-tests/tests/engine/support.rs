use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use driftfold_catalog::Catalog;
use driftfold_cloudformation::Snapshot;
use driftfold_drift::record::{Proposal, ProposalKind};
use driftfold_drift::{Baseline, Stack, check};
use driftfold_masking::MaskKey;
use driftfold_model::{Attribution, Finding};
use driftfold_tracking::IgnoreRules;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::default().with_key(MaskKey::from_secret("test")));
pub const NOTHING: [&str; 0] = [];

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() }
}

/// A snapshot of the stack `Shop`, to be added to.
pub fn shop(template: Value, resources: Value) -> Value {
    json!({
        "snapshotVersion": 1,
        "stack": {
            "name": "Shop", "id": "arn:aws:cloudformation:eu-west-1:111122223333:stack/Shop/1",
            "account": "111122223333", "region": "eu-west-1",
        },
        "template": template,
        "resources": resources,
    })
}

/// A stack of one resource, `It`.
pub fn one(resource_type: &str, declared: Value, live: Value) -> Value {
    shop(
        json!({ "Resources": { "It": { "Type": resource_type, "Properties": declared } } }),
        json!({ "It": { "physicalId": "it", "live": live } }),
    )
}

pub fn parsed(snapshot: &Value) -> Snapshot {
    Snapshot::parse(snapshot.to_string().as_bytes()).unwrap()
}

pub fn stack(snapshot: &Value) -> Stack {
    parsed(snapshot).into_stack(&CATALOG).unwrap()
}

/// By way of JSON, as a stored baseline goes.
pub fn record(snapshot: &Value, previous: Option<&Baseline>) -> Baseline {
    let as_with_yes = |proposal: &Proposal| proposal.kind != ProposalKind::Lapsed;
    let recording =
        Baseline::record(&stack(snapshot), previous, &IgnoreRules::default(), &as_with_yes, &Attribution::default());
    serde_json::from_str(&serde_json::to_string(&recording.baseline).unwrap()).unwrap()
}

pub fn findings(snapshot: &Value, baseline: Option<&Baseline>) -> Vec<Finding> {
    check(&stack(snapshot), baseline).findings
}

/// `declared It.Timeout`.
pub fn line(finding: &Finding) -> String {
    format!("{} {}", if finding.is_potential() { "potential" } else { finding.tier().name() }, finding.label("Shop"))
}

/// Confirmed and potential drift, in order.
pub fn loud(snapshot: &Value, baseline: Option<&Baseline>) -> Vec<String> {
    let mut lines: Vec<String> =
        findings(snapshot, baseline).iter().filter(|finding| finding.is_drift()).map(line).collect();
    lines.sort();
    lines
}

/// The places that the baseline cannot vouch for.
pub fn stale(snapshot: &Value, baseline: &Baseline) -> Vec<String> {
    findings(snapshot, Some(baseline)).iter().filter(|it| it.is_stale()).map(|it| it.label("Shop")).collect()
}

pub fn minute(number: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(number * 60, 0).unwrap()
}

/// With `It` last touched by a deploy in that minute.
pub fn deployed(mut snapshot: Value, at: i64) -> Value {
    snapshot["resources"]["It"]["deployedAt"] = json!(minute(at));
    snapshot
}
