"""The facts that shared/terraform/data holds of the provider's schema."""

import json
from collections.abc import Iterator
from pathlib import Path

from apis.bundle import ROOT
from apis.calls import Json
from generated.catalog import rules

DATA = ROOT / "shared/terraform/data"
SCALARS = {"string": "text", "number": "number", "bool": "switch"}
COLLECTIONS = ("list", "set", "map")


def files(schemas: Json) -> dict[Path, str]:
    (provider,) = schemas["provider_schemas"].values()
    blocks = {name: schema["block"] for name, schema in sorted(provider["resource_schemas"].items())}
    mapped = {name: rule for own in rules().values() for name, rule in own.get("terraform", {}).items()}
    others = {name for rule in mapped.values() for name in [*rule.get("aliases", []), *rule.get("claims", {})]}
    if unknown := {name for name in [*mapped, *others] if name.startswith("aws_")} - blocks.keys():
        raise SystemExit(f"error: the provider has no {', '.join(sorted(unknown))}; correct the rule that names it")
    sensitive = {name: sorted(_sensitive_paths(block)) for name, block in blocks.items()}
    fields = {name: json.dumps(_pruned(blocks[name], mapped[name]), separators=(",", ":")) for name in sorted(mapped)}
    return {
        DATA / "sensitive.tsv": "".join("\t".join([name, *paths]) + "\n" for name, paths in sensitive.items() if paths),
        DATA / "provider.tsv": "".join(f"{name}\t{text}\n" for name, text in fields.items()),
    }


def _pruned(block: Json, rule: Json) -> Json:
    """A web ACL's rules alone would take a megabyte, so a block that is not mapped keeps no fields."""
    fields = _fields(block)
    for name, field in fields.items():
        if rule.get("attributes", {}).get(name) is False:
            field.pop("fields", None)
    return fields


def _is_sensitive(attribute: Json) -> bool:
    return bool(attribute.get("sensitive") or attribute.get("write_only"))


def _sensitive_paths(block: Json, above: str = "") -> Iterator[str]:
    for name, attribute in block.get("attributes", {}).items():
        if _is_sensitive(attribute):
            yield above + name
        else:
            yield from _sensitive_paths(attribute.get("nested_type", {}), f"{above}{name}.")
    for name, nested in block.get("block_types", {}).items():
        yield from _sensitive_paths(nested["block"], f"{above}{name}.")


def _fields(block: Json) -> Json:
    fields = {name: _attribute(attribute) for name, attribute in block.get("attributes", {}).items()}
    for name, nested in block.get("block_types", {}).items():
        if name != "timeouts":
            holder = nested["nesting_mode"]
            fields[name] = {"fields": _fields(nested["block"])} | _those_set(
                holder=holder in COLLECTIONS and holder,
                single=nested.get("max_items") == 1,
                required=nested.get("min_items", 0) > 0,
                deprecated=nested["block"].get("deprecated"),
            )
    return dict(sorted(fields.items()))


def _attribute(attribute: Json) -> Json:
    return _of_type(attribute.get("type", "string")) | _those_set(
        required=attribute.get("required"),
        output=not (attribute.get("required") or attribute.get("optional")),
        sensitive=_is_sensitive(attribute),
        deprecated=attribute.get("deprecated"),
    )


def _of_type(kind: object) -> Json:
    match kind:
        case ["object", dict(members), *_]:
            return {"fields": {name: _of_type(member) for name, member in sorted(members.items())}}
        case [str(holder), inner] if holder in COLLECTIONS:
            return _of_type(inner) | {"holder": holder}
    return {"scalar": SCALARS.get(str(kind), "text")}


def _those_set(**facts: object) -> Json:
    return {name: fact for name, fact in facts.items() if fact}
