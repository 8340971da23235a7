//! Finding a store's mask key, and making one when the first mask is stored.
//!
//! The store holds only the key's id. The key itself is where a copy of the store does not reach.

use std::sync::{Arc, MutexGuard, PoisonError};

use driftfold_catalog::{Catalog, RuleFile};
use driftfold_masking::{MaskKey, SecretTable};
use serde::{Deserialize, Serialize};

use crate::error::StoreError;
use crate::{Backend, Store};

pub(crate) const KEY_RECORD: &str = "mask-key.json";

/// Says which key the store's masks were made with.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct KeyRecord {
    id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    secret_arn: Option<String>,
}

/// What a backend has of the key.
pub(crate) enum Found {
    Secret(Secret),
    Nothing,
    /// Why it cannot be had, in words that stay the same.
    Refused(String),
}

#[derive(Clone)]
pub(crate) struct Secret {
    pub text: String,
    pub arn: Option<String>,
}

pub(crate) struct Masking {
    /// With the key that this process masks with.
    pub catalog: Arc<Catalog>,
    secret: Option<Secret>,
    status: Status,
    /// What was hidden in the old baselines that were read.
    pub learned: SecretTable,
    /// A document was read that is stored with a secret in the clear, or with a mask that has no key.
    pub has_met_exposed: bool,
    pub has_written: bool,
}

#[derive(Clone)]
enum Status {
    /// The key has not been looked for.
    Locked,
    Missing(String),
    /// The store has no key yet, and nothing holds this one.
    New,
    /// The store has no key yet.
    Unrecorded,
    /// With the store's key, which is another than ours if a second process was first to make one.
    Recorded(MaskKey),
}

impl Default for Masking {
    fn default() -> Self {
        let key = MaskKey::missing("");
        Self {
            catalog: Arc::new(Catalog::default().with_key(key.clone())),
            secret: None,
            status: Status::Locked,
            learned: SecretTable::new(key),
            has_met_exposed: false,
            has_written: false,
        }
    }
}

impl Masking {
    fn set(&mut self, key: MaskKey, secret: Option<Secret>, status: Status) {
        (self.catalog, self.learned) = (Arc::new(self.catalog.with_key(key.clone())), SecretTable::new(key));
        (self.secret, self.status) = (secret, status);
    }

    /// The key of what is stored, where that is not the one that this process masks with.
    pub fn other_key(&self) -> Option<&MaskKey> {
        let Status::Recorded(key) = &self.status else { return None };
        Some(key).filter(|key| key.id() != self.catalog.mask_key().id())
    }
}

impl Store {
    pub(crate) fn masking(&self) -> MutexGuard<'_, Masking> {
        self.masking.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn catalog(&self) -> Arc<Catalog> {
        Arc::clone(&self.masking().catalog)
    }

    /// From here on, these rules also mask what is read from the store.
    pub fn use_rules(&self, rule_files: Vec<RuleFile>) -> Arc<Catalog> {
        let mut masking = self.masking();
        masking.catalog = Arc::new(Catalog::with_user_rules(rule_files).with_key(masking.catalog.mask_key().clone()));
        Arc::clone(&masking.catalog)
    }

    /// Why the key is not at hand.
    pub fn key_problem(&self) -> Option<String> {
        if let Status::Missing(problem) = &self.masking().status { Some(problem.clone()) } else { None }
    }

    /// Looks for the key, unless it was found before. It writes nothing, and a key that is missing is no error.
    pub async fn unlock(&self) -> Result<(), StoreError> {
        let variable = std::env::var(MaskKey::VARIABLE).ok().filter(|text| !text.trim().is_empty());
        self.unlock_with(variable).await
    }

