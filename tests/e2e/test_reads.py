"""Gathering a stack: size, concurrency, and reads that fail. The CLI and check-stack share this code."""

import pytest

from sandbox import CannedStack, Fault, Response, wait_until
from support import CHANGED_SETTING, check_json, drift, in_tiers, unique

WIDGET = "Example::Shop::Widget"


def test_a_stack_of_over_100_resources_is_read_whole(sandbox, cli, can_stack):
    stack = can_stack(size=130, drifted=True)

    report = check_json(cli, stack)

    assert drift(report) == [("declared", "Setting129", "Value")]
    read = [call.parameters["Identifier"] for call in sandbox.calls.find("cloudcontrol", "GetResource")]
    assert sorted(read) == sorted(stack.physical_ids.values())


def test_resources_are_read_concurrently(sandbox, cli, can_stack):
    stack = can_stack(size=8)

    with sandbox.faults.inject(Fault("cloudcontrol", "GetResource", delay=300)), cli.start("check", stack.name):
        wait_until(
            lambda: len({call.parameters["Identifier"] for call in sandbox.calls.find("cloudcontrol")}) >= 4,
            "four reads to be under way at once",
            timeout=10,
        )


@pytest.mark.parametrize(
    "failure",
    [
        {"error": "AccessDeniedException"},
        {"error": "ThrottlingException"},
        {"error": "GeneralServiceException"},
        {"response": Response(404, b"<html>Not Found</html>")},
        {"response": Response.json({"ResourceDescription": {"Properties": "{not JSON"}})},
    ],
    ids=["denied", "throttled", "handler failed", "404 from a proxy", "unreadable model"],
)
def test_a_failed_read_is_skipped_not_deleted_and_spoils_no_other(sandbox, cli, can_stack, failure):
    stack = can_stack(size=2, drifted=True)

    with sandbox.faults.inject(Fault("cloudcontrol", containing=stack.physical_ids["Setting000"], **failure)):
        report = check_json(cli, stack)

    assert in_tiers(report, "skipped") == [("skipped", "Setting000", "")]
    assert drift(report) == [("declared", "Setting001", "Value")]


@pytest.mark.parametrize(
    ("service", "operation", "error"),
    [("cloudcontrol", "GetResource", "ThrottlingException"), ("cloudformation", "GetTemplate", "Throttling")],
)
def test_passing_throttling_is_retried(sandbox, cli, can_stack, service, operation, error):
    stack = can_stack(drifted=True)

    with sandbox.faults.inject(Fault(service, operation, error=error, times=2)) as fault:
        report = check_json(cli, stack)

    assert fault.hits == 2
    assert drift(report) == CHANGED_SETTING


@pytest.mark.parametrize("body", [b'{"Statement": [{"Effect": "All', b"<html>Bad gateway</html>"])
def test_a_bucket_policy_that_does_not_come_whole_is_not_drift(sandbox, cli, body):
    declared = {"Bucket": "logs", "PolicyDocument": {"Statement": [{"Effect": "Allow", "Action": "s3:GetObject"}]}}
    template = {"Resources": {"Policy": {"Type": "AWS::S3::BucketPolicy", "Properties": declared}}}
    stack = sandbox.cloudformation.add_stack(CannedStack(unique("logs"), template, {"Policy": "logs"}))

    with sandbox.faults.inject(Fault("s3", "GetBucketPolicy", response=Response(200, body))) as fault:
        report = check_json(cli, stack)

    assert (fault.hits, drift(report), in_tiers(report, "skipped")) == (4, [], [("skipped", "Policy", "")])


@pytest.mark.parametrize("declared", [{}, {"Encrypted": False}])
def test_a_value_that_hangs_on_an_unread_account_setting_is_unresolved(sandbox, cli, declared):
    template = {"Resources": {"Disk": {"Type": "AWS::EC2::Volume", "Properties": declared}}}
    stack = sandbox.cloudformation.add_stack(CannedStack(unique("disk"), template, {"Disk": "vol-1"}))
    sandbox.cloudcontrol.set_model("AWS::EC2::Volume", "vol-1", {"Encrypted": True})

    with sandbox.faults.inject(Fault("ec2", "GetEbsEncryptionByDefault", error="RequestExpired")):
        report = check_json(cli, stack)

    assert (drift(report), in_tiers(report, "unresolved")) == ([], [("unresolved", "Disk", "Encrypted")])


def widget_stack(sandbox):
    template = {"Resources": {"Widget": {"Type": WIDGET, "Properties": {"Colour": "red"}}}}
    return sandbox.cloudformation.add_stack(CannedStack(unique("widgets"), template, {"Widget": "w-1"}))


def test_a_type_that_cannot_be_read_is_skipped(sandbox, cli):
    report = check_json(cli, widget_stack(sandbox))

    assert in_tiers(report, "skipped", "deleted") == [("skipped", "Widget", "")]


def test_a_type_outside_the_bundle_is_compared_by_its_registry_schema(sandbox, cli):
    sandbox.cloudformation.add_schema(
        {
            "typeName": WIDGET,
            "properties": {name: {"type": "string"} for name in ("Id", "Colour", "CreatedAt")},
            "primaryIdentifier": ["/properties/Id"],
            "readOnlyProperties": ["/properties/Id", "/properties/CreatedAt"],
            "handlers": {"read": {"permissions": []}},
        }
    )
    sandbox.cloudcontrol.set_model(WIDGET, "w-1", {"Id": "w-1", "Colour": "blue", "CreatedAt": "yesterday"})

    report = check_json(cli, widget_stack(sandbox))

    assert drift(report) == [("declared", "Widget", "Colour")]
    assert len(sandbox.calls.find("cloudformation", "DescribeType")) == 1
