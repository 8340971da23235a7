"""The service's inventory under faults and kills: no false alarm, no false resolve, and no lost alert.

DRIFTFOLD_FAULT_SEED picks the changes and the faults, and DRIFTFOLD_FAULT_RUN=long makes many more.
"""

import itertools
import json
import random
import time

import pytest

from sandbox import ACCOUNT, REGION
from sandbox.chaos import IS_LONG, SEED, start_chaos
from sandbox.runtime import run_locally
from sandbox.stacks import Stack
from support import unique

ROUNDS, SHARE, SETTLE_SECONDS = 10 if IS_LONG else 4, 0.12, 1
QUEUE = "AWS::SQS::Queue"
WHOLE = {"version": 1, "account": ACCOUNT, "region": REGION, "isInventory": True}
OF_QUEUES = WHOLE | {"types": [QUEUE]}


class Inventoried:
    """The queues that were made by hand since the first inventory, and what a subscriber has been told."""

    def __init__(self, sqs, topic_arn, chaos, function):
        self.sqs, self.topic_arn, self.chaos, self.function = sqs, topic_arn, chaos, function
        self.truth, self.told, self.heard, self.tally = set(), set(), set(), []

    def make(self):
        self.truth.add(self.sqs.create_queue(QueueName=unique("by-hand"))["QueueUrl"])

    def delete(self, url):
        self.truth.remove(url)
        self.sqs.delete_queue(QueueUrl=url)

    def deliver(self, share=0, kill_at=None, request=OF_QUEUES):
        """As SQS would: the same message again if it is not dealt with. Returns what hit the first try."""
        before, message = self.chaos.hits.copy(), {unique("message"): json.dumps(request)}
        self.chaos.begin(share, None if kill_at is None else (kill_at, self.function.kill))
        is_done = self.function.deliver(message)
        self.tally.append(self.chaos.hits - before)
        self.listen()
        if not is_done:
            self.chaos.begin(0)
            assert self.function.deliver(message), self.function.last_lines()
            self.listen()
        return self.tally[-1]

    def listen(self):
        sent = [call.parameters for call in self.chaos.done if call.operation == "Publish"]
        for alert in (json.loads(each["Message"]) for each in sent if each["TopicArn"] == self.topic_arn):
            for finding in alert.get("findings", []) if alert["id"] not in self.heard else []:
                url, is_resolved = finding["physicalId"], finding["transition"] == "resolved"
                assert (url in self.truth, url in self.told) == (not is_resolved, is_resolved), self.chaos.struck
                self.told ^= {url}
            self.heard.add(alert["id"])

    def settle(self):
        """A new resource is announced once it has lasted."""
        self.deliver()
        if self.told != self.truth:
            time.sleep(SETTLE_SECONDS)
            self.deliver()
        assert self.told == self.truth


@pytest.fixture
def inventoried(sandbox, driftfold):
    sqs = sandbox.backstage.sqs
    sandbox.answers.add_empty("cloudtrail")
    # What the function queues goes nowhere, as the test delivers the messages.
    unread = sqs.create_queue(QueueName=unique("unread"))["QueueUrl"]
    settings = {"DRIFTFOLD_QUEUE_URL": unread, "DRIFTFOLD_SETTLE_SECONDS": str(SETTLE_SECONDS)}
    with (
        start_chaos(sandbox, f"{SEED} inventory") as chaos,
        run_locally("reconcile", driftfold.reconcile, sandbox.environment() | chaos.variables | settings) as function,
    ):
        it = Inventoried(sqs, driftfold.topic_arn, chaos, function)
        it.deliver(request=WHOLE)
        yield it
    for url in [unread, *it.truth]:
        sqs.delete_queue(QueueUrl=url)
    driftfold.remove("inventory/", "unmanaged/", "scans/", "index/")


def test_no_fault_makes_a_stacks_queue_unmanaged_or_loses_one_made_by_hand(sandbox, inventoried, note_faults):
    chance = random.Random(SEED)
    stack = Stack.create(sandbox.backstage, unique("shop"), json.dumps({"Resources": {"Orders": {"Type": QUEUE}}}))
    try:
        for _ in range(ROUNDS):
            if inventoried.truth and chance.random() < 0.5:
                inventoried.delete(min(inventoried.truth))
            else:
                inventoried.make()
            for _ in range(2):
                inventoried.deliver(SHARE)
                time.sleep(SETTLE_SECONDS)
            inventoried.settle()
    finally:
        stack.delete()

    note_faults(inventoried.tally)


def test_a_function_killed_before_or_after_any_call_loses_nothing(inventoried, note_faults):
    for moment in itertools.count(step=1 if IS_LONG else 3):
        inventoried.make()
        inventoried.deliver()
        time.sleep(SETTLE_SECONDS)
        if inventoried.told:
            inventoried.delete(min(inventoried.told))
        was_killed = inventoried.deliver(kill_at=moment)
        inventoried.settle()
        if not was_killed:
            break

    assert moment > 20
    note_faults(inventoried.tally)
