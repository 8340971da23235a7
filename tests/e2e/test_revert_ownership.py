"""Revert leaves alone what is another's, and asks apart for what cannot be undone."""

import json

import pytest

from demo import shop as sample
from sandbox import ACCOUNT, CannedStack, Fault, wait_until
from sandbox.terminal import ENTER, RIGHT
from sandbox.terraform.states import state_of
from support import check_json, counts, drift, put, record, revert, stored_history, unique, writes

ALLOW = "--allow-irreversible"
EVERY_FLAG = ("--yes", "--remove-unrecorded", "--force", ALLOW)


def subscribe(shop, name="listener"):
    queue = f"arn:aws:sqs:us-east-1:{ACCOUNT}:{name}"
    return shop.aws.sns.subscribe(TopicArn=shop.physical_id("OnCall"), Protocol="sqs", Endpoint=queue)


def reasons(element):
    return [refused["reason"] for refused in element["notRevertable"]]


def upload(cli, *instances):
    (cli.directory / "state.json").write_text(json.dumps(state_of(*instances)))
    assert cli.run("terraform", "upload", "state.json", "--label", "payments").returncode == 0


def test_an_added_resource_is_deleted_if_it_is_confirmed_or_that_is_asked_for(cli, shop):
    subscribe(shop)
    assert counts(revert(cli, shop, "--yes", ALLOW)) == (0, 0, 0)
    assert counts(revert(cli, shop, "--yes", ALLOW, "--remove-unrecorded")) == (1, 0, 0)

    record(cli, shop)
    subscribe(shop)

    assert counts(revert(cli, shop, "--yes", ALLOW)) == (1, 0, 0)
    assert drift(check_json(cli, shop)) == []


def test_without_the_flag_a_deletion_is_listed_and_the_rest_is_written(cli, shop):
    record(cli, shop)
    subscribe(shop)
    sample.change_declared_property(shop)

    element = revert(cli, shop, "--yes")

    assert counts(element) == (1, 0, 1)
    assert [(it["irreversible"], ALLOW in it["reason"]) for it in element["notRevertable"]] == [("deletion", True)]
    assert [tier for tier, _, _ in drift(check_json(cli, shop))] == ["added"]


def test_the_whole_model_is_saved_before_a_deletion(cli, shop):
    record(cli, shop)
    subscribe(shop)

    revert(cli, shop, "--yes", ALLOW)

    ((op,),) = [entry["ops"] for entry in stored_history(cli) if entry["kind"] == "revert"]
    assert op["backup"]["model"]["Endpoint"].endswith(":listener")


@pytest.mark.parametrize(("answer", "exit_code", "left"), [("y", 0, 0), ("n", 1, 1)])
def test_on_a_terminal_a_deletion_has_a_confirmation_of_its_own(cli, shop, answer, exit_code, left):
    record(cli, shop)
    subscribe(shop)

    with cli.on_terminal("revert", shop.name) as terminal:
        terminal.see("[ ] (DELETE)")
        terminal.press(RIGHT, ENTER)
        terminal.see("This WRITES to AWS.")
        terminal.press("y")
        terminal.see("CANNOT BE UNDONE")
        terminal.press(answer)

        assert terminal.wait() == exit_code
    assert len(drift(check_json(cli, shop))) == left


def test_the_only_copy_of_a_secret_is_not_overwritten_without_the_flag(sandbox, cli, can_stack):
    stack = can_stack(drifted=True)

    element = revert(cli, stack, "--yes")

    assert (counts(element), writes(sandbox)) == ((0, 0, 1), [])
    assert element["notRevertable"][0]["irreversible"] == "secret"


def test_another_accounts_subscription_stays_with_any_flag(sandbox, cli, shop):
    record(cli, shop)
    sample.subscribe_a_stranger(shop)

    element = revert(cli, shop, *EVERY_FLAG)

    assert (counts(element), writes(sandbox)) == ((0, 0, 1), [])
    assert ["account 999999999999" in reason for reason in reasons(element)] == [True]


