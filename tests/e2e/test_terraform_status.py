"""`terraform status`, `import-blocks`, `owner` and `ignore`. Each test has an account of its own."""

import json
import random

import pytest

from sandbox import REGION, Answer, CannedStack, Fault, Write
from sandbox.terminal import ENTER, RIGHT
from sandbox.terraform.states import Queues, state_of
from support import FROM_A_NEWER_VERSION, only_error, put, reports, stored_files, writes

QUEUES = ("--type", "aws_sqs_queue")


@pytest.fixture
def account():
    return str(random.randrange(10**11, 10**12))


@pytest.fixture
def aws(sandbox, account):
    return sandbox.backstage.in_account(account)


@pytest.fixture
def cli(cli, account):
    return cli.with_variables(AWS_ACCESS_KEY_ID=account)


@pytest.fixture
def queues(aws, cli):
    """One of each of the four statuses."""
    queues = Queues(aws)
    upload(cli, *(queues.make(name) for name in ("same", "moved", "gone")))
    queues.make("handmade")
    queues.set("moved", DelaySeconds=5)
    queues.delete("gone")
    return queues


def upload(cli, *instances, label="app"):
    (cli.directory / "state.json").write_text(json.dumps(state_of(*instances)))
    return reports(cli, "terraform", "upload", "state.json", "--label", label)


def status(cli, *arguments):
    return reports(cli, "terraform", "status", *arguments)


def by_name(report):
    return {row["id"].rpartition("/")[2]: row for row in report["resources"]}


def statuses(report):
    return {name: row["status"] for name, row in by_name(report).items()}


FOUR = {"same": "managed", "moved": "drifted", "gone": "stateOnly", "handmade": "unmanaged"}


def test_the_whole_account_is_classified_with_reads_alone(sandbox, cli, account, queues):
    report = status(cli)

    assert {name: it for name, it in statuses(report).items() if it != "awsDefault"} == FOUR
    assert [report["summary"][key] for key in FOUR.values()] == [1, 1, 1, 1]
    assert report["summary"]["awsDefault"] >= 5
    moved = by_name(report)["moved"]
    assert moved.pop("firstSeen")
    assert moved == {
        "id": queues.url("moved"),
        "type": "aws_sqs_queue",
        "account": account,
        "region": REGION,
        "status": "drifted",
        "address": "aws_sqs_queue.moved",
        "label": "app",
        "matchedBy": "externalId",
        "diff": [{"path": "delay_seconds", "state": 0, "live": 5, "severity": "medium"}],
    }
    assert writes(sandbox) == []


def test_the_text_says_how_each_row_matched_and_flags_set_the_exit_code(cli, queues):
    result = cli.run("terraform", "status", *QUEUES)

    assert result.returncode == 0
    assert (
        f'{queues.url("moved")} ({REGION})\n      aws_sqs_queue.moved in "app"; matched by its provider'
        in result.stdout
    )
    assert "      delay_seconds: 0 → 5\n" in result.stdout
    assert result.stdout.endswith("\n1 drifted, 1 unmanaged, 1 in state only, 1 managed\n")
    assert [cli.run("terraform", "status", *QUEUES, flag).returncode for flag in ("--fail", "--strict")] == [1, 0]


@pytest.mark.usefixtures("queues")
def test_the_stored_result_needs_no_call_and_keeps_first_seen(sandbox, cli):
    assert "has no inventory" in only_error(cli.run("terraform", "status", "--stored"))
    first, second = status(cli, *QUEUES), status(cli, *QUEUES)
    sandbox.calls.clear()

    stored = status(cli.with_variables(AWS_ACCESS_KEY_ID=None), "--stored", *QUEUES)

    assert stored["resources"] == second["resources"] == first["resources"]
    assert sandbox.calls.find() == []


