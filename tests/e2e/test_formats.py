"""The commands on a store as a release left it. Never edit tests/formats: add a folder for a new format."""

import hashlib
import json
import shutil

import pytest

from sandbox.artifacts import REPOSITORY
from support import THREE_CHANGES, drift, reports, stored_files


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


@pytest.mark.parametrize("command", ["migrate", "record --snapshot secrets/read.json --yes"])
def test_what_format_1_left_exposed_is_masked_and_still_compared(stored, command):
    cli, folder = stored.with_variables(DRIFTFOLD_STORE="secrets/store"), stored.directory / "secrets"
    (folder / "changed.json").write_text((folder / "read.json").read_text().replace("canary", "CANARY"))
    exposed = [b"canary", hashlib.sha256(b"canary-environment").hexdigest()[:8].encode()]

    def standing():
        drifted = [
            reports(cli, "check", "--snapshot", f"secrets/{it}.json")[0]["drifted"] for it in ("read", "changed")
        ]
        files = {name: content for name, content in stored_files(cli).items() if name.startswith("secrets/store/")}
        return drifted, {name.split("/")[2] for name, content in files.items() if any(it in content for it in exposed)}

    assert standing() == ([0, 4], {"baselines", "history", "terraform"})
    assert "canary" not in cli.run("history", "--json").stdout
    assert cli.run(*command.split()).returncode == 0
    assert standing() == ([0, 4], set())
