//! The accounts of an organization.

use std::collections::{BTreeMap, HashMap};

use driftfold_model::value::items;
use driftfold_tracking::routes::AccountInfo;
use serde_json::{Value, json};

use crate::error::CallError;
use crate::session::Region;

/// Organizations nests units five deep.
const MAX_DEPTH: usize = 6;

impl Region {
    /// Each one's name, by its id.
    pub async fn active_accounts(&self) -> Result<BTreeMap<String, Option<String>>, CallError> {
        let answer = self.organizations("ListAccounts", json!({})).await?;
        // `State` takes the place of `Status`, which AWS is retiring.
        let is_active = |account: &&Value| account.get("State").unwrap_or(&account["Status"]) == "ACTIVE";
        let active = items(&answer["Accounts"]).iter().filter(is_active);
        Ok(active.filter_map(|account| Some((text(&account["Id"])?, text(&account["Name"])))).collect())
    }

    /// Its OU and its tags. `paths` keeps the path of each unit that has been met, by its id.
    pub async fn account_info(&self, id: &str, paths: &mut HashMap<String, String>) -> Result<AccountInfo, CallError> {
        let (mut child, mut units) = (id.to_owned(), Vec::new());
        let mut path = String::new();
        for _ in 0..MAX_DEPTH {
            let parents = self.organizations("ListParents", json!({ "ChildId": child })).await?;
            let Some(unit) = text(&parents["Parents"][0]["Id"]).filter(|id| id.starts_with("ou-")) else { break };
            if let Some(known) = paths.get(&unit) {
                path.clone_from(known);
                break;
            }
            let described =
                self.organizations("DescribeOrganizationalUnit", json!({ "OrganizationalUnitId": unit })).await?;
            units.push((unit.clone(), text(&described["OrganizationalUnit"]["Name"]).unwrap_or_default()));
            child = unit;
        }
        for (unit, name) in units.into_iter().rev() {
            path = if path.is_empty() { name } else { format!("{path}/{name}") };
            paths.insert(unit, path.clone());
        }
        let tags = self.organizations("ListTagsForResource", json!({ "ResourceId": id })).await?;
        let tags = items(&tags["Tags"]).iter().filter_map(|tag| Some((text(&tag["Key"])?, text(&tag["Value"])?)));
        Ok(AccountInfo { name: None, ou: Some(path).filter(|path| !path.is_empty()), tags: tags.collect() })
    }

    async fn organizations(&self, operation: &str, input: Value) -> Result<Value, CallError> {
        self.read(&format!("organizations:{operation}"), input).await
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
