"""Queues with the state that an apply would have left, and changes that bypass Terraform."""

import json
from pathlib import Path

from sandbox.clients import Clients
from sandbox.terraform.states import Queues, state_of


def apply_and_change(aws: Clients, state_file: Path) -> list[str]:
    """Says what it changed."""
    queues = Queues(aws)
    applied = [queues.make(name) for name in ("inbox", "outbox", "bounces")]
    state_file.write_text(json.dumps(state_of(*applied)), encoding="utf-8")
    queues.set("outbox", DelaySeconds=300)
    queues.delete("bounces")
    queues.make("mail-test")
    aws.sqs.tag_queue(QueueUrl=queues.url("mail-test"), Tags={"Owner": "mail-team"})
    return ["outbox: delayed by five minutes", "bounces: deleted", "mail-test: made by hand"]
