"""What revert writes, what it refuses, and what it does when AWS misbehaves."""

import base64
import json
import signal

import pytest

from demo import shop as sample
from sandbox import CannedStack, Fault, wait_until
from support import STREAM, Streams, counts, put, revert, stored_files, stored_history, unique, writes

ALLOW = "--allow-irreversible"
BUSY = ("GeneralServiceException", "[RSLVR-00705] Cannot update it because it's currently updating")


def test_a_revert_ends_clean_and_saves_what_it_overwrote(cli, streams):
    streams.set(ShardCount=9)

    result = cli.run("revert", streams.name, "--yes", "--reason", "ticket 7")

    assert result.returncode == 0, result.stderr
    for line in ("- ShardCount -> 2 (declared)", "reverted: Orders", f"{streams.name}: CLEAN after revert."):
        assert line in result.stdout
    assert streams.live()["ShardCount"] == 2
    (entry,) = stored_history(cli)
    assert (entry["kind"], entry["reason"], entry["ops"][0]["finding"]["actual"]) == ("revert", "ticket 7", 9)
    assert entry["by"].startswith("arn:aws:iam::")


def test_the_json_has_the_fields_of_the_spec(cli, streams):
    streams.set(ShardCount=9)

    element = revert(cli, streams, "-y")

    expected = {"stack": f"{streams.name} (us-east-1)", "reverted": 1, "failed": 0, "aborted": False, "exit": 0}
    assert expected.items() <= element.items()
    assert "error" not in element


@pytest.mark.parametrize(("flags", "code"), [(["--dry-run"], 0), (["--dry-run", "--yes"], 0), ([], 2)], ids=str)
def test_nothing_is_written_in_a_dry_run_or_without_yes(sandbox, cli, streams, flags, code):
    streams.set(ShardCount=9)

    element = revert(cli, streams, *flags)

    assert counts(element) == (0, 0, code)
    assert [(op["action"], op["value"]) for op in element["plan"]] == [("set", 2)]
    assert (writes(sandbox), stored_files(cli)) == ([], {})


def test_an_unrecorded_value_is_removed_only_when_that_is_asked_for(sandbox, cli, streams):
    streams.set(MaxRecordSizeInKiB=2048)

    element = revert(cli, streams, "--yes")
    assert (counts(element), writes(sandbox)) == ((0, 0, 0), [])
    assert "--remove-unrecorded" in element["notRevertable"][0]["reason"]

    assert counts(revert(cli, streams, "--yes", "--remove-unrecorded")) == (1, 0, 0)
    assert streams.live().get("MaxRecordSizeInKiB", 1024) == 1024


def test_a_retention_is_shortened_only_with_consent(sandbox, cli, streams):
    streams.set(RetentionPeriodHours=48)

    element = revert(cli, streams, "--yes", "--remove-unrecorded")
    assert (counts(element), writes(sandbox)) == ((0, 0, 1), [])
    assert element["notRevertable"][0]["irreversible"] == "data"

    assert counts(revert(cli, streams, "--yes", "--remove-unrecorded", "--allow-irreversible")) == (1, 0, 0)
    assert streams.live()["RetentionPeriodHours"] == 24


def test_an_ignored_finding_is_left_alone(cli, streams):
    put(cli, "ignore.yaml", b"ignore:\n  - path: Orders.ShardCount\n")
    streams.set(ShardCount=9)
    streams.set("Clicks", ShardCount=9)

    assert counts(revert(cli, streams, "--yes")) == (1, 0, 0)
    assert (streams.live()["ShardCount"], streams.live("Clicks")["ShardCount"]) == (9, 2)


def test_a_write_that_succeeds_and_changes_nothing_exits_1(sandbox, cli, streams):
    streams.set(ShardCount=9)
    sandbox.cloudcontrol.outcomes.append(None)

    result = cli.run("revert", streams.name, "--yes")

    assert result.returncode == 1
    assert "Orders.ShardCount (AWS accepted the write" in result.stdout
    assert len(writes(sandbox)) == 1


def test_a_failure_that_comes_as_status_text_is_shown_and_stops_no_other_resource(sandbox, cli, streams):
    streams.set(ShardCount=9)
    streams.set("Clicks", ShardCount=9)
    sandbox.cloudcontrol.outcomes.append(("InvalidRequest", "too few shards"))

    element = revert(cli, streams, "--yes")

    assert counts(element) == (1, 1, 2)
    assert "Orders: InvalidRequest: too few shards" in element["error"]