def test_global_types_are_listed_once_for_several_regions(sandbox, aws, cli):
    aws.iam.create_role(RoleName="worker", AssumeRolePolicyDocument=json.dumps({"Statement": []}))
    upload(cli, Queues(aws).make("near"), Queues(aws.in_region("eu-west-1")).make("far"))
    Queues(aws).make("first")
    Queues(aws.in_region("eu-west-1")).make("second")
    both = ("--type", "aws_sqs_queue,aws_iam_role", "--regions", f"{REGION},eu-west-1")

    report = status(cli, *both)

    regions = {name: row["region"] for name, row in by_name(report).items()}
    assert regions == {"near": REGION, "first": REGION, "far": "eu-west-1", "second": "eu-west-1", "worker": "global"}
    assert len(sandbox.calls.find("iam", "ListRoles")) == 1
    hcl = reports(cli, "terraform", "import-blocks", "--all", *both)["hcl"]
    assert '/second@eu-west-1"' in hcl
    assert 'id = "worker"' in hcl
    assert "also have resources in eu-west-1" in cli.run("terraform", "status", *QUEUES).stderr


def test_a_role_of_a_stack_in_any_region_is_not_unmanaged(sandbox, aws, cli, account):
    aws.iam.create_role(RoleName="worker", AssumeRolePolicyDocument=json.dumps({"Statement": []}))
    template = {"Resources": {"Worker": {"Type": "AWS::IAM::Role"}}}
    stack = CannedStack("far", template, {"Worker": "worker"}, region="eu-west-1", account=account)
    sandbox.cloudformation.add_stack(stack)

    (row,) = status(cli, "--type", "aws_iam_role")["resources"]
    assert (row["status"], row["stack"]) == ("managedElsewhere", "far/Worker")

    sandbox.cloudformation.remove_stack(stack)
    aws.iam.create_role(RoleName="other", AssumeRolePolicyDocument=json.dumps({"Statement": []}))
    with sandbox.faults.inject(Fault("cloudformation", region="eu-west-1", error="InternalFailure", status=500)):
        assert statuses(status(cli, "--type", "aws_iam_role")) == {
            "worker": "managedElsewhere",
            "other": "undetermined",
        }
    with sandbox.faults.inject(Fault("cloudformation", region="eu-west-1", error="AccessDenied", status=403)):
        assert set(statuses(status(cli, "--type", "aws_iam_role")).values()) == {"unmanaged"}


@pytest.mark.usefixtures("queues")
def test_a_listing_that_fails_is_a_gap_and_one_that_stops_short_deletes_nothing(sandbox, cli):
    with sandbox.faults.inject(Fault("sqs", "ListQueues", error="AccessDenied", status=403)):
        denied = status(cli, *QUEUES)
        assert cli.run("terraform", "status", "--strict", *QUEUES).returncode == 1
    assert [(gap["type"], gap["reason"]) for gap in denied["coverageGaps"]] == [("aws_sqs_queue", "denied")]
    assert statuses(denied) == {name: it for name, it in FOUR.items() if name != "handmade"}

    status(cli, *QUEUES)
    sandbox.answers.add(Answer("sqs:ListQueues", {"QueueUrls": []}))
    assert statuses(status(cli, *QUEUES)) == FOUR


@pytest.mark.usefixtures("queues")
def test_with_a_damaged_state_the_answer_is_undetermined_and_nothing_is_imported(cli):
    put(cli, f"terraform/state.{upload(cli, label='dns')['id']}.json", b'{"formatVersion": 1, "inst')

    report, blocks = status(cli, *QUEUES), cli.run("terraform", "import-blocks", "--all", "--strict", *QUEUES)

    assert statuses(report) == FOUR | {"handmade": "undetermined"}
    assert [gap["detail"].partition(":")[0] for gap in report["coverageGaps"]] == ['the state "dns" could not be read']
    assert (blocks.returncode, "import {" in blocks.stdout) == (1, False)
    assert 'as it may be managed: the state "dns" could not be read' in blocks.stdout


