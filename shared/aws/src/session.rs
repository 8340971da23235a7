//! Credentials and clients.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use aws_config::SdkConfig;
use aws_config::retry::RetryConfig;
use tokio::sync::OnceCell;

use crate::api::Apis;
use crate::calls::ServiceCaller;
use crate::described_stack::DescribedStack;
use crate::environment::{self, Profile};
use crate::error::CallError;
use crate::pace::Pace;
use crate::recent::Recent;
use crate::stack_index::StackIndex;
use crate::truncation::client;

#[derive(Debug, thiserror::Error)]
#[error("no AWS region is set; pass --region, set AWS_REGION, or give your profile a region")]
pub struct NoRegion;

/// One identity, in any region.
pub struct Session {
    config: SdkConfig,
    pub(crate) pace: Pace,
    regions: Mutex<HashMap<String, Arc<Region>>>,
    identity: OnceCell<Identity>,
}

/// Whose the credentials are.
pub struct Identity {
    pub account: String,
    pub arn: String,
}

impl Session {
    /// Follows the standard AWS environment. Credentials are not looked for until the first call.
    pub async fn load(profile: Option<&Profile>, region: Option<&str>) -> Self {
        Self::new(environment::load(profile, region).await, None)
    }

    pub(crate) fn new(config: SdkConfig, identity: Option<Identity>) -> Self {
        Self { config, pace: Pace::default(), regions: Mutex::default(), identity: OnceCell::new_with(identity) }
    }

    /// Before the first call.
    pub fn paced(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// With the SDK's own retries, for the store.
    pub fn config(&self) -> &SdkConfig {
        &self.config
    }

    pub(crate) fn config_without_retries(&self, region: Option<&str>) -> SdkConfig {
        let region =
            region.map(|name| aws_config::Region::new(name.to_owned())).or_else(|| self.config.region().cloned());
        self.config.to_builder().region(region).retry_config(RetryConfig::disabled()).build()
    }

    pub fn home(&self) -> Result<Arc<Region>, NoRegion> {
        let name = self.config.region().map(AsRef::as_ref).filter(|name: &&str| !name.is_empty());
        Ok(self.region(name.ok_or(NoRegion)?))
    }

    /// It is asked for once, in the first region that needs it.
    pub async fn identity(&self, region: &str) -> Result<&Identity, CallError> {
        let ask = async || {
            let sts = client!(aws_sdk_sts, &self.config_without_retries(Some(region)));
            let answer =
                ServiceCaller::default().sdk("sts:GetCallerIdentity", || sts.get_caller_identity().send()).await?;
            Ok(Identity { account: answer.account.unwrap_or_default(), arn: answer.arn.unwrap_or_default() })
        };
        self.identity.get_or_try_init(ask).await
    }

    pub fn region(&self, name: &str) -> Arc<Region> {
        let mut regions = self.regions.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(regions.entry(name.to_owned()).or_insert_with(|| {
            let config = self.config_without_retries(Some(name));
            let apis = Apis::new(config.clone(), name, self.pace.clone());
            Arc::new(Region {
                name: name.to_owned(),
                cloudformation: client!(aws_sdk_cloudformation, &config),
                cloudformation_caller: apis.caller("cloudformation"),
                cloud_control: client!(aws_sdk_cloudcontrol, &config),
                cloud_control_caller: apis.caller("cloudcontrol"),
                ecs: OnceLock::new(),
                ecs_caller: apis.caller("ecs"),
                index: StackIndex::default(),
                shared: Shared::default(),
                next_lookup: Default::default(),
                apis,
            })
        }))
    }
}

/// One account in one region.
pub struct Region {
    pub name: String,
    pub(crate) cloudformation: aws_sdk_cloudformation::Client,
    pub(crate) cloudformation_caller: ServiceCaller,
    pub(crate) cloud_control: aws_sdk_cloudcontrol::Client,
    pub(crate) cloud_control_caller: ServiceCaller,
    /// Made on first use, so that a function that never asks is linked without it.
    pub(crate) ecs: OnceLock<aws_sdk_ecs::Client>,
    pub(crate) ecs_caller: ServiceCaller,
    pub(crate) apis: Apis,
    pub(crate) index: StackIndex,
    pub(crate) shared: Shared,
    /// When CloudTrail may be asked again.
    pub(crate) next_lookup: tokio::sync::Mutex<Option<tokio::time::Instant>>,
}

/// What is the same for every stack of a region.
#[derive(Default)]
pub(crate) struct Shared {
    pub stacks: Recent<Arc<[DescribedStack]>>,
    pub exports: Recent<BTreeMap<String, String>>,
    pub listings: Recent<Arc<serde_json::Value>>,
}