@pytest.mark.parametrize(
    ("flags", "refusals", "expected"),
    [([], 1, (0, 1, 2)), (["--wait"], 2, (1, 0, 0)), (["--wait=5m"], 2, (1, 0, 0)), (["--wait=1s"], 99, (0, 1, 2))],
    ids=str,
)
def test_a_busy_resource_is_tried_again_only_with_wait(sandbox, cli, streams, flags, refusals, expected):
    streams.set(ShardCount=9)
    sandbox.cloudcontrol.outcomes += [BUSY] * refusals

    element = revert(cli, streams, "--yes", *flags)

    assert counts(element) == expected
    assert ("--wait" in element.get("error", "")) == bool(element["failed"])
    tokens = [call.parameters["ClientToken"] for call in writes(sandbox)]
    assert len(set(tokens)) == len(tokens)
    assert (len(tokens) > 1) == bool(flags)


def test_a_duration_is_inline_only(sandbox, cli, streams):
    separate = cli.run("revert", "--wait", "5m", "--yes")

    assert (separate.returncode, "`5m`" in separate.stderr) == (2, True)
    assert cli.run("revert", streams.name, "--wait=soon").returncode == 2
    assert writes(sandbox) == []


def test_a_lost_request_is_sent_again_with_the_same_token(sandbox, cli, streams):
    streams.set(ShardCount=9)

    with sandbox.faults.inject(Fault(operation="UpdateResource", error="ServiceUnavailable", status=503, times=2)):
        assert counts(revert(cli, streams, "--yes")) == (1, 0, 0)

    assert (len(writes(sandbox)), len({call.parameters["ClientToken"] for call in writes(sandbox)})) == (3, 1)


@pytest.mark.parametrize(("outcomes", "expected"), [([], (1, 0, 0)), ([None], (0, 1, 2))], ids=["worked", "did not"])
def test_a_failed_poll_never_resends_the_write_and_the_read_decides(sandbox, cli, streams, outcomes, expected):
    streams.set(ShardCount=9)
    sandbox.cloudcontrol.outcomes += outcomes

    with sandbox.faults.inject(Fault(operation="GetResourceRequestStatus", error="AccessDeniedException")):
        assert counts(revert(cli, streams, "--yes", "--wait")) == expected

    assert len(writes(sandbox)) == 1


def test_a_writers_call_with_no_token_and_no_answer_is_not_repeated(sandbox, cli, shop):
    sample.add_inline_policy(shop)

    with sandbox.faults.inject(Fault("iam", "DeleteRolePolicy", error="InternalFailure", status=500)) as fault:
        assert counts(revert(cli, shop, "--yes", "--remove-unrecorded", "--wait")) == (0, 1, 2)

    assert fault.hits == 1


@pytest.mark.parametrize(("flags", "expected"), [([], (0, 0, 2)), (["--force"], (1, 0, 0))], ids=str)
def test_a_stack_in_mid_operation_is_written_to_only_with_force(sandbox, cli, flags, expected):
    streams = Streams.make(sandbox, status="UPDATE_IN_PROGRESS")
    streams.set(ShardCount=9)

    result = cli.run("revert", streams.name, "--json", "--yes", *flags)

    assert counts(*json.loads(result.stdout)) == expected
    assert "warning:" in result.stderr
    assert len(writes(sandbox)) == expected[0]


def test_force_does_not_skip_the_confirmation(sandbox, cli, streams):
    streams.set(ShardCount=9)

    assert (revert(cli, streams, "--force")["refused"], writes(sandbox)) == (True, [])


def test_a_nested_stack_is_refused_while_its_root_is_deploying(sandbox, cli):
    nested = Streams.make(sandbox, parent=Streams.make(sandbox, status="UPDATE_IN_PROGRESS").stack)
    nested.set(ShardCount=9)

    assert "UPDATE_IN_PROGRESS" in revert(cli, nested, "--yes")["error"]
    assert writes(sandbox) == []


