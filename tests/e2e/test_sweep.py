"""Which stacks a sweep reaches."""

import json

from sandbox import ACCOUNT, REGION, Fault
from support import FAILED, MOVING, NOTHING_DEPLOYED, SETTLED, queued, sample_event, sqs_event


def swept(sandbox, driftfold):
    return sorted(message["stackId"] for message in queued(sandbox, driftfold.sweep_queue))


def ids(stacks):
    return sorted(stack.id for stack in stacks)


def test_the_sample_event_queues_a_check(sandbox, driftfold, can_stack):
    stack = can_stack()

    invocation = driftfold.sweep.invoke(sample_event("schedule"))

    driftfold.wait_for_checks()

    assert invocation.answer == {"queued": 1}
    assert queued(sandbox, driftfold.sweep_queue) == [{"version": 1, "stackId": stack.id, "trigger": "sweep"}]


def test_any_payload_starts_a_sweep(driftfold, can_stack):
    can_stack()

    assert [driftfold.sweep.invoke(payload).answer for payload in ({}, "now")] == [{"queued": 1}] * 2


def test_every_page_of_stacks_is_queued_once(sandbox, driftfold, can_stack):
    stacks = [can_stack() for _ in range(23)]
    sandbox.cloudformation.page_size = 12

    driftfold.run_sweep()

    assert swept(sandbox, driftfold) == ids(stacks)
    assert [stack.name for stack in stacks if driftfold.result(stack.name) is None] == []


def test_settled_and_failed_stacks_are_checked_and_no_others(driftfold, can_stack):
    stacks = [can_stack(status=status) for status in SETTLED + FAILED + MOVING + NOTHING_DEPLOYED]

    driftfold.fire_schedule()
    driftfold.wait_for_checks()

    assert [stack.status for stack in stacks if driftfold.result(stack.name)] == SETTLED + FAILED


def test_stacks_are_chosen_by_name(sandbox, driftfold, redeploy, can_stack):
    redeploy(IncludeStacks="prod-*,billing-????????", ExcludeStacks="*-scratch-*")
    wanted = [can_stack("prod-api"), can_stack("billing")]
    unwanted = [can_stack("prod-scratch"), can_stack("dev-prod"), can_stack("billing-eu")]

    driftfold.fire_schedule()
    for stack in unwanted:
        sandbox.events.stack_status_changed(stack.id, "UPDATE_COMPLETE")
    driftfold.wait_for_checks()

    assert swept(sandbox, driftfold) == ids(wanted)
    assert [stack.name for stack in unwanted if driftfold.result(stack.name)] == []


def test_stacks_are_chosen_by_tag(sandbox, driftfold, redeploy, can_stack):
    redeploy(IncludeTags="stage=prod*,audited", ExcludeTags="driftfold=off")
    wanted = [can_stack(tags={"stage": "production"}), can_stack(tags={"audited": "yes", "driftfold": "on"})]
    unwanted = [can_stack(), can_stack(tags={"stage": "dev"}), can_stack(tags={"stage": "prod", "driftfold": "off"})]

    driftfold.fire_schedule()
    for stack in unwanted:  # An event has no tags, so these are turned away only once the stack is read.
        sandbox.events.stack_status_changed(stack.id, "UPDATE_COMPLETE")
    driftfold.wait_for_checks()

    assert swept(sandbox, driftfold) == ids(wanted)
    assert [stack.name for stack in unwanted if driftfold.result(stack.name)] == []


def test_a_region_that_cannot_be_listed_is_one_alert_and_stops_no_other(
    sandbox, driftfold, subscriber, redeploy, can_stack
):
    redeploy(Regions="eu-west-1,eu-north-1")
    can_stack(region="us-east-1")
    can_stack(region="eu-west-1")
    reachable = can_stack(region="eu-north-1")

    with sandbox.faults.inject(Fault("cloudformation", region="eu-west-1", error="AccessDenied", status=403)):
        driftfold.run_sweep()

    assert [(it.message["kind"], it.message["scope"]) for it in subscriber.take()] == [("coverage", "eu-west-1")]
    assert swept(sandbox, driftfold) == [reachable.id]
    assert driftfold.result(reachable.name, "eu-north-1")["stack"]["region"] == "eu-north-1"
    assert {call.region for call in sandbox.calls.find("cloudcontrol")} == {"eu-north-1"}


def test_a_sweep_that_cannot_queue_fails(sandbox, driftfold, can_stack):
    can_stack()

    with sandbox.faults.inject(Fault("sqs", "SendMessageBatch", error="AccessDenied", status=403)):
        assert driftfold.fire_schedule().failed


def test_a_region_that_fails_for_a_while_goes_back_to_the_queue_alone(sandbox, driftfold, subscriber):
    request = {"version": 1, "account": ACCOUNT, "region": REGION, "startedAt": "2026-01-01T00:00:00Z", "known": {}}
    event = sqs_event(failing=json.dumps(request), unwatched=json.dumps(request | {"region": "eu-west-1"}))

    with sandbox.faults.inject(Fault("cloudformation", error="InternalFailure", status=500)):
        invocation = driftfold.check_stack.invoke(event)

    assert (invocation.answer, subscriber.take()) == ({"batchItemFailures": [{"itemIdentifier": "failing"}]}, [])
