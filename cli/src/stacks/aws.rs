//! AWS configuration, which is loaded only if something needs it.

use std::sync::Arc;

use driftfold_aws::{Budget, Pace, Profile, Session};
use driftfold_model::{GLOBAL, Partition, Target};
use driftfold_store::Location;
use driftfold_workflow::Error;
use tokio::sync::OnceCell;

use crate::args::Arguments;

/// Any region will say whose the credentials are.
const FALLBACK_REGION: &str = "us-east-1";

pub struct Aws<'a> {
    arguments: &'a Arguments,
    caller: OnceCell<Arc<Session>>,
    /// With --role.
    assumed: OnceCell<Arc<Session>>,
    /// With --store-profile.
    of_store: OnceCell<Arc<Session>>,
}

impl<'a> Aws<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        Self { arguments, caller: OnceCell::new(), assumed: OnceCell::new(), of_store: OnceCell::new() }
    }

    /// The SDK reads AWS_PROFILE itself, and lets keys in the environment come first.
    fn profile(&self) -> Option<Profile> {
        let from_environment = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let fallback = || from_environment("AWS_DEFAULT_PROFILE").filter(|_| from_environment("AWS_PROFILE").is_none());
        let name = self.arguments.profile.clone().or_else(fallback)?;
        Some(Profile { name, is_explicit: self.arguments.profile.is_some() })
    }

    /// The user's own credentials.
    pub async fn caller(&self) -> &Arc<Session> {
        let Arguments { region, concurrency, calls_per_second, .. } = self.arguments;
        let load = async || {
            let budget =
                calls_per_second.map(|it| Budget { per_second: it.get(), ledger: None, account: String::new() });
            let pace = Pace { max_concurrency: (*concurrency).into(), budget };
            Arc::new(Session::load(self.profile().as_ref(), region.as_deref()).await.paced(pace))
        };
        self.caller.get_or_init(load).await
    }

    /// For the stacks.
    pub async fn session(&self) -> &Arc<Session> {
        match self.assumed.get() {
            Some(assumed) => assumed,
            None => self.caller().await,
        }
    }

    pub async fn store_session(&self) -> &Arc<Session> {
        let Some(name) = self.arguments.store_profile.clone().filter(|name| !name.is_empty()) else {
            return self.caller().await;
        };
        let load = async || {
            Arc::new(Session::load(Some(&Profile { name, is_explicit: true }), self.arguments.region.as_deref()).await)
        };
        self.of_store.get_or_init(load).await
    }

    /// Who writes to a store on S3. A folder needs no credentials, so none are looked for.
    pub async fn store_user(&self) -> Option<String> {
        let Location::S3 { .. } = self.arguments.store else { return None };
        let session = self.store_session().await;
        Some(session.identity(&region_of(session)).await.ok()?.arn.clone())
    }

    /// Whether --account and --region take it in. What has no region is in every one.
    pub fn is_meant(&self, target: &Target) -> bool {
        let Arguments { account, region, .. } = self.arguments;
        account.as_ref().is_none_or(|account| *account == target.account)
            && region.as_ref().is_none_or(|region| [region, GLOBAL].contains(&target.region.as_str()))
    }

    /// For what reads no account, so that nobody relies on a guard that is not there.
    pub fn refuse_account(&self, what: &str) -> Result<(), String> {
        match self.arguments.role.is_some() || self.arguments.account.is_some() {
            true => Err(format!("{what} reads no account's stacks; leave out --account and --role")),
            false => Ok(()),
        }
    }

    /// Applies --role and --account. A stack of the same name in the wrong account must never be taken for the one meant.
    pub async fn enter_account(&self) -> Result<(), Box<dyn std::error::Error>> {
        let Arguments { role, account, .. } = self.arguments;
        if role.is_none() && account.is_none() {
            return Ok(());
        }
        let caller = self.caller().await;
        let region = &region_of(caller);
        if let Some(role) = role {
            let arn = match account {
                _ if role.starts_with("arn:") => role.clone(),
                Some(account) => format!("arn:{}:iam::{account}:role/{role}", Partition::of(region).name),
                None => {
                    return Err(format!("--role {role} names no account; add --account, or give the role's ARN").into());
                }
            };
            // CloudTrail then shows who was behind the role.
            let name = format!(
                "driftfold-{}",
                caller.identity(region).await?.arn.rsplit(['/', ':']).next().unwrap_or_default()
            );
            let assume = async || {
                caller
                    .assume(&arn, &name, region)
                    .await
                    .map(Arc::new)
                    .map_err(|cause| Error::Role { arn: arn.clone(), cause })
            };
            self.assumed.get_or_try_init(assume).await?;
        }
        match (account, &self.session().await.identity(region).await?.account) {
            (Some(meant), actual) if meant != actual => Err(format!(
                "the credentials are of account {actual}, and not of {meant}; pass --role, or a --profile of that account"
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// The variables that the CDK's own command gives an app. With no credentials, an app gets no account.
    pub async fn for_cdk(&self) -> Vec<(&'static str, String)> {
        let session = self.session().await;
        let region = session.home().ok().map(|region| region.name.clone());
        let identity = session.identity(region.as_deref().unwrap_or(FALLBACK_REGION)).await;
        let variables = [
            ("CDK_DEFAULT_ACCOUNT", identity.ok().map(|identity| identity.account.clone())),
            ("CDK_DEFAULT_REGION", region.clone()),
            ("AWS_REGION", region),
            ("AWS_PROFILE", self.profile().map(|profile| profile.name)),
        ];
        variables.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

fn region_of(session: &Session) -> String {
    session.home().map_or(FALLBACK_REGION.to_owned(), |region| region.name.clone())
}
