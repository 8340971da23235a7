"""`driftfold inventory` and `driftfold adopt`."""

import json
import shlex

import pytest
from cfnlint.api import lint

from sandbox import REGION, Fault, Write
from sandbox.stacks import Stack
from sandbox.terraform.states import state_of
from support import only_error, reports, unique, writes

ROLE, QUEUE, LOG_GROUP = "AWS::IAM::Role", "AWS::SQS::Queue", "AWS::Logs::LogGroup"
# No rule file lists this type.
CHANNEL = "AWS::MediaTailor::Channel"
TEMPLATE = """\
# The shop. Do not reorder.
Parameters:
    Stage: {Type: String, Default: dev}
Resources:
    Orders:  # the busy one
        Type: AWS::SQS::Queue
        Properties:
            Tags: [{Key: stage, Value: !Ref Stage}]

# What others use
Outputs:
    Url: {Value: !Ref Orders}
"""


@pytest.fixture
def stack(sandbox):
    stack = Stack.create(sandbox.backstage, unique("shop"), TEMPLATE)
    yield stack
    stack.delete()


@pytest.fixture
def queue(sandbox):
    sqs, attributes = sandbox.backstage.sqs, {"DelaySeconds": "7"}
    url = sqs.create_queue(QueueName=unique("by-hand"), Attributes=attributes, tags={"team": "pay"})["QueueUrl"]
    yield url
    sqs.delete_queue(QueueUrl=url)


def rows(cli, *arguments):
    return {row["id"]: row for row in reports(cli, "inventory", *arguments)["resources"]}


def test_each_resource_has_its_manager_and_the_evidence(sandbox, cli, stack, queue):
    sandbox.cloudtrail.add(Write("sqs:CreateQueue", {}, resource_name=queue))

    found = rows(cli, "--type", QUEUE, "--who")

    orders = found[stack.physical_id("Orders")]
    assert (orders["managedBy"], orders["evidence"]) == (
        "cloudformation",
        f"the stack resource {stack.name}/Orders manages it",
    )
    assert [found[queue][key] for key in ("managedBy", "type", "owner", "createdBy")] == [
        "none",
        QUEUE,
        "pay",
        "Admin/dana",
    ]
    assert stack.physical_id("Orders") not in rows(cli, "--type", QUEUE, "--unmanaged")
    assert rows(cli, "--type", QUEUE, "--stored")[queue] == found[queue]
    assert cli.run("inventory", "--type", QUEUE, "--fail-on", "low").returncode == 1
    assert writes(sandbox) == []


def test_a_later_run_only_lists(sandbox, cli, stack, queue):  # noqa: ARG001
    first = rows(cli, "--type", QUEUE)
    sandbox.calls.clear()

    assert rows(cli, "--type", QUEUE)[queue] == first[queue]

    assert sandbox.calls.find("cloudformation", "ListStackResources") == []
    assert sandbox.calls.find("cloudcontrol", "GetResource") == []


def test_nothing_is_unmanaged_while_a_stack_cannot_be_read(sandbox, cli, stack, queue):  # noqa: ARG001
    with sandbox.faults.inject(Fault("cloudformation", "ListStackResources", error="AccessDenied", status=403)):
        report = reports(cli, "inventory", "--type", QUEUE)
        gate = cli.run("inventory", "--type", QUEUE, "--fail-on", "low")

    assert {row["managedBy"] for row in report["resources"]} == {"unknown"}
    assert [gap["reason"] for gap in report["coverageGaps"]] == ["denied"]
    assert gate.returncode == 2


def test_any_listable_type_can_be_asked_for_and_a_state_claims_it_without_a_mapping(sandbox, cli):
    arn = f"arn:aws:mediatailor:{REGION}:123456789012:channel/stated"
    for number in range(60):
        sandbox.cloudcontrol.set_model(CHANNEL, f"live-{number}", {"ChannelName": f"live-{number}"})
    sandbox.cloudcontrol.set_model(CHANNEL, "stated", {"ChannelName": "stated", "Arn": arn})
    state = cli.directory / "state.json"
    state.write_text(json.dumps(state_of(("aws_media_tailor_channel", {"id": "stated", "arn": arn}))))
    reports(cli, "terraform", "upload", str(state), "--label", "video")

    found = rows(cli, "--type", CHANNEL)

    assert found.pop("stated")["managedBy"] == "terraform"
    assert [row["managedBy"] for row in found.values()] == ["none"] * 60


