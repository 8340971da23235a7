"""What the rule files declare that a case can cover, and the calls of each."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sandbox.artifacts import REPOSITORY
from sandbox.models import Json

RULES = REPOSITORY / "shared/catalog/rules"


@dataclass(frozen=True)
class RuleCall:
    call: str
    conditional: bool


def declared_rules(mentioning: str = "") -> dict[str, list[RuleCall]]:
    """By the name that `covers` uses. Only the files with the text `mentioning` are parsed."""
    rules: dict[str, list[RuleCall]] = defaultdict(list)
    for path in sorted(RULES.glob("*.toml")):
        if mentioning in (text := path.read_text(encoding="utf-8")):
            for name, rule in _rules_of(path.stem, tomllib.loads(text)):
                rules[name] += [
                    RuleCall(call["call"], "when" in call or ("each" in call and _writes(name)))
                    for call in rule.get("calls", [])
                ]
    return dict(rules)


def _rules_of(file: str, tables: Json) -> Iterator[tuple[str, Json]]:
    for name, table in tables.items():
        if file == "lookups":
            yield f"lookup {name}", table
        # No stack can have a type that only a state can name, so tests/terraform covers its reader.
        elif isinstance(table, dict) and ("inventory" in table or "terraform" not in table):
            yield from (
                (f"{kind} {name}", table[kind]) for kind in ("reader", "supplement", "deleter") if kind in table
            )
            yield from ((f"writer {name} {rule['properties'][0]}", rule) for rule in table.get("writers", []))
            yield from ((f"children {name} {rule['type']}", rule) for rule in table.get("children", []))
            if "identifier" in table:
                yield f"identifier {name}", {}


def _writes(name: str) -> bool:
    return name.startswith(("writer ", "deleter "))