def test_a_state_for_another_account_manages_nothing_here(aws, cli):
    (cli.directory / "state.json").write_text(json.dumps(state_of(Queues(aws).make("orders"))))
    reports(cli, "terraform", "upload", "state.json", "--label", "app", "--account", "999999999999")

    result = cli.run("terraform", "status", "--json", *QUEUES)

    assert statuses(json.loads(result.stdout)) == {"orders": "unmanaged"}
    assert "has no state for account" in result.stderr


def test_import_blocks_go_by_id_and_overwrite_no_file(cli, queues):
    def run(*arguments):
        return cli.run("terraform", "import-blocks", *QUEUES, *arguments)

    named = run(queues.url("handmade"), queues.url("same"))
    assert named.stdout.count("import {") == named.stdout.count('resource "aws_sqs_queue" "handmade"') == 1
    assert "is left out, as it is aws_sqs_queue.same already" in named.stderr

    assert run("--all", "-o", "imports.tf").stdout == ""
    assert named.stdout.startswith((cli.directory / "imports.tf").read_text())
    assert "imports.tf exists" in only_error(run("--all", "-o", "imports.tf"))
    assert "there is no resource `nothing`" in only_error(run("nothing"))
    assert run().returncode == 2
    assert "no mapped type matches `aws_sqs`" in only_error(cli.run("terraform", "status", "--type", "aws_sqs"))


def test_an_owner_comes_from_a_command_a_tag_or_cloudtrail(sandbox, aws, cli, account, queues):
    def owner():
        row = by_name(status(cli, "--who", *QUEUES))["handmade"]
        return row.get("owner"), row.get("ownerSource")

    url = queues.url("handmade")
    sandbox.cloudtrail.add(Write("sqs:SetQueueAttributes", {}, by="Admin/later", account=account, resource_name=url))
    assert owner() == (None, None)
    sandbox.cloudtrail.add(Write("sqs:CreateQueue", {}, account=account, resource_name=url))
    assert owner() == ("Admin/dana", "cloudTrail")
    aws.sqs.tag_queue(QueueUrl=url, Tags={"Owner": "payments"})
    assert owner() == ("payments", "tag")
    reports(cli, "terraform", "owner", url, "--to", "platform")
    assert owner() == ("platform", "command")
    reports(cli, "terraform", "owner", url, "--unset")
    assert owner() == ("payments", "tag")
    assert "there is no resource" in only_error(cli.run("terraform", "owner", "nothing", "--to", "platform"))


def test_what_is_ignored_stays_visible_and_fails_nothing(cli, queues):
    upload(cli, queues.stated("moved"), queues.stated("same"))
    status(cli, *QUEUES)

    reports(cli, "terraform", "ignore", queues.url("handmade"), "aws_sqs_queue.moved", "-y", "--reason", "incident 42")

    rows = by_name(status(cli, "--fail", *QUEUES))
    assert (rows["moved"]["status"], rows["moved"]["ignoredDiff"][0]["path"]) == ("managed", "delay_seconds")
    assert rows["handmade"]["ignored"] is True
    assert reports(cli, "terraform", "import-blocks", "--all", *QUEUES)["imported"] == []
    assert [entry["reason"] for entry in reports(cli, "history", "terraform")] == ["incident 42"] * 2
    assert "nothing was ignored" in only_error(cli.run("terraform", "ignore", queues.url("same")))
    queues.set("moved", VisibilityTimeout=1)
    assert cli.run("terraform", "status", "--fail", *QUEUES).returncode == 1