def test_a_functions_log_group_goes_with_its_function(sandbox, cli, shop):
    functions = [
        it for it in sandbox.backstage.lambda_.list_functions()["Functions"] if shop.name in it["FunctionName"]
    ]
    own, orphan = f"/aws/lambda/{functions[0]['FunctionName']}", f"/aws/lambda/{unique('gone')}"
    logs = sandbox.backstage.untyped("logs")
    known = {group["logGroupName"] for group in logs.describe_log_groups()["logGroups"]}
    for name in {own, orphan} - known:
        logs.create_log_group(logGroupName=name)

    found = rows(cli, "--type", LOG_GROUP)

    assert found[own]["evidence"] == f"AWS keeps it for AWS::Lambda::Function:{functions[0]['FunctionName']}"
    assert (found[own]["managedBy"], found[orphan]["evidence"]) == ("aws", "the service that logs to it made it")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("AWS::SQS::Queu", "no type matches"), ("AWS::IAM::Policy", "cannot list")],
)
def test_a_type_that_cannot_be_listed_is_refused(cli, name, cause):
    assert cause in only_error(cli.run("inventory", "--type", name))


def test_adopt_keeps_the_templates_text_and_declares_what_differs_from_the_defaults(sandbox, cli, stack, queue):
    (done,) = reports(cli, "adopt", f"{QUEUE}:{queue}", "--into", stack.name, "-o", "my out")

    template = (cli.directory / "my out/template.yaml").read_text()
    head, tail = TEMPLATE.split("\n# What others use")
    assert template.startswith(head)
    assert template.endswith(f"\n# What others use{tail}")
    added = template.removeprefix(head)
    assert all(text in added for text in ('DeletionPolicy: "Retain"', "DelaySeconds: 7", "QueueName", "pay"))
    assert not any(text in added for text in ("Arn", "QueueUrl", "VisibilityTimeout"))
    assert lint(template, [REGION]) == []
    (imported,) = json.loads((cli.directory / "my out/import.json").read_text())
    assert imported["ResourceIdentifier"] == {"QueueUrl": queue}
    words = shlex.split(done["commands"][0])
    assert {"file://my out/template.yaml", "ParameterKey=Stage,UsePreviousValue=true", "IMPORT"} <= set(words)
    assert writes(sandbox) == []


def test_a_secret_becomes_a_parameter(sandbox, cli, stack):
    app = {"AppId": "d1", "Name": "site", "EnvironmentVariables": [{"Name": "DB_PASSWORD", "Value": "hunter2-hunter2"}]}
    arn = f"arn:aws:amplify:{REGION}:123456789012:apps/d1"
    sandbox.cloudcontrol.set_model("AWS::Amplify::App", arn, app | {"Arn": arn})

    done = cli.run("adopt", f"AWS::Amplify::App:{arn}", "--into", stack.name, "-o", "out")

    template = (cli.directory / "out/template.yaml").read_text()
    assert "hunter2" not in template + done.stdout + done.stderr
    assert 'Ref: "D1AppDbPassword"' in template
    assert "NoEcho: true" in template
    assert "$D1AppDbPassword" in done.stdout


def test_what_cannot_be_adopted_is_named_and_nothing_is_written(cli, stack, queue):
    names = [f"{QUEUE}:{queue}", f"{QUEUE}:{stack.physical_id('Orders')}", "AWS::IAM::Policy:inline", f"{ROLE}:nobody"]

    done = cli.run("adopt", *names, "--into", stack.name, "-o", "out")

    assert done.returncode == 2
    for cause in (f"{stack.name}/Orders manages it", "cannot import an AWS::IAM::Policy", "it is not in account"):
        assert cause in done.stderr
    assert not (cli.directory / "out").exists()
