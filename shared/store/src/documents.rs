//! What the store holds, and under which keys. `docs/store.md` describes the formats.

use driftfold_drift::Baseline;
use driftfold_masking::MaskKey;
use driftfold_model::{Source, StackId, Target};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::StoreError;
use crate::keys::{IGNORE_KEY, RULES_FOLDER, file_name};
use crate::{Revision, Store};

pub(crate) const HISTORY_FOLDER: &str = "history";
pub(crate) const ARCHIVE_FOLDER: &str = "archive";
pub(crate) const INVENTORY_FOLDER: &str = "inventory";
pub(crate) const UNMANAGED_FOLDER: &str = "unmanaged";
pub(crate) const TERRAFORM_FOLDER: &str = "terraform";

/// What the service keeps, and would not make again.
const SERVICE_FOLDERS: [&str; 6] = ["results", "reconciled", "scans", "ownership", "accounts", UNMANAGED_FOLDER];
/// A name from a snapshot could hold anything, such as `../`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// A JSON document of which each target has one.
pub trait Document: Serialize + DeserializeOwned {
    /// That of a stack's document.
    const FOLDER: &str;

    fn folder(_: Source) -> &'static str {
        Self::FOLDER
    }

    fn key(target: impl Into<Target>) -> String {
        let target = target.into();
        format!("{}/{}.json", Self::folder(target.source), stem(&target))
    }

    /// The stack that a key is of.
    fn stack_of(key: &str) -> Option<StackId> {
        let [name, account, region] = stem_parts(key, Self::FOLDER)?;
        StackId::named(name, account, region)
    }

    fn target(&self) -> Target;

    /// For a kind that holds decisions: what it is worth when its masks have another key. It is never overwritten then.
    const UNDER_ANOTHER_KEY: Option<fn(Self) -> Self> = None;
}

/// A JSON document that goes by some other name, such as an account's. It starts as its default.
pub trait State: Serialize + DeserializeOwned + Default + Clone + PartialEq {
    const FOLDER: &str;

    fn key(name: &str) -> String {
        format!("{}/{}.json", Self::FOLDER, escaped(name))
    }
}

pub(crate) fn escaped(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

pub(crate) fn stem(target: &Target) -> String {
    [&target.name, &target.account, &target.region].map(|part| escaped(part)).join(".")
}

/// The name, account and region in a key.
fn stem_parts<'k>(key: &'k str, folder: &str) -> Option<[&'k str; 3]> {
    let stem = key.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".json")?;
    stem.split('.').collect::<Vec<_>>().try_into().ok()
}

impl Document for Baseline {
    const FOLDER: &str = "baselines";
    const UNDER_ANOTHER_KEY: Option<fn(Self) -> Self> = Some(Self::under_another_key);

    fn target(&self) -> Target {
        Target::from(&self.stack)
    }
}

impl Store {
    pub async fn load<D: Document>(&self, target: impl Into<Target>) -> Result<Option<D>, StoreError> {
        Ok(self.load_revision(target).await?.map(|(document, _)| document))
    }

    /// The stacks that have such a document, going by its key alone.
    pub async fn stacks_with<D: Document>(&self) -> Result<Vec<StackId>, StoreError> {
        Ok(self.list(D::FOLDER).await?.iter().filter_map(|key| D::stack_of(key)).collect())
    }

    /// The same, for the targets of any source.
    pub async fn targets_with<D: Document>(&self, source: Source) -> Result<Vec<Target>, StoreError> {
        if source == Source::Stack {
            return Ok(self.stacks_with::<D>().await?.into_iter().map(Target::from).collect());
        }
        let listed = self.list_starting(D::folder(source), &format!("{}.", source.name())).await?;
        let stems = listed.iter().filter_map(|listed| stem_parts(&listed.key, D::folder(source)));
        Ok(stems.map(|[_, account, region]| Target::new(source, account, region)).collect())
    }

    /// As [`Store::modify`]. A document that is damaged or too new is an error, and `change` never sees it.
    pub async fn update<D: Document, T>(
        &self,
        target: impl Into<Target>,
        change: impl Fn(Option<D>) -> (Option<D>, T),
    ) -> Result<T, StoreError> {
        let key = D::key(target);
        self.modify(&key, |current| {
            let (next, outcome) = change(current.map(|bytes| self.decode(&key, bytes)).transpose()?);
            if let Some(bytes) = current.filter(|_| next.is_some() && D::UNDER_ANOTHER_KEY.is_some())
                && self.has_foreign_masks(&key, bytes)?
            {
                let problem =
                    format!("its masks have another key; set ${} to that, or delete the file", MaskKey::VARIABLE);
                return Err(StoreError::MaskKey { place: self.locate(&key), problem });
            }
            Ok((next.map(|content| self.encode::<D>(&key, content)).transpose()?, outcome))
        })
        .await
    }

