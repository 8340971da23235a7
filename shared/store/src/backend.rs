//! A bucket in which Terraform's S3 backend keeps its states. It is only ever read.

use aws_config::SdkConfig;
use driftfold_terraform::MAX_STATE_BYTES;

use crate::Object;
use crate::error::StoreError;
use crate::s3::Bucket;

pub struct StateBucket(Bucket);

pub struct StateObject {
    pub key: String,
    pub etag: String,
    pub is_too_large: bool,
}

impl StateBucket {
    pub fn new(config: &SdkConfig, name: &str) -> Self {
        Self(Bucket::new(config, name.to_owned(), ""))
    }

    /// At any depth.
    pub async fn list(&self) -> Result<Vec<StateObject>, StoreError> {
        let listed = self.0.objects().await?.into_iter().filter_map(|object| {
            let is_too_large = object.size.is_some_and(|size| size > MAX_STATE_BYTES as i64);
            Some(StateObject { key: object.key?, etag: object.e_tag.unwrap_or_default(), is_too_large })
        });
        Ok(listed.collect())
    }

    /// With its ETag.
    pub async fn get(&self, key: &str) -> Result<Option<(Vec<u8>, String)>, StoreError> {
        Ok(self.0.get(key).await?.map(|Object { bytes, revision }| (bytes, revision.0)))
    }
}
