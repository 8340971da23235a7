"""The templates that `adopt` writes for recorded reads, judged by cfn-lint."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.artifacts import REPOSITORY

SNAPSHOTS = Path(os.environ.get("DRIFTFOLD_REFERENCE", REPOSITORY / "../shared")) / "recordings/snapshots"


def lint_errors(templates, folder):
    """By type. One run of cfn-lint takes them all, as it is slow to start."""
    for type_name, template in templates.items():
        (folder / type_name).write_text(template)
    command = [Path(sys.executable).with_name("cfn-lint"), "--format=json", "--ignore-checks=W", "--", *templates]
    errors = {}
    for match in json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout):
        errors.setdefault(match["Filename"], []).append(f"{match['Location']['Path'][3:]}: {match['Message'][:150]}")
    return errors


@pytest.mark.skipif(not SNAPSHOTS.exists(), reason="it needs the reference data")
def test_one_resource_of_each_type_passes(tmp_path):
    printed = subprocess.run([REPOSITORY / "build/bin/import_recordings", SNAPSHOTS], capture_output=True, check=True)
    outcomes = json.loads(printed.stdout)

    refused = {name: [outcome["error"]] for name, outcome in outcomes.items() if "error" in outcome}
    failures = lint_errors({name: it["template"] for name, it in outcomes.items() if name not in refused}, tmp_path)

    print(
        f"{len(outcomes) - len(refused) - len(failures)} of {len(outcomes)} types pass, and {len(refused)} are refused"
    )
    print(*(f"{name} {errors}" for name, errors in (refused | failures).items()), sep="\n")
    assert len(outcomes) > 200
    assert not failures
