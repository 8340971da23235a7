//! Files that someone meant driftfold to read, under a name or in a place where it does not look.
//!
//! A store may share its folder with other things, so only what resembles one of its files is named.

use driftfold_drift::Baseline;
use driftfold_model::{StackId, is_account, is_region};
use driftfold_tracking::routes::Routing;

use crate::Store;
use crate::documents::Document;
use crate::error::StoreError;
use crate::keys::{IGNORE_KEY, RULES_FOLDER, file_name};
use crate::rules::is_rule_file;

const BACKUP_SUFFIXES: [&str; 4] = ["~", ".bak", ".orig", ".old"];
const BASELINE_ADVICE: &str = "a baseline is baselines/STACK.ACCOUNT.REGION.json";
const RULE_ADVICE: &str = "a rule file is rules/NAME.toml";
const IGNORE_ADVICE: &str = "ignore rules are in ignore.yaml, beside baselines/";

impl Store {
    /// A message for each stray at the top of the store and in `rules/`.
    pub async fn stray_rules(&self) -> Result<Vec<String>, StoreError> {
        let (top, rules) = tokio::try_join!(self.entries("", ""), self.list_all_under(RULES_FOLDER))?;
        let top_files: Vec<String> = top.files.into_iter().map(|file| file.key).collect();
        let mut strays = Vec::new();
        for key in top_files.iter().filter(|key| !is_irrelevant(key, &top_files)) {
            if resembles_ignore_file(key) && key != IGNORE_KEY {
                strays.push(self.stray(key, IGNORE_ADVICE));
            } else if key != Routing::KEY && resembles_routes_file(key) {
                strays.push(self.stray(key, "routes are in routes.yaml"));
            } else if is_rule_file(key) && self.may_name_a_type(key).await {
                strays.push(self.stray(key, RULE_ADVICE));
            } else if stack_named_by(&format!("{}/{key}", Baseline::FOLDER)).is_some() {
                strays.push(self.stray(key, BASELINE_ADVICE));
            }
        }
        for folder in &top.folders {
            strays.extend(advice_for_folder(folder).map(|advice| self.stray(&format!("{folder}/"), advice)));
        }
        for key in rules.iter().filter(|key| !is_rule_file(key) && !is_irrelevant(key, &rules)) {
            strays.push(self.stray(key, if resembles_ignore_file(key) { IGNORE_ADVICE } else { RULE_ADVICE }));
        }
        Ok(strays)
    }

    /// A message for each stray in `baselines/`.
    pub async fn stray_baselines(&self) -> Result<Vec<String>, StoreError> {
        let keys = self.list_all_under(Baseline::FOLDER).await?;
        let strays = keys.iter().filter(|key| stack_named_by(key).is_none() && !is_irrelevant(key, &keys));
        let advice = |key| if resembles_ignore_file(key) { IGNORE_ADVICE } else { BASELINE_ADVICE };
        Ok(strays.map(|key| self.stray(key, advice(key))).collect())
    }

    pub async fn strays(&self) -> Result<Vec<String>, StoreError> {
        let (rules, baselines) = tokio::try_join!(self.stray_rules(), self.stray_baselines())?;
        Ok([rules, baselines].concat())
    }

    pub(crate) fn stray(&self, key: &str, advice: &str) -> String {
        format!("{} is not read, as {advice}; move, rename or remove it", self.locate(key))
    }

    /// Tells a rule file from a `Cargo.toml`.
    async fn may_name_a_type(&self, key: &str) -> bool {
        let Ok(Some(object)) = self.get(key).await else { return true };
        driftfold_model::text::decode(&object.bytes).map_or(true, |text| text.contains("AWS::"))
    }
}

/// cdk-real-drift adds `_` to a name that Windows reserves.
fn stack_named_by(key: &str) -> Option<StackId> {
    let stack = Baseline::stack_of(&key.replacen("_.", ".", 1))?;
    (is_account(&stack.account) && is_region(&stack.region) && key.matches('/').count() == 1).then_some(stack)
}

/// Notes for people, the files of other programs, and a backup of a file that is there. `keys` are in order.
fn is_irrelevant(key: &str, keys: &[String]) -> bool {
    let name = file_name(key).to_lowercase();
    let is_note = name.starts_with("readme") || name.starts_with("license") || name.ends_with(".md");
    let is_editors = name.starts_with(".#") || name.starts_with("._");
    let has_our_extension = [".toml", ".yaml", ".yml", ".json"].iter().any(|extension| name.ends_with(extension));
    let is_hidden = name.starts_with('.') && !has_our_extension;
    let is_systems = matches!(name.as_str(), "thumbs.db" | "desktop.ini");
    let mut originals = BACKUP_SUFFIXES.iter().filter_map(|suffix| key.strip_suffix(suffix));
    let is_backup = originals.any(|original| keys.binary_search_by(|key| key.as_str().cmp(original)).is_ok());
    is_note || is_editors || is_hidden || is_systems || is_backup
}

fn resembles_ignore_file(key: &str) -> bool {
    let name = file_name(key).trim_start_matches('.').to_lowercase();
    let stem = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_yaml = name.contains(".yaml") || name.contains(".yml");
    is_near(stem, "ignore") || is_yaml && name.contains("ignor")
}

fn resembles_routes_file(key: &str) -> bool {
    key.to_lowercase().split_once(".y").is_some_and(|(stem, _)| is_near(stem, "routes") || stem == "routing")
}

fn advice_for_folder(folder: &str) -> Option<&'static str> {
    let name = folder.to_lowercase();
    match folder {
        RULES_FOLDER | <Baseline as Document>::FOLDER => None,
        ".driftfold" => Some("it is a store inside this one"),
        _ if is_near(&name, RULES_FOLDER) && name != "roles" || name == "rules.d" => Some(RULE_ADVICE),
        _ if is_near(&name, Baseline::FOLDER) => Some(BASELINE_ADVICE),
        _ if is_near(&name, "ignore") || name == IGNORE_KEY => Some(IGNORE_ADVICE),
        _ => None,
    }
}

fn is_near(name: &str, meant: &str) -> bool {
    strsim::damerau_levenshtein(name, meant) <= 1
}