@pytest.mark.parametrize(
    ("meanwhile", "said"),
    [
        (lambda streams: streams.set(ShardCount=7), "moved since the plan"),
        (lambda streams: setattr(streams.stack, "status", "UPDATE_IN_PROGRESS"), "UPDATE_IN_PROGRESS"),
        (lambda streams: setattr(streams.stack, "template", streams.stack.template), "deployed or deleted after"),
    ],
    ids=["value", "status", "deploy"],
)
def test_what_has_moved_since_the_plan_is_not_written(sandbox, cli, streams, meanwhile, said):
    streams.set(ShardCount=9)

    # Who is reverting is asked between the plan and the write.
    with cli.start("revert", streams.name, "--yes") as process:
        with sandbox.faults.inject(Fault("sts", delay=300)) as held:
            wait_until(lambda: held.hits, "the plan")
            meanwhile(streams)
        _, errors = process.communicate(timeout=60)

    assert (process.returncode, writes(sandbox)) == (2, [])
    assert said in errors


def test_a_value_that_moves_at_the_last_moment_fails_the_patchs_test(sandbox, cli, streams):
    streams.set(ShardCount=9)

    with cli.start("revert", streams.name, "--yes") as process:
        with sandbox.faults.inject(Fault(operation="UpdateResource", delay=300)) as held:
            wait_until(lambda: held.hits, "the write")
            streams.set(ShardCount=7)
        process.communicate(timeout=60)

    assert (process.returncode, streams.live()["ShardCount"]) == (2, 7)


def test_nothing_is_written_if_the_history_cannot_be_saved(sandbox, cli, streams):
    streams.set(ShardCount=9)
    put(cli, "history", b"a file where the folder should be")

    assert "history" in revert(cli, streams, "--yes")["error"]
    assert writes(sandbox) == []


def test_an_interrupted_write_has_its_history(sandbox, cli, streams):
    streams.set(ShardCount=9)

    with (
        sandbox.faults.inject(Fault(operation="UpdateResource", delay=300)) as held,
        cli.start("revert", streams.name, "--yes") as process,
    ):
        wait_until(lambda: held.hits, "the write")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=5) == 130

    assert [entry["ops"][0]["finding"]["actual"] for entry in stored_history(cli)] == [9]


def test_a_resource_that_cannot_be_read_again_is_not_called_clean(sandbox, cli, streams):
    streams.set(ShardCount=9)

    with cli.start("revert", streams.name, "--yes") as process:
        with sandbox.faults.inject(Fault(operation="GetResourceRequestStatus", delay=300)) as held:
            wait_until(lambda: held.hits, "the poll")
            denial = sandbox.faults.inject(Fault(operation="GetResource", error="AccessDeniedException"))
            denial.__enter__()
        try:
            output, _ = process.communicate(timeout=60)
        finally:
            denial.__exit__(None, None, None)

    assert (process.returncode, "could not be read again" in output) == (1, True)


def test_a_secret_is_restored_and_shows_nowhere(sandbox, cli, shop):
    name, variables = shop.physical_id("Worker"), {"ORDERS_TABLE": "hunter2-live", "RECEIPTS_URL": "hunter3-live"}
    before = shop.aws.lambda_.get_function_configuration(FunctionName=name)["Environment"]
    shop.aws.lambda_.update_function_configuration(FunctionName=name, Environment={"Variables": variables})
    sandbox.cloudcontrol.outcomes.append(("InvalidRequest", "cannot replace hunter2-live"))

    failed, worked = (cli.run("revert", shop.name, "--yes", "-v", ALLOW, *flags) for flags in (["--json"], []))

    assert (failed.returncode, worked.returncode) == (2, 0), worked.stdout + worked.stderr
    assert shop.aws.lambda_.get_function_configuration(FunctionName=name)["Environment"] == before
    everything = failed.stdout + failed.stderr + worked.stdout + worked.stderr + str(stored_files(cli))
    assert "hunter" not in everything
    assert before["Variables"]["RECEIPTS_URL"] not in everything


def test_what_is_not_revertable_says_why_and_verbose_lists_it_all(sandbox, cli):
    names = [f"Stream{index}" for index in range(5)]
    resources = {each: {"Type": STREAM, "Properties": {"Name": "declared"}} for each in names}
    template = {"Parameters": {"Stage": {"Type": "String", "Default": "a"}}, "Resources": resources}
    stack = sandbox.cloudformation.add_stack(CannedStack(unique("named"), template, {each: each for each in names}))
    for each in names:
        sandbox.cloudcontrol.set_model(STREAM, each, {"Name": "other"})

    short, full = (cli.run("revert", stack.name, "--yes", *flags) for flags in ([], ["--verbose"]))

    assert (short.returncode, writes(sandbox)) == (1, [])
    assert ("create-only" in short.stdout, "Stream4" in short.stdout, "Stream4" in full.stdout) == (True, False, True)
    assert "REVERT_DRIFT" in short.stdout
    assert "--parameters ParameterKey=Stage,UsePreviousValue=true" in short.stdout


