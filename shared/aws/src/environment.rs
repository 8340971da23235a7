//! Finds the region and the credentials, as the AWS CLI would.

use std::future::ready;
use std::num::NonZeroU16;
use std::time::Duration;

use aws_config::default_provider::credentials::DefaultCredentialsChain;
use aws_config::meta::credentials::CredentialsProviderChain;
use aws_config::meta::region::RegionProviderChain;
use aws_config::profile::{ProfileFileCredentialsProvider, ProfileFileRegionProvider};
use aws_config::provider_config::ProviderConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{Region, SdkConfig};
use aws_credential_types::credential_fn::provide_credentials_fn;
use aws_credential_types::provider::error::CredentialsError;
use aws_types::os_shim_internal::{Env, Fs};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(30);
pub const TIMEOUT_VARIABLE: &str = "DRIFTFOLD_TIMEOUT_SECONDS";

pub struct Profile {
    pub name: String,
    /// It was named on the command line, so its credentials come before keys in the environment.
    pub is_explicit: bool,
}

pub(crate) async fn load(profile: Option<&Profile>, region: Option<&str>) -> SdkConfig {
    let attempt = attempt_timeout().unwrap_or(ATTEMPT_TIMEOUT);
    let timeouts = TimeoutConfig::builder().connect_timeout(CONNECT_TIMEOUT).operation_attempt_timeout(attempt);
    let region = find_region(profile.map(|profile| profile.name.as_str()), region).await;
    let mut loader = aws_config::from_env().timeout_config(timeouts.build()).region(region.clone());
    if let Some(Profile { name, is_explicit }) = profile {
        loader = loader.profile_name(name);
        if *is_explicit {
            loader = loader.credentials_provider(credentials_of(name, region).await);
        }
    }
    loader.load().await
}

/// The CLI and the functions refuse to start on an error.
pub fn attempt_timeout() -> Result<Duration, String> {
    let Some(text) = std::env::var_os(TIMEOUT_VARIABLE) else { return Ok(ATTEMPT_TIMEOUT) };
    match text.to_string_lossy().trim().parse::<NonZeroU16>() {
        Ok(seconds) => Ok(Duration::from_secs(seconds.get().into())),
        Err(_) => Err(format!("{text:?} is not a number of seconds from 1 to {}", u16::MAX)),
    }
}

/// The SDK's own chain lacks the default profile's region, and stops at a variable that is empty.
async fn find_region(profile: Option<&str>, given: Option<&str>) -> Option<Region> {
    let in_profile = |name: Option<&str>| {
        name.into_iter().fold(ProfileFileRegionProvider::builder(), |it, name| it.profile_name(name)).build()
    };
    let variables = ["AWS_REGION", "AWS_DEFAULT_REGION"].into_iter().filter_map(|name| std::env::var(name).ok());
    let mut named = given.map(str::to_owned).into_iter().chain(variables);
    let chain = RegionProviderChain::first_try(named.find(|name| !name.is_empty()).map(Region::new))
        .or_else(in_profile(profile))
        .or_else(in_profile(Some("default")));
    chain.or_default_provider().region().await
}

/// A profile may hold settings alone. A mistyped one must not fall back to some other account's keys.
async fn credentials_of(profile: &str, region: Option<Region>) -> CredentialsProviderChain {
    let profiles = aws_config::profile::load(&Fs::real(), &Env::real(), &Default::default(), None).await;
    if profiles.is_ok_and(|profiles| profiles.get_profile(profile).is_none()) {
        let problem = format!("there is no profile named {profile}");
        let refuse = move || ready(Err(CredentialsError::invalid_configuration(problem.clone())));
        return CredentialsProviderChain::first_try("profile", provide_credentials_fn(refuse));
    }
    let settings = ProviderConfig::without_region().with_region(region.clone());
    let own = ProfileFileCredentialsProvider::builder().configure(&settings).profile_name(profile).build();
    let usual = DefaultCredentialsChain::builder().region(region).profile_name(profile).build().await;
    CredentialsProviderChain::first_try("profile", own).or_else("usual", usual)
}
