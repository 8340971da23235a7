//! What the store holds, and under which keys. `docs/store.md` describes the formats.

use driftfold_drift::catalog::RuleFile;
use driftfold_drift::ignore::{IgnoreError, IgnoreRule};
use driftfold_drift::{Baseline, IgnoreRules, StackId, StackResult, history, text};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Store, StoreError};

const IGNORE_KEY: &str = "ignore.yaml";
const RULES_FOLDER: &str = "rules";
const HISTORY_FOLDER: &str = "history";
const HISTORY_VERSION: u64 = 1;
/// A name from a snapshot could hold anything, such as `../`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// A JSON document of which each stack has one.
pub trait Document: Serialize + DeserializeOwned {
    const FOLDER: &str;
    const FORMAT_VERSION: u64;

    fn key(stack: &StackId) -> String {
        format!("{}/{}.json", Self::FOLDER, stem(stack))
    }

    /// The stack that a key is of.
    fn stack_of(key: &str) -> Option<StackId> {
        let stem = key.strip_prefix(Self::FOLDER)?.strip_prefix('/')?.strip_suffix(".json")?;
        let [name, account, region] = *stem.split('.').collect::<Vec<_>>() else { return None };
        StackId::named(name, account, region)
    }

    fn stack(&self) -> &StackId;
}

fn stem(stack: &StackId) -> String {
    let [name, account, region] =
        [&stack.name, &stack.account, &stack.region].map(|part| utf8_percent_encode(part, ESCAPED));
    format!("{name}.{account}.{region}")
}

impl Document for Baseline {
    const FOLDER: &str = "baselines";
    const FORMAT_VERSION: u64 = 1;

    fn stack(&self) -> &StackId {
        &self.stack
    }
}

impl Document for StackResult {
    const FOLDER: &str = "results";
    const FORMAT_VERSION: u64 = 1;

    fn stack(&self) -> &StackId {
        &self.stack
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Versioned<T> {
    format_version: u64,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    format_version: u64,
}

impl Store {
    pub async fn load<D: Document>(&self, stack: &StackId) -> Result<Option<D>, StoreError> {
        self.get(&D::key(stack)).await?.map(|object| self.decode(stack, &object.bytes)).transpose()
    }

    /// The stacks that have such a document, going by its key alone.
    pub async fn stacks_with<D: Document>(&self) -> Result<Vec<StackId>, StoreError> {
        Ok(self.list(D::FOLDER).await?.iter().filter_map(|key| D::stack_of(key)).collect())
    }

    /// As [`Store::modify`]. A document that is damaged or too new is an error, and `change` never sees it.
    pub async fn update<D: Document, T>(
        &self,
        stack: &StackId,
        change: impl Fn(Option<D>) -> (Option<D>, T),
    ) -> Result<T, StoreError> {
        let key = D::key(stack);
        self.modify(&key, |current| {
            let (next, outcome) = change(current.map(|bytes| self.decode(stack, bytes)).transpose()?);
            Ok((next.map(|content| self.encode(&key, D::FORMAT_VERSION, content)).transpose()?, outcome))
        })
        .await
    }

    /// Returns where the entry is. Keys sort by stack, and then by time.
    pub async fn add_history(&self, entry: &history::Entry) -> Result<String, StoreError> {
        let (time, tie_breaker) = (entry.signature.at.format("%Y%m%dT%H%M%S%3fZ"), fastrand::u32(..));
        let key = format!("{HISTORY_FOLDER}/{}.{time}.{tie_breaker:08x}.json", stem(&entry.stack));
        self.put(&key, self.encode(&key, HISTORY_VERSION, entry)?, None).await?;
        Ok(self.locate(&key))
    }

    /// Every key that is the store's own. A folder or bucket may hold other things beside them.
    pub(crate) async fn document_keys(&self) -> Result<Vec<String>, StoreError> {
        let mut keys = vec![IGNORE_KEY.to_owned()];
        for folder in [Baseline::FOLDER, StackResult::FOLDER, HISTORY_FOLDER, RULES_FOLDER] {
            keys.extend(self.list(folder).await?);
        }
        Ok(keys)
    }

    fn encode(&self, key: &str, format_version: u64, content: impl Serialize) -> Result<Vec<u8>, StoreError> {
        let text = serde_json::to_string_pretty(&Versioned { format_version, content });
        text.map(|text| (text + "\n").into_bytes()).map_err(|error| self.corrupt(key, error))
    }

    fn decode<D: Document>(&self, stack: &StackId, bytes: &[u8]) -> Result<D, StoreError> {
        let key = D::key(stack);
        let text = text::decode(bytes).map_err(|error| self.corrupt(&key, error))?;
        let Header { format_version: found } =
            serde_json::from_str(&text).map_err(|error| self.corrupt(&key, error))?;
        if found > D::FORMAT_VERSION {
            return Err(StoreError::NewerVersion { place: self.locate(&key), found });
        }
        let document: D = serde_json::from_str(&text).map_err(|error| self.corrupt(&key, error))?;
        match document.stack() {
            owner if D::key(owner) == key => Ok(document),
            owner => {
                Err(self.corrupt(&key, format!("it belongs to stack {} in account {}", owner.label(), owner.account)))
            }
        }
    }

    pub(crate) fn corrupt(&self, key: &str, problem: impl ToString) -> StoreError {
        StoreError::Corrupt { place: self.locate(key), problem: problem.to_string() }
    }

    pub async fn ignore_rules(&self) -> Result<IgnoreRules, StoreError> {
        let Some(object) = self.get(IGNORE_KEY).await? else { return Ok(IgnoreRules::default()) };
        IgnoreRules::parse(&self.ignore_file(), &object.bytes).map_err(|error| self.bad_ignore_file(error))
    }

    /// Returns how many of the rules were not there yet.
    pub async fn add_ignore_rules(&self, rules: &[IgnoreRule]) -> Result<usize, StoreError> {
        self.modify(IGNORE_KEY, |current| {
            let current = current.unwrap_or_default();
            let existing = IgnoreRules::parse("", current).map_err(|error| self.bad_ignore_file(error))?;
            let new: Vec<IgnoreRule> =
                rules.iter().filter(|rule| !existing.rules().any(|known| known == *rule)).cloned().collect();
            let text = (!new.is_empty()).then(|| IgnoreRules::append(current, &new)).transpose();
            Ok((text.map_err(|error| self.bad_ignore_file(error))?.map(String::into_bytes), new.len()))
        })
        .await
    }

    pub fn ignore_file(&self) -> String {
        self.locate(IGNORE_KEY)
    }

    fn bad_ignore_file(&self, error: IgnoreError) -> StoreError {
        match error {
            IgnoreError::NewerVersion(found) => StoreError::NewerVersion { place: self.ignore_file(), found },
            problem => self.corrupt(IGNORE_KEY, problem),
        }
    }

    /// The user's own fold rules.
    pub async fn rule_files(&self) -> Result<Vec<RuleFile>, StoreError> {
        let mut files = Vec::new();
        for key in self.list(RULES_FOLDER).await?.iter().filter(|key| key.ends_with(".toml")) {
            let Some(object) = self.get(key).await? else { continue };
            let file = RuleFile::parse(key, &object.bytes);
            files.push(file.map_err(|error| driftfold_drift::catalog::RuleError { file: self.locate(key), ..error })?);
        }
        Ok(files)
    }
}
