"""Sweeps through the emulator's queues and Lambda, and how soon a change is told."""

import statistics
import time
from collections import Counter

from bench.measure import watch_functions
from bench.stacks import LATENCY, MIXED, PLAIN, add_stack, answer_for_children
from sandbox import CannedStack, Fault, Sandbox, SandboxError, Write, start_sandbox, wait_until
from sandbox.deployment import Deployment
from sandbox.slack import Slack, start_slack

CHANGES = 5


def _accounts(count: int) -> list[str]:
    return [f"{200_000_000_001 + number:012}" for number in range(count)]


def _sweep_twice(size: int, accounts: list[str]) -> None:
    """With no latency added and no budget in the way."""
    with start_sandbox() as sandbox, watch_functions(sandbox.endpoint) as usage:
        deployment = Deployment.deploy(sandbox, Accounts=",".join(accounts))
        for number in range(size):
            add_stack(sandbox, f"app-{number:05}", 5, PLAIN, accounts[number % len(accounts)])
        for which in ("first", "later"):
            sandbox.calls.clear()
            started, cpu_before = time.monotonic(), usage.cpu_seconds()
            deployment.fire_schedule()
            deployment.wait_for_checks(timeout=3600)
            seconds, calls = time.monotonic() - started, Counter(it.operation for it in sandbox.calls.find())
            if len(deployment.stored_keys("results/")) != size or calls["GetResource"] < 5 * size:
                raise SandboxError("some resource was not read")
            print(f"{size} stacks in {len(accounts)} accounts, {which} sweep: {seconds:.0f} s,", end=" ")
            print(f"{usage.cpu_seconds() - cpu_before:.1f} CPU s in the functions, and", end=" ")
            print(f"{calls.total()} calls, {dict(calls.most_common(7))}", flush=True)
        started = time.monotonic()
        deployment.run_report()
        print(f"the report: {time.monotonic() - started:.0f} s; peak MiB: {usage.peaks}")
        print(f"largest object, in bytes: {_largest_objects(sandbox, deployment)}", flush=True)


def _largest_objects(sandbox: Sandbox, deployment: Deployment) -> dict[str, int]:
    """By top folder."""
    largest: dict[str, int] = {}
    for page in sandbox.backstage.s3.get_paginator("list_objects_v2").paginate(Bucket=deployment.bucket):
        for each in page.get("Contents", []):
            folder = each["Key"].partition("/")[0]
            largest[folder] = max(largest.get(folder, 0), each["Size"])
    return largest


def sweep() -> None:
    _sweep_twice(1_000, _accounts(10))


def scale() -> None:
    for size in (1_000, 10_000):
        _sweep_twice(size, _accounts(size // 50))


def fairness() -> None:
    """When ten small accounts are done: alone, and beside one account that is huge or throttled."""
    *small, other = _accounts(11)
    for case, size, is_throttled in (("alone", 0, False), ("huge", 1_000, False), ("throttled", 50, True)):
        with start_sandbox() as sandbox:
            deployment = Deployment.deploy(sandbox, Accounts=",".join([other, *small]), SweepConcurrency="3")
            for number in range(size):
                add_stack(sandbox, f"other-{number}", 5, PLAIN, other)
            for number in range(200):
                add_stack(sandbox, f"small-{number}", 5, PLAIN, small[number % len(small)])
            throttle = Fault("cloudcontrol", containing="other-", error="ThrottlingException")
            with sandbox.faults.inject(throttle if is_throttled else Fault()):
                print(f"{case}: {_seconds_until(deployment, 'results/small-', 200):.0f} s", flush=True)


def _seconds_until(deployment: Deployment, prefix: str, count: int) -> float:
    started = time.monotonic()
    deployment.fire_schedule()
    wait_until(lambda: len(deployment.stored_keys(prefix)) == count, "the checks", 900)
    return time.monotonic() - started


def _seconds_to_slack(sandbox: Sandbox, deployment: Deployment, slack: Slack, stack: CannedStack, number: int) -> float:
    logical_id = f"Resource{number * len(MIXED)}"
    name, resource = stack.physical_ids[logical_id], stack.template["Resources"][logical_id]
    sandbox.cloudcontrol.set_model(resource["Type"], name, resource["Properties"] | {"ShardCount": 9})
    # Each change is to be the first in a while.
    deployment.remove("changes/", "slack/")
    started = time.monotonic()
    sandbox.events.called(Write("kinesis:UpdateShardCount", {"streamName": name, "targetShardCount": 9}))
    wait_until(lambda: any(logical_id in post.text for post in slack.tries), "the post", 120)
    return slack.take()[-1].at - started


def latency() -> None:
    """One change in a mixed stack of 500, under the default budget. The sweep is of the same account."""
    with start_sandbox() as sandbox, start_slack() as slack:
        secret = sandbox.backstage.untyped("secretsmanager").create_secret(Name="slack", SecretString=slack.url("all"))
        deployment = Deployment.deploy(sandbox, SlackSecretArn=secret["ARN"])
        answer_for_children(sandbox)
        stack = add_stack(sandbox, "shop", 500, MIXED)
        for number in range(60):
            add_stack(sandbox, f"app-{number}", 30, PLAIN)
        deployment.fire_schedule()
        deployment.wait_for_checks(timeout=600)
        deployment.wait_for_slack()
        Deployment.deploy(sandbox, CallsPerSecond="40")
        with sandbox.faults.inject(Fault(delay=LATENCY)):
            for first, which in ((0, "at rest"), (CHANGES, "during a sweep")):
                if first:
                    deployment.fire_schedule()
                    wait_until(lambda: len(sandbox.calls.find("cloudcontrol")) > 4 * CHANGES, "the sweep")
                sandbox.calls.clear()
                seconds = [_seconds_to_slack(sandbox, deployment, slack, stack, first + it) for it in range(CHANGES)]
                if first and deployment.sweep_queue.is_empty():
                    raise SandboxError("the sweep ended too soon")
                calls = sum(it.service in ("cloudformation", "cloudcontrol") for it in sandbox.calls.find())
                print(f"{which}: median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s", end="")
                print("" if first else f", {calls / CHANGES:.0f} workload calls each", flush=True)
