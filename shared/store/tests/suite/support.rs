use aws_config::SdkConfig;
use driftfold_drift::Baseline;
use driftfold_model::StackId;
use driftfold_store::{Location, Store, StoreError};

/// Where a store is, so that it can be opened as each of several processes would.
pub struct Place {
    pub location: Location,
    config: SdkConfig,
}

impl Place {
    pub async fn open(&self) -> Store {
        Store::open(self.location.clone(), async || &self.config).await
    }
}

/// A fresh folder, and a fresh bucket where there is an S3 to make it in.
pub async fn in_each_place(test: impl AsyncFn(&Place)) {
    let folder = tempfile::tempdir().unwrap();
    test(&Place { location: Location::Folder(folder.path().join("store")), config: SdkConfig::builder().build() })
        .await;
    if std::env::var_os("DRIFTFOLD_TEST_S3").is_none() {
        return;
    }
    let endpoint = std::env::var("AWS_ENDPOINT_URL").unwrap_or_default();
    assert!(endpoint.starts_with("http://127.0.0.1:"), "these tests run only against the sandbox");
    let config = aws_config::load_from_env().await;
    let bucket = format!("store-test-{}", fastrand::u64(..));
    aws_sdk_s3::Client::new(&config).create_bucket().bucket(&bucket).send().await.unwrap();
    test(&Place { location: Location::S3 { bucket, prefix: "team/a".into() }, config }).await;
}

pub async fn on_each_backend(test: impl AsyncFn(&Store)) {
    in_each_place(async |place| test(&place.open().await).await).await;
}

pub fn stack(name: &str) -> StackId {
    StackId { name: name.into(), id: "arn".into(), account: "111122223333".into(), region: "eu-west-1".into() }
}

pub fn baseline(name: &str) -> Baseline {
    let (resources, known_properties) = Default::default();
    Baseline { stack: stack(name), resources, known_properties, ..Baseline::default() }
}

pub async fn save(store: &Store, name: &str) -> Result<(), StoreError> {
    store.update(&stack(name), |_| (Some(baseline(name)), ())).await
}

pub async fn bytes(store: &Store, key: &str) -> Vec<u8> {
    store.get(key).await.unwrap().unwrap().bytes
}

/// Without the sandbox the other tests cover only a folder, and this one shows as ignored.
#[tokio::test]
#[ignore = "needs the sandbox; run `make test-rust`"]
async fn in_sandbox_the_suite_covers_s3_too() {
    let places = std::cell::Cell::new(0);
    in_each_place(async |_| places.set(places.get() + 1)).await;
    assert_eq!(places.get(), 2);
}
