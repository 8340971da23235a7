//! Settings, by the names of the template's parameters and outputs. A function gets them as environment variables.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use chrono::TimeDelta;
use driftfold_aws::MAX_DELAY;
use driftfold_model::{StackId, is_account, is_region};
use driftfold_store::Location;
use driftfold_tracking::routes::{Route, slack_routes};
use heck::ToShoutySnakeCase;

use super::filter::StackFilter;
use crate::error::Error;

pub(crate) struct Settings {
    /// driftfold's own stack, and so its account and region.
    pub home: StackId,
    pub store: Location,
    pub store_url: String,
    /// For JSON, email and Amazon Q.
    pub topics: [String; 3],
    pub regions: BTreeSet<String>,
    /// The home account is one of them.
    pub accounts: BTreeSet<String>,
    pub excluded_accounts: BTreeSet<String>,
    pub has_organization: bool,
    pub management_account: Option<String>,
    pub role_name: String,
    pub filter: StackFilter,
    /// `None` when birth baselines are off.
    pub birth_window: Option<TimeDelta>,
    /// How long a call may take to show in CloudTrail's event history.
    pub trail_lag: Duration,
    pub debounce: Duration,
    pub calls_per_second: u32,
    pub has_change_events: bool,
    pub slack_secret: Option<String>,
    pub slack_routes: Vec<Route>,
    /// Those who may press a button. With none, messages have no buttons.
    pub slack_users: Vec<String>,
    pub pagerduty_secret: Option<String>,
    /// The AWS profile with which people reach the store.
    pub hub_profile: String,
}

pub struct SettingSource<'a>(pub &'a dyn Fn(&str) -> Option<String>);

/// `RoleName` is `DRIFTFOLD_ROLE_NAME`.
pub(super) const ENVIRONMENT: SettingSource =
    SettingSource(&|name| std::env::var(format!("DRIFTFOLD_{}", name.to_shouty_snake_case())).ok());

