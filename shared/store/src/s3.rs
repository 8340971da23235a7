//! The store as a prefix of an S3 bucket.

use std::collections::HashSet;
use std::error::Error;
use std::sync::{PoisonError, RwLock};

use aws_config::{Region, SdkConfig};
use aws_sdk_s3::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_s3::operation::list_objects_v2::ListObjectsV2Output;
use aws_sdk_s3::{Client, types};
use chrono::DateTime;

use crate::error::StoreError;
use crate::mask_key::{Found, Secret};
use crate::secrets_manager::KeySecret;
use crate::{Entries, Listed, Object, Revision};

pub(crate) struct Bucket {
    client: RwLock<Client>,
    name: String,
    /// Empty, or ending in a slash.
    prefix: String,
    key_secret: Box<KeySecret>,
}

impl Bucket {
    pub fn new(config: &SdkConfig, name: String, prefix: &str) -> Self {
        // Any region will do to start with, as S3 answers with the bucket's own.
        let region = config.region().cloned().unwrap_or(Region::from_static("us-east-1"));
        let client = Client::from_conf(aws_sdk_s3::config::Builder::from(config).region(region).build());
        let prefix = if prefix.is_empty() { String::new() } else { format!("{prefix}/") };
        let key_secret = Box::new(KeySecret::new(config, &name, &prefix));
        Self { client: RwLock::new(client), name, prefix, key_secret }
    }

    /// The bucket's own, once a request has been made.
    fn region(&self) -> Option<Region> {
        self.client.read().unwrap_or_else(PoisonError::into_inner).config().region().cloned()
    }

    pub async fn secret(&self, arn: Option<&str>) -> Result<Found, StoreError> {
        Box::pin(self.key_secret.find(arn, self.region())).await
    }

    pub async fn keep_secret(&self, text: &str) -> Result<Secret, StoreError> {
        Box::pin(self.key_secret.keep(text, self.region())).await
    }

    pub fn secret_place(&self) -> String {
        format!("Secrets Manager, under {}", self.key_secret.name)
    }

    pub fn locate(&self, key: &str) -> String {
        format!("s3://{}/{}{key}", self.name, self.prefix)
    }

    /// Sends a request, and again to the bucket's region if S3 says that it is elsewhere.
    async fn send<T, E, F: Future<Output = Result<T, SdkError<E>>>>(
        &self,
        request: impl Fn(Client) -> F,
    ) -> Result<T, SdkError<E>> {
        let client = self.client.read().unwrap_or_else(PoisonError::into_inner).clone();
        let answer = request(client.clone()).await;
        let response = answer.as_ref().err().and_then(SdkError::raw_response);
        let elsewhere = response
            .and_then(|response| response.headers().get("x-amz-bucket-region"))
            .map(|name| Region::new(name.to_owned()));
        let Some(region) = elsewhere.filter(|region| client.config().region() != Some(region)) else { return answer };
        let moved = Client::from_conf(client.config().to_builder().region(region).build());
        *self.client.write().unwrap_or_else(PoisonError::into_inner) = moved.clone();
        request(moved).await
    }

