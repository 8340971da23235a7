//! The folder that cdk-real-drift keeps. It is only ever read.

use std::path::PathBuf;

use driftfold_cloudformation::cdkrd::CdkrdBaseline;
use driftfold_drift::Baseline;
use driftfold_model::StackId;
use driftfold_tracking::IgnoreRules;

use crate::Store;
use crate::documents::Document;
use crate::error::StoreError;

pub struct CdkrdFolder(Store);

impl CdkrdFolder {
    /// `None` when there is no such folder.
    pub fn open(root: PathBuf) -> Option<Self> {
        root.symlink_metadata().is_ok().then(|| Self(Store::folder(root)))
    }

    pub async fn ignore_rules(&self) -> Result<IgnoreRules, StoreError> {
        self.0.ignore_rules().await
    }

    /// A message for each file that seems meant to be read, and is not.
    pub async fn strays(&self) -> Result<Vec<String>, StoreError> {
        let mut strays = self.0.strays().await?;
        let rule_files = self.0.rule_file_keys().await?;
        strays.extend(rule_files.iter().map(|key| self.0.stray(key, "rule files belong in driftfold's own store")));
        Ok(strays)
    }

    pub async fn baseline(&self, stack: &StackId) -> Result<Option<CdkrdBaseline>, StoreError> {
        let key = key(stack);
        let parse = |object: crate::Object| CdkrdBaseline::parse(&object.bytes, stack);
        self.0.get(&key).await?.map(parse).transpose().map_err(|error| self.0.corrupt(&key, error))
    }

    pub fn locate(&self, stack: &StackId) -> String {
        self.0.locate(&key(stack))
    }

    pub async fn stacks(&self) -> Result<Vec<StackId>, StoreError> {
        let keys = self.0.list(Baseline::FOLDER).await?;
        Ok(keys.iter().filter_map(|key| Baseline::stack_of(&key.replacen("_.", ".", 1))).collect())
    }
}

/// Windows would take a file named after a device for that device.
fn key(stack: &StackId) -> String {
    let name = stack.name.to_uppercase();
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    let is_device = matches!(name.as_str(), "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']));
    Baseline::key(StackId { name: format!("{}{}", stack.name, if is_device { "_" } else { "" }), ..stack.clone() })
}
