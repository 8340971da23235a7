//! Whole buckets of one account and region, for installing and removing driftfold.

use aws_config::SdkConfig;
use aws_sdk_s3::Client;
use aws_sdk_s3::error::{DisplayErrorContext, ProvideErrorMetadata};
use aws_sdk_s3::types::{CreateBucketConfiguration, Delete, ObjectIdentifier};

use crate::error::StoreError;
use crate::secrets_manager::KeySecret;

pub struct Buckets {
    client: Client,
    config: SdkConfig,
    /// Bucket names are global and ours can be guessed, so each call insists on the owner.
    owner: String,
    region: String,
}

fn failed<E: ProvideErrorMetadata + std::error::Error>(
    verb: &'static str,
    bucket: &str,
) -> impl FnOnce(E) -> StoreError {
    let place = format!("bucket {bucket}");
    move |error| {
        let named = error.code().map(|code| format!("{code}: {}", error.message().unwrap_or_default()));
        StoreError::Unreachable { verb, place, cause: named.unwrap_or_else(|| DisplayErrorContext(&error).to_string()) }
    }
}

impl Buckets {
    pub fn new(config: &SdkConfig, owner: &str, region: &str) -> Self {
        let config = config.to_builder().region(aws_config::Region::new(region.to_owned())).build();
        Self { client: Client::new(&config), config, owner: owner.to_owned(), region: region.to_owned() }
    }

    pub async fn exists(&self, name: &str) -> Result<bool, StoreError> {
        match self.client.head_bucket().bucket(name).expected_bucket_owner(&self.owner).send().await {
            Ok(_) => Ok(true),
            Err(error) => match error.raw_response().map(|response| response.status().as_u16()) {
                Some(404) => Ok(false),
                Some(status) => Err(StoreError::Unreachable {
                    verb: "use",
                    place: format!("bucket {name}"),
                    cause: format!("HTTP {status}"),
                }),
                None => Err(failed("use", name)(error)),
            },
        }
    }

    pub async fn create(&self, name: &str) -> Result<(), StoreError> {
        // S3 refuses this one region as a location constraint.
        let location = (self.region != "us-east-1")
            .then(|| CreateBucketConfiguration::builder().location_constraint(self.region.as_str().into()).build());
        let request = self.client.create_bucket().bucket(name).set_create_bucket_configuration(location);
        request.send().await.map(drop).map_err(failed("create", name))
    }

    /// The key must follow from the content.
    pub async fn put_if_missing(&self, name: &str, key: &str, bytes: Vec<u8>) -> Result<(), StoreError> {
        if self.client.head_object().bucket(name).key(key).expected_bucket_owner(&self.owner).send().await.is_ok() {
            return Ok(());
        }
        let request = self.client.put_object().bucket(name).key(key).expected_bucket_owner(&self.owner);
        request.body(bytes.into()).send().await.map(drop).map_err(failed("write to", name))
    }

    /// As CloudFormation takes it.
    pub fn url(&self, name: &str, key: &str) -> String {
        let on_aws =
            || format!("https://s3.{}.{}", self.region, driftfold_model::Partition::of(&self.region).url_suffix);
        format!(
            "{}/{name}/{key}",
            self.config.endpoint_url().map_or_else(on_aws, |url| url.trim_end_matches('/').to_owned())
        )
    }

    pub async fn named_like(&self, start: &str) -> Result<Vec<String>, StoreError> {
        let listed = self.client.list_buckets().prefix(start).send().await.map_err(failed("list", start))?;
        Ok(listed.buckets.into_iter().flatten().filter_map(|it| it.name).filter(|it| it.starts_with(start)).collect())
    }

    /// With every version of every object.
    pub async fn delete(&self, name: &str) -> Result<(), StoreError> {
        loop {
            let request = self.client.list_object_versions().bucket(name).expected_bucket_owner(&self.owner);
            let page = request.send().await.map_err(failed("list", name))?;
            let versions = page.versions().iter().map(|it| (it.key.clone(), it.version_id.clone()));
            let all = versions.chain(page.delete_markers().iter().map(|it| (it.key.clone(), it.version_id.clone())));
            let objects =
                all.filter_map(|(key, id)| ObjectIdentifier::builder().set_key(key).set_version_id(id).build().ok());
            let batch = Delete::builder().set_objects(Some(objects.collect())).build();
            let Some(batch) = batch.ok().filter(|batch| !batch.objects.is_empty()) else { break };
            let request = self.client.delete_objects().bucket(name).expected_bucket_owner(&self.owner).delete(batch);
            if let Some(error) = request.send().await.map_err(failed("empty", name))?.errors().first() {
                let cause = format!("{}: {}", error.code().unwrap_or_default(), error.message().unwrap_or_default());
                return Err(StoreError::Unreachable { verb: "empty", place: format!("bucket {name}"), cause });
            }
        }
        let request = self.client.delete_bucket().bucket(name).expected_bucket_owner(&self.owner);
        request.send().await.map(drop).map_err(failed("delete", name))
    }

    /// Secrets Manager can restore it for 30 days.
    pub async fn delete_mask_key(&self, bucket: &str) -> Result<(), StoreError> {
        KeySecret::new(&self.config, bucket, "").delete().await
    }
}
