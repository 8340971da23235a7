"""`terraform upload`, `list` and `delete`."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox import ACCOUNT
from sandbox.artifacts import cli_binary
from support import only_error, reports, stored_files, unique

SECRET = "hunter2-hunter2"


def state(serial=1):
    attributes = {"id": "db-1", "identifier": "café", "password": SECRET, "note": "x" * 4001}
    database = {"mode": "managed", "type": "aws_db_instance", "name": "main", "instances": [{"attributes": attributes}]}
    return json.dumps({"version": 4, "serial": serial, "lineage": "first", "resources": [database]}, ensure_ascii=False)


def upload(cli, content, *arguments):
    """From standard input."""
    command = [cli_binary(), "terraform", "upload", "-", "--json", *arguments]
    body = content if isinstance(content, bytes) else content.encode()
    done = subprocess.run(command, input=body, env=cli.environment, cwd=cli.directory, capture_output=True, check=False)
    return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())


def listed(cli, *arguments):
    return [(it["label"], it["account"], it["current"]) for it in reports(cli, "terraform", "list", *arguments)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_projection_is_stored(sandbox, cli, encoding):
    answer = json.loads(upload(cli, state().encode(encoding), "--label", "orders").stdout)

    assert (answer["resources"], answer["redacted"], answer["clamped"]) == (1, 1, 0)
    stored = stored_files(cli)
    (instance,) = json.loads(stored[f".driftfold/terraform/state.{answer['id']}.json"])["instances"]
    assert (instance["address"], instance["attributes"]["identifier"]) == ("aws_db_instance.main", "café")
    assert (len(stored), SECRET.encode() in b"".join(stored.values()), sandbox.calls.find()) == (2, False, [])


def test_a_refused_or_missing_file_stores_nothing(cli):
    assert "cut off" in only_error(upload(cli, state()[:-5], "--label", "orders"))
    assert "cannot read absent.tfstate" in only_error(cli.run("terraform", "upload", "absent.tfstate", "--label", "a"))
    assert upload(cli, state(), "--label", " ").returncode == 2
    assert stored_files(cli) == {}


def test_the_newest_of_each_label_and_scope_counts_until_it_is_deleted(cli):
    scopes = [("orders", ACCOUNT), ("orders", None), ("dns", "222222222222"), ("orders", ACCOUNT)]
    ids = [
        json.loads(upload(cli, state(), "--label", label, *(["--account", account] if account else [])).stdout)["id"]
        for label, account in scopes
    ]
    assert listed(cli, "--account", ACCOUNT) == [
        ("orders", ACCOUNT, True),
        ("orders", None, True),
        ("orders", ACCOUNT, False),
    ]

    assert "nothing was deleted" in only_error(cli.run("terraform", "delete", ids[3], "typo"))
    assert "nothing was deleted" in only_error(cli.run("terraform", "delete", "--label", "dns"))
    assert f"{ids[0]} counts for it now" in cli.run("terraform", "delete", ids[3]).stderr
    reports(cli, "terraform", "delete", "--label", "orders")

    assert listed(cli) == [("dns", "222222222222", True), ("orders", ACCOUNT, True)]
    assert len(stored_files(cli)) == 3


def test_a_doubtful_upload_is_stored_with_a_warning(cli):
    upload(cli, state(5), "--label", "orders")

    told = upload(cli, state(4), "--label", "orders").stderr

    assert (["older than" in line for line in told.splitlines() if line.startswith("warning")], len(listed(cli))) == (
        [True],
        2,
    )


def test_uploads_to_s3_at_the_same_time_are_all_listed_and_pruned_whole(sandbox, cli):
    bucket = unique("store")
    sandbox.backstage.s3.create_bucket(Bucket=bucket)
    cli = cli.with_variables(DRIFTFOLD_STORE=f"s3://{bucket}")
    upload(cli, state(), "--label", "quiet")

    with ThreadPoolExecutor(4) as pool:
        assert {it.returncode for it in pool.map(lambda _: upload(cli, state(), "--label", "busy"), range(23))} == {0}

    assert listed(cli) == [("busy", None, True), *[("busy", None, False)] * 19, ("quiet", None, True)]
    assert reports(cli, "terraform", "list")[0]["uploadedBy"] == f"arn:aws:iam::{ACCOUNT}:root"
    assert len(reports(cli, "copy-store", f"s3://{bucket}", "copy")[0]["copied"]) == 22
