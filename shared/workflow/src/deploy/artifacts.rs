//! The functions' zips and the templates, in a bucket from which CloudFormation fetches them.

use std::collections::BTreeMap;
use std::path::Path;

use driftfold_aws::Session;
use driftfold_model::value::short_digest;
use driftfold_store::{Buckets, StoreError};
use tokio::sync::OnceCell;

use crate::error::Error;
use crate::templates;

const LOCAL_CODE: &str = "../build/lambda/";

/// Each zip's bytes, by its path in the template.
pub struct Zips(BTreeMap<&'static str, Vec<u8>>);

pub(super) struct Artifacts {
    pub buckets: Buckets,
    pub name: String,
    /// Whether this run had to create the bucket.
    is_new: OnceCell<bool>,
}

impl Zips {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut zips = BTreeMap::new();
        for name in templates::HUB.split(LOCAL_CODE).skip(1).filter_map(|rest| rest.split_whitespace().next()) {
            let path = folder.join(name);
            let bytes = std::fs::read(&path).map_err(|error| {
                Error::Deploy(format!(
                    "cannot read {}: {error}; pass --lambda-dir, or run `make build`",
                    path.display()
                ))
            })?;
            zips.insert(name, bytes);
        }
        Ok(Self(zips))
    }

    /// It holds a digest, so a function is updated exactly when its code has changed.
    fn key(name: &str, bytes: &[u8]) -> String {
        format!("{}/{}.zip", name.split('/').next().unwrap_or_default(), short_digest(bytes, 64))
    }

    /// The hub's template, as it is with the zips in this bucket.
    pub(super) fn template(&self, bucket: &str) -> String {
        self.0.iter().fold(templates::HUB.to_owned(), |template, (name, bytes)| {
            template.replace(&format!("{LOCAL_CODE}{name}"), &format!("s3://{bucket}/{}", Self::key(name, bytes)))
        })
    }
}

impl Artifacts {
    pub fn new(session: &Session, account: &str, region: &str, name: Option<&str>) -> Self {
        let name = name.map_or_else(|| format!("driftfold-artifacts-{account}-{region}"), str::to_owned);
        Self { buckets: Buckets::new(session.config(), account, region), name, is_new: OnceCell::new() }
    }

    pub async fn exists(&self) -> Result<bool, Error> {
        let advice = "name one of your own in this region with --artifact-bucket";
        let exists = self.buckets.exists(&self.name).await;
        exists.map_err(|error| match error {
            StoreError::Unreachable { cause, .. } => {
                Error::Deploy(format!("cannot use bucket {} ({cause}); {advice}", self.name))
            }
            error => error.into(),
        })
    }

    async fn put(&self, key: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let create = async || match self.exists().await? {
            true => Ok::<_, Error>(false),
            false => Ok(self.buckets.create(&self.name).await.map(|()| true)?),
        };
        self.is_new.get_or_try_init(create).await?;
        Ok(self.buckets.put_if_missing(&self.name, key, bytes).await?)
    }

    pub async fn upload_zips(&self, zips: &Zips) -> Result<(), Error> {
        for (name, bytes) in &zips.0 {
            self.put(&Zips::key(name, bytes), bytes.clone()).await?;
        }
        Ok(())
    }

    /// Returns its URL. Each is too large to be sent in a call.
    pub async fn upload_template(&self, template: &str) -> Result<String, Error> {
        let key = format!("template/{}.yaml", short_digest(template, 64));
        self.put(&key, template.into()).await?;
        Ok(self.buckets.url(&self.name, &key))
    }

    pub async fn delete_if_new(&self) -> Result<(), Error> {
        match self.is_new.get() {
            Some(true) => Ok(self.buckets.delete(&self.name).await?),
            _ => Ok(()),
        }
    }
}
