"""Writes the schema bundle: one line of facts for each resource type, in name order."""

import json
from pathlib import Path

from catalog.shapes import ShapeTable
from catalog.sources import Json, resource_schemas, unpatched_schema


def list_needs(schema: Json) -> list[str]:
    """The properties that a listing must be given, or must be given one of."""
    request = schema.get("handlers", {}).get("list", {}).get("handlerSchema", {})
    choices = [request, *request.get("oneOf", []), *request.get("anyOf", [])]
    return sorted({name for choice in choices for name in choice.get("required", [])})


def type_facts(schema: Json) -> Json:
    table = ShapeTable(schema)
    unpatched = unpatched_schema(schema["typeName"])

    def paths(pointers: list[str]) -> list[str]:
        return sorted({path for pointer in pointers if (path := table.path(pointer))})

    def names(pointers: list[str]) -> list[str]:
        return [pointer.removeprefix("/properties/").replace("/", ".") for pointer in pointers]

    # The older copy has settable nested properties marked read-only, so only its top level is trusted.
    also_read_only = [pointer for pointer in unpatched.get("readOnlyProperties", []) if pointer.count("/") == 2]
    transforms = schema.get("propertyTransform", {})
    handlers = schema.get("handlers", {})
    identifier = schema.get("primaryIdentifier", [])
    facts = {
        "identifier": names(identifier),
        "identifierDisputed": unpatched.get("primaryIdentifier", identifier) != identifier,
        "handlers": sorted(handlers),
        "readActions": sorted(set(handlers.get("read", {}).get("permissions", []))),
        "listActions": sorted(set(handlers.get("list", {}).get("permissions", []))),
        "listNeeds": list_needs(schema),
        "required": sorted(schema.get("required", [])),
        "readOnly": paths(schema.get("readOnlyProperties", []) + also_read_only),
        "writeOnly": paths(schema.get("writeOnlyProperties", [])),
        "createOnly": paths(schema.get("createOnlyProperties", [])),
        "tags": table.path(schema.get("tagging", {}).get("tagProperty", "")),
        "transforms": {path: text for pointer, text in transforms.items() if (path := table.path(pointer))},
        "shapes": table.shapes,
    }
    return {key: value for key, value in facts.items() if value}


def write_bundle(path: Path) -> None:
    lines = (
        f"{schema['typeName']}\t{json.dumps(type_facts(schema), separators=(',', ':'))}\n"
        for schema in resource_schemas()
    )
    path.write_text("".join(sorted(lines)), encoding="utf-8")
