//! An answer that is cut short, or in a form that we do not know, must not read as a shorter list. Parsers let both pass.

use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::interceptors::Intercept;
use aws_smithy_runtime_api::client::interceptors::context::AfterDeserializationInterceptorContextRef;
use aws_smithy_runtime_api::client::orchestrator::Metadata;
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use aws_smithy_types::config_bag::ConfigBag;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::xml::is_cut_short_xml;

pub(crate) const FOREIGN: &str = "the answer has none of the members that were expected";

/// The listings that are made through an SDK client, each with the member that holds its items.
const LISTINGS: [(&str, &str); 12] = [
    ("DescribeClusters", "clusters"),
    ("DescribeServices", "services"),
    ("DescribeStackEvents", "StackEvents"),
    ("DescribeStackResources", "StackResources"),
    ("DescribeStacks", "Stacks"),
    ("GetBucketAcl", "AccessControlList"),
    ("ListBuckets", "Buckets"),
    ("ListClusters", "clusterArns"),
    ("ListExports", "Exports"),
    ("ListServices", "serviceArns"),
    ("ListStackResources", "StackResourceSummaries"),
    ("ListStacks", "StackSummaries"),
];

/// An SDK client whose answers are held to that.
macro_rules! client {
    ($service:ident, $config:expr) => {
        $service::Client::from_conf(
            $service::config::Builder::from($config).interceptor($crate::truncation::TruncatedResponseGuard).build(),
        )
    };
}
#[rustfmt::skip]
pub(crate) use client;
#[derive(Debug)]
pub(crate) struct TruncatedResponseGuard;

impl Intercept for TruncatedResponseGuard {
    fn name(&self) -> &'static str {
        "TruncatedResponseGuard"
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
        match body.filter(|_| context.response().status().as_u16() == 200) {
            Some(body) if is_partial(body) => Err("the answer is cut short".into()),
            Some(body) if lacks_its_list(operation, body) => Err(FOREIGN.into()),
            _ => Ok(()),
        }
    }
}

fn lacks_its_list(operation: &str, body: &[u8]) -> bool {
    let Some((_, member)) = LISTINGS.iter().find(|(listing, _)| *listing == operation) else { return false };
    let is_of_a_listing = |name: &str| name == *member || name == "failures" || name.eq_ignore_ascii_case("nextToken");
    // Most answers name it near their start, which spares parsing them twice.
    let start = String::from_utf8_lossy(&body[..body.len().min(512)]);
    ![format!("<{member}>"), format!("{{\"{member}\"")].iter().any(|opening| start.contains(opening))
        && content_names(body).is_none_or(|names| !names.is_empty() && !names.iter().any(|name| is_of_a_listing(name)))
}

/// The members of a JSON object, or the elements below the root of an XML document, without their envelope.
pub(crate) fn content_names(body: &[u8]) -> Option<Vec<String>> {
    let mut names: Vec<String> = match serde_json::from_slice::<Map<String, Value>>(body) {
        Ok(members) => members.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, _)| name).collect(),
        Err(_) if body.is_empty() => Vec::new(),
        Err(_) => {
            let document = roxmltree::Document::parse(str::from_utf8(body).ok()?).ok()?;
            let elements = document.root_element().descendants().skip(1).filter(roxmltree::Node::is_element);
            elements.map(|element| element.tag_name().name().to_owned()).collect()
        }
    };
    let is_envelope = |name: &str| ["ResponseMetadata", "RequestId"].iter().any(|it| it.eq_ignore_ascii_case(name));
    names.retain(|name| !is_envelope(name) && !name.ends_with("Result"));
    Some(names)
}