def test_what_a_stored_state_manages_stays_with_any_flag(sandbox, cli, shop):
    record(cli, shop)
    arn, role = subscribe(shop)["SubscriptionArn"], shop.physical_id("WorkerRole")
    sample.add_inline_policy(shop)
    policy = {"id": f"{role}:debug-access", "role": role, "name": "debug-access"}
    upload(cli, ("aws_sns_topic_subscription", {"id": arn, "arn": arn}), ("aws_iam_role_policy", policy))

    element = revert(cli, shop, *EVERY_FLAG)

    assert (counts(element), writes(sandbox)) == ((0, 0, 1), [])
    assert ['in the state "payments"' in reason for reason in reasons(element)] == [True, True]


def test_a_namesake_in_a_state_protects_nothing(cli, shop):
    record(cli, shop)
    sample.add_inline_policy(shop)
    upload(cli, ("aws_iam_role_policy", {"id": "other:debug-access", "role": "other", "name": "debug-access"}))

    assert counts(revert(cli, shop, "--yes")) == (1, 0, 0)


def test_nothing_is_deleted_while_a_stored_state_cannot_be_read(sandbox, cli, shop):
    record(cli, shop)
    subscribe(shop)
    upload(cli, ("aws_sqs_queue", {"id": "q"}))
    (stored,) = (cli.directory / ".driftfold/terraform").glob("state.*")
    put(cli, f"terraform/{stored.name}", b"{")

    element = revert(cli, shop, *EVERY_FLAG)

    assert (writes(sandbox), ["Terraform may manage it" in reason for reason in reasons(element)]) == ([], [True])


def test_a_policy_that_a_stack_in_another_region_attaches_stays(sandbox, cli, shop):
    record(cli, shop)
    sample.add_inline_policy(shop)
    document = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}
    declared = {"PolicyName": "debug-access", "PolicyDocument": document, "Roles": [shop.physical_id("WorkerRole")]}
    template = {"Resources": {"Debug": {"Type": "AWS::IAM::Policy", "Properties": declared}}}
    other = sandbox.cloudformation.add_stack(CannedStack(unique("far"), template, {"Debug": "d"}, region="eu-west-1"))

    element = revert(cli, shop, *EVERY_FLAG)

    assert (writes(sandbox), [other.name in reason for reason in reasons(element)]) == ([], [True])


def test_nothing_is_removed_that_a_stack_we_may_not_read_could_declare(sandbox, cli, shop, streams):
    subscribe(shop)
    sample.add_inline_policy(shop)
    denied = {"error": "AccessDenied", "status": 403}

    with (
        sandbox.faults.inject(Fault(operation="DescribeStackResources", **denied)),
        sandbox.faults.inject(Fault(operation="GetTemplate", containing=streams.name, **denied)),
    ):
        element = revert(cli, shop, *EVERY_FLAG)

    assert (counts(element), writes(sandbox)) == ((0, 0, 1), [])
    assert ["another stack" in reason for reason in reasons(element)] == [True, True]


def test_a_deletion_that_another_one_unblocks_is_tried_again(sandbox, cli, shop):
    subscribe(shop, "a")
    subscribe(shop, "b")
    sandbox.cloudcontrol.outcomes.append(("InvalidRequest", "it has a dependency"))

    assert counts(revert(cli, shop, *EVERY_FLAG)) == (2, 0, 0)


def test_a_resource_that_moves_during_an_earlier_write_is_left_alone(sandbox, cli, streams):
    streams.set(ShardCount=9)
    streams.set("Clicks", ShardCount=9)

    with cli.start("revert", streams.name, "--yes") as process:
        with sandbox.faults.inject(Fault(operation="UpdateResource", delay=300)) as held:
            wait_until(lambda: held.hits, "the first write")
            streams.set("Clicks", ShardCount=7)
        _, errors = process.communicate(timeout=60)

    assert (process.returncode, len(writes(sandbox)), "moved since the plan" in errors) == (2, 1, True)
    assert (streams.live()["ShardCount"], streams.live("Clicks")["ShardCount"]) == (2, 7)