impl SettingSource<'_> {
    pub fn optional(&self, name: &str) -> Option<String> {
        self.0(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn required(&self, name: &'static str) -> Result<String, Error> {
        self.optional(name).ok_or_else(|| Error::Setting { name, problem: "it is not set".to_owned() })
    }

    /// Comma-separated, and empty when not set.
    pub fn list(&self, name: &str) -> Vec<String> {
        let text = self.optional(name).unwrap_or_default();
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }

    pub fn parsed<T>(&self, name: &'static str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        let text = self.required(name)?;
        parse(&text).ok_or_else(|| Error::Setting { name, problem: format!("{text:?} is not {what}") })
    }

    /// In seconds, and no longer than a queue can hold a message back.
    pub fn delay(&self, name: &'static str) -> Result<Duration, Error> {
        let fits = |delay: &Duration| !delay.is_zero() && *delay <= MAX_DELAY;
        self.parsed(name, "from 1 to 900", |text| text.parse().ok().map(Duration::from_secs).filter(fits))
    }

    fn switch(&self, name: &'static str) -> Result<bool, Error> {
        self.parsed(name, "true or false", |text| text.parse().ok())
    }

    /// Off when not set.
    pub fn optional_switch(&self, name: &'static str) -> Result<bool, Error> {
        self.optional(name).map_or(Ok(false), |_| self.switch(name))
    }

    pub fn set(&self, name: &'static str, what: &str, is_valid: fn(&str) -> bool) -> Result<BTreeSet<String>, Error> {
        let items = self.list(name);
        match items.iter().find(|item| !is_valid(item)) {
            Some(item) => Err(Error::Setting { name, problem: format!("{item:?} is not {what}") }),
            None => Ok(items.into_iter().collect()),
        }
    }
}

pub(super) fn topics(source: &SettingSource) -> Result<[String; 3], Error> {
    Ok([source.required("TopicArn")?, source.required("EmailTopicArn")?, source.required("ChatTopicArn")?])
}

/// Whether the functions would start with these parameters of the template.
pub(crate) fn check_parameters(
    parameters: &BTreeMap<String, String>,
    account: &str,
    region: &str,
) -> Result<(), Error> {
    let setting = |name: &str| match name {
        "StackId" => Some(format!("arn:aws:cloudformation:{region}:{account}:stack/driftfold")),
        "Store" | "TopicArn" | "EmailTopicArn" | "ChatTopicArn" => Some("an output".to_owned()),
        _ => parameters.get(name).cloned(),
    };
    Settings::read(&SettingSource(&setting)).map(drop)
}

impl Settings {
    pub fn read(source: &SettingSource) -> Result<Self, Error> {
        let home = source.parsed("StackId", "the ARN of a stack", StackId::from_arn)?;
        let accounts_in = |name| source.set(name, "an account id of 12 digits", is_account);
        let mut regions = source.set("Regions", "a region", is_region)?;
        regions.extend(regions.is_empty().then(|| home.region.clone()));
        let mut accounts = accounts_in("Accounts")?;
        accounts.insert(home.account.clone());
        let (has_organization, management_account) =
            (source.optional("OrganizationId").is_some(), accounts_in("ManagementAccount")?.pop_first());
        if management_account.is_some() && !has_organization {
            return Err(Error::Setting { name: "ManagementAccount", problem: "it needs OrganizationId".to_owned() });
        }
        let minutes = source.parsed("BirthWindowMinutes", "a number of minutes", |text| text.parse::<u16>().ok())?;
        let routes = slack_routes(&source.optional("SlackRoutes").unwrap_or_default());
        Ok(Self {
            store: source.parsed("Store", "a store", |text| text.parse().ok())?,
            store_url: source.required("Store")?,
            topics: topics(source)?,
            regions,
            accounts,
            excluded_accounts: accounts_in("ExcludeAccounts")?,
            has_organization,
            management_account,
            role_name: source.required("RoleName")?,
            filter: StackFilter::read(source)?,
            birth_window: source.switch("BirthBaselines")?.then(|| TimeDelta::minutes(minutes.into())),
            trail_lag: source.delay("TrailLagSeconds")?,
            debounce: source.delay("DebounceSeconds")?,
            calls_per_second: source
                .parsed("CallsPerSecond", "a number above 0", |it| it.parse().ok().filter(|it| *it > 0))?,
            has_change_events: source.switch("ChangeEvents")?,
            slack_secret: source.optional("SlackSecretArn"),
            slack_routes: routes.map_err(|problem| Error::Setting { name: "SlackRoutes", problem })?,
            slack_users: source.list("SlackUsers"),
            pagerduty_secret: source.optional("PagerDutySecretArn"),
            hub_profile: source.optional("HubProfile").unwrap_or_default(),
            home,
        })
    }

    /// The debounce, doubled so many times, and no longer than a queue can hold a message back.
    pub fn backoff(&self, doublings: u32) -> Duration {
        self.debounce.saturating_mul(2u32.saturating_pow(doublings)).min(MAX_DELAY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, value: &str) -> Result<Settings, Error> {
        let sound = |name: &str| match name {
            "StackId" => "arn:aws:cloudformation:eu-west-1:111122223333:stack/driftfold/1",
            "Store" | "TopicArn" | "EmailTopicArn" | "ChatTopicArn" | "RoleName" => "any",
            "BirthBaselines" | "ChangeEvents" => "true",
            "BirthWindowMinutes" | "CallsPerSecond" | "DebounceSeconds" | "TrailLagSeconds" => "10",
            _ => "",
        };
        Settings::read(&SettingSource(&|asked| Some(if asked == name { value } else { sound(asked) }.to_owned())))
    }

    #[test]
    fn a_wrong_setting_is_named() {
        for (name, value) in [
            ("Accounts", "111122223333,1111-2222-3333"),
            ("Regions", "eu-west-1,evil.example/"),
            ("DebounceSeconds", "1.5"),
            ("DebounceSeconds", "901"),
            ("CallsPerSecond", "0"),
            ("BirthBaselines", "yes"),
            ("SlackRoutes", "ops"),
            ("IncludeStacks", "shop-* billing"),
            ("ExcludeStacks", "dev-[0-9]"),
            ("IncludeTags", "=prod"),
            ("ExcludeTags", "team=a;team=b"),
            ("Store", "https://bucket"),
            ("TopicArn", " "),
        ] {
            let error = read(name, value).err().unwrap().to_string();
            assert!(error.starts_with(&format!("the setting {name} is wrong")), "{error}");
        }
    }

    #[test]
    fn the_home_account_and_region_are_the_default() {
        let settings = read("Accounts", " 222222222222, ").unwrap();
        assert_eq!(Vec::from_iter(&settings.accounts), ["111122223333", "222222222222"]);
        assert_eq!(Vec::from_iter(&settings.regions), ["eu-west-1"]);
        assert_eq!([0, 3, 99].map(|doublings| settings.backoff(doublings).as_secs()), [10, 80, 900]);
    }
}
