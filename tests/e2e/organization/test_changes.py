"""From a write that CloudTrail reports to an alert that says who made it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from demo import shop
from estate import CHANNEL, OTHER_REGION, PRODUCTION, ROLE, queue_template, set_timeout, transitions
from sandbox import ACCOUNT, Fault, Write
from support import Streams, check_json, queued, sample_event

AS_MEMBER = ("--account", PRODUCTION, "--role", ROLE)


def changed_by(report):
    (finding,) = (it for it in report["findings"] if "changedBy" in it)
    return finding["changedBy"]


def handle(estate, write):
    """For a service whose writes the rule does not forward."""
    estate.hub.change_event.invoke(sample_event("api-call") | {"account": write.account, "detail": write.record()})
    estate.hub.wait_for_checks()


def test_a_console_change_is_reported_with_its_actor_and_no_sweep(sandbox, estate):
    stack, _ = estate.deploy(queue_template(), region=OTHER_REGION), estate.deploy(queue_template())
    sandbox.calls.clear()
    write = set_timeout(stack, 5)

    assert [it.answer for it in sandbox.events.called(write)] == [{"queued": 1}]
    estate.hub.wait_for_checks()

    (alert,) = estate.alerts()
    assert (alert["trigger"], alert["stack"]["id"]) == ("change-event", stack.id)
    assert changed_by(alert) == {
        "actor": "Admin/dana",
        "role": "Admin",
        "session": "dana",
        "action": "sqs:SetQueueAttributes",
        "time": write.record()["eventTime"],
        "confidence": "exact",
        "eventId": write.id,
    }
    assert sandbox.calls.find("cloudtrail") == []


def test_the_sample_event_finds_its_stack_in_the_hub(sandbox, estate):
    streams = Streams.make(sandbox)
    streams.stack.physical_ids["Orders"] = "shop-orders"
    streams.set()
    estate.sweep()

    assert [it.answer for it in sandbox.events.put(sample_event("api-call"))] == [{"queued": 1}]


def test_the_first_write_is_checked_at_once_and_the_rest_of_a_burst_together(sandbox, estate):
    stack = estate.deploy(queue_template())
    with estate.set_to(DebounceSeconds="900"):
        sandbox.calls.clear()
        answers = [sandbox.events.called(set_timeout(stack, seconds))[0].answer["queued"] for seconds in (1, 2, 3)]
        first, rest = (
            it.parameters["Entries"][0] for it in sandbox.calls.find("sqs", "SendMessageBatch", "change-event")
        )
        estate.hub.wait_for_checks(with_delayed=False)
        sandbox.backstage.sqs.purge_queue(QueueUrl=estate.hub.priority_queue.url)

    assert (answers, first["DelaySeconds"], 840 < rest["DelaySeconds"] <= 900) == ([1, 1, 0], 0, True)


def test_a_write_is_checked_by_what_it_names_and_other_findings_stay(sandbox, estate):
    video = estate.channels(*(f"Live{number}" for number in range(120)))
    estate.announce(video.stack, "CREATE_COMPLETE")
    video.set("Live1", Tier="STANDARD")
    estate.sweep()
    estate.alerts()
    video.set("Live1")
    video.set("Live119", PlaybackMode="LOOP")
    sandbox.calls.clear()

    handle(estate, video.written("Live119"))

    workload = [it.operation for it in sandbox.calls.find() if it.service in ("cloudformation", "cloudcontrol")]
    assert workload == ["DescribeStacks", "GetResource", "DescribeStacks"]
    assert [transitions(it) for it in estate.alerts()] == [["opened Live119.PlaybackMode"]]
    assert estate.open(video.stack) == ["confirmed Live1.Tier", "confirmed Live119.PlaybackMode"]

    estate.sweep()

    assert [transitions(it) for it in estate.alerts()] == [["resolved Live1.Tier"]]


def test_a_deletion_has_the_whole_stack_checked(sandbox, estate):
    video = estate.channels("Live", "Spare")
    estate.announce(video.stack, "CREATE_COMPLETE")
    for physical_id in video.stack.physical_ids.values():
        sandbox.cloudcontrol.remove_model(CHANNEL, physical_id)

    handle(estate, video.written())

    assert [transitions(it) for it in estate.alerts()] == [["opened Live.", "opened Spare."]]


def test_a_later_sweep_reads_every_resource_and_asks_cloudformation_for_a_listing_alone(sandbox, estate):
    videos = [estate.channels("Live", "Spare") for _ in range(3)]
    estate.sweep()
    sandbox.calls.clear()

    estate.sweep()

    assert len(sandbox.calls.find("cloudcontrol", "GetResource")) == 6
    assert [it.operation for it in sandbox.calls.find("cloudformation") if "StackName" in it.parameters] == []

    videos[0].stack.template["Resources"]["Live"]["Properties"]["Tier"] = "STANDARD"
    videos[0].stack.deployed(Live="UPDATE")
    estate.alerts()
    estate.sweep()

    assert [transitions(it) for it in estate.alerts()] == [["opened Live.Tier"]]


def test_an_event_whose_check_could_not_be_queued_queues_it_on_the_retry(sandbox, estate):
    write = set_timeout(estate.deploy(queue_template()), 5)

    with sandbox.faults.inject(Fault("sqs", "SendMessageBatch", error="AccessDenied", status=403)):
        assert sandbox.events.called(write)[0].failed

    assert sandbox.events.called(write)[0].answer == {"queued": 1}


def test_with_change_events_off_no_write_reaches_the_function(sandbox, estate):
    stack = estate.deploy(queue_template())

    with estate.set_to(ChangeEvents="false"):
        assert sandbox.events.called(set_timeout(stack, 5)) == []


def test_calls_that_cannot_be_drift_start_no_check(sandbox, estate):
    stack = estate.deploy(queue_template())
    write = set_timeout(stack, 5)
    left_by_the_rule = [
        replace(write, error="AccessDenied"),
        replace(write, invoked_by="cloudformation.amazonaws.com"),
        replace(write, action="logs:CreateLogStream"),
        replace(write, category="Data"),
        replace(write, action="sts:AssumeRole"),
    ]
    skipped = [
        replace(write, by=f"{ROLE}/driftfold"),
        replace(write, by=f"{estate.hub.stack.physical_id('CheckStackRole')}/check"),
        replace(write, parameters={"queueUrl": "https://sqs.us-east-1.amazonaws.com/222222222222/unmanaged"}),
        replace(write, action="sns:SetTopicAttributes"),
        replace(write, region=OTHER_REGION),
        replace(write, account=ACCOUNT),
    ]
    sandbox.calls.clear()

    assert [sandbox.events.called(each) for each in left_by_the_rule] == [[]] * len(left_by_the_rule)
    for each in left_by_the_rule + skipped:
        event = sample_event("api-call") | {"account": each.account, "detail": each.record()}
        assert estate.hub.change_event.invoke(event).answer == {"queued": 0}, each
    assert queued(sandbox, estate.hub.priority_queue) == []


@pytest.mark.parametrize("route", ["event", "lookup"])
def test_a_global_services_call_reaches_a_stack_in_another_region(sandbox, estate, route):
    stack = estate.deploy(shop.TEMPLATE.read_text(), "shop", region=OTHER_REGION)
    shop.add_inline_policy(stack)
    parameters = {"roleName": stack.physical_id("WorkerRole"), "policyName": "debug-access"}
    write = Write("iam:PutRolePolicy", parameters, account=PRODUCTION)

    if route == "event":
        sandbox.events.called(write)
        estate.hub.wait_for_checks()
    else:
        sandbox.cloudtrail.add(write)
        estate.sweep()

    (alert,) = estate.alerts()
    assert (transitions(alert), changed_by(alert)["confidence"]) == (["opened WorkerRole.Policies"], "exact")


def test_a_call_that_failed_is_never_the_cause(sandbox, estate):
    stack = estate.deploy(queue_template())
    sandbox.cloudtrail.add(set_timeout(stack, 5, by="Intern/sam", error="AccessDenied"))
    estate.sweep()
    assert changed_by(*estate.alerts()) == {"actor": None, "action": None, "time": None, "confidence": "unknown"}

    sandbox.cloudtrail.add(set_timeout(stack, 7))
    sandbox.cloudtrail.add(set_timeout(stack, 7, by="Intern/sam", error="AccessDenied"))
    estate.sweep()
    assert changed_by(*estate.alerts())["actor"] == "Admin/dana"


def test_a_call_that_set_another_value_is_not_blamed_and_a_late_event_names_the_actor(sandbox, estate):
    stack = estate.deploy(queue_template())
    earlier, cause = set_timeout(stack, 61, by="Dev/alex"), set_timeout(stack, 0)

    sandbox.events.called(earlier)
    estate.hub.wait_for_checks()
    sandbox.events.called(cause)
    estate.hub.wait_for_checks()

    assert changed_by(*estate.alerts())["confidence"] == "unknown"
    assert changed_by(estate.stored("results", stack))["actor"] == "Admin/dana"


def test_a_denied_lookup_loses_only_the_name(sandbox, estate, operator):
    stack = estate.deploy(queue_template())
    sandbox.cloudtrail.add(set_timeout(stack, 5))

    with estate.denying(PRODUCTION, "cloudtrail:*"):
        estate.sweep()
        report = check_json(operator, stack, "--who", *AS_MEMBER)

    (alert,) = estate.alerts()
    for by in (changed_by(alert), report["findings"][0]["changedBy"]):
        assert (by["confidence"], "cloudtrail:LookupEvents was denied" in by["note"]) == ("unknown", True)


def test_check_who_finds_an_old_call_in_a_busy_account_within_the_rate_limit(sandbox, estate, operator):
    stack = estate.deploy(queue_template())
    last_week = datetime.now(UTC) - timedelta(days=7)
    sandbox.cloudtrail.add(set_timeout(stack, 5, at=last_week, resource_name=stack.physical_id("Orders")))
    for index in range(300):
        sandbox.cloudtrail.add(Write("ec2:CreateTags", {"resourceId": f"i-{index}"}, account=PRODUCTION))

    told = operator.run("check", stack.name, "--who", *AS_MEMBER).stdout

    assert f"Changed by Admin/dana with sqs:SetQueueAttributes at {last_week:%Y-%m-%dT%H:%M:%SZ} (probable)" in told
    assert (len(sandbox.calls.find("cloudtrail")), sandbox.cloudtrail.throttled) == (5, 0)
    sandbox.cloudtrail.add(set_timeout(stack, 7))
    assert changed_by(check_json(operator, stack, "--who", *AS_MEMBER))["confidence"] == "exact"
    assert "changedBy" not in str(check_json(operator, stack, *AS_MEMBER))