@pytest.mark.usefixtures("queues")
def test_ignore_asks_on_a_terminal_and_otherwise_needs_yes(cli):
    status(cli, *QUEUES)
    before = stored_files(cli)

    refused = cli.run("terraform", "ignore", "aws_sqs_queue.moved", "--json")

    assert (refused.returncode, json.loads(refused.stdout)["refused"]) == (2, True)
    assert "pass --yes to ignore 1 finding(s)" in refused.stderr
    assert stored_files(cli) == before
    with cli.on_terminal("terraform", "ignore", "aws_sqs_queue.moved") as terminal:
        terminal.see("delay_seconds: 0 → 5")
        terminal.press(RIGHT, ENTER)
        assert terminal.wait() == 0
    assert statuses(status(cli, *QUEUES))["moved"] == "managed"


@pytest.mark.parametrize(("flags", "expected"), [((), "drifted"), (("--any-value",), "managed")])
def test_a_rule_that_expires_is_bound_to_its_value(cli, queues, flags, expected):
    status(cli, *QUEUES)
    reports(cli, "terraform", "ignore", "aws_sqs_queue.moved", "--yes", "--until", "4h", *flags)
    assert statuses(status(cli, *QUEUES))["moved"] == "managed"

    queues.set("moved", DelaySeconds=9)

    assert statuses(status(cli, *QUEUES))["moved"] == expected


def test_no_secret_of_a_live_resource_is_stored_or_printed(aws, cli):
    secret = "hunter2-hunter2"
    aws.ssm.put_parameter(Name="/plain", Value=secret, Type="String")
    aws.ssm.put_parameter(Name="/secure", Value=secret, Type="SecureString")
    code = {"Code": {"ZipFile": b"PK\x05\x06" + bytes(18)}, "Runtime": "python3.12", "Handler": "a.b"}
    role = f"arn:aws:iam::{aws.access_key}:role/api"
    aws.lambda_.create_function(FunctionName="api", Role=role, Environment={"Variables": {"DSN": secret}}, **code)
    types = ("--type", "aws_ssm_parameter,aws_lambda_function")

    outputs = [cli.run("terraform", *it, *types) for it in (["status", "-v"], ["import-blocks", "--all"])]

    assert outputs[1].stdout.count("sensitive   = true") == 3
    assert not any(secret in it.stdout + it.stderr for it in outputs)
    assert not any(secret.encode() in content for content in stored_files(cli).values())


@pytest.mark.parametrize("content", [b"{", FROM_A_NEWER_VERSION])
def test_an_inventory_that_cannot_be_read_is_left_as_it_is(cli, account, content):
    path = put(cli, f"inventory/{account}.{REGION}.json", content)

    assert "it was left as it is" in only_error(cli.run("terraform", "status", *QUEUES))
    assert path.read_bytes() == content


def test_explain_shows_a_mapping(cli):
    mapping = reports(cli, "explain", "aws_sqs_queue")

    assert (mapping["resourceType"], mapping["attributes"]["name"]) == ("AWS::SQS::Queue", "QueueName")
    assert "has no mapping" in only_error(cli.run("explain", "aws_imagined"))


def test_a_tag_that_is_a_resource_of_its_own_is_no_drift_and_no_gap(aws, account, cli):
    ec2 = aws.untyped("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
    ec2.create_tags(Resources=[vpc], Tags=[{"Key": "cluster", "Value": "shared"}, {"Key": "by", "Value": "hand"}])
    arn = f"arn:aws:ec2:{REGION}:{account}:vpc/{vpc}"
    network = ("aws_vpc", {"id": vpc, "arn": arn, "cidr_block": "10.9.0.0/16", "tags": {}, "tags_all": {}})
    tag = ("aws_ec2_tag", {"id": f"{vpc},cluster", "resource_id": vpc, "key": "cluster", "value": "shared"})
    (cli.directory / "state.json").write_text(json.dumps(state_of(network, tag)))
    reports(cli, "terraform", "upload", "state.json", "--label", "network")

    report = reports(cli, "terraform", "status", "--type", "aws_vpc")

    (row,) = (row for row in report["resources"] if row["id"] == vpc)
    assert [difference["path"] for difference in row["diff"]] == ["tags.by"]
    ec2.delete_vpc(VpcId=vpc)
