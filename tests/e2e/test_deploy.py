"""The script behind `make deploy`."""

import re
import runpy
import shutil
import zipfile

import pytest
from botocore.stub import Stubber

from sandbox import Fault
from sandbox.artifacts import REPOSITORY, lambda_dir
from sandbox.clients import Clients
from sandbox.deployment import run_deploy_script
from sandbox.stacks import Stack
from support import only_error

# Away from the shared deployment, whose sweeps and events must not meet a second one.
OTHER_REGION = "ap-southeast-2"


def test_a_stack_is_created_updated_and_removed_leaving_its_store(sandbox, tmp_path):
    aws = sandbox.backstage.in_region(OTHER_REGION)
    environment = sandbox.environment() | {"AWS_REGION": OTHER_REGION}

    def deploy(*arguments):
        result = run_deploy_script(environment, "--stack-name=watcher", *arguments)
        assert result.returncode == 0, result.stderr
        return result

    def sweep_function():
        return aws.lambda_.get_function_configuration(FunctionName=stack.physical_id("SweepFunction"))

    outputs = dict(line.split("=", 1) for line in deploy("IncludeTags=stage=prod*").stdout.splitlines())
    stack = Stack.find(aws, "watcher")
    assert outputs["TopicArn"] == stack.physical_id("FindingsTopic")

    assert "nothing to change" in deploy().stderr

    old_code = sweep_function()["CodeSha256"]
    rebuilt = shutil.copytree(lambda_dir(), tmp_path / "lambda")
    with zipfile.ZipFile(rebuilt / "sweep/bootstrap.zip", "a") as archive:
        archive.writestr("rebuilt", "")
    deploy(f"--lambda-dir={rebuilt}", "Regions=us-east-1,eu-west-1")
    variables = sweep_function()["Environment"]["Variables"]
    assert variables["DRIFTFOLD_REGIONS"] == "us-east-1,eu-west-1"
    assert variables["DRIFTFOLD_INCLUDE_TAGS"] == "stage=prod*"
    assert sweep_function()["CodeSha256"] != old_code

    stack.delete()
    assert outputs["Store"].removeprefix("s3://") in [bucket["Name"] for bucket in aws.s3.list_buckets()["Buckets"]]


@pytest.mark.parametrize(
    ("argument", "hint"),
    [("Shedule=rate(1 day)", "Schedule"), ("Regions", "KEY=VALUE"), ("--lambda-dir=/nonexistent", "bootstrap.zip")],
)
def test_a_bad_argument_is_one_line_and_no_call(sandbox, argument, hint):
    assert hint in only_error(run_deploy_script(sandbox.environment(), argument))
    assert sandbox.calls.find() == []


@pytest.mark.parametrize(
    ("unset", "hint"),
    [
        ({"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"}, "credentials"),
        ({"AWS_REGION", "AWS_DEFAULT_REGION"}, "--region"),
    ],
    ids=["credentials", "region"],
)
def test_a_missing_setting_is_one_line(sandbox, unset, hint):
    environment = {name: value for name, value in sandbox.environment().items() if name not in unset}

    assert hint in only_error(run_deploy_script(environment))


@pytest.mark.parametrize(("status", "hint"), [("ROLLBACK_COMPLETE", "delete it"), ("UPDATE_IN_PROGRESS", "has ended")])
def test_a_stack_that_cannot_be_updated_is_explained(sandbox, can_stack, status, hint):
    stack = can_stack(status=status)

    assert hint in only_error(run_deploy_script(sandbox.environment(), f"--stack-name={stack.name}"))


def test_nothing_is_uploaded_to_a_bucket_of_someone_else(sandbox):
    with sandbox.faults.inject(Fault("s3", "HeadBucket", error="Forbidden", status=403)):
        assert "--artifact-bucket" in only_error(run_deploy_script(sandbox.environment()))

    assert sandbox.calls.find("s3", "PutObject") == []


def test_a_deploy_that_rolls_back_names_the_resource_that_failed(sandbox):
    # Lambda takes code only from a bucket in its own region.
    sandbox.backstage.s3.create_bucket(Bucket="zips-elsewhere")

    result = run_deploy_script(
        sandbox.environment(), "--stack-name=doomed", f"--region={OTHER_REGION}", "--artifact-bucket=zips-elsewhere"
    )

    assert (result.returncode, result.stdout) == (2, "")
    assert re.match(r"error: stack doomed ended in ROLLBACK_COMPLETE: \w+Function: ", result.stderr.splitlines()[-1])


def test_the_status_from_before_a_change_set_is_not_taken_for_its_outcome():
    script = runpy.run_path(str(REPOSITORY / "infra/deploy.py"))
    earlier, failed = {"EventId": "1"}, {"EventId": "2", "LogicalResourceId": "Sweep", "ResourceStatus": "UPDATE_FAILED"}
    cloudformation = Clients("http://127.0.0.1:9").cloudformation

    def events(*listed):
        common = {"StackId": "id", "StackName": "watcher", "Timestamp": "2026-01-01T00:00:00Z"}
        stub.add_response("describe_stack_events", {"StackEvents": [common | event for event in listed]})

    with Stubber(cloudformation) as stub:
        events(earlier)
        stub.add_response("execute_change_set", {})
        events(earlier)
        events(failed, earlier)
        stack = {"StackName": "watcher", "CreationTime": "2026-01-01T00:00:00Z"}
        stub.add_response("describe_stacks", {"Stacks": [stack | {"StackStatus": "UPDATE_ROLLBACK_COMPLETE"}]})
        events(failed, earlier)

        with pytest.raises(script["DeployError"], match="ended in UPDATE_ROLLBACK_COMPLETE: Sweep"):
            script["execute_change_set"](cloudformation, "watcher", "change-set")
