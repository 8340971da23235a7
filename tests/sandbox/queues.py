"""Looks into SQS queues, and subscribes one to a topic."""

import json
from dataclasses import dataclass
from typing import Any

from sandbox.clients import Clients
from sandbox.models import Json


@dataclass(frozen=True)
class Queue:
    aws: Clients
    url: str

    def is_empty(self, *, with_delayed: bool = True) -> bool:
        """A message that is being worked on, or that waits for another try, still counts."""
        attributes = self.aws.sqs.get_queue_attributes(QueueUrl=self.url, AttributeNames=["All"])["Attributes"]
        counts = {name: count for name, count in attributes.items() if name.startswith("ApproximateNumberOfMessages")}
        return all(count == "0" for name, count in counts.items() if with_delayed or not name.endswith("Delayed"))

    def take(self) -> list[str]:
        """Removes the visible messages, and returns their bodies."""
        bodies = []
        while messages := self.aws.sqs.receive_message(QueueUrl=self.url, MaxNumberOfMessages=10).get("Messages"):
            for message in messages:
                bodies.append(message["Body"])
                self.aws.sqs.delete_message(QueueUrl=self.url, ReceiptHandle=message["ReceiptHandle"])
        return bodies


@dataclass(frozen=True)
class Notification:
    subject: str
    attributes: dict[str, str]
    body: str

    @property
    def message(self) -> dict[str, Any]:
        return dict(json.loads(self.body))


class Subscriber:
    """Receives the messages of a topic, as a team's own queue would."""

    def __init__(
        self, aws: Clients, topic_arn: str, name: str = "subscriber", filter_policy: Json | None = None
    ) -> None:
        self._queue = Queue(aws, aws.sqs.create_queue(QueueName=name)["QueueUrl"])
        arn = aws.sqs.get_queue_attributes(QueueUrl=self._queue.url, AttributeNames=["QueueArn"])["Attributes"]
        statement = {
            "Effect": "Allow",
            "Principal": {"Service": "sns.amazonaws.com"},
            "Action": "sqs:SendMessage",
            "Resource": arn["QueueArn"],
            "Condition": {"ArnEquals": {"aws:SourceArn": topic_arn}},
        }
        policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
        aws.sqs.set_queue_attributes(QueueUrl=self._queue.url, Attributes={"Policy": policy})
        filtering = {"FilterPolicy": json.dumps(filter_policy)} if filter_policy else {}
        aws.sns.subscribe(TopicArn=topic_arn, Protocol="sqs", Endpoint=arn["QueueArn"], Attributes=filtering)

    def take(self) -> list[Notification]:
        """What has arrived since the last call. ministack delivers to a queue before Publish returns."""
        return [
            Notification(
                envelope.get("Subject", ""),
                {name: attribute["Value"] for name, attribute in envelope.get("MessageAttributes", {}).items()},
                envelope["Message"],
            )
            for envelope in map(json.loads, self._queue.take())
        ]