    /// Deletes the document unless `is_due` refuses it. One that changes meanwhile is a conflict.
    pub async fn remove<D: Document>(
        &self,
        target: impl Into<Target>,
        is_due: impl Fn(&D) -> bool,
    ) -> Result<(), StoreError> {
        match self.load_revision::<D>(target).await? {
            Some((document, revision)) if is_due(&document) => self.delete(&D::key(document.target()), &revision).await,
            _ => Ok(()),
        }
    }

    /// Returns whether the document was still at that revision.
    pub async fn replace<D: Document>(&self, document: D, revision: &Revision) -> Result<bool, StoreError> {
        let key = D::key(document.target());
        match self.put(&key, self.encode::<D>(&key, document)?, Some(revision)).await {
            Err(StoreError::Conflict { .. }) => Ok(false),
            written => written.map(|()| true),
        }
    }

    pub async fn load_revision<D: Document>(
        &self,
        target: impl Into<Target>,
    ) -> Result<Option<(D, Revision)>, StoreError> {
        let key = D::key(target);
        let Some(object) = self.get(&key).await? else { return Ok(None) };
        Ok(Some((self.decode(&key, &object.bytes)?, object.revision)))
    }

    pub async fn state<S: State>(&self, name: &str) -> Result<S, StoreError> {
        let key = S::key(name);
        let stored = self.get(&key).await?.map(|object| self.parse(&key, &object.bytes));
        Ok(stored.transpose()?.unwrap_or_default())
    }

    /// The names of the documents of that kind.
    pub async fn state_names<S: State>(&self) -> Result<Vec<String>, StoreError> {
        let name =
            |key: &String| Some(key.strip_prefix(S::FOLDER)?.strip_prefix('/')?.strip_suffix(".json")?.to_owned());
        Ok(self.list(S::FOLDER).await?.iter().filter_map(name).collect())
    }

    /// As [`Store::update`]. Nothing is written unless `change` has changed something.
    pub async fn update_state<S: State, T>(&self, name: &str, change: impl Fn(&mut S) -> T) -> Result<T, StoreError> {
        let key = S::key(name);
        self.modify(&key, |current| {
            let before: S = current.map(|bytes| self.parse(&key, bytes)).transpose()?.unwrap_or_default();
            let mut after = before.clone();
            let outcome = change(&mut after);
            Ok(((after != before).then(|| self.encode::<S>(&key, after)).transpose()?, outcome))
        })
        .await
    }

    /// Every key that is the store's own. A folder or bucket may hold other things beside them.
    pub(crate) async fn document_keys(&self) -> Result<Vec<String>, StoreError> {
        let mut keys = vec![IGNORE_KEY.to_owned(), driftfold_tracking::routes::Routing::KEY.to_owned()];
        keys.extend(
            self.list_all_under(RULES_FOLDER).await?.into_iter().filter(|key| !file_name(key).starts_with('.')),
        );
        keys.extend(self.team_ignore_keys().await?);
        for folder in [Baseline::FOLDER, HISTORY_FOLDER, ARCHIVE_FOLDER, TERRAFORM_FOLDER, INVENTORY_FOLDER]
            .into_iter()
            .chain(SERVICE_FOLDERS)
        {
            keys.extend(self.list(folder).await?);
        }
        Ok(keys)
    }

    fn decode<D: Document>(&self, key: &str, bytes: &[u8]) -> Result<D, StoreError> {
        let document: D = self.parse(key, bytes)?;
        let owner = document.target();
        if D::key(&owner) != key {
            return Err(
                self.corrupt(key, format!("it belongs to stack {} in account {}", owner.label(), owner.account))
            );
        }
        match D::UNDER_ANOTHER_KEY {
            Some(without_masks) if self.has_foreign_masks(key, bytes)? => Ok(without_masks(document)),
            _ => Ok(document),
        }
    }

    pub(crate) fn corrupt(&self, key: &str, problem: impl ToString) -> StoreError {
        StoreError::Corrupt { place: self.locate(key), problem: problem.to_string() }
    }
}