def test_a_resource_that_cannot_be_read_is_counted_and_warned_of(sandbox, cli, streams):
    streams.set(ShardCount=9)

    with sandbox.faults.inject(Fault(operation="GetResource", error="AccessDeniedException")):
        result = cli.run("revert", streams.name, "--yes", "--json")

    assert (json.loads(result.stdout)[0]["unchecked"], "2 resource(s) not checked" in result.stderr) == (2, True)


def test_a_failed_removal_of_an_unrecorded_value_is_not_called_clean(sandbox, cli, streams):
    streams.set(RetentionPeriodHours=48)
    sandbox.cloudcontrol.outcomes.append(("InvalidRequest", "no"))

    result = cli.run("revert", streams.name, "--yes", "--remove-unrecorded", "--allow-irreversible")

    assert (result.returncode, "CLEAN" in result.stdout, "1 drift(s) remain" in result.stdout) == (2, False, True)


def test_aws_is_not_quoted_on_a_write_to_a_secret_that_has_moved(sandbox, cli, streams):
    def tags(password):
        return [{"Key": "Password", "Value": password}]

    streams.stack.template["Resources"]["Orders"]["Properties"]["Tags"] = tags("declared-one")
    streams.set(Tags=tags("hunter2-live"))
    sandbox.cloudcontrol.outcomes.append(("InvalidRequest", "expected another value than hunter3-new"))

    result = cli.run("revert", streams.name, "--yes", "--json", ALLOW)

    assert (result.returncode, "hunter" in result.stdout + result.stderr) == (2, False)
    assert "InvalidRequest" in result.stderr


def test_a_writer_sends_an_encoded_secret_back_as_it_was(sandbox, cli):
    name, scheduler = unique("schedule"), sandbox.backstage.client("scheduler")
    encoded = base64.b64encode(b"user:hunter2-secret").decode()
    target = {"Arn": "arn:aws:sqs:us-east-1:000000000000:q", "RoleArn": "arn:aws:iam::000000000000:role/r"}
    declared = {"Name": name, "ScheduleExpression": "rate(5 minutes)", "FlexibleTimeWindow": {"Mode": "OFF"}}
    scheduler.create_schedule(**declared, State="DISABLED", Target=target | {"Input": encoded})
    declared |= {"State": "ENABLED", "Target": target | {"Input": {"Fn::Base64": {"Fn::Sub": "user:${Password}"}}}}
    template = {
        "Parameters": {"Password": {"Type": "String", "NoEcho": True}},
        "Resources": {"It": {"Type": "AWS::Scheduler::Schedule", "Properties": declared}},
    }
    stack = CannedStack(unique("timed"), template, {"It": name}, parameters={"Password": "****"})

    assert counts(revert(cli, sandbox.cloudformation.add_stack(stack), "--yes")) == (1, 0, 0)

    schedule = scheduler.get_schedule(Name=name)
    assert (schedule["State"], schedule["Target"]["Input"]) == ("ENABLED", encoded)


def test_a_rule_that_another_stack_may_have_put_in_a_group_is_not_dropped(sandbox, cli):
    def stack_of(type_name, physical_id, properties):
        template = {"Resources": {"It": {"Type": type_name, "Properties": properties}}}
        return sandbox.cloudformation.add_stack(CannedStack(unique("net"), template, {"It": physical_id}))

    group = "AWS::EC2::SecurityGroup"
    ours, theirs = ({"IpProtocol": "tcp", "FromPort": it, "ToPort": it, "CidrIp": "10.0.0.0/8"} for it in (443, 5432))
    stack = stack_of(group, "sg-1", {"SecurityGroupIngress": [ours]})
    stack_of(f"{group}Ingress", "sgr-1", theirs | {"GroupId": "{{resolve:ssm:/group}}"})
    sandbox.cloudcontrol.set_model(group, "sg-1", {"SecurityGroupIngress": [ours, theirs]})

    element = revert(cli, stack, "--yes")

    assert (writes(sandbox), "may belong to" in element["notRevertable"][0]["reason"]) == ([], True)
