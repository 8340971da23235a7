//! What people write by hand: `ignore.yaml`, `routes.yaml` and the rule files.

use std::collections::BTreeMap;

use driftfold_catalog::{RuleError, RuleFile};
use driftfold_model::is_account;
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::{IgnoreError, IgnoreRule};
use driftfold_tracking::routes::Routing;
use futures::future::try_join_all;

use crate::error::StoreError;
use crate::keys::{IGNORE_KEY, RULES_FOLDER, file_name};
use crate::{Store, team_key};

/// In any letter case, and with the `.txt` that an editor adds unasked. A rule that is passed over may leak a secret.
pub(crate) fn is_rule_file(key: &str) -> bool {
    let name = file_name(key).to_lowercase();
    !name.starts_with('.') && name.strip_suffix(".txt").unwrap_or(&name).ends_with(".toml")
}

impl Store {
    /// Those of `ignore.yaml`, and then the teams'.
    pub async fn ignore_rules(&self) -> Result<IgnoreRules, StoreError> {
        let (mut rules, keys) = tokio::try_join!(self.ignore_rules_in(IGNORE_KEY), self.team_ignore_keys())?;
        try_join_all(keys.iter().map(|key| self.ignore_rules_in(key)))
            .await?
            .into_iter()
            .for_each(|more| rules.add(more));
        Ok(rules)
    }

    async fn ignore_rules_in(&self, key: &str) -> Result<IgnoreRules, StoreError> {
        let Some(object) = self.get(key).await? else { return Ok(IgnoreRules::default()) };
        self.parse_ignore_rules(key, &object.bytes)
    }

    pub fn parse_ignore_rules(&self, key: &str, bytes: &[u8]) -> Result<IgnoreRules, StoreError> {
        self.confined(
            key,
            IgnoreRules::parse(&self.locate(key), bytes).map_err(|error| self.bad_ignore_file(key, error))?,
        )
    }

    /// Returns those of the rules that were not there yet.
    pub async fn add_ignore_rules(&self, rules: &[IgnoreRule]) -> Result<Vec<IgnoreRule>, StoreError> {
        let (mut by_key, mut added) = (BTreeMap::<String, Vec<IgnoreRule>>::new(), Vec::new());
        rules.iter().for_each(|rule| by_key.entry(self.ignore_key_for(rule)).or_default().push(rule.clone()));
        for (key, rules) in &by_key {
            let append = self.modify(key, |current| {
                let current = current.unwrap_or_default();
                let new = self.parse_ignore_rules(key, current)?.lacking(rules);
                let text = (!new.is_empty()).then(|| IgnoreRules::append(current, &new)).transpose();
                Ok((text.map_err(|error| self.bad_ignore_file(key, error))?.map(String::into_bytes), new))
            });
            added.extend(append.await?);
        }
        Ok(added)
    }

    /// `edit` gives the new text of each file that has the rule. Returns whether one that may be changed does.
    pub async fn edit_ignore_rule(
        &self,
        rule: &IgnoreRule,
        edit: impl Fn(&[u8]) -> Result<String, IgnoreError>,
    ) -> Result<bool, StoreError> {
        let (of_team, mut was_found) = (rule.account.as_deref().filter(|it| is_account(it)).map(team_key), false);
        for key in [IGNORE_KEY].into_iter().chain(of_team.as_deref()) {
            let change = self.modify(key, |current| {
                let current = current.unwrap_or_default();
                let has_it = self.parse_ignore_rules(key, current)?.rules().any(|it| it == rule);
                let text =
                    has_it.then(|| edit(current)).transpose().map_err(|error| self.bad_ignore_file(key, error))?;
                Ok((text.map(String::into_bytes), has_it))
            });
            was_found |= change.await?;
        }
        Ok(was_found)
    }

    pub async fn routing(&self) -> Result<Routing, StoreError> {
        self.get(Routing::KEY).await?.map_or_else(|| Ok(Routing::default()), |object| self.parse_routing(&object.bytes))
    }

    pub fn parse_routing(&self, bytes: &[u8]) -> Result<Routing, StoreError> {
        Routing::parse(bytes).map_err(|error| self.corrupt(Routing::KEY, error))
    }

    fn bad_ignore_file(&self, key: &str, error: IgnoreError) -> StoreError {
        match error {
            IgnoreError::NewerVersion(found) => StoreError::NewerVersion { place: self.locate(key), found },
            IgnoreError::TooLarge | IgnoreError::WouldBeTooLarge(_) => {
                StoreError::OverLimit { place: self.locate(key), problem: error.to_string() }
            }
            problem => self.corrupt(key, problem),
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
