//! The deployment: its settings and its store, which accounts it watches, and a session in each.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use chrono::{DateTime, Utc};
use driftfold_aws::{Budget, Pace, Queue, Region, Session, TIMEOUT_VARIABLE, attempt_timeout};
use driftfold_model::StackId;
use driftfold_model::arn::Arn;
use driftfold_store::Store;
use lru::LruCache;
use tokio::sync::OnceCell;

use super::directory::Organization;
use super::ledger::StoredLedger;
use super::pipeline::publish::Publisher;
use super::settings::{ENVIRONMENT, Settings};
use crate::error::Error;

pub(super) const ORGANIZATION: &str = "organization";
/// Each session holds clients, and what it has learnt of the account's stacks.
const MAX_SESSIONS: NonZeroUsize = NonZeroUsize::MIN.saturating_add(15);

pub(crate) struct Hub {
    pub settings: Settings,
    pub session: Arc<Session>,
    pub store: Arc<Store>,
    pub publisher: Publisher,
    /// This process has seen that no old document is left for it to mask.
    pub is_migrated: AtomicBool,
    /// By account.
    members: Mutex<LruCache<String, Member>>,
}

struct Member {
    since: DateTime<Utc>,
    session: Arc<OnceCell<Arc<Session>>>,
}

impl Hub {
    pub async fn from_env() -> Result<Self, Error> {
        attempt_timeout().map_err(|problem| Error::Setting { name: TIMEOUT_VARIABLE, problem })?;
        let (settings, session) = (Settings::read(&ENVIRONMENT)?, Session::load(None, None).await);
        let store = Arc::new(Store::open(settings.store.clone(), async || session.config()).await);
        let budget = Budget {
            per_second: settings.calls_per_second,
            ledger: Some(Arc::new(StoredLedger(Arc::clone(&store)))),
            account: settings.home.account.clone(),
        };
        Ok(Self::with(settings, Arc::new(session.paced(Pace { budget: Some(budget), ..Pace::default() })), store))
    }

    pub async fn new(settings: Settings, session: Arc<Session>) -> Self {
        let store = Store::open(settings.store.clone(), async || session.config()).await;
        Self::with(settings, session, Arc::new(store))
    }

    fn with(settings: Settings, session: Arc<Session>, store: Arc<Store>) -> Self {
        Self {
            publisher: Publisher::new(&session, &settings.topics),
            settings,
            session,
            store,
            is_migrated: AtomicBool::new(false),
            members: Mutex::new(LruCache::new(MAX_SESSIONS)),
        }
    }

    pub fn queue(&self, setting: &'static str) -> Result<Queue, Error> {
        Ok(Queue::new(&self.session, ENVIRONMENT.required(setting)?))
    }

    /// Where Organizations is asked: through the management account, where one is named.
    pub async fn organization_region(&self) -> Result<Arc<Region>, Error> {
        let home = &self.settings.home;
        let session =
            self.session_in(self.settings.management_account.as_ref().unwrap_or(&home.account), Utc::now()).await?;
        Ok(session.region(&home.region))
    }

    pub async fn list_organization(&self) -> Result<BTreeSet<String>, Error> {
        Ok(self.organization_region().await?.active_accounts().await?.into_keys().collect())
    }

    /// Lists the organization, and stores its accounts.
    pub async fn enrol(&self) -> Result<(), Error> {
        let (region, mut organization) =
            (self.organization_region().await?, self.store.state::<Organization>(ORGANIZATION).await?);
        organization.update(&region, region.active_accounts().await?).await;
        Ok(self.store.update_state(ORGANIZATION, |stored: &mut Organization| stored.clone_from(&organization)).await?)
    }

    /// The text of the secret that a setting names.
    pub async fn secret(&self, name: &'static str, arn: Option<&String>) -> Result<String, Error> {
        let arn = arn.ok_or_else(|| Error::Setting { name, problem: "it is not set".to_owned() })?;
        let region = self.session.region(Arn::parse(arn).map_or(&*self.settings.home.region, |arn| arn.region));
        Ok(region.secret_text(arn).await?.trim_start_matches('\u{FEFF}').trim().to_owned())
    }

    pub async fn accounts(&self) -> Result<BTreeSet<String>, Error> {
        Ok(self.watched_with(match self.settings.has_organization {
            true => self.store.state::<Organization>(ORGANIZATION).await?.accounts,
            false => BTreeSet::new(),
        }))
    }

    pub fn watched_with(&self, of_organization: BTreeSet<String>) -> BTreeSet<String> {
        &(&of_organization | &self.settings.accounts) - &self.settings.excluded_accounts
    }

    pub async fn is_enrolled(&self, account: &str) -> Result<bool, Error> {
        Ok(self.accounts().await?.contains(account))
    }

    pub async fn watches(&self, stack: &StackId) -> Result<bool, Error> {
        self.watches_place(&stack.account, &stack.region).await
    }

    pub async fn watches_place(&self, account: &str, region: &str) -> Result<bool, Error> {
        Ok(self.settings.regions.contains(region) && self.is_enrolled(account).await?)
    }

    /// `None` for the home account, which needs none.
    pub fn role_in(&self, account: &str) -> Option<&str> {
        (account != self.settings.home.account).then_some(&self.settings.role_name)
    }

    /// A session that was begun before `not_before` is not used again.
    pub async fn session_in(&self, account: &str, not_before: DateTime<Utc>) -> Result<Arc<Session>, Error> {
        let Some(role) = self.role_in(account) else { return Ok(Arc::clone(&self.session)) };
        let home = &self.settings.home;
        let arn = format!("arn:{}:iam::{account}:role/{role}", home.partition());
        let assume = async || self.session.assume(&arn, &home.name, &home.region).await.map(Arc::new);
        let session = self.cell(account, not_before).get_or_try_init(assume).await.cloned();
        session.map_err(|cause| Error::Role { arn, cause })
    }

    fn cell(&self, account: &str, not_before: DateTime<Utc>) -> Arc<OnceCell<Arc<Session>>> {
        let mut members = self.members.lock().unwrap_or_else(PoisonError::into_inner);
        if members.peek(account).is_some_and(|member| member.since < not_before) {
            members.pop(account);
        }
        let member =
            members.get_or_insert(account.to_owned(), || Member { since: Utc::now(), session: Arc::default() });
        Arc::clone(&member.session)
    }
}
