"""check-stack under faults, kills and races. The alerts must tell the truth once the message has been dealt with.

DRIFTFOLD_FAULT_SEED picks the changes and the faults, and DRIFTFOLD_FAULT_RUN=long makes many more.
"""

import itertools
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cached_property

import pytest

from sandbox import Write
from sandbox.chaos import IS_LONG, SEED, start_chaos
from sandbox.deployment import document_key
from sandbox.runtime import run_locally
from support import STREAM, Streams, check_request, record, sample_event, unique

WORKERS, ROUNDS, SHARE, MAX_DELIVERIES = 8, 50 if IS_LONG else 3, 0.12, 3
SETTINGS = {"DRIFTFOLD_BIRTH_BASELINES": "true", "DRIFTFOLD_CHANGE_EVENTS": "true"}
WAYS = ("whole", "routine", "partial")
NAMES = ("Orders", "Clicks", "Views")
# Each state of a stream, and the finding that it must come out as.
STATES = {
    None: {},
    ("declared", "ShardCount"): {"ShardCount": 9},
    ("undeclared", "RetentionPeriodHours"): {"RetentionPeriodHours": 48},
    ("deleted", ""): None,
}


class Watched:
    """A stack whose baseline a deploy has made, a function of its own, and what a subscriber has been told."""

    def __init__(self, sandbox, driftfold, seed, stack):
        self.sandbox, self.driftfold, self.seed, self.stack = sandbox, driftfold, seed, stack
        self.streams, self.chance = Streams.make(sandbox, *NAMES), random.Random(seed)
        self.streams.stack.deployed(**dict.fromkeys(NAMES, "CREATE"))
        self.truth, self.told, self.heard, self.clients, self.tally = set(), set(), set(), [], []

    def new_client(self):
        chaos = self.stack.enter_context(start_chaos(self.sandbox, f"{self.seed} {len(self.clients)}"))
        environment = self.sandbox.environment() | chaos.variables | SETTINGS
        function = self.stack.enter_context(run_locally("check-stack", self.driftfold.check_stack, environment))
        self.clients.append((chaos, function))
        return chaos, function

    def change(self, name, state):
        self.truth = {it for it in self.truth if it[0] != name} | ({(name, *state)} if state else set())
        if STATES[state] is None:
            self.sandbox.cloudcontrol.remove_model(STREAM, self.streams.stack.physical_ids[name])
        else:
            self.streams.set(name, **STATES[state])

    def request(self, way, name):
        """Of a check that is whole, one of a later sweep, or one of what a call has named."""
        request, now = json.loads(check_request(self.streams.stack)), datetime.now(UTC).isoformat()
        if way == "partial":
            write = Write("kinesis:UpdateShardCount", {"streamName": self.streams.stack.physical_ids[name]})
            assert not self.watcher.invoke(
                sample_event("api-call") | {"account": write.account, "detail": write.record()}
            ).failed
        more = {"whole": {}, "routine": {"sweep": now}, "partial": {"trigger": "change-event", "callsFrom": now}}
        return json.dumps(request | more[way])

    @cached_property
    def watcher(self):
        """It notes calls. What it queues goes nowhere, as the test delivers the checks."""
        queue = self.sandbox.backstage.sqs.create_queue(QueueName=unique("unread"))["QueueUrl"]
        self.stack.callback(self.sandbox.backstage.sqs.delete_queue, QueueUrl=queue)
        environment = self.sandbox.environment() | {"DRIFTFOLD_QUEUE_URL": queue}
        return self.stack.enter_context(run_locally("change-event", self.driftfold.change_event, environment))

    def deliver(self, client, shares, kill_at=None, request=None):
        """As SQS would: the same message again until it is dealt with. The last delivery meets no fault."""
        (chaos, function), message = client, {unique("message"): request or check_request(self.streams.stack)}
        for share in [*shares, 0]:
            before = chaos.hits.copy()
            chaos.begin(share, None if kill_at is None else (kill_at, function.kill))
            is_done, kill_at = function.deliver(message), None
            self.tally.append(chaos.hits - before)
            if is_done:
                return
        pytest.fail(f"a check fails with no fault:\n{function.last_lines()}")

    def listen(self):
        """Each alert counts once, by its id, and each of its transitions must be true and new."""
        calls = [call for chaos, _ in self.clients for call in chaos.done if call.operation == "Publish"]
        sent = [call.parameters for call in calls if call.parameters["TopicArn"] == self.driftfold.topic_arn]
        alerts = {alert["id"]: alert for alert in (json.loads(each["Message"]) for each in sent)}
        for alert in sorted((alerts[key] for key in alerts.keys() - self.heard), key=lambda alert: alert["time"]):
            for finding in alert.get("findings", []):
                told = (finding["logicalId"], finding["tier"], finding["path"])
                is_resolved = finding["transition"] == "resolved"
                assert (told in self.truth, told in self.told) == (not is_resolved, is_resolved), (self.seed, finding)
                self.told ^= {told}
        self.heard = set(alerts)

    def baseline(self):
        return self.driftfold.read(document_key("baselines", self.streams.name))

    def settle(self, client):
        """A gap may have put a change off, but not past the next calm check."""
        self.listen()
        self.deliver(client, [])
        self.listen()
        assert self.told == self.truth, self.seed


