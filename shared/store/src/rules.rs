//! What people write by hand: `ignore.yaml`, `routes.yaml` and the rule files.

use driftfold_catalog::{RuleError, RuleFile};
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::{IgnoreError, IgnoreRule};
use driftfold_tracking::routes::Routing;

use crate::Store;
use crate::error::StoreError;

pub const IGNORE_KEY: &str = "ignore.yaml";
pub(crate) const RULES_FOLDER: &str = "rules";

/// In any letter case, and with the `.txt` that an editor adds unasked. A rule that is passed over may leak a secret.
pub(crate) fn is_rule_file(key: &str) -> bool {
    let name = file_name(key).to_lowercase();
    !name.starts_with('.') && name.strip_suffix(".txt").unwrap_or(&name).ends_with(".toml")
}

pub(crate) fn file_name(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

impl Store {
    pub async fn ignore_rules(&self) -> Result<IgnoreRules, StoreError> {
        let Some(object) = self.get(IGNORE_KEY).await? else { return Ok(IgnoreRules::default()) };
        self.parse_ignore_rules(&object.bytes)
    }

    pub fn parse_ignore_rules(&self, bytes: &[u8]) -> Result<IgnoreRules, StoreError> {
        IgnoreRules::parse(&self.ignore_file(), bytes).map_err(|error| self.bad_ignore_file(error))
    }

    /// Returns those of the rules that were not there yet.
    pub async fn add_ignore_rules(&self, rules: &[IgnoreRule]) -> Result<Vec<IgnoreRule>, StoreError> {
        self.modify(IGNORE_KEY, |current| {
            let current = current.unwrap_or_default();
            let existing = IgnoreRules::parse("", current).map_err(|error| self.bad_ignore_file(error))?;
            let new = existing.lacking(rules);
            let text = (!new.is_empty()).then(|| IgnoreRules::append(current, &new)).transpose();
            Ok((text.map_err(|error| self.bad_ignore_file(error))?.map(String::into_bytes), new))
        })
        .await
    }

    pub async fn routing(&self) -> Result<Routing, StoreError> {
        self.get(Routing::KEY).await?.map_or_else(|| Ok(Routing::default()), |object| self.parse_routing(&object.bytes))
    }

    pub fn parse_routing(&self, bytes: &[u8]) -> Result<Routing, StoreError> {
        Routing::parse(bytes).map_err(|error| self.corrupt(Routing::KEY, error))
    }

    pub fn ignore_file(&self) -> String {
        self.locate(IGNORE_KEY)
    }

    fn bad_ignore_file(&self, error: IgnoreError) -> StoreError {
        match error {
            IgnoreError::NewerVersion(found) => StoreError::NewerVersion { place: self.ignore_file(), found },
            IgnoreError::TooLarge | IgnoreError::WouldBeTooLarge(_) => {
                StoreError::OverLimit { place: self.ignore_file(), problem: error.to_string() }
            }
            problem => self.corrupt(IGNORE_KEY, problem),
        }
    }

    /// The user's own fold rules.
    pub async fn rule_files(&self) -> Result<Vec<RuleFile>, StoreError> {
        let mut files = Vec::new();
        for key in self.rule_file_keys().await? {
            let Some(object) = self.get(&key).await? else { continue };
            files.push(self.parse_rule_file(&key, &object.bytes)?);
        }
        Ok(files)
    }

    pub async fn rule_file_keys(&self) -> Result<Vec<String>, StoreError> {
        let mut keys = self.list_all_under(RULES_FOLDER).await?;
        keys.retain(|key| is_rule_file(key));
        Ok(keys)
    }

    pub fn parse_rule_file(&self, key: &str, bytes: &[u8]) -> Result<RuleFile, StoreError> {
        Ok(RuleFile::parse(key, bytes).map_err(|error| RuleError { file: self.locate(key), ..error })?)
    }
}
