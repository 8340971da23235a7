"""Stanzas for what real AWS returned, where the reference recordings are at hand."""

import json
import os
import subprocess

import pytest

from generated.catalog import rules, schemas
from sandbox.artifacts import adopt_example
from sandbox.coverage.shapes import RECORDINGS


def recorded_reads():
    """Those whose model is all that the mapping needs. ONLY narrows them to types with that text."""
    wanted = os.environ.get("ONLY", "").split(",")
    for path in sorted(RECORDINGS.glob("*.json")):
        snapshot = json.loads(path.read_text(encoding="utf-8"))
        for logical_id, read in snapshot["resources"].items():
            type_name = snapshot["template"]["Resources"][logical_id]["Type"]
            if "live" in read and "inventory" in rules().get(type_name, {}) and any(it in type_name for it in wanted):
                parts = [read["live"].get(name, read["physicalId"]) for name in schemas()[type_name]["identifier"]]
                yield {"type": type_name, "identifier": "|".join(map(str, parts)), "model": read["live"]}


@pytest.mark.skipif(not RECORDINGS.exists(), reason="the recordings are not part of this repository")
def test_the_stanzas_of_recorded_reads_are_valid(workspace):
    reads = json.dumps(list(recorded_reads()))
    done = subprocess.run([adopt_example()], input=reads, capture_output=True, encoding="utf-8", check=True)
    blocks = json.loads(done.stdout)
    workspace.write("imports.tf", blocks["hcl"])
    print(json.dumps({key: len(blocks[key]) for key in ("imported", "leftOut", "incomplete")}), workspace.directory)
    print(*(f"{key} {it['type']}: {it['detail']}" for key in ("leftOut", "incomplete") for it in blocks[key]), sep="\n")

    assert workspace.validate() == []
    assert [it for it in blocks["leftOut"] if "expression failed" in it["detail"]] == []
    assert len(blocks["imported"]) > 5 * len(blocks["leftOut"])
