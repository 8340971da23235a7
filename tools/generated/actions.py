"""The IAM actions that reading every type needs."""

import json
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

from apis.bundle import RULES
from apis.calls import Json, calls_in
from apis.models import LOADER
from generated.catalog import is_listed_by_cloud_control, is_read_by_cloud_control, schemas

# What the code itself calls. DescribeStacks without a stack name needs ListStacks as well.
OWN = [
    f"cloudformation:{name}"
    for name in (
        "DescribeChangeSet", "DescribeStackEvents", "DescribeStackResources", "DescribeStacks", "DescribeType",
        "GetResource", "GetTemplate", "ListExports", "ListResources", "ListStackResources", "ListStacks",
    )
] + [
    "cloudtrail:DescribeTrails", "cloudtrail:GetTrailStatus", "cloudtrail:LookupEvents", "ec2:DescribeRegions",
]  # fmt: skip
# Schemas list writes among a read handler's permissions too.
READING = re.compile(
    r"(Batch|Gateway)?(Describe|Get|List)|Search|View|query|DomainMetadata|Connect$|ValidateMatchmaking", re.IGNORECASE
)
# A read handler may list these, and they return data or credentials. The template denies the commonest outright.
DATA = re.compile(
    r"s3:GetObject.*|dynamodb:(Batch)?GetItem|ssm:GetParameter(History)?|cloudwatch:GetMetricData"
    r"|ecr:(BatchGetImage|GetDownloadUrlForLayer)|secretsmanager:GetSecretValue|lakeformation:GetDataAccess|sts:.*"
    r"|.*:Get(\w*(Authorization|Access|Federation|Session|Bearer)Token\w*|\w*Credentials?|\w*Password\w*)",
    re.IGNORECASE,
)
# These verbs return configuration, so a wildcard is safe, and covers what a handler's schema forgot to list.
WHOLE_VERBS = ("Describe", "List")
# Except in these, where some such action returns data.
NAMED_ONE_BY_ONE = frozenset(
    {"bedrock-agentcore", "chime", "cognito-idp", "profile", "qbusiness", "s3", "s3vectors", "ssm", "states"}
)


@cache
def known_actions() -> dict[str, frozenset[str]]:
    """By service, in lower case, from cfn-lint's copy of the Service Authorization Reference."""
    services = json.loads((files("cfnlint") / "data/AdditionalSpecs/Policies.json").read_text(encoding="utf-8"))
    return {service: frozenset(facts["Actions"]) for service, facts in services.items()}


def action_of(call: Json) -> str | None:
    """None for a call that needs no permission, or that is granted only on request."""
    if call["call"] in ("web:Get", "s3:GetObject"):
        return None
    service, operation = call["call"].split(":")
    metadata = LOADER.load_service_model(service, "service-2")["metadata"]
    prefix = metadata.get("signingName", metadata["endpointPrefix"])
    return str(call.get("action") or f"{'cloudwatch' if prefix == 'monitoring' else prefix}:{operation}")


def _handler_actions(type_name: str, schema: Json) -> list[str]:
    reading = schema.get("readActions", []) if is_read_by_cloud_control(type_name) else []
    return [*reading, *(schema.get("listActions", []) if is_listed_by_cloud_control(type_name) else [])]


def needed() -> set[str]:
    handlers = {
        f"{service.lower()}:{name[0].upper()}{name[1:]}"
        for type_name, schema in schemas().items()
        for service, name in (action.split(":") for action in _handler_actions(type_name, schema))
        if READING.match(name)
    }
    called = {action for call in calls_in(RULES, only_of_checks=True) if (action := action_of(call))}
    real = {action for action in handlers if _exists(action)}
    return {action for action in real if not DATA.fullmatch(action)} | called | set(OWN)


def _exists(action: str) -> bool:
    service, name = action.lower().split(":")
    return any(fnmatchcase(known, name) for known in known_actions().get(service, ()))


def patterns() -> list[str]:
    """Few, since IAM limits a policy's size. No `Get` wildcard covers a known action that is not needed."""
    names = defaultdict(set)
    for action in needed():
        service, name = action.split(":")
        names[service].add(name)
    found = {f"{service}:{_widest(service, name, wanted)}" for service, wanted in names.items() for name in wanted}
    unique = {pattern.lower(): pattern for pattern in sorted(found)}
    return [pattern for _, pattern in sorted(unique.items())]


def _widest(service: str, name: str, wanted: set[str]) -> str:
    verb = next((verb for verb in WHOLE_VERBS if name.startswith(verb)), None)
    if verb and service not in NAMED_ONE_BY_ONE:
        return f"{verb}*"
    lowered = {other.lower() for other in wanted}
    # A prefix of the verb alone would take in whatever AWS adds later.
    for end in [word.end() for word in re.finditer(r"[A-Z][a-z]+", name)][1:]:
        covered = {known for known in known_actions().get(service, ()) if known.startswith(name[:end].lower())}
        if len(covered) > 1 and covered <= lowered:
            return f"{name[:end]}*"
    return name
