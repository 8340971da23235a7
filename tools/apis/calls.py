"""The calls that the rule files make."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def calls_in(rules: Path, *, only_of_checks: bool = False) -> Iterator[Json]:
    left_out = {"properties", "writers", "deleter", "backup"} if only_of_checks else {"properties"}
    for path in sorted(rules.glob("*.toml")):
        yield from _calls(tomllib.loads(path.read_text(encoding="utf-8")), left_out)


def _calls(value: object, left_out: set[str]) -> Iterator[Json]:
    if isinstance(value, dict):
        yield from value.get("calls", [])
        value = [inner for name, inner in value.items() if name not in left_out]
    if isinstance(value, list):
        for inner in value:
            yield from _calls(inner, left_out)
