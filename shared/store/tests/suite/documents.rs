//! Reading, writing and listing.

use chrono::DateTime;
use driftfold_drift::Baseline;
use driftfold_model::{Attribution, StackId};
use driftfold_store::{Document, Location, Store, StoreError};
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::ignore::IgnoreRule;
use futures::TryStreamExt;
use futures::future::try_join_all;

use crate::support::{baseline, bytes, on_each_backend, save, stack};

#[tokio::test]
async fn a_document_is_stored_with_its_version_under_its_stacks_key() {
    on_each_backend(async |store| {
        assert_eq!(store.load::<Baseline>(&stack("shop")).await.unwrap(), None);
        save(store, "shop").await.unwrap();
        assert_eq!(store.load(&stack("shop")).await.unwrap(), Some(baseline("shop")));
        let stored = bytes(store, "baselines/shop.111122223333.eu-west-1.json").await;
        assert!(stored.starts_with(b"{\n  \"formatVersion\": 2,"));
    })
    .await;
}

#[tokio::test]
async fn a_write_needs_the_revision_that_is_there() {
    on_each_backend(async |store| {
        let is_conflict = |outcome| matches!(outcome, Err(StoreError::Conflict { .. }));
        store.put("key", b"one".to_vec(), None).await.unwrap();
        let first = store.get("key").await.unwrap().unwrap().revision;
        assert!(is_conflict(store.put("key", b"again".to_vec(), None).await));
        store.put("key", b"two".to_vec(), Some(&first)).await.unwrap();
        assert!(is_conflict(store.put("key", b"stale".to_vec(), Some(&first)).await));
        assert!(is_conflict(store.put("gone", b"stale".to_vec(), Some(&first)).await));
        assert_eq!(bytes(store, "key").await, b"two");
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn writers_that_race_lose_nothing() {
    on_each_backend(async |store| {
        let add = |n: usize| async move {
            let rule: IgnoreRule = serde_json::from_value(serde_json::json!({ "path": format!("Queue{n}") })).unwrap();
            store.add_ignore_rules(&[rule]).await
        };
        // Threads, since a folder's reads and writes never yield.
        let runtime = tokio::runtime::Handle::current();
        let race = || {
            std::thread::scope(|scope| {
                for first in [0, 4] {
                    let runtime = &runtime;
                    scope.spawn(move || runtime.block_on(try_join_all((first..first + 4).map(add))).unwrap());
                }
            });
        };
        tokio::task::block_in_place(race);
        assert_eq!(store.ignore_rules().await.unwrap().rules().count(), 8);
    })
    .await;
}

#[tokio::test]
async fn a_newer_or_damaged_document_is_refused_by_name_and_left_alone() {
    on_each_backend(async |store| {
        let another_stacks = serde_json::json!({
            "formatVersion": 1, "stack": stack("other"), "recordedAt": "2026-01-01T00:00:00Z",
            "resources": {}, "knownProperties": {},
        });
        for (name, content, problem) in [
            ("newer", r#"{"formatVersion": 3}"#.to_owned(), "upgrade driftfold"),
            ("cut", "{\n  \"formatVersion\": 1,\n  \"sta".to_owned(), "line 3"),
            ("empty", String::new(), "damaged"),
            ("unversioned", "{}".to_owned(), "formatVersion"),
            ("copied", another_stacks.to_string(), "belongs to stack other"),
        ] {
            let key = Baseline::key(stack(name));
            store.put(&key, content.clone().into_bytes(), None).await.unwrap();
            for error in [store.load::<Baseline>(&stack(name)).await.unwrap_err(), save(store, name).await.unwrap_err()]
            {
                let error = error.to_string();
                assert!(error.contains(&store.locate(&key)) && error.contains(problem), "{error}");
            }
            assert_eq!(bytes(store, &key).await, content.as_bytes());
        }
    })
    .await;
}

#[tokio::test]
async fn a_name_cannot_lead_out_of_its_folder() {
    on_each_backend(async |store| {
        save(store, "../../escape").await.unwrap();
        assert_eq!(store.list("baselines").await.unwrap().len(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_listing_has_that_folders_own_files_in_order() {
    on_each_backend(async |store| {
        assert!(store.list("rules").await.unwrap().is_empty());
        for key in ["rules/b.toml", "rules/a.toml", "rules/deeper/c.toml", "rules-old/d.toml"] {
            store.put(key, Vec::new(), None).await.unwrap();
        }
        assert_eq!(store.list("rules").await.unwrap(), ["rules/a.toml", "rules/b.toml"]);
    })
    .await;
}

#[tokio::test]
async fn the_stacks_with_a_document_are_known_by_their_keys_alone() {
    on_each_backend(async |store| {
        save(store, "shop").await.unwrap();
        for stray in ["baselines/README.md", "baselines/shop.json", "results/other.111122223333.eu-west-1.json"] {
            store.put(stray, Vec::new(), None).await.unwrap();
        }
        let found = store.stacks_with::<Baseline>().await.unwrap();
        assert_eq!(found, [StackId::named("shop", "111122223333", "eu-west-1").unwrap()]);
    })
    .await;
}

#[test]
fn a_location_is_a_folder_or_a_bucket() {
    let s3 = |bucket: &str, prefix: &str| Ok(Location::S3 { bucket: bucket.into(), prefix: prefix.into() });
    assert_eq!("s3://b".parse(), s3("b", ""));
    assert_eq!("s3://b/p/q/".parse(), s3("b", "p/q"));
    assert_eq!("a/b".parse(), Ok(Location::Folder("a/b".into())));
    assert_eq!("~/a".parse(), Ok(Location::Folder(std::env::home_dir().unwrap().join("a"))));
    assert_eq!("./~a".parse(), Ok(Location::Folder("./~a".into())));
    ["", "s3://", "gs://b", "~dana/a", "$HOME/a", "a ", "\"a\"", "arn:aws:s3:::b"]
        .iter()
        .for_each(|text| assert!(text.parse::<Location>().is_err(), "{text}"));
}

#[tokio::test]
async fn a_delete_needs_the_revision_that_is_there() {
    on_each_backend(async |store| {
        store.put("key", b"one".to_vec(), None).await.unwrap();
        let first = store.get("key").await.unwrap().unwrap().revision;
        store.put("key", b"two".to_vec(), Some(&first)).await.unwrap();
        assert!(matches!(store.delete("key", &first).await, Err(StoreError::Conflict { .. })));
        store.delete("key", &store.get("key").await.unwrap().unwrap().revision).await.unwrap();
        assert!(store.get("key").await.unwrap().is_none());
    })
    .await;
}

#[tokio::test]
async fn history_comes_newest_first_and_an_entry_is_there_once() {
    on_each_backend(async |store| {
        for (name, second) in [("shop", 1), ("shop-api", 3), ("billing", 4), ("shop", 2), ("shop", 2)] {
            let attribution =
                Attribution { at: DateTime::from_timestamp(second, 0).unwrap(), ..Attribution::default() };
            let entry = Entry {
                target: stack(name).into(),
                attribution,
                event: Event::Archive { baseline: None, checks: Default::default() },
            };
            store.add_history(&entry).await.unwrap();
        }
        let entries: Vec<Entry> = store.history("shop", |_| true, ..).await.unwrap().try_collect().await.unwrap();
        assert_eq!(entries.iter().map(|entry| entry.attribution.at.timestamp()).collect::<Vec<_>>(), [3, 2, 1]);
    })
    .await;
}

async fn put_all(store: &Store, keys: &[&str], content: &str) {
    for key in keys {
        store.put(key, content.into(), None).await.unwrap();
    }
}

const A_RULE: &str = "[\"AWS::SQS::Queue\".properties]\nDelaySeconds = { default = 5 }\n";

#[tokio::test]
async fn a_store_exists_once_it_holds_something() {
    on_each_backend(async |store| {
        assert!(!store.exists().await.unwrap());
        save(store, "shop").await.unwrap();
        assert!(store.exists().await.unwrap());
    })
    .await;
    assert!(Store::folder(tempfile::tempdir().unwrap().path().into()).exists().await.unwrap());
}

#[tokio::test]
async fn a_rule_file_is_used_and_copied_in_any_letter_case_and_subfolder() {
    on_each_backend(async |store| {
        let keys = ["rules/A.TOML", "rules/b.toml.txt", "rules/team/a/c.toml"];
        put_all(store, &keys, A_RULE).await;
        assert_eq!((store.rule_files().await.unwrap().len(), store.strays().await.unwrap()), (3, vec![]));
        let target = tempfile::tempdir().unwrap();
        assert_eq!(store.copy_to(&Store::folder(target.path().into()), false).await.unwrap().written, keys);
    })
    .await;
}

#[tokio::test]
async fn a_file_under_a_near_name_is_named_and_an_unrelated_one_is_not() {
    let strays = [
        "ignore.yml",
        "Ignore.YAML",
        "ignore.yaml.txt",
        "ingore.yaml",
        ".ignore.yaml",
        "ignore",
        "masks.toml",
        "shop.111122223333.eu-west-1.json",
        "rule/",
        "Baselines/",
        "rules/masks.tml",
        "rules/.masks.toml",
        "rules/ignore.yaml",
        "rules/gone.toml.bak",
        "baselines/shop.json",
        "baselines/shop.111122223333.eu-west-1.JSON",
        "baselines/shop.111122223333.eu-west-1 (1).json",
        "baselines/shop.eu-west-1.111122223333.json",
        "baselines/prod/shop.111122223333.eu-west-1.json",
    ];
    for stray in strays {
        on_each_backend(async |store| {
            let others = ["Cargo.toml", ".gitignore", "roles/a", "rules/README.md", "rules/a.toml", "rules/a.toml~"];
            put_all(store, &others, "").await;
            save(store, "billing").await.unwrap();
            put_all(store, &[&if stray.ends_with('/') { format!("{stray}a") } else { stray.to_owned() }], A_RULE).await;
            let named = store.strays().await.unwrap();
            assert!(matches!(&named[..], [only] if only.starts_with(&store.locate(stray))), "{stray}: {named:?}");
        })
        .await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_dangling_link_is_an_error_and_is_left_alone() {
    let baseline_key = Baseline::key(stack("shop"));
    for link in ["", "baselines", &baseline_key, "ignore.yaml", "rules", "rules/a.toml"] {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("store");
        let path = if link.is_empty() { root.clone() } else { root.join(link) };
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("not-mounted", &path).unwrap();
        let store = Store::folder(root);
        let read_all = async {
            store.rule_files().await?;
            store.ignore_rules().await?;
            save(&store, "shop").await
        };
        let error = read_all.await.unwrap_err().to_string();
        assert!(error.contains("is a link to not-mounted") && path.is_symlink(), "{link}: {error}");
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Note {
    value: serde_json::Value,
    share: f64,
}

impl driftfold_store::State for Note {
    const FOLDER: &str = "notes";
}

#[tokio::test]
async fn a_document_is_written_only_if_it_can_be_read_again() {
    let nested =
        |levels| Note { value: (0..levels).fold(serde_json::Value::Null, |inner, _| vec![inner].into()), share: 0.5 };
    on_each_backend(async |store| {
        let write = async |note: Note| store.update_state("note", |stored: &mut Note| *stored = note.clone()).await;
        write(nested(300)).await.unwrap();
        for unreadable in [nested(330), Note { share: f64::NAN, ..Note::default() }] {
            assert!(matches!(write(unreadable).await, Err(StoreError::Unstorable { .. })));
        }
        assert_eq!(store.state::<Note>("note").await.unwrap(), nested(300));
    })
    .await;
}
