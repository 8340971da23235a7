//! A session in another role.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_config::identity::IdentityCache;
use aws_credential_types::Credentials;
use aws_credential_types::credential_fn::provide_credentials_fn;
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_credential_types::provider::error::CredentialsError;
use driftfold_model::arn::Arn;
use tokio::sync::Mutex;

use crate::calls::ServiceCaller;
use crate::error::{CallError, ErrorKind};
use crate::session::{Identity, Session};

const ACTION: &str = "sts:AssumeRole";
const RENEWED_WITH_LEFT: Duration = Duration::from_secs(300);
const MAX_SESSION_NAME_LENGTH: usize = 64;

impl Session {
    /// Assumes the role now, so that a refusal shows here, and again whenever its credentials run out.
    pub async fn assume(&self, role_arn: &str, session_name: &str, region: &str) -> Result<Self, CallError> {
        let is_allowed = |c: &char| c.is_ascii_alphanumeric() || "_+=,.@-".contains(*c);
        let role = Role {
            sts: aws_sdk_sts::Client::new(&self.config_without_retries(Some(region))),
            arn: role_arn.to_owned(),
            session_name: session_name.chars().filter(is_allowed).take(MAX_SESSION_NAME_LENGTH).collect(),
        };
        let (credentials, arn) = role.assume().await?;
        let shared = Arc::new((role, Mutex::new(credentials)));
        let provider = provide_credentials_fn(move || {
            let shared = Arc::clone(&shared);
            async move { shared.0.renewed(&shared.1).await.map_err(CredentialsError::provider_error) }
        });
        let config = self.config().to_builder().credentials_provider(SharedCredentialsProvider::new(provider));
        let identity = Identity { account: Arn::parse(role_arn).map_or("", |arn| arn.account).to_owned(), arn };
        let pace = self.pace.in_account(&identity.account);
        Ok(Self::new(config.identity_cache(IdentityCache::no_cache()).build(), Some(identity)).paced(pace))
    }
}

struct Role {
    sts: aws_sdk_sts::Client,
    arn: String,
    session_name: String,
}

impl Role {
    /// For the default hour, which is also the longest that a chained role may last.
    async fn assume(&self) -> Result<(Credentials, String), CallError> {
        let send = || self.sts.assume_role().role_arn(&self.arn).role_session_name(&self.session_name).send();
        let answer = ServiceCaller::default().sdk(ACTION, send).await?;
        let given = answer.credentials.ok_or_else(|| CallError::new(ACTION, ErrorKind::Transient, "no credentials"))?;
        let expiry = SystemTime::try_from(given.expiration).ok();
        let credentials =
            Credentials::new(given.access_key_id, given.secret_access_key, Some(given.session_token), expiry, ACTION);
        Ok((credentials, answer.assumed_role_user.map_or_else(|| self.arn.clone(), |user| user.arn)))
    }

    async fn renewed(&self, cache: &Mutex<Credentials>) -> Result<Credentials, CallError> {
        let mut credentials = cache.lock().await;
        if credentials.expiry().is_some_and(|expiry| expiry < SystemTime::now() + RENEWED_WITH_LEFT) {
            *credentials = self.assume().await?.0;
        }
        Ok(credentials.clone())
    }
}
