//! Our own queues and topic.

use std::time::Duration;

use aws_sdk_sns::types::MessageAttributeValue;
use aws_sdk_sqs::types::{QueueAttributeName, SendMessageBatchRequestEntry};
use driftfold_model::arn::Arn;
use futures::future::try_join_all;
use serde_json::Value;

use crate::calls::{ServiceCaller, all_pages};
use crate::error::{CallError, ErrorKind};
use crate::session::Session;

const MESSAGES_PER_BATCH: usize = 10;
/// SQS takes 1 MiB in a batch.
const BYTES_PER_BATCH: usize = 1_000_000;
pub const MAX_DELAY: Duration = Duration::from_secs(900);

pub struct Queue {
    client: aws_sdk_sqs::Client,
    caller: ServiceCaller,
    url: String,
}

impl Queue {
    pub fn new(session: &Session, url: String) -> Self {
        Self {
            client: aws_sdk_sqs::Client::new(&session.config_without_retries(None)),
            caller: ServiceCaller::default(),
            url,
        }
    }

    /// A retry may send a message twice, which a check does not mind.
    pub async fn send(&self, bodies: &[String]) -> Result<(), CallError> {
        self.send_batches(bodies, |_| None).await
    }

    /// A batch a second, so that the messages of several senders mix in the queue.
    pub async fn send_spread(&self, bodies: &[String]) -> Result<(), CallError> {
        self.send_batches(bodies, |index| Some(index.min(MAX_DELAY.as_secs() as usize) as i32)).await
    }

    async fn send_batches(&self, bodies: &[String], delay: impl Fn(usize) -> Option<i32>) -> Result<(), CallError> {
        let longest = bodies.iter().map(String::len).max().unwrap_or_default().max(1);
        let batches = bodies.chunks((BYTES_PER_BATCH / longest).clamp(1, MESSAGES_PER_BATCH)).zip((0..).map(delay));
        try_join_all(batches.map(|(batch, delay)| self.caller.call(move || self.send_batch(batch, delay))))
            .await
            .map(drop)
    }

    /// The delay is cut to the 15 minutes that SQS allows.
    pub async fn send_later(&self, body: String, delay: Duration) -> Result<(), CallError> {
        let (bodies, seconds) = ([body], delay.min(MAX_DELAY).as_secs_f64().ceil() as i32);
        self.caller.call(|| self.send_batch(&bodies, Some(seconds))).await
    }

    /// How many messages are waiting, roughly.
    pub async fn depth(&self) -> Result<usize, CallError> {
        const COUNT: QueueAttributeName = QueueAttributeName::ApproximateNumberOfMessages;
        let send = || self.client.get_queue_attributes().queue_url(&self.url).attribute_names(COUNT).send();
        let attributes = self.caller.sdk("sqs:GetQueueAttributes", send).await?.attributes.unwrap_or_default();
        Ok(attributes.get(&COUNT).and_then(|count| count.parse().ok()).unwrap_or_default())
    }

    async fn send_batch(&self, bodies: &[String], delay: Option<i32>) -> Result<(), CallError> {
        const ACTION: &str = "sqs:SendMessage";
        let entry = |(index, body): (usize, &String)| {
            SendMessageBatchRequestEntry::builder()
                .id(index.to_string())
                .message_body(body)
                .set_delay_seconds(delay)
                .build()
        };
        let entries = bodies.iter().enumerate().map(entry).collect::<Result<_, _>>();
        let entries = entries.map_err(|error| CallError::new(ACTION, ErrorKind::Other, error.to_string()))?;
        let sent = self.client.send_message_batch().queue_url(&self.url).set_entries(Some(entries)).send().await;
        // A batch answers 200 even when some of its messages were refused.
        match sent.map_err(|error| CallError::from_sdk(ACTION, &error))?.failed.first() {
            None => Ok(()),
            Some(failed) => {
                let status = if failed.sender_fault { 400 } else { 500 };
                Err(CallError::answered(ACTION, status, &failed.code, failed.message().unwrap_or_default()))
            }
        }
    }
}

pub struct Topic {
    client: aws_sdk_sns::Client,
    caller: ServiceCaller,
    arn: String,
}

impl Topic {
    pub fn new(session: &Session, arn: String) -> Self {
        let client = aws_sdk_sns::Client::new(&session.config_without_retries(Arn::parse(&arn).map(|arn| arn.region)));
        Self { client, caller: ServiceCaller::default(), arn }
    }

    /// Those that have confirmed.
    pub async fn subscribers(&self) -> Result<usize, CallError> {
        const ACTION: &str = "sns:ListSubscriptionsByTopic";
        let all = all_pages(ACTION, |token| async move {
            let request = self.client.list_subscriptions_by_topic().topic_arn(&self.arn).set_next_token(token);
            let page = self.caller.sdk(ACTION, || request.clone().send()).await?;
            Ok((page.subscriptions.unwrap_or_default(), page.next_token))
        });
        Ok(all.await?.iter().filter(|it| it.subscription_arn().is_some_and(|arn| arn.starts_with("arn:"))).count())
    }

    /// Each attribute is a text, or a list of texts.
    pub async fn publish(&self, subject: &str, body: &str, attributes: &[(&str, Value)]) -> Result<(), CallError> {
        const ACTION: &str = "sns:Publish";
        let mut request = self.client.publish().topic_arn(&self.arn).subject(subject).message(body);
        for (name, value) in attributes {
            let (kind, text) = match value {
                Value::String(text) => ("String", text.clone()),
                list => ("String.Array", list.to_string()),
            };
            let value = MessageAttributeValue::builder().data_type(kind).string_value(text).build();
            request = request.message_attributes(
                *name,
                value.map_err(|error| CallError::new(ACTION, ErrorKind::Other, error.to_string()))?,
            );
        }
        self.caller.sdk(ACTION, || request.clone().send()).await.map(drop)
    }
}
