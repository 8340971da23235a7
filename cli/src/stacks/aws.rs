//! AWS configuration, which is loaded only if something needs it.

use driftfold_aws::{Profile, Session};
use tokio::sync::OnceCell;

use crate::args::Arguments;

/// Any region will say whose the credentials are.
const FALLBACK_REGION: &str = "us-east-1";

pub struct Aws<'a> {
    arguments: &'a Arguments,
    session: OnceCell<Session>,
}

impl<'a> Aws<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        Self { arguments, session: OnceCell::new() }
    }

    /// The SDK reads AWS_PROFILE itself, and lets keys in the environment come first.
    fn profile(&self) -> Option<Profile> {
        let from_environment = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let fallback = || from_environment("AWS_DEFAULT_PROFILE").filter(|_| from_environment("AWS_PROFILE").is_none());
        let name = self.arguments.profile.clone().or_else(fallback)?;
        Some(Profile { name, is_explicit: self.arguments.profile.is_some() })
    }

    pub async fn session(&self) -> &Session {
        self.session
            .get_or_init(async || Session::load(self.profile().as_ref(), self.arguments.region.as_deref()).await)
            .await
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
