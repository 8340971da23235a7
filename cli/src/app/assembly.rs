//! Reads a cloud assembly: the folder that a CDK app synthesizes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use driftfold_model::value::items;
use serde_json::Value;

/// A stage may hold stages, and a manifest could name its own folder.
const MAX_STAGE_DEPTH: usize = 16;

#[derive(Debug, Default)]
pub struct Assembly {
    pub stacks: Vec<AppStack>,
    /// The keys of the context lookups that the app lacked, and made up values for.
    pub missing: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct AppStack {
    /// As CloudFormation knows it.
    pub name: String,
    /// Its path in the app, such as `Prod/Api`.
    pub path: Option<String>,
    /// `None` where the app leaves it open.
    pub account: Option<String>,
    pub region: Option<String>,
    pub template: Option<PathBuf>,
    /// By logical id.
    pub construct_paths: BTreeMap<String, String>,
}

impl Assembly {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let mut assembly = Self::default();
        assembly.add(folder, 0)?;
        Ok(assembly)
    }

    fn add(&mut self, folder: &Path, depth: usize) -> Result<(), String> {
        let file = folder.join("manifest.json");
        let manifest = crate::app::read_json(&file)?
            .filter(|manifest| manifest.is_object() && depth < MAX_STAGE_DEPTH)
            .ok_or_else(|| format!("{} is not a cloud assembly's manifest; run `cdk synth`", file.display()))?;
        self.missing.extend(items(&manifest["missing"]).iter().filter_map(|it| it["key"].as_str().map(str::to_owned)));
        for (id, artifact) in manifest["artifacts"].as_object().into_iter().flatten() {
            match (artifact["type"].as_str(), artifact["properties"]["directoryName"].as_str()) {
                (Some("aws:cloudformation:stack"), _) => self.stacks.push(AppStack::new(folder, id, artifact)?),
                (Some("cdk:cloud-assembly"), Some(stage)) => self.add(&folder.join(stage), depth + 1)?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl AppStack {
    fn new(folder: &Path, id: &str, artifact: &Value) -> Result<Self, String> {
        let environment = artifact["environment"].as_str().and_then(|it| it.strip_prefix("aws://")?.split_once('/'));
        let pinned = |part: &str| Some(part.to_owned()).filter(|part| !part.starts_with("unknown-"));
        let more = artifact["additionalMetadataFile"].as_str().map(|file| crate::app::read_json(&folder.join(file)));
        let more = more.transpose()?.flatten().unwrap_or_default();
        let metadata = [&artifact["metadata"], &more].into_iter().filter_map(Value::as_object).flatten();
        let logical_id = |(path, entries): (&String, &Value)| {
            let entry = items(entries).iter().find(|entry| entry["type"] == "aws:cdk:logicalId")?;
            Some((entry["data"].as_str()?.to_owned(), path.trim_start_matches('/').to_owned()))
        };
        Ok(Self {
            name: artifact["properties"]["stackName"].as_str().unwrap_or(id).to_owned(),
            // A name of the stack's own follows it, in brackets.
            path: artifact["displayName"].as_str().and_then(|name| name.split(" (").next()).map(str::to_owned),
            account: environment.and_then(|(account, _)| pinned(account)),
            region: environment.and_then(|(_, region)| pinned(region)),
            template: artifact["properties"]["templateFile"].as_str().map(|file| folder.join(file)),
            construct_paths: metadata.filter_map(logical_id).collect(),
        })
    }
}