@pytest.fixture
def watched(sandbox, driftfold):
    sandbox.answers.add_empty("cloudtrail")

    @contextmanager
    def make(name):
        with ExitStack() as stack:
            yield Watched(sandbox, driftfold, f"{SEED} {name}", stack)

    return make


def test_no_fault_loses_an_alert_or_a_baseline_or_makes_a_false_one(watched, note_faults):
    def work(number):
        with watched(number) as it:
            client = it.new_client()
            it.deliver(client, [SHARE] * MAX_DELIVERIES)
            it.settle(client)
            baseline = it.baseline()
            assert json.loads(baseline)["resources"].keys() == set(NAMES)
            for _ in range(ROUNDS):
                it.change(name := it.chance.choice(NAMES), it.chance.choice(list(STATES)))
                kill_at = it.chance.choice([None, None, it.chance.randrange(50)])
                it.deliver(client, [SHARE] * MAX_DELIVERIES, kill_at, it.request(it.chance.choice(WAYS), name))
                it.settle(client)
            assert it.baseline() == baseline
            return it.tally

    with ThreadPoolExecutor(WORKERS) as pool:
        note_faults([hits for tally in pool.map(work, range(WORKERS)) for hits in tally])


@pytest.mark.parametrize(("is_newborn", "way"), [(False, "whole"), (True, "whole"), (False, "partial")])
def test_a_function_killed_before_or_after_any_call_loses_nothing(watched, note_faults, is_newborn, way):
    def work(moment):
        with watched(moment) as it:
            chaos, _ = client = it.new_client()
            if not is_newborn:
                it.deliver(client, [])
            it.change("Orders", ("declared", "ShardCount"))
            it.deliver(client, [0], moment, it.request(way, "Orders"))
            it.listen()
            assert (it.told, json.loads(it.baseline())["resources"].keys()) == (it.truth, set(NAMES)), moment
            return chaos.hits

    tally = []
    with ThreadPoolExecutor(WORKERS) as pool:
        for first in itertools.count(0, WORKERS):
            tally += pool.map(work, range(first, first + WORKERS))
            if not tally[-1]:
                break

    assert sum(map(bool, tally)) > 30
    note_faults(tally)


def test_two_checks_and_a_record_racing_agree_in_the_end(watched, driftfold, cli, note_faults):
    cli = cli.with_variables(DRIFTFOLD_STORE=driftfold.store)
    with watched("race") as it, ThreadPoolExecutor(3) as pool:
        clients = [it.new_client(), it.new_client()]
        it.deliver(clients[0], [])
        for hours in range(25, 25 + max(4, ROUNDS // 3)):
            it.change("Orders", ("declared", "ShardCount") if hours % 2 else None)
            it.streams.set("Clicks", RetentionPeriodHours=hours)
            racers = [pool.submit(it.deliver, client, [SHARE / 2]) for client in clients]
            for racer in [*racers, pool.submit(record, cli, it.streams)]:
                racer.result()
            it.deliver(clients[0], [])

            assert json.loads(it.baseline())["resources"]["Clicks"]["live"]["RetentionPeriodHours"] == hours
            result = driftfold.result(it.streams.name)
            assert [each["logicalId"] for each in result["findings"] if "openedAt" in each] == ["Orders"] * (hours % 2)

        sent = [call.parameters for chaos, _ in clients for call in chaos.done if call.operation == "Publish"]
    messages = (json.loads(each["Message"]) for each in sent if each["TopicArn"] == driftfold.topic_arn)
    # A retry may send an alert again, under the same id.
    alerts = sorted({alert["id"]: alert for alert in messages}.values(), key=lambda it: it["time"])
    findings = [each for alert in alerts for each in alert.get("findings", [])]
    of_orders = [each["transition"] == "resolved" for each in findings if each["logicalId"] == "Orders"]
    assert of_orders == [not hour % 2 for hour in range(25, hours + 1)]
    assert [each["transition"] for each in findings if each["logicalId"] == "Clicks"][-1:] in ([], ["resolved"])
    note_faults(it.tally)
