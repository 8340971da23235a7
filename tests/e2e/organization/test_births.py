"""Baselines that a deploy makes, and what it must never take into one."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from apis.bundle import RULES
from demo import shop
from estate import A_POLICY, CHANNEL, LONG_AGO, PRODUCTION, queue_template, set_timeout, transitions
from sandbox import CannedStack, Fault, Write
from support import check_request, in_tiers, reports, run_checks

UNRECORDED = ["potential Live.PlaybackMode", "potential Live.TimeShiftConfiguration"]


def test_a_new_stack_of_a_type_with_no_rules_is_quiet_and_a_later_change_is_confirmed(estate):
    assert not any(CHANNEL in path.read_text() for path in RULES.glob("*.toml"))
    video = estate.channels()

    estate.announce(video.stack, "CREATE_COMPLETE")
    assert (estate.open(video.stack), estate.alerts()) == ([], [])

    video.set(PlaybackMode="LOOP")
    estate.sweep()
    (alert,) = estate.alerts()
    assert (transitions(alert), estate.open(video.stack)) == (
        ["opened Live.PlaybackMode"],
        ["confirmed Live.PlaybackMode"],
    )


def test_a_real_stack_in_a_member_is_read_whole_under_the_templates_policies(estate):
    stack = estate.deploy(shop.TEMPLATE.read_text(), "shop")

    result = estate.stored("results", stack)
    assert in_tiers(result, "skipped", "unresolved", "declared", "undeclared", "added", "deleted") == []
    assert len(estate.stored("baselines", stack)["resources"]) == result["resources"] > 5

    shop.add_inline_policy(stack)
    estate.sweep()
    assert estate.open(stack) == ["confirmed WorkerRole.Policies"]


def test_a_deploy_from_before_the_first_sweep_records_nothing(estate):
    video = estate.channels(ago=LONG_AGO)

    estate.announce(video.stack, "CREATE_COMPLETE")

    assert (estate.stored("baselines", video.stack), estate.open(video.stack)) == (None, UNRECORDED)


def test_a_deploy_whose_event_was_lost_gets_its_birth_from_the_next_sweep(sandbox, estate):
    key = f"accounts/{PRODUCTION}.json"
    account = json.loads(estate.hub.read(key)) | {"digestedAt": (datetime.now(UTC) - timedelta(days=3)).isoformat()}
    estate.hub.write(key, json.dumps(account).encode())
    video = estate.channels("Live", "Spare", ago=timedelta(hours=5))
    sandbox.cloudtrail.add(video.written(at=datetime.now(UTC) - timedelta(hours=2)))

    estate.sweep()

    assert sorted(estate.stored("baselines", video.stack)["resources"]) == ["Live", "Spare"]
    assert estate.open(video.stack) == UNRECORDED


def test_values_stay_potential_and_unannounced_until_cloudtrail_has_caught_up(sandbox, estate):
    video = estate.channels("Live", "Spare", ago=timedelta(minutes=3))
    with estate.set_to(TrailLagSeconds="900"):
        run_checks(estate.hub, message=check_request(video.stack, "stack-event"))
        assert (len(estate.open(video.stack)), estate.alerts()) == (4, [])
        sandbox.backstage.sqs.purge_queue(QueueUrl=estate.hub.priority_queue.url)

    sandbox.cloudtrail.add(video.written(at=datetime.now(UTC) - timedelta(minutes=2)))
    estate.sweep()

    assert estate.open(video.stack) == UNRECORDED
    assert [transitions(alert) for alert in estate.alerts()] == [
        [it.replace("potential", "opened") for it in UNRECORDED]
    ]


def test_values_stay_potential_while_cloudtrail_may_not_be_asked(sandbox, estate):
    video = estate.channels()

    with sandbox.faults.inject(Fault("cloudtrail", "LookupEvents", error="AccessDeniedException", status=400)):
        estate.announce(video.stack, "CREATE_COMPLETE")
    assert (estate.open(video.stack), len(estate.alerts())) == (UNRECORDED, 1)

    estate.sweep()
    assert (estate.open(video.stack), [alert["kind"] for alert in estate.alerts()]) == ([], ["resolved"])


def test_a_value_from_a_dynamic_reference_is_renewed_by_a_deploy_and_then_watched(estate):
    video = estate.channels()
    video.stack.template["Resources"]["Live"]["Properties"]["PlaybackMode"] = "{{resolve:ssm:/mode}}"
    estate.announce(video.stack, "CREATE_COMPLETE")

    video.set(PlaybackMode="resolved anew")
    video.stack.deployed(Live="UPDATE")
    estate.announce(video.stack)
    assert (estate.open(video.stack), estate.alerts()) == ([], [])

    video.set(PlaybackMode="set by hand")
    estate.sweep()
    assert estate.open(video.stack) == ["confirmed Live.PlaybackMode"]


def test_a_replayed_event_records_nothing(estate):
    video = estate.channels()
    estate.announce(video.stack, "CREATE_COMPLETE")
    born = estate.stored("baselines", video.stack)

    video.set(PlaybackMode="LOOP")
    estate.announce(video.stack, "CREATE_COMPLETE")

    assert (estate.stored("baselines", video.stack), estate.open(video.stack)) == (
        born,
        ["confirmed Live.PlaybackMode"],
    )


def test_a_high_severity_value_stays_potential_drift(estate):
    video = estate.channels()
    video.set(Policy=A_POLICY)

    estate.announce(video.stack, "CREATE_COMPLETE")

    (alert,) = estate.alerts()
    assert (estate.open(video.stack), alert["severity"]) == (["potential Live.Policy"], "high")


def test_a_resource_that_someone_wrote_to_before_its_first_check_is_not_blessed(sandbox, estate):
    video = estate.channels("Live", "Spare", ago=timedelta(minutes=3))
    sandbox.cloudtrail.add(video.written())
    sandbox.cloudtrail.add(video.written("Spare", invoked_by="cloudformation.amazonaws.com"))
    sandbox.cloudtrail.add(video.written("Spare", error="AccessDenied"))
    sandbox.cloudtrail.add(video.written("Spare", at=datetime.now(UTC) - timedelta(minutes=4)))

    estate.announce(video.stack, "CREATE_COMPLETE")

    assert estate.open(video.stack) == UNRECORDED


def test_a_write_is_found_behind_many_others(sandbox, estate):
    video = estate.channels(*(f"Live{index}" for index in range(9)), ago=timedelta(minutes=3))
    sandbox.cloudtrail.add(video.written("Live8", at=datetime.now(UTC) - timedelta(minutes=1)))
    for index in range(210):
        sandbox.cloudtrail.add(Write("ec2:CreateTags", {"resourceId": f"i-{index}"}, account=PRODUCTION))

    estate.announce(video.stack, "CREATE_COMPLETE")

    assert estate.open(video.stack) == [it.replace("Live", "Live8") for it in UNRECORDED]


@pytest.mark.parametrize(
    ("service", "operation"),
    [
        ("cloudformation", "GetTemplate"),
        ("cloudformation", "DescribeStackEvents"),
        ("cloudcontrol", "GetResource"),
        ("cloudtrail", "LookupEvents"),
        ("s3", "PutObject"),
    ],
)
def test_a_passing_fault_costs_neither_the_birth_nor_an_alert(sandbox, estate, operator, service, operation):
    video = estate.channels()
    fault = Fault(
        service, operation, containing="/baselines/" if service == "s3" else "", error="InternalError", status=500
    )

    with sandbox.faults.inject(fault):
        assert run_checks(estate.hub, message=check_request(video.stack, "stack-event")) == []
    estate.hub.wait_for_checks()

    assert (list(estate.stored("baselines", video.stack)["resources"]), estate.alerts()) == (["Live"], [])
    assert [entry["kind"] for entry in reports(operator, "history")] == ["birth", "birth"]


def test_a_stack_made_again_does_not_inherit_the_baseline_of_its_namesake(sandbox, estate):
    video = estate.channels()
    estate.announce(video.stack, "CREATE_COMPLETE")
    video.stack.status = "DELETE_COMPLETE"
    again = CannedStack(video.stack.name, video.stack.template, video.stack.physical_ids, account=PRODUCTION)
    sandbox.cloudformation.add_stack(again).deployed(LONG_AGO, Live="CREATE")
    video.set(PlaybackMode="LOOP")

    estate.sweep()

    assert (estate.open(again), len(estate.hub.stored_keys("archive/"))) == (UNRECORDED, 1)


def test_only_what_a_deploy_created_or_replaced_is_born(sandbox, estate):
    names = ["Added", "Imported", "Replaced", "Untouched", "Updated"]
    video = estate.channels(*names, ago=LONG_AGO)
    video.stack.deployed(Added="CREATE", Imported="IMPORT", Replaced="REPLACE", Updated="UPDATE")
    sandbox.cloudformation.page_size = 4

    estate.announce(video.stack)

    assert sorted(estate.stored("baselines", video.stack)["resources"]) == ["Added", "Replaced"]


def test_drift_from_before_a_deploy_is_still_reported_after_it(estate):
    video = estate.channels("Live", "Spare")
    estate.announce(video.stack, "CREATE_COMPLETE")
    video.set(PlaybackMode="seen by a check")
    estate.sweep()
    assert len(estate.alerts()) == 1

    for resource in video.stack.template["Resources"].values():
        resource["Properties"]["Tier"] = "STANDARD"
    video.set(PlaybackMode="seen by a check")
    video.set("Spare", PlaybackMode="not seen until now")
    video.stack.deployed(Live="UPDATE", Spare="UPDATE")
    estate.announce(video.stack)

    assert estate.open(video.stack) == ["confirmed Live.PlaybackMode", "confirmed Spare.PlaybackMode"]
    assert [transitions(alert) for alert in estate.alerts()] == [["opened Spare.PlaybackMode"]]
    assert estate.stored("baselines", video.stack)["resources"]["Live"]["declared"] == {"Tier": "STANDARD"}


def test_drift_outlasts_an_unrelated_deploy_of_a_real_stack(estate):
    stack = estate.deploy(queue_template())
    stack.aws.sqs.set_queue_attributes(QueueUrl=stack.physical_id("Orders"), Attributes={"DelaySeconds": "30"})

    stack.update(queue_template(Other={"Type": "AWS::SNS::Topic"}))
    estate.announce(stack)

    assert estate.open(stack) == ["confirmed Orders.DelaySeconds"]


def test_without_the_stacks_events_the_check_goes_on_and_records_nothing(sandbox, estate):
    video = estate.channels()

    with sandbox.faults.inject(Fault("cloudformation", "DescribeStackEvents", error="AccessDenied", status=403)):
        estate.announce(video.stack, "CREATE_COMPLETE")

    assert (estate.stored("baselines", video.stack), estate.open(video.stack)) == (None, UNRECORDED)


def test_a_deleted_stack_is_archived_without_an_alarm(estate, operator):
    by_event, by_sweep = estate.channels().stack, estate.channels().stack
    estate.sweep()
    born = estate.stored("baselines", by_event)
    by_event.status = by_sweep.status = "DELETE_COMPLETE"

    estate.announce(by_event, "DELETE_COMPLETE")
    (archived,) = estate.hub.stored_keys("archive/")
    estate.sweep()
    estate.announce(by_event, "DELETE_COMPLETE")

    assert (estate.alerts(), estate.hub.stored_keys("baselines/"), estate.hub.stored_keys("results/")) == ([], [], [])
    assert (json.loads(estate.hub.read(archived)), len(estate.hub.stored_keys("archive/"))) == (born, 2)
    assert [entry["kind"] for entry in reports(operator, "history", by_event.name)] == ["birth", "birth", "archive"]


def test_the_findings_of_a_deleted_stack_are_closed(estate):
    stack = estate.deploy(queue_template())
    set_timeout(stack, 5)
    estate.sweep()
    stack.delete()

    estate.announce(stack, "DELETE_COMPLETE")

    opened, closed = estate.alerts()
    assert (closed["kind"], closed["stackDeleted"], closed["drifted"]) == ("resolved", True, 0)
    assert [(it["id"], it["resolution"]) for it in closed["findings"]] == [
        (opened["findings"][0]["id"], "stackDeleted")
    ]
    assert estate.stored("results", stack) is None
