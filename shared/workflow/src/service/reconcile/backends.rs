//! Keeps one upload for each state in the backend buckets, so that nobody has to upload after an apply.

use std::collections::{BTreeMap, HashMap};

use chrono::Utc;
use driftfold_store::{StateBucket, StateObject, Store, StoreError};
use driftfold_terraform::{Projection, StateError, StateObjectRef, Upload, Uploads, parse};
use serde_json::Value;

use crate::error::Error;
use crate::select::matches;
use crate::service::SIGNER;
use crate::service::account::TERRAFORM;
use crate::service::hub::Hub;
use crate::service::settings::SettingSource;

pub(super) struct Backends {
    buckets: BTreeMap<String, StateBucket>,
    key_globs: Vec<String>,
}

/// One object, or with an empty key the listing of a bucket.
struct Fetch<'a> {
    store: &'a Store,
    upload: Upload,
    previous: Option<&'a Upload>,
}

impl Backends {
    pub fn new(hub: &Hub, settings: &SettingSource) -> Self {
        let bucket = |name: String| (name.clone(), StateBucket::new(hub.session.config(), &name));
        Self {
            buckets: settings.list("StateBuckets").into_iter().map(bucket).collect(),
            key_globs: settings.list("StateKeys"),
        }
    }

    fn is_a_state(&self, bucket: &str, key: &str) -> bool {
        self.buckets.contains_key(bucket) && self.key_globs.iter().any(|glob| matches(glob, key))
    }

    /// AWS does not say whether this event encodes its key, so both readings are tried.
    pub fn is_about_a_state(&self, event: &Value) -> bool {
        let (bucket, key) = (&event["detail"]["bucket"]["name"], &event["detail"]["object"]["key"]);
        let (bucket, key) = (bucket.as_str().unwrap_or_default(), key.as_str().unwrap_or_default());
        let spaced = key.replace('+', " ");
        self.is_a_state(bucket, key)
            || self.is_a_state(bucket, &percent_encoding::percent_decode_str(&spaced).decode_utf8_lossy())
    }

    /// Returns the uploads that were added, replaced or removed. A passing fault is an error, so that it is tried again.
    pub async fn refresh(&self, hub: &Hub) -> Result<Vec<Upload>, Error> {
        let (store, started) = (&hub.store, Utc::now());
        let before = store.uploads().await?;
        let mut known: HashMap<(&str, &str), &Upload> =
            before.current().filter_map(|it| it.source.as_ref().map(|at| ((&*at.bucket, &*at.key), it))).collect();
        let mut gone = Vec::new();
        for (name, bucket) in &self.buckets {
            let mut objects = match bucket.list().await {
                Ok(objects) => objects,
                Err(error) => {
                    Fetch::new(store, name, "", known.get(&(name.as_str(), "")).copied()).failed(error).await?;
                    known.retain(|(of, _), _| of != name);
                    continue;
                }
            };
            objects.retain(|object| self.is_a_state(name, &object.key));
            let mut here: HashMap<&str, &Upload> =
                known.extract_if(|(of, _), _| of == name).map(|((_, key), it)| (key, it)).collect();
            for object in &objects {
                let previous = here.remove(object.key.as_str());
                if previous.and_then(|it| it.source.as_ref()?.etag.as_ref()) != Some(&object.etag) {
                    Fetch::new(store, name, &object.key, previous).read(bucket, object).await?;
                }
            }
            gone.extend(here.into_values());
        }
        // What is left is of a bucket that is no longer configured.
        gone.extend(known.into_values());
        let is_gone =
            |it: &Upload| it.source.is_some() && it.uploaded_at < started && gone.iter().any(|of| of.label == it.label);
        if !gone.is_empty() {
            store.remove_uploads(is_gone).await?;
        }
        let after = store.uploads().await?;
        Ok(only_in(&before, &after).chain(only_in(&after, &before)).cloned().collect())
    }
}

/// A state that cannot be read is lost coverage. This comes after the work, which a failing topic must not hold up.
pub(super) async fn announce_unreadable(hub: &Hub, holder: &str) -> Result<(), Error> {
    let uploads = hub.store.uploads().await?;
    let problem = uploads.current().find_map(|it| Some(format!("{}: {}", it.label, it.problem.as_ref()?)));
    let note = hub.note(&hub.settings.home.account, holder, |account| match &problem {
        Some(cause) => account.lose(TERRAFORM, cause),
        None => account.regain(TERRAFORM),
    });
    note.await
}

fn only_in<'u>(here: &'u Uploads, there: &'u Uploads) -> impl Iterator<Item = &'u Upload> {
    let others: std::collections::HashSet<&String> = there.current().map(|upload| &upload.id).collect();
    here.current().filter(move |upload| !others.contains(&upload.id))
}

impl<'a> Fetch<'a> {
    /// The upload has the time at which its fetch began, so that a slow one cannot replace a later state.
    fn new(store: &'a Store, bucket: &str, key: &str, previous: Option<&'a Upload>) -> Self {
        let upload = Upload {
            id: format!("{:012x}", fastrand::u64(..1 << 48)),
            label: format!("s3://{bucket}/{key}"),
            uploaded_at: Utc::now(),
            uploaded_by: SIGNER.to_owned(),
            source: Some(StateObjectRef { bucket: bucket.to_owned(), key: key.to_owned(), etag: None }),
            ..Upload::default()
        };
        Self { store, upload, previous }
    }

    async fn read(mut self, bucket: &StateBucket, object: &StateObject) -> Result<(), Error> {
        let (parsed, etag) = match object.is_too_large {
            true => (Err(StateError::TooLarge), object.etag.clone()),
            false => match bucket.get(&object.key).await {
                Ok(Some((bytes, etag))) => (parse(&bytes, &self.store.catalog()), etag),
                // The event of its deletion follows.
                Ok(None) => return Ok(()),
                Err(error) => return self.failed(error).await,
            },
        };
        self.upload.source.iter_mut().for_each(|source| source.etag = Some(etag.clone()));
        match parsed {
            Ok(projection) => self.store.add_upload(&self.upload.of(&projection), &projection).await.map(drop)?,
            Err(error) => self.unreadable(error.to_string()).await?,
        }
        Ok(())
    }

    async fn failed(self, error: StoreError) -> Result<(), Error> {
        match error.lasting_cause() {
            Some(cause) if self.previous.is_some_and(|previous| previous.problem.as_deref() == Some(cause)) => Ok(()),
            Some(cause) => self.unreadable(cause.to_owned()).await,
            None => Err(error.into()),
        }
    }

    /// It is taken to be about the accounts that it was about before.
    async fn unreadable(self, problem: String) -> Result<(), Error> {
        tracing::error!(state = self.upload.label, problem, "cannot read a state");
        let accounts = self.previous.map(|previous| previous.accounts.clone()).unwrap_or_default();
        let upload = Upload { problem: Some(problem), accounts, ..self.upload };
        Ok(self.store.add_upload(&upload, &Projection::default()).await.map(drop)?)
    }
}