    fn failed(&self, verb: &'static str, key: &str, error: &(dyn Error + 'static)) -> StoreError {
        let root_cause = std::iter::successors(Some(error), |error| (*error).source()).last();
        StoreError::Unreachable {
            verb,
            place: self.locate(key),
            cause: root_cause.map(ToString::to_string).unwrap_or_default(),
        }
    }

    fn refused<E: ProvideErrorMetadata + Error + 'static>(
        &self,
        verb: &'static str,
        key: &str,
        error: &SdkError<E>,
    ) -> StoreError {
        match error.code() {
            None => self.failed(verb, key, error),
            Some(code) => {
                let cause = format!("{code}: {}", error.message().unwrap_or_default());
                StoreError::Unreachable { verb, place: self.locate(key), cause }
            }
        }
    }

    pub async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        let object = match self
            .send(|client| client.get_object().bucket(&self.name).key(format!("{}{key}", self.prefix)).send())
            .await
        {
            Ok(object) => object,
            Err(error) if error.code() == Some("NoSuchKey") => return Ok(None),
            Err(error) => return Err(self.refused("read", key, &error)),
        };
        let body = object.body.collect().await.map_err(|error| self.failed("read", key, &error))?;
        Ok(Some(Object { bytes: body.to_vec(), revision: Revision(object.e_tag.unwrap_or_default()) }))
    }

    pub async fn put(&self, key: &str, bytes: Vec<u8>, expected: Option<&Revision>) -> Result<(), StoreError> {
        let content_type = match key.rsplit('.').next() {
            Some("json") => "application/json",
            Some("html") => "text/html; charset=utf-8",
            _ => "text/plain; charset=utf-8",
        };
        let put = |client: Client| {
            let request = client.put_object().bucket(&self.name).key(format!("{}{key}", self.prefix));
            let request = request.content_type(content_type).body(bytes.clone().into());
            match expected {
                Some(Revision(tag)) => request.if_match(tag).send(),
                None => request.if_none_match("*").send(),
            }
        };
        self.written(key, self.send(put).await)
    }

    pub async fn delete(&self, key: &str, Revision(tag): &Revision) -> Result<(), StoreError> {
        let delete = |client: Client| {
            client.delete_object().bucket(&self.name).key(format!("{}{key}", self.prefix)).if_match(tag).send()
        };
        self.written(key, self.send(delete).await)
    }

    fn written<T, E: ProvideErrorMetadata + Error + 'static>(
        &self,
        key: &str,
        answer: Result<T, SdkError<E>>,
    ) -> Result<(), StoreError> {
        match answer {
            Ok(_) => Ok(()),
            // 412 when it changed, 409 in a race, and 404 when it has gone.
            Err(error)
                if matches!(error.code(), Some("PreconditionFailed" | "ConditionalRequestConflict" | "NoSuchKey")) =>
            {
                Err(StoreError::Conflict { place: self.locate(key) })
            }
            Err(error) => Err(self.refused("write", key, &error)),
        }
    }

    pub async fn exists(&self) -> Result<bool, StoreError> {
        let pages = self.pages("", Some("/")).await?;
        let has_keys = |page: &ListObjectsV2Output| !(page.contents().is_empty() && page.common_prefixes().is_empty());
        Ok(self.prefix.is_empty() || pages.iter().any(has_keys))
    }

    /// At any depth.
    pub async fn objects(&self) -> Result<Vec<types::Object>, StoreError> {
        Ok(self.pages("", None).await?.into_iter().flat_map(|page| page.contents.unwrap_or_default()).collect())
    }

    /// With a delimiter, only what is directly under the start of a key.
    async fn pages(&self, start: &str, delimiter: Option<&str>) -> Result<Vec<ListObjectsV2Output>, StoreError> {
        let folder = start.split('/').next().unwrap_or(start);
        let (mut pages, mut seen, mut token) = (Vec::new(), HashSet::new(), None::<String>);
        loop {
            let list = |client: Client| {
                let request = client.list_objects_v2().bucket(&self.name).prefix(format!("{}{start}", self.prefix));
                request.set_delimiter(delimiter.map(str::to_owned)).set_continuation_token(token.clone()).send()
            };
            let page = self.send(list).await.map_err(|error| self.refused("read", folder, &error))?;
            let (is_whole, is_last) = (is_whole(&page), page.is_truncated == Some(false));
            let next = page.next_continuation_token.clone().filter(|token| !token.is_empty());
            pages.push(page);
            // The SDK's own paging ends quietly at a token that repeats, which would hide the rest.
            token = match next {
                None if is_whole && is_last => return Ok(pages),
                Some(next) if is_whole && seen.insert(next.clone()) => Some(next),
                _ => return Err(self.failed("read", folder, &std::io::Error::other("the listing is not whole"))),
            };
        }
    }

    /// `parent` is empty, or ends in a slash.
    pub async fn entries(&self, parent: &str, start: &str) -> Result<Entries, StoreError> {
        let pages = self.pages(&format!("{parent}{start}"), Some("/")).await?;
        let prefixes = pages.iter().flat_map(ListObjectsV2Output::common_prefixes);
        let folders = prefixes.filter_map(|folder| folder.prefix()?.strip_prefix(&self.prefix)?.strip_suffix('/'));
        let files = pages.iter().flat_map(ListObjectsV2Output::contents).filter_map(|object| {
            // The console makes a folder as an empty object with the folder's name.
            let key = object.key()?.strip_prefix(&self.prefix).filter(|key| *key != parent)?;
            let written_at = object.last_modified().and_then(|time| DateTime::from_timestamp(time.secs(), 0));
            Some(Listed { key: key.to_owned(), written_at: written_at.unwrap_or_default() })
        });
        Ok(Entries { files: files.collect(), folders: folders.map(str::to_owned).collect() })
    }
}

/// The XML parser takes a page that is cut short for a shorter one.
fn is_whole(page: &ListObjectsV2Output) -> bool {
    let count = page.contents().len() + page.common_prefixes().len();
    page.key_count.is_some_and(|said| count as i64 >= said.into()) && page.contents().iter().all(|it| it.size.is_some())
}
