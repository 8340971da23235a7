"""The commands on a store as a release left it. Never edit tests/formats: add a folder for a new format."""

import json
import shutil

import pytest

from sandbox.artifacts import REPOSITORY
from support import THREE_CHANGES, drift, reports


@pytest.fixture
def stored(cli):
    shutil.copytree(REPOSITORY / "tests/formats/1", cli.directory, dirs_exist_ok=True)
    return cli.with_variables(DRIFTFOLD_STORE="store")


def test_the_baseline_and_the_snapshot_give_the_same_drift(stored):
    (report,) = reports(stored, "check", "--snapshot", "snapshot.json")

    assert (drift(report), report["drifted"]) == (THREE_CHANGES, 3)


def test_the_history_the_states_and_the_page_open(stored):
    kinds = {entry["kind"] for entry in reports(stored, "history")}
    summary = reports(stored, "terraform", "status", "--stored", "--type", "aws_sqs_queue")["summary"]
    page = stored.run("report", "-o", "page.html", "--json")

    assert kinds == {"archive", "birth", "check", "ignore", "record", "revert"}
    assert [summary[status] for status in ("managed", "drifted", "unmanaged", "stateOnly")] == [1, 1, 1, 1]
    assert (json.loads(page.stdout), "warning" in page.stderr) == ([{"file": "page.html"}], False)
