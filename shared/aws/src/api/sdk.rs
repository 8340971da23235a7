//! The operations that rules may call on services that have an SDK crate, with botocore's member names.

use std::collections::HashMap;
use std::sync::OnceLock;

use aws_config::SdkConfig;
use aws_sdk_sqs::types::QueueAttributeName;
use driftfold_drift::value::{Hasher, items, scalar_text};
use serde_json::{Value, json};

use crate::calls::{Lane, all_pages};
use crate::error::CallError;

pub(crate) const GET_OBJECT: &str = "s3:GetObject";
/// Without a page size, SQS stops at this many and gives no token.
const LONGEST_PAGE: i32 = 1000;

/// With the input members that each takes.
#[cfg(test)]
pub(super) const OPERATIONS: &[(&str, &[&str])] = &[
    ("s3:DeleteBucketPolicy", &["Bucket"]),
    ("s3:GetBucketPolicy", &["Bucket"]),
    ("s3:GetObject", &["Bucket", "Key", "VersionId"]),
    ("s3:ListBuckets", &["BucketRegion"]),
    ("s3:PutBucketPolicy", &["Bucket", "Policy"]),
    ("sns:GetSubscriptionAttributes", &["SubscriptionArn"]),
    ("sns:GetTopicAttributes", &["TopicArn"]),
    ("sns:ListSubscriptions", &[]),
    ("sns:ListSubscriptionsByTopic", &["TopicArn"]),
    ("sns:ListTopics", &[]),
    ("sns:SetTopicAttributes", &["TopicArn", "AttributeName", "AttributeValue"]),
    ("sqs:GetQueueAttributes", &["QueueUrl", "AttributeNames"]),
    ("sqs:ListQueues", &[]),
    ("sqs:SetQueueAttributes", &["QueueUrl", "Attributes"]),
];

pub(super) struct SdkClients {
    config: SdkConfig,
    s3: OnceLock<aws_sdk_s3::Client>,
    sns: OnceLock<aws_sdk_sns::Client>,
    sqs: OnceLock<aws_sdk_sqs::Client>,
}

impl SdkClients {
    pub fn new(config: SdkConfig) -> Self {
        Self { config, s3: OnceLock::new(), sns: OnceLock::new(), sqs: OnceLock::new() }
    }

