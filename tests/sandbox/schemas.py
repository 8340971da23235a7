"""What Cloud Control checks of a patched model, by cfn-lint's copy of the schemas and not by the product's."""

from collections.abc import Iterator

from cfnlint.schema import PROVIDER_SCHEMA_MANAGER  # type: ignore[import-untyped]

from sandbox.environment import REGION
from sandbox.errors import ServiceError
from sandbox.models import Json

KINDS = {bool: {"boolean"}, int: {"integer", "number"}, float: {"number", "integer"}, str: {"string"}}
KINDS |= {list: {"array"}, dict: {"object"}, type(None): {"null"}}


def _schema(type_name: str) -> Json:
    return dict(PROVIDER_SCHEMA_MANAGER.get_resource_schema(REGION, type_name).schema)


def _top_level(type_name: str, keyword: str) -> list[str]:
    return [pointer.split("/")[2] for pointer in _schema(type_name).get(keyword, []) if pointer.count("/") == 2]


def identifier_names(type_name: str) -> list[str]:
    return [pointer.split("/")[2] for pointer in _schema(type_name)["primaryIdentifier"]]


def check_listing(type_name: str, within: Json) -> None:
    handler = _schema(type_name).get("handlers", {}).get("list")
    if handler is None:
        raise ServiceError("UnsupportedActionException", f"Resource type {type_name} does not support LIST action")
    request = handler.get("handlerSchema", {})
    choices = [choice.get("required", []) for choice in request.get("oneOf", []) + request.get("anyOf", [])]
    if not any(within.keys() >= {*request.get("required", []), *choice} for choice in choices or [[]]):
        message = f"Missing or invalid ResourceModel property in {type_name} list handler request input."
        raise ServiceError("InvalidRequestException", message)


def changes_create_only(type_name: str, before: Json, after: Json) -> bool:
    return any(before.get(name) != after.get(name) for name in _top_level(type_name, "createOnlyProperties"))


def without_write_only(type_name: str, before: Json, after: Json) -> Json:
    unread = set(_top_level(type_name, "writeOnlyProperties")) - before.keys()
    return {name: value for name, value in after.items() if name not in unread}


def mistyped(type_name: str, model: Json) -> list[str]:
    schema = _schema(type_name)
    return list(_mistyped(schema, schema, model, "#"))


def _mistyped(schema: Json, node: Json, value: object, path: str) -> Iterator[str]:
    while "$ref" in node:
        node = schema["definitions"].get(node["$ref"].rpartition("/")[2], {})
    allowed = node.get("type", [])
    if allowed and not KINDS[type(value)] & {*([allowed] if isinstance(allowed, str) else allowed)}:
        yield f"{path}: expected type: {allowed}"
    elif isinstance(value, dict):
        for name, field in value.items():
            if name in node.get("properties", {}):
                yield from _mistyped(schema, node["properties"][name], field, f"{path}/{name}")
            elif node.get("additionalProperties") is False and "patternProperties" not in node:
                yield f"{path}: extraneous key [{name}] is not permitted"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _mistyped(schema, node.get("items", {}), item, f"{path}/{index}")
