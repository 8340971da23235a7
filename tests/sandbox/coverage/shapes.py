"""Checks that a reader's model is shaped like its resource type: by the schema, and by recordings of real reads."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from cfnlint.schema import PROVIDER_SCHEMA_MANAGER  # type: ignore[import-untyped]

from sandbox.artifacts import REPOSITORY
from sandbox.environment import REGION
from sandbox.models import Json

RECORDINGS = REPOSITORY.parent / "shared/recordings/snapshots"
# The schema says text, and the recordings have an object.
PARSED_TEXT = {"AWS::DMS::ReplicationTask": {"ReplicationTaskSettings", "TableMappings"}}
SCALAR_TEXT = {
    "boolean": "true|false",
    "integer": r"-?\d+(\.0)?",
    "number": r"-?\d+(\.\d+)?(e[-+]?\d+)?",
    "string": ".*",
}


def shape_problems(type_name: str, model: Json) -> list[str]:
    schema = PROVIDER_SCHEMA_MANAGER.get_resource_schema(REGION, type_name).schema
    recorded = _recorded_kinds(type_name)
    parsed = PARSED_TEXT.get(type_name, set())
    checked = {key: value for key, value in model.items() if not (key in parsed and isinstance(value, dict))}
    return [
        *_against_schema(schema, schema, checked, ""),
        *(
            f"{path} is of kind {kind}, and in the recordings {' or '.join(sorted(recorded[path]))}"
            for path, kind in sorted(set(_kinds(model, "")))
            if kind not in recorded.get(path, {kind})
        ),
    ]


def _against_schema(root: Json, schema: Json, value: object, path: str) -> Iterator[str]:
    if _is_masked(value):
        return
    while "$ref" in schema:
        pointer, schema = schema["$ref"], root
        for key in pointer.split("/")[1:]:
            schema = schema[key]
    types = schema.get("type", [])
    if types and not any(_is_of(value, each) for each in ([types] if isinstance(types, str) else types)):
        yield f"{path} is {json.dumps(value)}, and the schema wants {types}"
        return
    for keyword in ("oneOf", "anyOf"):
        outcomes = [list(_against_schema(root, each, value, path)) for each in schema.get(keyword, [])]
        yield from min(outcomes, key=len, default=[])
    for part, item, place in _parts(schema, value, path):
        yield from _against_schema(root, part, item, place)


def _parts(schema: Json, value: object, path: str) -> Iterator[tuple[Json, object, str]]:
    yield from ((each, value, path) for each in schema.get("allOf", []))
    if isinstance(value, list):
        yield from ((schema.get("items", {}), item, f"{path}[{index}]") for index, item in enumerate(value))
    elif isinstance(value, dict):
        # The patterns are not Python's, and a map has only one in practice.
        other = next(iter(schema.get("patternProperties", {}).values()), schema.get("additionalProperties"))
        for key, item in value.items():
            if isinstance(part := schema.get("properties", {}).get(key, other), dict):
                yield part, item, f"{path}.{key}"


def _is_of(value: object, wanted: str) -> bool:
    """A scalar counts as any type that its text could be."""
    if value is None or isinstance(value, dict | list):
        return wanted == ("null" if value is None else "object" if isinstance(value, dict) else "array")
    return wanted in SCALAR_TEXT and bool(re.fullmatch(SCALAR_TEXT[wanted], str(value), re.IGNORECASE | re.DOTALL))


def _is_masked(value: object) -> bool:
    return isinstance(value, str) and value.startswith("<redacted:")


@cache
def _recorded_kinds(type_name: str) -> dict[str, set[str]]:
    """Empty where the recordings are absent."""
    kinds = defaultdict(set)
    for file in RECORDINGS.glob(f"{type_name.replace('::', '__')}.*json"):
        snapshot = json.loads(file.read_bytes())
        for logical_id, read in snapshot["resources"].items():
            if snapshot["template"]["Resources"][logical_id]["Type"] == type_name:
                for path, kind in _kinds(read.get("live"), ""):
                    kinds[path].add(kind)
    return dict(kinds)


def _kinds(value: object, path: str) -> Iterator[tuple[str, str]]:
    # In a policy's statements, the author chooses between one value and a list.
    if value is None or _is_masked(value) or path.endswith(".Statement"):
        return
    if isinstance(value, dict):
        yield path, "object"
        for key, item in value.items():
            yield from _kinds(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield path, "list"
        for item in value:
            yield from _kinds(item, f"{path}[]")
    else:
        yield path, "scalar"
