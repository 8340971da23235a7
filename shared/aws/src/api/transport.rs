//! Sends a request with the SDK's own credentials, signing and HTTP client.
//!
//! The SDK's orchestrator would assemble these anew for each call, which takes more CPU than the call itself.

use std::time::Duration;

use aws_config::{BehaviorVersion, SdkConfig};
use aws_runtime::auth::sigv4::{SCHEME_ID, SigV4Signer};
use aws_runtime::auth::{SigV4OperationSigningConfig, SigningOptions};
use aws_smithy_runtime::client::auth::no_auth::NoAuthRuntimePluginV2;
use aws_smithy_runtime::client::defaults::{DefaultPluginParams, default_plugins};
use aws_smithy_runtime::client::orchestrator::endpoints::StaticUriEndpointResolver;
use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::auth::static_resolver::StaticAuthSchemeOptionResolver;
use aws_smithy_runtime_api::client::auth::{AuthSchemeEndpointConfig, Sign};
use aws_smithy_runtime_api::client::http::{HttpClient, HttpConnector, HttpConnectorSettings, SharedHttpConnector};
use aws_smithy_runtime_api::client::identity::ResolveCachedIdentity;
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::runtime_components::{
    GetIdentityResolver, RuntimeComponents, RuntimeComponentsBuilder,
};
use aws_smithy_runtime_api::client::runtime_plugin::{RuntimePlugins, StaticRuntimePlugin};
use aws_smithy_types::body::SdkBody;
use aws_smithy_types::byte_stream::ByteStream;
use aws_smithy_types::config_bag::ConfigBag;
use aws_types::SigningName;
use aws_types::region::{Region, SigningRegion};

use super::endpoint::Endpoint;
use crate::error::{CallError, ErrorKind};

const USER_AGENT: &str = concat!("driftfold/", env!("CARGO_PKG_VERSION"));

pub(crate) struct Transport(Result<Client, BoxError>);

struct Client {
    url: String,
    connector: SharedHttpConnector,
    components: RuntimeComponents,
    /// They say how to sign, unless requests go unsigned.
    settings: ConfigBag,
    timeout: Duration,
}

impl Transport {
    pub(super) fn signed(config: &SdkConfig, endpoint: &Endpoint, signing_name: &'static str) -> Self {
        let mut signing_options = SigningOptions::default();
        (signing_options.double_uri_encode, signing_options.normalize_uri_path) = (true, true);
        let mut settings = ConfigBag::base();
        settings.interceptor_state().store_put(SigV4OperationSigningConfig {
            region: Some(SigningRegion::from(Region::new(endpoint.signing_region.clone()))),
            name: Some(SigningName::from_static(signing_name)),
            signing_options,
            ..SigV4OperationSigningConfig::default()
        });
        Self(Client::new(config, &endpoint.url, settings))
    }

    /// For a URL that is signed already.
    pub fn unsigned(config: &SdkConfig, origin: &str) -> Self {
        Self(Client::new(config, origin, ConfigBag::base()))
    }

    /// Any answer is a success here, whatever its status.
    pub async fn send(&self, action: &str, request: HttpRequest) -> Result<HttpResponse, CallError> {
        let client = self.0.as_ref().map_err(|error| CallError::new(action, ErrorKind::Other, error.to_string()))?;
        match tokio::time::timeout(client.timeout, client.send(request)).await {
            Ok(answer) => answer.map_err(|error| CallError::unanswered(action, &*error)),
            Err(_) => Err(CallError::new(action, ErrorKind::Transient, format!("timeout after {:?}", client.timeout))),
        }
    }
}

impl Client {
    fn new(config: &SdkConfig, url: &str, mut settings: ConfigBag) -> Result<Self, BoxError> {
        let mut own = RuntimeComponentsBuilder::new("driftfold")
            .with_auth_scheme_option_resolver(Some(StaticAuthSchemeOptionResolver::new(vec![SCHEME_ID])))
            .with_endpoint_resolver(Some(StaticUriEndpointResolver::uri(url)))
            .with_http_client(config.http_client())
            .with_identity_cache(config.identity_cache());
        if let Some(credentials) = config.credentials_provider() {
            own.set_identity_resolver(SCHEME_ID, credentials);
        }
        let defaults = DefaultPluginParams::new().with_retry_partition_name("driftfold");
        let plugins = RuntimePlugins::new()
            .with_client_plugins(default_plugins(defaults.with_behavior_version(BehaviorVersion::latest())))
            .with_client_plugin(NoAuthRuntimePluginV2::new())
            .with_client_plugin(StaticRuntimePlugin::new().with_runtime_components(own));
        let components = plugins.apply_client_configuration(&mut settings)?.build()?;

        let timeouts = config.timeout_config();
        let mut connecting = HttpConnectorSettings::builder();
        connecting.set_connect_timeout(timeouts.and_then(|it| it.connect_timeout()));
        let http_client = components.http_client().ok_or("there is no HTTP client")?;
        Ok(Self {
            url: url.to_owned(),
            connector: http_client.http_connector(&connecting.build(), &components),
            timeout: timeouts.and_then(|it| it.operation_attempt_timeout()).unwrap_or(Duration::MAX),
            components,
            settings,
        })
    }

    async fn send(&self, mut request: HttpRequest) -> Result<HttpResponse, BoxError> {
        let Self { components, settings, .. } = self;
        request.uri_mut().set_endpoint(&self.url)?;
        request.headers_mut().insert("user-agent", USER_AGENT);
        if settings.load::<SigV4OperationSigningConfig>().is_some() {
            let resolver = components.identity_resolver(SCHEME_ID).ok_or("there are no credentials")?;
            let identity = components.identity_cache().resolve_cached_identity(resolver, components, settings).await?;
            let for_endpoint = AuthSchemeEndpointConfig::empty();
            SigV4Signer::new().sign_http_request(&mut request, &identity, for_endpoint, components, settings)?;
        }
        let mut response = self.connector.call(request).await?;
        let body = ByteStream::new(response.take_body()).collect().await?;
        *response.body_mut() = SdkBody::from(body.into_bytes());
        Ok(response)
    }
}
