//! `tests/formats/N` holds a document of each kind as a release stored it. Every later version must open them all, whole.

use std::collections::BTreeSet;
use std::path::Path;

use driftfold_cloudformation::Snapshot;
use driftfold_drift::Baseline;
use driftfold_store::Store;
use driftfold_terraform::{Inventory, Owners, Projection, Uploads};
use driftfold_tracking::history::Entry;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{StoredScan, account, changes, directory, index, ledger, slack, stack_check, survey};

type Reopen = fn(&Value) -> Value;

/// By the start of the key. The first that fits counts.
const KINDS: [(&str, Reopen); 17] = [
    ("accounts/organization", reopened::<directory::Organization>),
    ("accounts/", reopened::<account::Account>),
    ("archive/", reopened::<Baseline>),
    ("baselines/", reopened::<Baseline>),
    ("budget/", reopened::<ledger::Bookings>),
    ("changes/", reopened::<changes::Changes>),
    ("history/", reopened::<Entry>),
    ("index/", reopened::<index::Index>),
    ("inventory/", reopened::<Inventory>),
    ("ownership/", reopened::<survey::StoredSurvey>),
    ("progress/", reopened::<stack_check::progress::Progress>),
    ("reconciled/", reopened::<StoredScan>),
    ("results/", reopened::<StoredScan>),
    ("slack/", reopened::<slack::channel::Channel>),
    ("terraform/owners", reopened::<Owners>),
    ("terraform/state", reopened::<Projection>),
    ("terraform/uploads", reopened::<Uploads>),
];

fn reopened<T: Serialize + DeserializeOwned>(stored: &Value) -> Value {
    json!(T::deserialize(stored).unwrap())
}

/// A later version may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, it)| now.get(name).is_some_and(|now| holds(now, it)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| holds(a, b))
        }
        _ => now == then,
    }
}

#[tokio::test]
async fn every_stored_format_opens_whole() {
    let (root, mut met) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats"), BTreeSet::new());
    for release in std::fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()) {
        let store = Store::folder(release.join("store"));
        for folder in KINDS.iter().filter_map(|(start, _)| start.split('/').next()) {
            for key in store.list(folder).await.unwrap() {
                let mut stored: Value = serde_json::from_slice(&store.get(&key).await.unwrap().unwrap().bytes).unwrap();
                stored.as_object_mut().unwrap().remove("formatVersion").unwrap();
                let (start, reopen) = KINDS.iter().find(|(start, _)| key.starts_with(start)).unwrap();
                assert!(holds(&reopen(&stored), &stored), "{key}");
                met.insert(start);
            }
        }
        assert!(
            store.ignore_rules().await.unwrap().rules().count() > 0 && !store.rule_files().await.unwrap().is_empty()
        );
        let bytes = std::fs::read(release.join("snapshot.json")).unwrap();
        assert!(holds(&json!(Snapshot::parse(&bytes).unwrap()), &serde_json::from_slice(&bytes).unwrap()));
    }
    assert_eq!(met.len(), KINDS.len(), "{met:?}");
}
