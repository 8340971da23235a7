"""Every map in the real provider's schema is masked, or is known to hold no credential."""

import json
import re
from pathlib import Path

from sandbox.terraform.states import state_of

READABLE = Path(__file__).with_name("readable_maps.txt")
TEXT_MAPS = (["map", "string"], ["map", ["list", "string"]], ["map", ["set", "string"]])
# WAF's statements hold themselves, for a hundred thousand blocks.
MAX_DEPTH = 8


def planted(block, name="", depth=0):
    """Attributes with a canary in each map of texts, and in each block that is a name and a value."""
    attributes = {name: it.get("type") for name, it in block.get("attributes", {}).items()}
    values = {name: {"setting": f"canary {name}"} for name, kind in attributes.items() if kind in TEXT_MAPS}
    key = next((it for it, kind in attributes.items() if it.endswith(("name", "key")) and kind == "string"), None)
    value = next((it for it, kind in attributes.items() if it.endswith("value") and kind == "string"), None)
    if name and key and value:
        values |= {key: "setting", value: f"canary {name}"}
    for inner, nested in block.get("block_types", {}).items() if depth < MAX_DEPTH else ():
        if found := planted(nested["block"], inner, depth + 1):
            values[inner] = [found]
    return values


def test_every_free_form_map_is_masked_or_listed_as_readable(workspace, cli):
    (provider,) = json.loads(workspace.run("providers", "schema", "-json"))["provider_schemas"].values()
    state = json.dumps(state_of(*((kind, planted(it["block"])) for kind, it in provider["resource_schemas"].items())))
    (cli.directory / "state.json").write_text(state)

    assert cli.run("terraform", "upload", "state.json", "--label", "all").returncode == 0

    (kept,) = (cli.directory / ".driftfold/terraform").glob("state.*.json")
    shown = {}
    for instance in json.loads(kept.read_text())["instances"]:
        for name in re.findall(r"canary (\w+)", json.dumps(instance)):
            shown.setdefault(name, set()).add(instance["type"])
    readable = {name for line in READABLE.read_text().splitlines() if not line.startswith("#") for name in line.split()}
    unreviewed = [f"{name} of {' '.join(sorted(shown[name]))}" for name in sorted(shown.keys() - readable)]
    assert not unreviewed, "add to secrets.toml or readable_maps.txt:\n" + "\n".join(unreviewed)
    assert readable <= shown.keys()
    assert state.count("canary") > 2000
