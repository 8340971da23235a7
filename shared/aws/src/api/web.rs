//! `web:Get`: the digest of what a presigned URL from AWS points to.

use aws_config::SdkConfig;
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use driftfold_model::Partition;
use driftfold_model::value::short_digest;
use serde_json::{Value, json};

use super::transport::Transport;
use super::wire::body;
use crate::error::{CallError, ErrorKind};

pub(super) const GET: &str = "web:Get";

pub(super) async fn digest(config: &SdkConfig, region: &str, url: &str) -> Result<Value, CallError> {
    // The URL is a credential, so no message holds it.
    let refused = || CallError::new(GET, ErrorKind::Other, "the URL is not one of AWS's");
    let (origin, path) = split(url, config.endpoint_url(), Partition::of(region).url_suffix).ok_or_else(refused)?;
    let request = HttpRequest::get(path).map_err(|_| refused())?;
    let response = Transport::unsigned(config, origin).send(GET, request).await?;
    match response.status().as_u16() {
        200 => Ok(json!({ "Sha256": short_digest(body(&response), 64) })),
        status => Err(CallError::answered(GET, status, "", "")),
    }
}

/// The origin and the rest. With an endpoint configured, nothing else is contacted.
fn split<'u>(url: &'u str, configured: Option<&str>, suffix: &str) -> Option<(&'u str, &'u str)> {
    let (origin, path) = url.split_at(url.match_indices('/').nth(2)?.0);
    let is_aws = |host: &str| {
        host.ends_with(&format!(".{suffix}")) && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c))
    };
    let is_allowed = match configured {
        Some(endpoint) => origin == endpoint.trim_end_matches('/'),
        None => origin.strip_prefix("https://").is_some_and(is_aws),
    };
    is_allowed.then_some((origin, path))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn only_aws_or_the_configured_endpoint_is_contacted() {
        let aws = "https://b.s3.amazonaws.com/key?signature";
        assert_eq!(split(aws, None, "amazonaws.com"), Some(("https://b.s3.amazonaws.com", "/key?signature")));
        assert_eq!(split(aws, Some("http://127.0.0.1:1"), "amazonaws.com"), None);
        for url in ["http://b.amazonaws.com/k", "https://a.example#.amazonaws.com/k", "https://xamazonaws.com/k", ""] {
            assert_eq!(split(url, None, "amazonaws.com"), None, "{url}");
        }
    }
}
