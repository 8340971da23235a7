"""The mappings against the real provider's schema. A Rust test holds them to the bundled copy."""

import json
import re

from generated.catalog import rules
from provider.files import files

TEXTS_AND_VARIABLES = re.compile(r"""\"[^"]*"|'[^']*'|(?<=[(,] )/.+?/|\$\w*""")
KEYWORDS = {"and", "or", "in", "true", "false", "null", "function"}

NOT_IN_THE_SCHEMA = {
    ("aws_api_gateway_deployment", "stage_name"),  # Before provider 6.
    ("aws_ecr_lifecycle_policy", "rules"),  # In the policy's JSON.
    ("aws_ssm_document", "account_ids"),  # A key of the map `permissions`.
}


def names_in(part):
    """Of attributes and blocks, at any depth."""
    if isinstance(part, dict):
        return {*part, *(name for inner in part.values() for name in names_in(inner))}
    return {name for inner in part for name in names_in(inner)} if isinstance(part, list) else set()


def expressions_over_attributes():
    """Each with the type whose attributes it reads."""
    for name, rule in (item for own in rules().values() for item in own.get("terraform", {}).items()):
        yield from (claim for claim in rule.get("claims", {}).items() if claim[0].startswith("aws_"))
        for table in (it for it in rule.get("attributes", {}).values() if isinstance(it, dict)):
            yield from ((name, table[key]) for key in ("write", "normal") if isinstance(table.get(key), str))


def test_the_bundle_is_current_and_expressions_name_real_attributes(workspace):
    schemas = json.loads(workspace.run("providers", "schema", "-json"))
    (provider,) = schemas["provider_schemas"].values()

    stale = [path.name for path, text in files(schemas).items() if path.read_text(encoding="utf-8") != text]
    read = {
        (name, word)
        for name, expression in expressions_over_attributes()
        for word in set(re.findall(r"\b[a-z][a-z0-9_]*\b", TEXTS_AND_VARIABLES.sub(" ", expression))) - KEYWORDS
    }

    assert stale == [], "run `make provider`"
    unknown = {(name, word) for name, word in read if word not in names_in(provider["resource_schemas"][name])}
    assert unknown == NOT_IN_THE_SCHEMA
    assert len(read) > 100
