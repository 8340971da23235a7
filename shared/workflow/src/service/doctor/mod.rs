//! Tries what the service depends on, with the caller's credentials, and says how to mend what fails.

mod accounts;
mod events;
mod roles;

use std::fmt::Display;
use std::sync::Arc;

use chrono::Utc;
use driftfold_alerts::alert::{Alert, AlertBody};
use driftfold_aws::{DescribedStack, Queue, Session};
use driftfold_store::{Store, StoreError};
use serde::Serialize;

use super::hub::Hub;
use super::incidents::check_keys;
use super::settings::{SettingSource, Settings};
use super::slack::Workspace;
use crate::check::Checker;
use crate::error::Error;
use driftfold_tracking::routes::{Destination, Routing};

const PROBE_KEY: &str = "doctor/probe";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Health {
    Ok,
    Warning,
    Failed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub check: String,
    pub status: Health,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Diagnosis {
    fn new(check: &str, status: Health, detail: impl Display, fix: &str) -> Self {
        let fix = (status != Health::Ok).then(|| fix.to_owned());
        Self { check: check.to_owned(), status, detail: detail.to_string(), fix }
    }

    fn of(check: &str, outcome: Result<impl Display, impl Display>, fix: &str) -> Self {
        match outcome {
            Ok(detail) => Self::new(check, Health::Ok, detail, fix),
            Err(error) => Self::new(check, Health::Failed, error, fix),
        }
    }
}

pub struct Doctor<'a> {
    pub session: Arc<Session>,
    /// The name of driftfold's own stack, in the session's region.
    pub deployment: &'a str,
    /// Examined if there is no deployment.
    pub own_store: &'a Store,
    /// The default store need not exist yet.
    pub is_own_store_named: bool,
    /// Only this account.
    pub account: Option<&'a str>,
    pub sends_test_alert: bool,
    pub tell: &'a dyn Fn(Diagnosis),
}

impl Doctor<'_> {
    /// An error means that there is nothing to examine with.
    pub async fn examine(&self) -> Result<(), Error> {
        let region = self.session.home()?;
        let caller = &self.session.identity(&region.name).await?.arn;
        (self.tell)(Diagnosis::new("credentials", Health::Ok, caller, ""));
        let Some(stack) = region.stack(self.deployment).await?.filter(|stack| !stack.is_deleted()) else {
            let detail = format!("there is no stack {} in {}", self.deployment, region.name);
            let status = if self.sends_test_alert { Health::Failed } else { Health::Warning };
            (self.tell)(Diagnosis::new(
                "deployment",
                status,
                detail,
                "run `driftfold deploy`, or pass --deployment and --region",
            ));
            self.examine_own_store().await;
            accounts::examine_region(&region, "this account").await.into_iter().for_each(self.tell);
            return Ok(());
        };
        let settings = Settings::read(&SettingSource(&|name| setting(&stack, name)));
        let detail = settings.as_ref().map(|_| format!("{} is {}", stack.info.id.label(), stack.status()));
        (self.tell)(Diagnosis::of("deployment", detail, "until then its functions refuse to start"));
        let Ok(settings) = settings else { return Ok(()) };
        let hub = &Hub::new(settings, Arc::clone(&self.session)).await;
        self.examine_files(&hub.store).await;
        (self.tell)(examine_topics(hub).await);
        examine_sinks(hub, setting(&stack, "SecurityHub").as_deref() == Some("true"))
            .await
            .into_iter()
            .for_each(self.tell);
        for (output, url) in stack.outputs.iter().filter(|(name, _)| name.ends_with("DeadLetterQueueUrl")) {
            (self.tell)(examine_dead_letters(output, &Queue::new(&self.session, url.clone())).await);
        }
        (self.tell)(roles::examine(hub, &stack).await);
        let is_operator = is_among(caller, &SettingSource(&|name| setting(&stack, name)).list("Operators"));
        accounts::examine_all(hub, self.account, is_operator, self.tell).await;
        if self.sends_test_alert {
            let alert = Alert::new(&hub.settings.home.account, Utc::now(), AlertBody::Test { by: caller.clone() });
            let detail = format!("sent {}; see that it arrives", alert.id);
            let sent = hub.publisher.publish(&hub.store, alert).await.map(|()| detail);
            (self.tell)(Diagnosis::of("test alert", sent, "allow yourself sns:Publish on the three topics"));
        }
        Ok(())
    }

    /// The probe would make a store that is mistyped.
    async fn examine_own_store(&self) {
        let store = self.own_store;
        if self.is_own_store_named && matches!(store.exists().await, Ok(false)) {
            let fix = "check --store and $DRIFTFOLD_STORE, or start it with `driftfold record`";
            let detail = format!("{} does not exist", store.locate(""));
            return (self.tell)(Diagnosis::new("store", Health::Failed, detail, fix));
        }
        self.examine_files(store).await;
    }

    /// A store that cannot be listed has failed its own check.
    async fn examine_files(&self, store: &Store) {
        (self.tell)(examine_store(store).await);
        if let Some(problem) = store.key_problem() {
            let fix = "or allow yourself secretsmanager:GetSecretValue on it; until then masked values are gaps";
            (self.tell)(Diagnosis::new("mask key", Health::Failed, problem, fix));
        }
        for stray in store.strays().await.unwrap_or_default() {
            (self.tell)(Diagnosis::new("store", Health::Warning, stray, "until then it has no effect"));
        }
    }
}