    /// `None` for any other operation.
    pub async fn call(&self, lane: &Lane, action: &str, input: &Value) -> Result<Option<Value>, CallError> {
        let text = |member: &str| as_text(&input[member]);
        let s3 = || self.s3.get_or_init(|| crate::whole::client!(aws_sdk_s3, &self.config));
        let sns = || self.sns.get_or_init(|| crate::whole::client!(aws_sdk_sns, &self.config));
        let sqs = || self.sqs.get_or_init(|| crate::whole::client!(aws_sdk_sqs, &self.config));
        Ok(Some(match action {
            "s3:GetBucketPolicy" => {
                let send = || s3().get_bucket_policy().set_bucket(text("Bucket")).send();
                json!({ "Policy": lane.sdk(action, send).await?.policy })
            }
            GET_OBJECT => {
                let request = s3().get_object().set_bucket(text("Bucket")).set_key(text("Key"));
                let send = || request.clone().set_version_id(text("VersionId")).send();
                let (mut body, mut hasher) = (lane.sdk(action, send).await?.body, Hasher::default());
                while let Some(chunk) = body.try_next().await.map_err(|error| CallError::unanswered(action, &error))? {
                    hasher.add(&chunk);
                }
                json!({ "Sha256": hasher.hex() })
            }
            "sns:GetSubscriptionAttributes" => {
                let send = || sns().get_subscription_attributes().set_subscription_arn(text("SubscriptionArn")).send();
                json!({ "Attributes": lane.sdk(action, send).await?.attributes })
            }
            "sns:GetTopicAttributes" => {
                let send = || sns().get_topic_attributes().set_topic_arn(text("TopicArn")).send();
                json!({ "Attributes": lane.sdk(action, send).await?.attributes })
            }
            "sns:ListSubscriptionsByTopic" => {
                let request = &sns().list_subscriptions_by_topic().set_topic_arn(text("TopicArn"));
                let subscriptions = all_pages(action, |token| async move {
                    let page = lane.sdk(action, || request.clone().set_next_token(token.clone()).send()).await?;
                    Ok((page.subscriptions().iter().map(subscription).collect(), page.next_token))
                });
                json!({ "Subscriptions": subscriptions.await? })
            }
            "s3:ListBuckets" => {
                let request = &s3().list_buckets().set_bucket_region(text("BucketRegion")).max_buckets(LONGEST_PAGE);
                let buckets = all_pages(action, |token| async move {
                    let page =
                        lane.sdk(action, || request.clone().set_continuation_token(token.clone()).send()).await?;
                    let listed =
                        page.buckets().iter().map(|it| json!({ "Name": it.name, "BucketRegion": it.bucket_region }));
                    Ok((listed.collect(), page.continuation_token))
                });
                json!({ "Buckets": buckets.await? })
            }
            "sns:ListSubscriptions" => {
                let subscriptions = all_pages(action, |token| async move {
                    let page =
                        lane.sdk(action, || sns().list_subscriptions().set_next_token(token.clone()).send()).await?;
                    Ok((page.subscriptions().iter().map(subscription).collect(), page.next_token))
                });
                json!({ "Subscriptions": subscriptions.await? })
            }
            "sns:ListTopics" => {
                let topics = all_pages(action, |token| async move {
                    let page = lane.sdk(action, || sns().list_topics().set_next_token(token.clone()).send()).await?;
                    Ok((page.topics().iter().map(|it| json!({ "TopicArn": it.topic_arn })).collect(), page.next_token))
                });
                json!({ "Topics": topics.await? })
            }
            "sqs:ListQueues" => {
                let request = &sqs().list_queues().max_results(LONGEST_PAGE);
                let urls = all_pages(action, |token| async move {
                    let page = lane.sdk(action, || request.clone().set_next_token(token.clone()).send()).await?;
                    Ok((page.queue_urls.unwrap_or_default(), page.next_token))
                });
                json!({ "QueueUrls": urls.await? })
            }
            "sqs:GetQueueAttributes" => {
                let names = items(&input["AttributeNames"]).iter().filter_map(Value::as_str);
                let request = sqs().get_queue_attributes().set_queue_url(text("QueueUrl"));
                let request = request.set_attribute_names(Some(names.map(QueueAttributeName::from).collect()));
                let found = lane.sdk(action, || request.clone().send()).await?.attributes.unwrap_or_default();
                let by_name: HashMap<&str, &String> = found.iter().map(|(name, text)| (name.as_str(), text)).collect();
                json!({ "Attributes": by_name })
            }
            "s3:DeleteBucketPolicy" => {
                done(lane.sdk(action, || s3().delete_bucket_policy().set_bucket(text("Bucket")).send()).await?)
            }
            "s3:PutBucketPolicy" => {
                let request = s3().put_bucket_policy().set_bucket(text("Bucket")).set_policy(text("Policy"));
                done(lane.sdk(action, || request.clone().send()).await?)
            }
            "sns:SetTopicAttributes" => {
                let request = sns().set_topic_attributes().set_topic_arn(text("TopicArn"));
                let request =
                    request.set_attribute_name(text("AttributeName")).set_attribute_value(text("AttributeValue"));
                done(lane.sdk(action, || request.clone().send()).await?)
            }
            "sqs:SetQueueAttributes" => {
                let given = input["Attributes"].as_object().into_iter().flatten();
                let attributes = given.filter_map(|(name, value)| Some((name.as_str().into(), as_text(value)?)));
                let request = sqs().set_queue_attributes().set_queue_url(text("QueueUrl"));
                let request = request.set_attributes(Some(attributes.collect()));
                done(lane.sdk(action, || request.clone().send()).await?)
            }
            _ => return Ok(None),
        }))
    }
}

/// Where a template has a JSON object, these APIs take its text.
fn as_text(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| scalar_text(value).map_or_else(|| value.to_string(), Into::into))
}

fn done<Output>(_: Output) -> Value {
    json!({})
}

fn subscription(found: &aws_sdk_sns::types::Subscription) -> Value {
    json!({
        "SubscriptionArn": found.subscription_arn, "Owner": found.owner, "Protocol": found.protocol,
        "Endpoint": found.endpoint, "TopicArn": found.topic_arn,
    })
}
