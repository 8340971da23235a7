"""The bundled schemas and the rule files, as the engine sees them."""

import json
import tomllib
from functools import cache

from apis.bundle import ROOT, RULES
from apis.calls import Json


@cache
def schemas() -> dict[str, Json]:
    lines = (ROOT / "shared/catalog/data/schemas.tsv").read_text(encoding="utf-8").splitlines()
    return {name: json.loads(facts) for name, facts in (line.split("\t") for line in lines)}


@cache
def rules() -> dict[str, Json]:
    files = (tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(RULES.glob("*.toml")))
    return {name: table for file in files for name, table in file.items() if "::" in name}


def is_read_by_cloud_control(type_name: str) -> bool:
    own = rules().get(type_name, {})
    has_handler = "read" in schemas().get(type_name, {}).get("handlers", [])
    return has_handler and not own.keys() & {"reader", "stack", "nothing_to_read"}


def is_listed_by_cloud_control(type_name: str) -> bool:
    """Whether the default inventory has the type, and no calls of its own for it."""
    inventory = rules().get(type_name, {}).get("inventory")
    return inventory is not None and "calls" not in inventory