/// A session's ARN does not have its role's path, so only the last parts are compared.
fn is_among(caller: &str, operators: &[String]) -> bool {
    let last_part = |arn: &str| arn.rsplit(['/', ':']).next().unwrap_or_default().to_owned();
    let name = caller
        .split_once(":assumed-role/")
        .and_then(|(_, rest)| rest.split('/').next())
        .map_or_else(|| last_part(caller), str::to_owned);
    operators.iter().any(|operator| crate::select::matches(&last_part(operator), &name))
}

fn setting(stack: &DescribedStack, name: &str) -> Option<String> {
    let parameter = || Some(stack.info.parameters.get(name)?.as_str()?.to_owned());
    (name == "StackId")
        .then(|| stack.info.id.id.clone())
        .or_else(parameter)
        .or_else(|| stack.outputs.get(name).cloned())
}

async fn examine_store(store: &Store) -> Diagnosis {
    let probe = async {
        let rules = Checker::load(store, None).await?.ignore_rules().rules().count();
        store.modify(PROBE_KEY, |_| Ok::<_, StoreError>((Some(b"probe\n".to_vec()), ()))).await?;
        if let Some(object) = store.get(PROBE_KEY).await? {
            store.delete(PROBE_KEY, &object.revision).await?;
        }
        Ok::<_, Error>(format!("{} can be read and written, and has {rules} ignore rule(s)", store.locate("")))
    };
    let fix = "correct that file; or allow yourself s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject";
    Diagnosis::of("store", probe.await, fix)
}

async fn examine_topics(hub: &Hub) -> Diagnosis {
    let counts = futures::future::try_join_all(hub.publisher.topics.iter().map(|topic| topic.subscribers())).await;
    match counts.map(|counts| counts.into_iter().sum::<usize>()) {
        Ok(0) => {
            let fix = "set SlackSecretArn or AlertEmail and confirm the mail, or subscribe to TopicArn";
            Diagnosis::new("topics", Health::Failed, "nobody is subscribed, so no alert is heard", fix)
        }
        counted => {
            let detail = counted.map(|count| format!("{count} subscriber(s)"));
            Diagnosis::of(
                "topics",
                detail,
                "deploy again if one is gone, or allow yourself sns:ListSubscriptionsByTopic",
            )
        }
    }
}

async fn examine_sinks(hub: &Hub, has_security_hub: bool) -> Vec<Diagnosis> {
    let (settings, mut found) = (&hub.settings, Vec::new());
    let mut routing = hub.store.routing().await.unwrap_or_else(|error| {
        found.push(Diagnosis::new("routes", Health::Failed, error, "until then alerts go by the last good routes"));
        Routing::default()
    });
    let missing = routing.all_destinations().filter_map(|destination| match destination {
        Destination::Slack(_) if settings.slack_secret.is_none() => Some((destination, "set SlackSecretArn")),
        Destination::PagerDuty(_) if settings.pagerduty_secret.is_none() => {
            Some((destination, "set PagerDutySecretArn"))
        }
        Destination::SecurityHub if !has_security_hub => Some((destination, "set SecurityHub=true")),
        _ => None,
    });
    found.extend(
        missing.map(|(it, fix)| Diagnosis::new("routes", Health::Failed, format!("nothing sends to {it}"), fix)),
    );
    routing.routes.extend(settings.slack_routes.iter().cloned());
    if settings.slack_secret.is_some() {
        found.push(examine_slack(hub, &routing).await);
    }
    if settings.pagerduty_secret.is_some() {
        found.push(match check_keys(hub, &routing).await.map(|()| "the secret has a key for each route") {
            Err(error) if error.is_refusal() => {
                Diagnosis::new("pagerduty", Health::Warning, error, "you need not be able to read it")
            }
            checked => {
                Diagnosis::of("pagerduty", checked, "correct the secret that PagerDutySecretArn names, or routes.yaml")
            }
        });
    }
    found
}

async fn examine_slack(hub: &Hub, routing: &Routing) -> Diagnosis {
    let channels = routing.channels();
    let found =
        Workspace::fetch(hub).await.and_then(|all| channels.iter().try_for_each(|name| all.poster(name).map(drop)));
    let detail =
        found.as_ref().map(|()| format!("the secret has a webhook for {}", Vec::from_iter(channels).join(", ")));
    match detail {
        Err(error) if error.is_refusal() => {
            Diagnosis::new("slack", Health::Warning, error, "you need not be able to read it; try --test-alert instead")
        }
        detail => Diagnosis::of("slack", detail, "correct the secret that SlackSecretArn names, or SlackRoutes"),
    }
}

async fn examine_dead_letters(output: &str, queue: &Queue) -> Diagnosis {
    let (check, fix) = ("dead letters", "the functions' logs say why; mend that, then redrive or purge the queue");
    match queue.depth().await {
        Ok(0) => Diagnosis::new(check, Health::Ok, format!("none in {output}"), fix),
        Ok(count) => Diagnosis::new(check, Health::Failed, format!("{count} in {output}"), fix),
        Err(error) => Diagnosis::new(check, Health::Warning, error, "allow yourself that action"),
    }
}
