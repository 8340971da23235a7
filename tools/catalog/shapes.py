"""Flattens a resource schema into a table of shapes. `shared/catalog/src/schema.rs` reads it."""

import json
from dataclasses import replace

from catalog.api_docs import creation_inputs, members_named, other_messages, services_of, structures_like
from catalog.defaults import Evidence, documented_defaults
from catalog.pulumi import pulumi_texts
from catalog.reference import reference_text
from catalog.sources import Json

_ALTERNATIVES = ("allOf", "oneOf", "anyOf")
_SCALARS = {"boolean", "integer", "number", "string"}


class ShapeTable:
    """Shape 0 is the resource. Shapes refer to each other by index, so recursive schemas stay finite."""

    def __init__(self, schema: Json) -> None:
        self._schema = schema
        self.shapes: list[Json] = []
        self._indexes: dict[str, int] = {}
        messages = creation_inputs(schema) + other_messages(schema)
        self._add(schema, Evidence(members=messages, services=services_of(schema)))

    def _merged(self, node: Json, seen: frozenset[str] = frozenset()) -> Json:
        """`node` with its reference and alternatives folded in."""
        parts = [part for key in _ALTERNATIVES for part in node.get(key, [])]
        reference = node.get("$ref", "")
        if reference.startswith("#/") and reference not in seen:
            target = self._schema
            for step in reference.split("/")[1:]:
                target = target.get(step, {})
            parts.insert(0, target | {"definition": reference.rpartition("/")[2]})
        merged = {key: value for key, value in node.items() if key not in {"$ref", *_ALTERNATIVES}}
        for part in (self._merged(part, seen | {reference}) for part in parts if isinstance(part, dict)):
            properties = part.get("properties", {}) | merged.get("properties", {})
            description = f"{merged.get('description', '')}\n{part.get('description', '')}"
            merged = part | merged | {"properties": properties, "description": description}
        # What one alternative requires, another may forbid.
        certain = [node, *(self._merged(it, seen | {reference}) for it in parts[:1] if reference.startswith("#/"))]
        merged["required"] = next((it["required"] for it in certain if it.get("required")), [])
        return merged

    def _add(self, raw: Json, evidence: Evidence) -> int:
        node = self._merged(raw if isinstance(raw, dict) else {})
        values = [*node.get("patternProperties", {}).values(), node.get("additionalProperties")]
        value = next((value for value in values if isinstance(value, dict)), None)
        evidence = replace(evidence, texts=[*evidence.texts, node.get("description", "")])
        facts = _own_facts(node, evidence)
        inner = {"properties": node.get("properties"), "items": node.get("items"), "values": value}
        # The items of a list of scalars take their default from the list's text, so two such lists may differ.
        item = self._merged(inner["items"]) if isinstance(inner["items"], dict) else {}
        parts = {key: part for key, part in inner.items() if part}
        about_items = replace(evidence, is_item=True)
        identity = json.dumps([facts, parts, _own_facts(item, about_items)], sort_keys=True)
        if identity in self._indexes:
            return self._indexes[identity]
        index = self._indexes[identity] = len(self.shapes)
        self.shapes.append(facts)
        if properties := inner["properties"]:
            facts["p"] = {
                name: self._add(properties[name], about)
                for name, about in self._evidence_inside(node, evidence).items()
            }
        if inner["items"]:
            facts["i"] = self._add(inner["items"], about_items)
        if value:
            facts["v"] = self._add(value, Evidence(services=evidence.services))
        return index

    def _evidence_inside(self, node: Json, evidence: Evidence) -> dict[str, Evidence]:
        names = list(node["properties"])
        holders = [*evidence.members, *structures_like(names, evidence.services)]
        is_resource = "typeName" in node
        definition = node.get("definition", evidence.name)
        in_pulumi = pulumi_texts(self._schema["typeName"], evidence.name, names)
        return {
            name: Evidence(
                name=name,
                texts=[reference_text(self._schema["typeName"], definition, name)],
                members=members_named(name, holders),
                services=evidence.services,
                is_alone=len(names) == 1,
                pulumi_texts=in_pulumi[name],
                parent_texts=[] if is_resource else evidence.own_texts(),
            )
            for name in names
        }

    def path(self, pointer: str) -> str | None:
        """A schema pointer as a rule path, with `*` at each list. None if it names nothing."""
        steps: list[str] = []
        shape = self.shapes[0]
        for name in pointer.strip("/").split("/"):
            if name in {"properties", "*"} and name not in shape.get("p", {}):
                continue
            while name not in shape.get("p", {}) and ("i" in shape or "v" in shape) and len(steps) < len(pointer):
                steps.append("*")
                shape = self.shapes[shape["i"] if "i" in shape else shape["v"]]
            if name not in shape.get("p", {}):
                return None
            steps.append(name)
            shape = self.shapes[shape["p"][name]]
        return ".".join(steps) or None


def _own_facts(node: Json, evidence: Evidence) -> Json:
    kinds = node.get("type", [])
    kind = kinds if isinstance(kinds, str) else next(iter(kinds), "")
    facts: Json = {}
    if kind == "array":
        facts["list"] = True
        if isinstance(node.get("insertionOrder"), bool):
            facts["ordered"] = node["insertionOrder"]
        if node.get("arrayType") == "AttributeList":
            facts["attributes"] = True
    is_nested = "typeName" not in node and isinstance(node.get("required"), list)
    if is_nested and (required := sorted(set(node["required"]) & set(node.get("properties", ())))):
        facts["r"] = required
    if node.get("default") is not None:
        facts["default"] = node["default"]
    if kind in _SCALARS:
        # A revert must write a template's "5" as Cloud Control wants it.
        if kinds in (kind, [kind]) and not node.get("properties"):
            facts["t"] = kind[0]
        choices = [choice for choice in node.get("enum", []) if isinstance(choice, str)]
        choices = choices or [choice for member in evidence.members[:1] for choice in member.choices()]
        if choices and kind == "string":
            facts["enum"] = True
        stated = [value for value in documented_defaults(evidence, kind, choices) if value != facts.get("default")]
        # A schema's default can be stale, so a documented one is kept beside it, except for a switch.
        if stated and not (kind == "boolean" and "default" in facts):
            facts["documented"] = stated
    return facts
