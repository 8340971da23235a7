//! An answer that is cut short must not read as a shorter list, and so as a deletion. XML parsers let that pass.

use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::interceptors::Intercept;
use aws_smithy_runtime_api::client::interceptors::context::AfterDeserializationInterceptorContextRef;
use aws_smithy_runtime_api::client::orchestrator::Metadata;
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use aws_smithy_types::config_bag::ConfigBag;
use driftfold_drift::text::is_cut_short_xml;
use serde::de::IgnoredAny;

/// An SDK client whose answers are held to that.
macro_rules! client {
    ($service:ident, $config:expr) => {
        $service::Client::from_conf($service::config::Builder::from($config).interceptor($crate::whole::Whole).build())
    };
}
pub(crate) use client;

#[derive(Debug)]
pub(crate) struct Whole;

impl Intercept for Whole {
    fn name(&self) -> &'static str {
        "Whole"
    }

    fn read_after_deserialization(
        &self,
        context: &AfterDeserializationInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        settings: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let operation = settings.load::<Metadata>().map_or("", Metadata::name);
        let is_a_read = ["Describe", "Get", "List"].iter().any(|verb| operation.starts_with(verb));
        let is_partial = |body: &[u8]| match operation {
            // The body is the policy itself, which the SDK does not parse.
            "GetBucketPolicy" => serde_json::from_slice::<IgnoredAny>(body).is_err(),
            _ => body.is_empty() || is_cut_short_xml(body),
        };
        let body = context.response().body().bytes().filter(|_| is_a_read && operation != "GetObject");
        match context.response().status().as_u16() == 200 && body.is_some_and(is_partial) {
            true => Err("the answer is cut short".into()),
            false => Ok(()),
        }
    }
}
