//! Making, finding and missing the mask key.

use driftfold_cloudformation::Snapshot;
use driftfold_drift::Baseline;
use driftfold_model::Attribution;
use driftfold_store::{Document, Location, Store, StoreError};
use driftfold_tracking::IgnoreRules;
use serde_json::json;

use crate::support::{Place, bytes, in_each_place, save, stack};

const SECRET: &str = "Summer2026!";

async fn unlocked(place: &Place, variable: Option<&str>) -> Store {
    let store = place.open().await;
    store.unlock_with(variable.map(str::to_owned)).await.unwrap();
    store
}

async fn folder(root: &tempfile::TempDir, variable: Option<&str>) -> Store {
    let store = Store::folder(root.path().into());
    store.unlock_with(variable.map(str::to_owned)).await.unwrap();
    store
}

async fn record_secret(store: &Store, name: &str) -> Result<(), StoreError> {
    let snapshot = json!({
        "snapshotVersion": 1,
        "stack": stack(name),
        "template": { "Resources": { "It": { "Type": "AWS::SSM::Parameter" } } },
        "resources": { "It": { "physicalId": "it", "live": { "Value": SECRET } } },
    });
    let read = Snapshot::parse(snapshot.to_string().as_bytes()).unwrap().into_stack(&store.catalog()).unwrap();
    let baseline = Baseline::record(&read, None, &IgnoreRules::default(), &|_| true, &Attribution::default()).baseline;
    store.update(&stack(name), |_| (Some(baseline.clone()), ())).await
}

/// Whether this process would take the recorded secret for unchanged.
async fn knows_secret(store: &Store, name: &str) -> bool {
    let baseline = store.load::<Baseline>(&stack(name)).await.unwrap();
    store.key_problem().is_none() && json!(baseline).to_string().contains(&store.catalog().mask_key().mask(SECRET))
}

#[tokio::test]
async fn the_first_mask_makes_a_key_that_the_next_process_finds() {
    in_each_place(async |place| {
        let first = unlocked(place, None).await;
        save(&first, "plain").await.unwrap();
        assert!(first.get("mask-key.json").await.unwrap().is_none());
        record_secret(&first, "shop").await.unwrap();
        assert!(knows_secret(&unlocked(place, None).await, "shop").await);
    })
    .await;
}

#[tokio::test]
async fn two_processes_that_each_made_a_key_end_under_one() {
    in_each_place(async |place| {
        let (first, second) = (unlocked(place, None).await, unlocked(place, None).await);
        record_secret(&first, "shop").await.unwrap();
        record_secret(&second, "billing").await.unwrap();
        for store in [first, second, unlocked(place, None).await] {
            assert!(knows_secret(&store, "shop").await && knows_secret(&store, "billing").await);
        }
    })
    .await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_folders_key_is_for_its_owner_alone_and_is_not_made_beside_the_variable() {
    use std::os::unix::fs::PermissionsExt;
    let [own, shared] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    record_secret(&folder(&own, None).await, "shop").await.unwrap();
    record_secret(&folder(&shared, Some("ours")).await, "shop").await.unwrap();
    assert_eq!(own.path().join(".private/mask-key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!shared.path().join(".private").exists());
    assert!(knows_secret(&folder(&shared, Some("ours\n")).await, "shop").await);
}

#[tokio::test]
async fn with_a_missing_or_wrong_key_nothing_is_overwritten() {
    let root = tempfile::tempdir().unwrap();
    record_secret(&folder(&root, Some("ours")).await, "shop").await.unwrap();
    for variable in [None, Some("theirs")] {
        let store = folder(&root, variable).await;
        let before = bytes(&store, &Baseline::key(stack("shop"))).await;
        let error = record_secret(&store, "shop").await.unwrap_err().to_string();
        assert!(error.contains("$DRIFTFOLD_MASK_KEY"), "{error}");
        assert_eq!(bytes(&store, &Baseline::key(stack("shop"))).await, before);
        save(&store, variable.unwrap_or("plain")).await.unwrap();
    }
    assert!(knows_secret(&folder(&root, Some("ours")).await, "shop").await && !root.path().join(".private").exists());
}

#[tokio::test]
async fn a_copy_knows_the_secrets_whether_or_not_the_target_had_a_key() {
    for has_own_key in [false, true] {
        in_each_place(async |place| {
            let root = tempfile::tempdir().unwrap();
            record_secret(&folder(&root, None).await, "shop").await.unwrap();
            if has_own_key {
                record_secret(&unlocked(place, None).await, "billing").await.unwrap();
            }
            let copied = folder(&root, None).await.copy_to(&unlocked(place, None).await, false).await.unwrap();
            assert_eq!(copied.written, [Baseline::key(stack("shop"))]);
            let target = unlocked(place, None).await;
            assert!(knows_secret(&target, "shop").await && has_own_key == knows_secret(&target, "billing").await);
            let is_in_bucket = matches!(place.location, Location::S3 { .. });
            assert!(!is_in_bucket || target.get(".private/mask-key").await.unwrap().is_none());
        })
        .await;
    }
}
