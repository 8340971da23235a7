"""`driftfold deploy`, for the hub alone."""

import shutil
import zipfile

import pytest

from sandbox import Fault
from sandbox.artifacts import lambda_dir
from sandbox.deployment import run_deploy
from sandbox.stacks import Stack
from support import only_error, writes

# Away from the shared deployment, whose sweeps and events must not meet a second one.
OTHER_REGION = "ap-southeast-2"


def test_a_stack_is_created_updated_and_removed_leaving_its_store(sandbox, tmp_path):
    aws = sandbox.backstage.in_region(OTHER_REGION)
    environment = sandbox.environment() | {"AWS_REGION": OTHER_REGION}

    def deploy(*arguments):
        result = run_deploy(environment, "--stack-name=watcher", *arguments)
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
    [
        ("Shedule=rate(1 day)", "Schedule"),
        ("Regions", "KEY=VALUE"),
        ("Accounts=1111-2222-3333", "12 digits"),
        ("DebounceSeconds=0", "from 1 to 900"),
        ("--lambda-dir=/nonexistent", "bootstrap.zip"),
    ],
)
def test_a_bad_argument_is_one_line_and_no_call(sandbox, argument, hint):
    assert hint in only_error(run_deploy(sandbox.environment(), argument))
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

    assert hint in only_error(run_deploy(environment))


@pytest.mark.parametrize("verb", ["deploy", "uninstall"])
@pytest.mark.parametrize("status", ["ROLLBACK_COMPLETE", "CREATE_COMPLETE"])
def test_a_stack_of_someone_else_is_left_alone(sandbox, cli, can_stack, status, verb):
    stack = can_stack(status=status)

    assert "not driftfold's" in only_error(cli.run(verb, "--yes", f"--stack-name={stack.name}"))
    assert writes(sandbox) == []


def test_without_yes_it_shows_the_new_permissions_first_and_changes_nothing(sandbox, cli):
    result = cli.run("deploy", f"--region={OTHER_REGION}", "AlertEmail=ops@example.com")

    lines = result.stderr.splitlines()
    preview = [line for line in lines if not line.startswith("warning")]
    assert (result.returncode, preview[0], "--yes" in lines[-1]) == (2, "New permissions in the hub:", True)
    assert "  set AlertEmail=ops@example.com" in preview
    assert any("no CloudTrail trail is logging" in line for line in lines)
    assert writes(sandbox) == []


def test_a_setting_that_would_stop_the_functions_is_refused(sandbox, cli):
    assert "it needs OrganizationId" in only_error(
        cli.run("deploy", "--yes", "--stack-name=other", "ManagementAccount=111111111111")
    )
    assert writes(sandbox) == []


def test_nothing_is_uploaded_to_a_bucket_of_someone_else(sandbox):
    with sandbox.faults.inject(Fault("s3", "HeadBucket", error="Forbidden", status=403)):
        assert "--artifact-bucket" in only_error(run_deploy(sandbox.environment()))

    assert sandbox.calls.find("s3", "PutObject") == []


def test_a_bucket_in_another_region_is_refused_before_anything_is_made(sandbox):
    sandbox.backstage.s3.create_bucket(Bucket="zips-elsewhere")

    result = run_deploy(sandbox.environment(), f"--region={OTHER_REGION}", "--artifact-bucket=zips-elsewhere")

    assert (result.returncode, sandbox.calls.find("cloudformation", "CreateChangeSet")) == (2, [])
    assert result.stderr.splitlines()[-1].startswith("error: cannot use bucket zips-elsewhere (HTTP 301); name one")


def test_a_deploy_that_rolls_back_names_the_resource_that_failed(sandbox):
    events, options = (
        sandbox.backstage.in_region(OTHER_REGION).untyped("events"),
        ("--stack-name=doomed", f"--region={OTHER_REGION}"),
    )
    events.create_event_bus(Name="doomed")

    result = run_deploy(sandbox.environment(), *options, "Accounts=222222222222")

    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.splitlines()[-1].startswith("error: stack doomed ended in ROLLBACK_COMPLETE: MemberBus: ")

    events.delete_event_bus(Name="doomed")
    again = run_deploy(sandbox.environment(), *options)
    assert again.returncode == 0, again.stderr
    Stack.find(sandbox.backstage.in_region(OTHER_REGION), "doomed").delete()
