//! The accounts of an organization.

use driftfold_model::value::items;
use serde_json::{Value, json};

use crate::api::Mode;
use crate::error::CallError;
use crate::session::Region;

impl Region {
    pub async fn active_accounts(&self) -> Result<Vec<String>, CallError> {
        let answer = self.apis.call("organizations:ListAccounts", &json!({}), Mode::Read { is_paged: true }).await?;
        // `State` takes the place of `Status`, which AWS is retiring.
        let is_active = |account: &&Value| account.get("State").unwrap_or(&account["Status"]) == "ACTIVE";
        let active = items(&answer["Accounts"]).iter().filter(is_active);
        Ok(active.filter_map(|account| Some(account["Id"].as_str()?.to_owned())).collect())
    }
}
