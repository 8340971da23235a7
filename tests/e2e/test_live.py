"""`make test-live`, on a sandbox of its own."""

import json
import subprocess
import sys
import threading

import pytest

from sandbox import ACCOUNT, Fault, start_sandbox
from sandbox.artifacts import REPOSITORY, cli_binary, lambda_dir
from sandbox.deployment import repair_concurrency_limits
from support import writes


@pytest.fixture(scope="module")
def running_sandbox():
    with start_sandbox() as sandbox:
        sandbox.cloudtrail.records_boto3 = True
        yield sandbox


def run_live(sandbox, folder, typed=ACCOUNT):
    environment = sandbox.environment() | {
        "PYTHONPATH": str(REPOSITORY / "tests"),
        "DRIFTFOLD_BIN": str(cli_binary()),
        "DRIFTFOLD_LAMBDA_DIR": str(lambda_dir()),
    }
    ended = threading.Event()

    def repair_once_deployed():
        while not (ended.wait(0.1) or sandbox.calls.find("cloudformation", "CreateStack")):
            pass
        repair_concurrency_limits(sandbox.backstage)

    repair = threading.Thread(target=repair_once_deployed)
    repair.start()
    try:
        command = [sys.executable, "-m", "live", f"--output={folder}"]
        return subprocess.run(
            command, env=environment, input=f"{typed}\n", capture_output=True, text=True, timeout=240, check=False
        )
    finally:
        ended.set()
        repair.join()


def leftovers(sandbox):
    aws = sandbox.backstage
    stacks = [it for it in aws.cloudformation.describe_stacks()["Stacks"] if it["StackStatus"] != "DELETE_COMPLETE"]
    secrets = aws.untyped("secretsmanager").list_secrets()["SecretList"]
    return stacks + secrets + aws.s3.list_buckets()["Buckets"] + aws.lambda_.list_functions()["Functions"]


def test_a_run_passes_saves_its_reads_and_leaves_nothing(sandbox, tmp_path):
    result = run_live(sandbox, tmp_path)

    assert result.returncode == 0, result.stdout + result.stderr
    snapshots = [json.loads(path.read_text()) for path in sorted(tmp_path.iterdir())]
    assert len(snapshots) == 3
    assert len({it["Type"] for it in snapshots[0]["template"]["Resources"].values()}) == 19
    assert leftovers(sandbox) == []


def test_a_run_that_fails_says_why_and_leaves_nothing(sandbox, tmp_path):
    with sandbox.faults.inject(Fault("ssm", "PutParameter", error="AccessDeniedException")):
        result = run_live(sandbox, tmp_path)

    assert (result.returncode, "AccessDeniedException" in result.stderr) == (1, True), result.stderr
    assert leftovers(sandbox) == []


@pytest.mark.parametrize("typed", ["", "yes"])
def test_nothing_is_made_unless_the_accounts_id_is_typed(sandbox, tmp_path, typed):
    assert (run_live(sandbox, tmp_path, typed).returncode, writes(sandbox)) == (2, [])
