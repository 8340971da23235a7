"""States that are written by hand, for what has to run without Terraform."""

from sandbox.clients import Clients
from sandbox.models import Json

Instance = tuple[str, Json]
"""A type and its attributes."""


def state_of(*instances: Instance) -> Json:
    """An instance that has a `name` is labelled so."""
    resources = [
        {"mode": "managed", "type": kind, "name": it.get("name", f"r{index}"), "instances": [{"attributes": it}]}
        for index, (kind, it) in enumerate(instances)
    ]
    return {"version": 4, "serial": 1, "resources": resources}


class Queues:
    """Real queues, and each as a state had it when it was made."""

    def __init__(self, aws: Clients) -> None:
        self._aws = aws
        self._urls: dict[str, str] = {}

    def make(self, name: str) -> Instance:
        self._urls[name] = self._aws.sqs.create_queue(QueueName=name)["QueueUrl"]
        return self.stated(name)

    def stated(self, name: str, **changes: object) -> Instance:
        arn = f"arn:aws:sqs:{self._aws.region}:{self._aws.access_key}:{name}"
        defaults = {"delay_seconds": 0, "visibility_timeout_seconds": 30, "policy": "", "tags": None, "tags_all": {}}
        return "aws_sqs_queue", {"id": self.url(name), "arn": arn, "name": name, **defaults, **changes}

    def url(self, name: str) -> str:
        return self._urls.get(name) or self._aws.sqs.get_queue_url(QueueName=name)["QueueUrl"]

    def set(self, name: str, **attributes: object) -> None:
        texts = {key: str(value) for key, value in attributes.items()}
        self._aws.untyped("sqs").set_queue_attributes(QueueUrl=self.url(name), Attributes=texts)

    def delete(self, name: str) -> None:
        self._aws.sqs.delete_queue(QueueUrl=self.url(name))

    def delete_all(self) -> None:
        for url in self._aws.sqs.list_queues().get("QueueUrls", []):
            if url in self._urls.values():
                self._aws.sqs.delete_queue(QueueUrl=url)
