//! Mistakes in what the operator has set up: the rules in the store, stray files, and the functions' settings.
//!
//! Each is announced once, however many checks meet it.

mod rules;

use std::collections::{BTreeMap, BTreeSet};

use chrono::Utc;
use driftfold_alerts::alert::{Alert, AlertBody, ConfigurationAlert};
use driftfold_aws::Session;
use driftfold_model::StackId;
use driftfold_store::{Location, State, Store};
use serde::{Deserialize, Serialize};

pub(crate) use self::rules::{ignore_rules_or_last_good, routing_or_last_good};
use super::hub::Hub;
use super::pipeline::outbox::Outbox;
use super::pipeline::publish::Publisher;
use super::settings::{ENVIRONMENT, topics};
use crate::error::Error;

pub(crate) const CONFIGURATION: &str = "configuration";
const MAX_PROBLEMS_PER_SOURCE: usize = 20;
const MAX_PROBLEM_CHARS: usize = 1000;
/// Two reviews disagree only while someone is editing the files.
const MAX_REVIEWS: usize = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Configuration {
    /// The text of `ignore.yaml` when it last had no mistake.
    last_good_ignore: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    last_good_routes: String,
    /// By key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    last_good_teams: BTreeMap<String, String>,
    /// The texts of the rule files, by key, when they all last had none. `None` if that has never been seen.
    last_good_rules: Option<BTreeMap<String, String>>,
    /// By their source, which is looked at as a whole.
    problems: BTreeMap<String, Vec<String>>,
    outbox: Outbox<Alert>,
}

impl State for Configuration {
    const FOLDER: &str = "accounts";
}

impl Configuration {
    pub fn problems(&self) -> BTreeSet<String> {
        self.problems.values().flatten().cloned().collect()
    }

    fn set_problems(&mut self, source: &str, problems: impl IntoIterator<Item = String>) {
        let shortened = |problem: String| problem.chars().take(MAX_PROBLEM_CHARS).collect();
        let problems: Vec<String> = problems.into_iter().take(MAX_PROBLEMS_PER_SOURCE).map(shortened).collect();
        match problems.is_empty() {
            true => self.problems.remove(source),
            false => self.problems.insert(source.to_owned(), problems),
        };
    }

    fn alert_since(&self, before: &Self) -> Option<ConfigurationAlert> {
        let (now, before) = (self.problems(), before.problems());
        let problems: Vec<String> = now.difference(&before).cloned().collect();
        if !problems.is_empty() {
            return Some(ConfigurationAlert::Broken { problems });
        }
        (now.is_empty() && !before.is_empty()).then_some(ConfigurationAlert::Mended)
    }
}

/// All that a review needs, which a function has even when most of its settings are wrong.
struct Reviewer<'a> {
    store: &'a Store,
    publisher: &'a Publisher,
    account: &'a str,
    holder: &'a str,
}

impl Reviewer<'_> {
    /// Saves what `look` has found, and announces what is new in it.
    ///
    /// `look` reads after the document is read, and is run again if that has changed since. So a slow review cannot
    /// bring back older rules, or a problem that is mended.
    async fn review<T>(&self, look: impl AsyncFn(&mut Configuration) -> Result<T, Error>) -> Result<T, Error> {
        let mut reviews = 0;
        loop {
            let before: Configuration = self.store.state(CONFIGURATION).await?;
            let mut after = before.clone();
            let found = look(&mut after).await?;
            if let Some(news) = after.alert_since(&before) {
                after.outbox.hold(Alert::new(self.account, Utc::now(), AlertBody::Configuration(news)), self.holder);
            }
            reviews += 1;
            if after == before || self.replace(&before, &after).await? {
                self.deliver(&after).await;
                return Ok(found);
            }
            if reviews == MAX_REVIEWS {
                return Ok(found);
            }
        }
    }

    /// Returns whether the stored document was still `before`.
    async fn replace(&self, before: &Configuration, after: &Configuration) -> Result<bool, Error> {
        let update = self.store.update_state(CONFIGURATION, |stored: &mut Configuration| {
            let is_unchanged = stored == before;
            if is_unchanged {
                stored.clone_from(after);
            }
            is_unchanged
        });
        Ok(update.await?)
    }

    /// An alert that cannot be sent stops no check. It stays in the outbox for a later review.
    async fn deliver(&self, configuration: &Configuration) {
        let due = configuration.outbox.due(self.holder);
        let delivery =
            self.publisher.deliver_from(self.store, CONFIGURATION, due, |it: &mut Configuration| &mut it.outbox);
        if let Err(error) = delivery.await {
            tracing::error!(%error, "cannot announce a mistake in the configuration");
        }
    }
}

/// The source of this function's problems with its settings.
fn own_settings() -> String {
    format!("settings/{}", std::env::var("AWS_LAMBDA_FUNCTION_NAME").unwrap_or_default())
}

impl Hub {
    async fn review<T>(
        &self,
        holder: &str,
        look: impl AsyncFn(&mut Configuration) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (store, publisher, account) = (&*self.store, &self.publisher, &self.settings.home.account);
        let look = async |configuration: &mut Configuration| {
            // This function has started.
            configuration.set_problems(&own_settings(), []);
            look(configuration).await
        };
        Reviewer { store, publisher, account, holder }.review(look).await
    }

    /// For a function that reads no rules.
    pub async fn review_settings(&self, holder: &str) -> Result<(), Error> {
        self.review(holder, async |_| Ok(())).await
    }

    /// Once for each sweep, as it lists every baseline.
    pub async fn review_baselines(&self, holder: &str) -> Result<(), Error> {
        let look = async |configuration: &mut Configuration| {
            configuration.set_problems("baselines", self.store.stray_baselines().await?);
            Ok(())
        };
        self.review(holder, look).await
    }
}

/// Tells the subscribers why this function does not start. One that may not publish gets an error.
pub async fn announce_failed_start(cause: &Error) -> Result<(), Error> {
    let home = ENVIRONMENT.parsed("StackId", "the ARN of a stack", StackId::from_arn)?;
    let location: Location = ENVIRONMENT.parsed("Store", "a store", |text| text.parse().ok())?;
    let session = Session::load(None, None).await;
    let store = &Store::open(location, async || session.config()).await;
    let (publisher, source) = (&Publisher::new(&session, &topics(&ENVIRONMENT)?), &own_settings());
    let look = async |configuration: &mut Configuration| {
        configuration.set_problems(source, [format!("{cause}. Until then, the functions that use it do not start.")]);
        Ok(())
    };
    Reviewer { store, publisher, account: &home.account, holder: source }.review(look).await
}
