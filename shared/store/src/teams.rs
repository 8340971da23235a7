//! A team's part of a shared store: the files of its own accounts, and ignore rules that reach no other account.

use driftfold_model::is_account;
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::IgnoreRule;
use driftfold_tracking::routes::Routing;
use serde_json::{Value, json};

use crate::Store;
use crate::error::StoreError;
use crate::keys::{IGNORE_KEY, RULES_FOLDER, file_name};

pub const TEAMS_FOLDER: &str = "teams";
const HUBS_OWN: [&str; 5] =
    [IGNORE_KEY, Routing::KEY, "accounts/organization.json", "accounts/configuration.json", "report/index.html"];

/// The rules that the account's team has made.
pub fn team_key(account: &str) -> String {
    format!("{TEAMS_FOLDER}/{account}.yaml")
}

/// The service's copy of those rules in `ignore.yaml` that bear on the account.
fn central_key(account: &str) -> String {
    format!("{TEAMS_FOLDER}/central/{account}.yaml")
}

fn account_of(team_key: &str) -> Option<&str> {
    team_key.strip_prefix(TEAMS_FOLDER)?.strip_prefix('/')?.strip_suffix(".yaml").filter(|it| is_account(it))
}

/// An IAM policy. `store` is the bucket's ARN, and `reader` gives that of an account's role.
pub fn team_policy(accounts: &[String], store: &str, mask_key: &str, reader: impl Fn(&str) -> String) -> Value {
    let objects = |keys: &dyn Fn(&str) -> Vec<String>| -> Vec<String> {
        accounts.iter().flat_map(|id| keys(id)).map(|key| format!("{store}/{key}")).collect()
    };
    let mut readable = objects(&|id| {
        vec![format!("*.{id}.*"), format!("*/{id}.*"), format!("*/{id}-*-?.json"), format!("*/{id}-global.json")]
    });
    readable.extend([format!("{store}/{RULES_FOLDER}/*"), format!("{store}/mask-key.json")]);
    let decisions = objects(&|id| {
        let of_stacks = ["baselines", "history", "archive"].map(|folder| format!("{folder}/*.{id}.*"));
        [&of_stacks[..], &[team_key(id), format!("unmanaged/{id}-*")]].concat()
    });
    json!({
        "Version": "2012-10-17",
        "Statement": [
            { "Sid": "List", "Effect": "Allow", "Action": "s3:ListBucket", "Resource": store },
            { "Sid": "See", "Effect": "Allow", "Action": "s3:GetObject", "Resource": readable },
            { "Sid": "Decide", "Effect": "Allow", "Action": "s3:PutObject", "Resource": decisions },
            { "Sid": "CompareMasks", "Effect": "Allow", "Action": "secretsmanager:GetSecretValue", "Resource": mask_key },
            { "Sid": "Check", "Effect": "Allow", "Action": "sts:AssumeRole", "Resource": accounts.iter().map(|id| reader(id)).collect::<Value>() },
        ],
    })
}

impl Store {
    /// It then asks for nothing that [`team_policy`] refuses, apart from Terraform's states. IAM is what enforces that.
    pub fn for_team(self, own_accounts: Vec<String>) -> Self {
        Self { own_accounts, ..self }
    }

    fn is_for_a_team(&self) -> bool {
        !self.own_accounts.is_empty()
    }

    pub(crate) fn is_the_hubs_own(&self, key: &str) -> bool {
        self.is_for_a_team() && HUBS_OWN.contains(&key)
    }

    /// A stack's name has no dot, and may itself look like an account.
    pub(crate) fn is_another_teams(&self, key: &str) -> bool {
        let mut parts = file_name(key).split('.');
        let (first, second) = (parts.next().and_then(|it| it.split('-').next()), parts.next());
        let account = [second, first].into_iter().flatten().find(|part| is_account(part));
        self.is_for_a_team() && account.is_some_and(|id| !self.own_accounts.iter().any(|own| own == id))
    }

    /// The files of ignore rules besides `ignore.yaml`.
    pub async fn team_ignore_keys(&self) -> Result<Vec<String>, StoreError> {
        let mut keys = self.list(TEAMS_FOLDER).await?;
        keys.retain(|key| account_of(key).is_some());
        keys.extend(self.own_accounts.iter().map(|id| central_key(id)));
        Ok(keys)
    }

    /// Where a new rule goes.
    pub(crate) fn ignore_key_for(&self, rule: &IgnoreRule) -> String {
        rule.account.as_deref().filter(|_| self.is_for_a_team()).map_or(IGNORE_KEY.to_owned(), team_key)
    }

    pub fn ignore_file(&self) -> String {
        match &self.own_accounts[..] {
            [] => self.locate(IGNORE_KEY),
            [only] => self.locate(&team_key(only)),
            _ => self.locate(&team_key("ACCOUNT")),
        }
    }

    /// The error names the first rule that reaches beyond the file's account.
    pub(crate) fn confined(&self, key: &str, rules: IgnoreRules) -> Result<IgnoreRules, StoreError> {
        let stray =
            account_of(key).and_then(|id| Some((id, rules.rules().find(|it| it.account.as_deref() != Some(id))?)));
        if let Some((id, rule)) = stray {
            return Err(self.corrupt(key, format!("the rule `{}` needs `account: \"{id}\"`", rule.path)));
        }
        Ok(rules)
    }

    /// Keeps each account's copy of the central rules up to date, since its team cannot read `ignore.yaml`.
    pub async fn share_ignore_rules(&self, accounts: impl IntoIterator<Item = &String>) -> Result<(), StoreError> {
        let bytes = self.get(IGNORE_KEY).await?.map(|object| object.bytes).unwrap_or_default();
        let central = self.parse_ignore_rules(IGNORE_KEY, &bytes)?;
        for account in accounts {
            let key = central_key(account);
            let rules: Vec<IgnoreRule> = central.of_account(account).cloned().collect();
            let text = IgnoreRules::append(b"", &rules).map_err(|error| self.corrupt(&key, error))?.into_bytes();
            let is_due = |current: Option<&[u8]>| current.map_or(!rules.is_empty(), |current| current != text);
            self.modify(&key, |current| Ok((is_due(current).then(|| text.clone()), ()))).await?;
        }
        Ok(())
    }
}
