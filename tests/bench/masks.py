"""How much of the recorded reads a baseline holds only as masks."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.checks import RELEASED
from sandbox.artifacts import REPOSITORY, cli_binary

SNAPSHOTS = Path(os.environ.get("DRIFTFOLD_SNAPSHOTS", REPOSITORY / "tests/formats/1/snapshot.json"))


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    else:
        yield value


def _recorded_values(binary: Path, snapshot: Path) -> list[object]:
    with tempfile.TemporaryDirectory() as store:
        command = [str(binary), "record", "--snapshot", str(snapshot), "--store", store, "--yes"]
        subprocess.run(command, capture_output=True, check=True)
        baselines = [json.loads(it.read_text()) for it in Path(store).glob("baselines/*.json")]
    return [leaf for it in baselines for each in it["resources"].values() for leaf in _leaves(each.get("live", {}))]


def run() -> None:
    snapshots = sorted(SNAPSHOTS.glob("*.json")) if SNAPSHOTS.is_dir() else [SNAPSHOTS]
    for name, binary in (("released", RELEASED), ("now", cli_binary())):
        values = [value for snapshot in snapshots for value in _recorded_values(binary, snapshot)]
        masked = sum("<redacted:" in str(value) for value in values)
        print(f"{name}: {masked} of {len(values)} values hold a mask ({masked / len(values):.2%})", flush=True)
