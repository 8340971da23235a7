"""How hard an account is called, and what becomes of a stack that is too slow for one invocation."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from sandbox import ACCOUNT, REGION, Fault, wait_until
from sandbox.quota import Quota
from sandbox.runtime import run_locally
from support import CHANGED_SETTING, Streams, check_json, check_request, drift, in_tiers, queued


def streams_of(sandbox, count):
    return Streams.make(sandbox, *(f"Stream{number}" for number in range(count)))


def test_against_ten_calls_a_second_nothing_is_missed_and_few_are_throttled(sandbox, cli):
    streams = streams_of(sandbox, 120)

    with Quota(per_second=10).before(sandbox) as quota:
        report = check_json(cli.with_variables(AWS_ENDPOINT_URL=quota.endpoint), streams)

    assert in_tiers(report, "skipped") == []
    assert 0 < quota.throttled < quota.calls / 10


def test_the_budget_holds_across_invocations(sandbox, driftfold):
    stacks, per_second, size = [streams_of(sandbox, 40) for _ in range(3)], 20, 40
    environment = sandbox.environment() | {"DRIFTFOLD_CALLS_PER_SECOND": str(per_second)}

    with ExitStack() as running, ThreadPoolExecutor(len(stacks)) as pool:
        functions = [
            running.enter_context(run_locally("check-stack", driftfold.check_stack, environment)) for _ in stacks
        ]
        started = time.monotonic()
        assert all(pool.map(lambda it, streams: it.deliver({"m": check_request(streams.stack)}), functions, stacks))
        seconds = time.monotonic() - started

    # A slow machine only makes this more true. The last second's calls may come at its start.
    assert len(sandbox.calls.find("cloudcontrol")) == len(stacks) * size <= per_second * (seconds + 1)
    assert driftfold.read(f"budget/{ACCOUNT}-{REGION}-cloudcontrol.json")


def test_a_slow_stack_is_carried_on_with_no_read_made_twice_and_no_secret_stored(sandbox, driftfold, can_stack):
    stack = can_stack(size=6, drifted=True)
    held = Fault("cloudcontrol", containing=stack.physical_ids["Setting005"], delay=60, times=1)

    with sandbox.faults.inject(held), run_locally("check-stack", driftfold.check_stack, sandbox.environment()) as first:
        assert first.deliver({"m": check_request(stack)}, timeout=8)
        driftfold.wait_for_checks()

    (rest,) = queued(sandbox, driftfold.sweep_queue)
    result, progress = driftfold.result(stack.name), driftfold.read(f"progress/{stack.name}.{ACCOUNT}.{REGION}.json")
    assert (drift(result), in_tiers(result, "skipped")) == ([("declared", "Setting005", "Value")], [])
    assert (result["checkedAt"], len(sandbox.calls.find("cloudcontrol"))) == (rest["since"], 7)
    assert (len(json.loads(progress)["reads"]), b'"declared"' in progress, b"<redacted:" in progress) == (
        5,
        False,
        True,
    )


def test_the_last_hop_ends_with_gaps_that_resolve_nothing(sandbox, driftfold, can_stack):
    stack = can_stack(drifted=True)
    request = json.loads(check_request(stack))

    with run_locally("check-stack", driftfold.check_stack, sandbox.environment()) as function:
        assert function.deliver({"first": json.dumps(request)})
        with sandbox.faults.inject(Fault("cloudcontrol", delay=60)):
            assert function.deliver({"last": json.dumps(request | {"redos": 12})}, timeout=6)

    result = driftfold.result(stack.name)
    assert (drift(result), queued(sandbox, driftfold.sweep_queue)) == (CHANGED_SETTING, [])
    assert ["ran out of time" in it["note"] for it in result["findings"] if it["tier"] == "skipped"] == [True]


def test_reading_starts_while_the_stacks_resources_are_still_being_listed(sandbox, cli):
    streams = Streams.make(sandbox, *(f"Stream{number}" for number in range(150)))
    sandbox.calls.clear()
    second_page = Fault("cloudformation", "ListStackResources", containing="NextToken", delay=600)

    with sandbox.faults.inject(second_page), cli.start("check", streams.name):
        wait_until(lambda: second_page.hits and sandbox.calls.find("cloudcontrol", "GetResource"), "a read")

        assert second_page.hits == 1
