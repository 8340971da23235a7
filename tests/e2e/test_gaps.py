"""What was not compared is never called clean, and never passes a gate."""

import pytest

from demo import shop as sample
from sandbox import Answer, CannedStack, Fault, Response
from support import STREAM, check_json, drift, record, reports, stored_files, unique

GROUP = "AWS::EC2::SecurityGroup"


def denied(sandbox, streams=None, logical_id="Clicks"):
    """One stream, or with no `streams` everything."""
    containing = streams.stack.physical_ids[logical_id] if streams else ""
    return sandbox.faults.inject(Fault(operation="GetResource", containing=containing, error="AccessDeniedException"))


def result_line(result):
    return next(line for line in result.stdout.splitlines() if line.startswith("result: "))


def test_a_whole_check_is_clean_and_says_how_much_it_compared(cli, streams):
    assert result_line(cli.run("check", streams.name)) == "result: CLEAN — 2 of 2 resources compared"
    assert check_json(cli, streams)["complete"]


def test_a_check_with_a_gap_is_not_clean(sandbox, cli, streams):
    with denied(sandbox, streams):
        result, report = cli.run("check", streams.name, "--fail"), check_json(cli, streams)

    assert (result.returncode, "CLEAN" in result.stdout) == (0, False)
    assert "1 of 2 resources compared, 1 not checked" in result_line(result)
    assert [report[name] for name in ("resources", "compared", "unchecked", "complete")] == [2, 1, 1, False]


def test_the_gate_is_an_error_when_nothing_could_be_read(sandbox, cli, streams):
    with denied(sandbox):
        result = cli.run("check", streams.name, "--fail")

    assert (result.returncode, "no resource could be read" in result.stderr) == (2, True)


def test_the_gate_is_an_error_when_a_recorded_resource_could_not_be_read(sandbox, cli, streams):
    record(cli, streams)

    with denied(sandbox, streams):
        result = cli.run("check", streams.name, "--fail")

    assert (result.returncode, "1 resource(s) that the baseline holds" in result.stderr) == (2, True)


def test_a_record_that_read_nothing_is_an_error_and_writes_nothing(sandbox, cli, streams):
    with denied(sandbox):
        result = cli.run("record", streams.name, "--yes")

    assert (result.returncode, stored_files(cli)) == (2, {})


@pytest.mark.parametrize("shards", [2, 9], ids=["nothing to write", "one write"])
def test_a_revert_with_an_unread_resource_does_not_exit_0(sandbox, cli, streams, shards):
    streams.set(ShardCount=shards)

    with denied(sandbox, streams):
        result = cli.run("revert", streams.name, "--yes")

    assert (result.returncode, "CLEAN" in result.stdout, streams.live()["ShardCount"]) == (1, False, 2)


def test_a_resource_that_came_since_the_record_is_a_gap_that_names_record(cli, streams):
    record(cli, streams)
    resources = streams.stack.template["Resources"] | {"Views": {"Type": STREAM, "Properties": {"ShardCount": 2}}}
    streams.stack.template = {"Resources": resources}
    streams.stack.physical_ids["Views"] = unique("Views")
    streams.stack.deployed(Views="CREATE")
    streams.set("Views")

    strict = cli.run("check", streams.name, "--strict")
    assert (strict.returncode, "CLEAN" in strict.stdout, "`driftfold record`" in strict.stderr) == (1, False, True)

    record(cli, streams)
    assert cli.run("check", streams.name, "--strict").returncode == 0


def test_a_value_behind_a_dynamic_reference_is_watched(sandbox, cli):
    def rules(cidr):
        return {"SecurityGroupIngress": [{"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": cidr}]}

    template = {"Resources": {"Ssh": {"Type": GROUP, "Properties": rules("{{resolve:ssm:/office}}")}}}
    stack = sandbox.cloudformation.add_stack(CannedStack(unique("net"), template, {"Ssh": "sg-1"}))
    sandbox.cloudcontrol.set_model(GROUP, "sg-1", rules("10.1.0.0/16"))
    record(cli, stack)
    assert drift(check_json(cli, stack)) == []

    sandbox.cloudcontrol.set_model(GROUP, "sg-1", rules("0.0.0.0/0"))

    assert cli.run("check", stack.name, "--fail").returncode == 1


def test_a_bulk_record_names_what_it_accepted_of_high_severity(cli, shop):
    sample.add_inline_policy(shop)

    result = cli.run("record", shop.name, "--yes")

    assert "accepted WorkerRole.Policies [high]" in result.stdout
    assert "accepted 1 high-severity value(s): WorkerRole.Policies" in result.stderr
    assert "accepted" not in reports(cli, "record", shop.name, "--yes")[0]


@pytest.mark.parametrize("body", [b"<html>Bad gateway</html>", b"\x1f\x8b\x08"])
def test_a_page_in_place_of_a_schema_is_a_gap_and_no_change(sandbox, cli, body):
    resources = {"Schema": {"Type": "AWS::AppSync::GraphQLSchema", "Properties": {"ApiId": "shop"}}}
    stack = sandbox.cloudformation.add_stack(CannedStack(unique("api"), {"Resources": resources}, {"Schema": "shop"}))
    sandbox.answers.add(Answer("appsync:GetIntrospectionSchema", {"schema": "type Query {a: Int}"}))
    assert cli.run("record", stack.name, "--yes").returncode == 0

    with sandbox.faults.inject(Fault("appsync", response=Response(200, body))):
        report = check_json(cli, stack)

    assert [it["tier"] for it in report["findings"]] == ["skipped"]
