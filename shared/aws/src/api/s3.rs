//! The operations that rules may call on S3, with botocore's member names. Its endpoints need its SDK crate.

use std::sync::OnceLock;

use aws_config::SdkConfig;
use aws_sdk_s3::types::{EncodingType, Grant};
use driftfold_model::value::{Hasher, scalar_text};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::calls::{ServiceCaller, all_pages};
use crate::error::CallError;

pub(crate) const GET_OBJECT: &str = "s3:GetObject";
/// Without a page size, S3 refuses to list an account that may have over 10,000 buckets.
pub(super) const PAGE_SIZE: i32 = 1000;

/// With the input members that each takes.
#[cfg(test)]
pub(super) const OPERATIONS: &[(&str, &[&str])] = &[
    ("s3:DeleteBucketPolicy", &["Bucket"]),
    ("s3:GetBucketAcl", &["Bucket"]),
    ("s3:GetBucketPolicy", &["Bucket"]),
    ("s3:GetObject", &["Bucket", "Key", "VersionId"]),
    ("s3:ListBuckets", &["BucketRegion"]),
    ("s3:ListObjectsV2", &["Bucket", "MaxKeys", "Prefix"]),
    ("s3:PutBucketPolicy", &["Bucket", "Policy"]),
];

pub(super) struct S3 {
    config: SdkConfig,
    client: OnceLock<aws_sdk_s3::Client>,
}

impl S3 {
    pub fn new(config: SdkConfig) -> Self {
        Self { config, client: OnceLock::new() }
    }

    /// `None` for any other operation.
    pub async fn call(&self, caller: &ServiceCaller, action: &str, input: &Value) -> Result<Option<Value>, CallError> {
        let text = |member: &str| as_text(&input[member]);
        let s3 = || self.client.get_or_init(|| crate::truncation::client!(aws_sdk_s3, &self.config));
        Ok(Some(match action {
            "s3:GetBucketAcl" => {
                let acl = caller.sdk(action, || s3().get_bucket_acl().set_bucket(text("Bucket")).send()).await?;
                let grants: Vec<Value> = acl.grants().iter().map(grant).collect();
                json!({ "Owner": { "ID": acl.owner().and_then(|owner| owner.id()) }, "Grants": grants })
            }
            "s3:GetBucketPolicy" => {
                let send = || s3().get_bucket_policy().set_bucket(text("Bucket")).send();
                json!({ "Policy": caller.sdk(action, send).await?.policy })
            }
            GET_OBJECT => {
                let request = s3().get_object().set_bucket(text("Bucket")).set_key(text("Key"));
                let send = || request.clone().set_version_id(text("VersionId")).send();
                let (mut body, mut hasher) = (caller.sdk(action, send).await?.body, Hasher::default());
                while let Some(chunk) = body.try_next().await.map_err(|error| CallError::unanswered(action, &error))? {
                    hasher.add(&chunk);
                }
                json!({ "Sha256": hasher.hex() })
            }
            "s3:ListBuckets" => {
                let request = &s3().list_buckets().set_bucket_region(text("BucketRegion")).max_buckets(PAGE_SIZE);
                let buckets = all_pages(action, |token| async move {
                    let page =
                        caller.sdk(action, || request.clone().set_continuation_token(token.clone()).send()).await?;
                    let listed =
                        page.buckets().iter().map(|it| json!({ "Name": it.name, "BucketRegion": it.bucket_region }));
                    Ok((listed.collect(), page.continuation_token))
                });
                json!({ "Buckets": buckets.await? })
            }
            // One page alone, as a prefix may have millions of keys.
            "s3:ListObjectsV2" => {
                let request = s3().list_objects_v2().set_bucket(text("Bucket")).set_prefix(text("Prefix"));
                let request = request.set_max_keys(text("MaxKeys").and_then(|count| count.parse().ok()));
                // XML cannot hold every character that a key can.
                let page = caller.sdk(action, || request.clone().encoding_type(EncodingType::Url).send()).await?;
                let decoded = |key: &str| match page.encoding_type {
                    Some(_) => percent_decode_str(&key.replace('+', " ")).decode_utf8_lossy().into_owned(),
                    None => key.to_owned(),
                };
                let objects =
                    page.contents().iter().map(|it| json!({ "Key": it.key().map(decoded), "ETag": it.e_tag }));
                let encoding = page.encoding_type().map(EncodingType::as_str);
                json!({ "Contents": Value::from_iter(objects), "EncodingType": encoding, "IsTruncated": page.is_truncated })
            }
            "s3:DeleteBucketPolicy" => {
                caller.sdk(action, || s3().delete_bucket_policy().set_bucket(text("Bucket")).send()).await?;
                json!({})
            }
            "s3:PutBucketPolicy" => {
                let request = s3().put_bucket_policy().set_bucket(text("Bucket")).set_policy(text("Policy"));
                caller.sdk(action, || request.clone().send()).await?;
                json!({})
            }
            _ => return Ok(None),
        }))
    }
}

/// Where a template has a JSON object, the API takes its text.
fn as_text(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| scalar_text(value).map_or_else(|| value.to_string(), Into::into))
}

fn grant(grant: &Grant) -> Value {
    let names = grant.grantee().into_iter().flat_map(|it| [("ID", it.id()), ("URI", it.uri())]);
    let grantee: Value = names.filter_map(|(member, name)| Some((member, name?))).collect();
    json!({ "Grantee": grantee, "Permission": grant.permission().map(|it| it.as_str()) })
}