    /// As [`Store::unlock`], with this for the variable.
    pub async fn unlock_with(&self, variable: Option<String>) -> Result<(), StoreError> {
        let is_due = || matches!(self.masking().status, Status::Locked | Status::Missing(_));
        if !is_due() {
            return Ok(());
        }
        let (id, found) = match self.key_record().await {
            Ok(record) => {
                let (id, arn) = record.map(|record| (record.id, record.secret_arn)).unzip();
                (id, self.find_secret(arn.flatten(), variable).await?)
            }
            Err(error) if error.lasting_cause().is_some() => {
                (None, Found::Refused(format!("{} may not be read", self.locate(KEY_RECORD))))
            }
            Err(error) => return Err(error),
        };
        let is_new = id.is_none() && matches!(found, Found::Nothing);
        let found = match (found, MaskKey::new_secret().filter(|_| is_new)) {
            (_, Some(text)) => Ok(Secret { text, arn: None }),
            (Found::Secret(secret), None) => Ok(secret),
            (Found::Nothing, None) => Err(format!("it is not in {}", self.secret_place())),
            (Found::Refused(why), None) => Err(why),
        };
        let found = found.and_then(|secret| match MaskKey::from_secret(&secret.text) {
            key if id.as_ref().is_none_or(|id| id == key.id()) => Ok((key, secret)),
            _ => Err(format!("the one at hand is not the one that {} names", self.locate(KEY_RECORD))),
        });
        // Another task may have found it meanwhile.
        if !is_due() {
            return Ok(());
        }
        match found {
            Ok((key, secret)) => {
                let unsaved = if is_new { Status::New } else { Status::Unrecorded };
                self.masking().set(key.clone(), Some(secret), id.map_or(unsaved, |_| Status::Recorded(key)));
            }
            Err(why) => {
                let problem = format!("the mask key is missing, as {why}; set ${} to it", MaskKey::VARIABLE);
                self.masking().set(MaskKey::missing(&id.unwrap_or_default()), None, Status::Missing(problem));
            }
        }
        Ok(())
    }

    /// For a folder the variable comes first. A bucket is shared with the functions, which have only its secret.
    async fn find_secret(&self, arn: Option<String>, variable: Option<String>) -> Result<Found, StoreError> {
        let variable = variable.map(|text| Found::Secret(Secret { text, arn: None }));
        Ok(match (&self.backend, variable) {
            (Backend::Folder(_), Some(variable)) => variable,
            (Backend::Folder(folder), None) => folder.secret()?,
            (Backend::S3(bucket), variable) => match bucket.secret(arn.as_deref()).await? {
                Found::Secret(secret) => Found::Secret(secret),
                absent => variable.unwrap_or(absent),
            },
        })
    }

    fn secret_place(&self) -> String {
        match &self.backend {
            Backend::Folder(folder) => folder.secret_place(),
            Backend::S3(bucket) => bucket.secret_place(),
        }
    }

    async fn key_record(&self) -> Result<Option<KeyRecord>, StoreError> {
        self.get(KEY_RECORD).await?.map(|object| self.parse(KEY_RECORD, &object.bytes)).transpose()
    }

    /// A store that has no key yet takes this one. Returns whether it is the store's key now.
    pub fn adopt_key(&self, key: &MaskKey) -> bool {
        let mut masking = self.masking();
        if matches!(masking.status, Status::New) && masking.catalog.mask_key().id() != key.id() {
            masking.set(MaskKey::missing(key.id()), None, Status::Unrecorded);
        }
        masking.catalog.mask_key().id() == key.id()
    }

    /// As [`Store::adopt_key`], with the key itself where the other store has it.
    pub(crate) fn adopt_key_of(&self, other: &Self) {
        let (key, secret) = (other.catalog().mask_key().clone(), other.masking().secret.clone());
        let mut masking = self.masking();
        if matches!(masking.status, Status::New) {
            let status = if secret.is_some() { Status::New } else { Status::Unrecorded };
            masking.set(key, secret.map(|secret| Secret { arn: None, ..secret }), status);
        }
    }

    /// Keeps the key and records its id, unless that is done. Whatever holds masks is stored only after this.
    pub async fn save_key(&self) -> Result<(), StoreError> {
        let (status, secret) = {
            let masking = self.masking();
            (masking.status.clone(), masking.secret.clone())
        };
        let secret = match (status, secret, &self.backend) {
            (Status::New, Some(secret), Backend::Folder(folder)) => Some(folder.keep_secret(&secret.text)?),
            (Status::New, Some(secret), Backend::S3(bucket)) => Some(bucket.keep_secret(&secret.text).await?),
            (Status::Unrecorded, secret, _) => secret,
            _ => return Ok(()),
        };
        let key = secret.as_ref().map_or(self.catalog().mask_key().clone(), |it| MaskKey::from_secret(&it.text));
        let record = KeyRecord { id: key.id().to_owned(), secret_arn: secret.and_then(|secret| secret.arn) };
        match self.put_as_is(KEY_RECORD, self.encode::<KeyRecord>(KEY_RECORD, &record)?, None).await {
            Err(conflict @ StoreError::Conflict { .. }) => {
                self.key_record().await?.filter(|other| other.id == record.id).ok_or(conflict)?;
            }
            written => written?,
        }
        self.masking().status = Status::Recorded(key);
        Ok(())
    }
}
