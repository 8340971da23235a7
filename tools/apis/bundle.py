"""The text of each file in shared/aws/data."""

import json
from collections import defaultdict
from pathlib import Path

from apis.calls import Json, calls_in
from apis.endpoints import endpoints
from apis.models import pruned

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "shared/catalog/rules"
DATA = ROOT / "shared/aws/data"
# S3's endpoints need its SDK crate, and `web` is no AWS API.
WITHOUT_A_MODEL = frozenset({"s3", "web"})

# What the code itself calls through the models.
OWN_CALLS = (
    "cloudtrail:LookupEvents", "ec2:DescribeRegions", "events:DescribeRule", "organizations:ListAccounts",
    "organizations:DescribeOrganizationalUnit", "organizations:ListParents", "organizations:ListTagsForResource",
    "cloudcontrol:GetResource", "secretsmanager:GetSecretValue", "securityhub:BatchImportFindings",
    "cloudtrail:DescribeTrails", "cloudtrail:GetTrailStatus", "iam:SimulatePrincipalPolicy",
    "lambda:GetAccountSettings", "lambda:Invoke", "organizations:DescribeOrganization", "organizations:ListRoots",
    *(f"cloudformation:{name}" for name in (
        "ActivateOrganizationsAccess", "CreateChangeSet", "CreateStackInstances", "CreateStackSet", "DeleteChangeSet",
        "DeleteStack", "DeleteStackInstances", "DeleteStackSet", "DescribeChangeSet", "DescribeOrganizationsAccess",
        "DescribeStackSet", "ExecuteChangeSet", "ListStackInstances", "ListStackSetOperations", "UpdateStackSet",
    )),
)  # fmt: skip


def files() -> dict[Path, str]:
    operations = defaultdict(set)
    for call in [*OWN_CALLS, *(call["call"] for call in calls_in(RULES))]:
        service, operation = call.split(":")
        operations[service].add(operation)
    return {
        DATA / f"{service}.json": _one_entry_a_line(pruned(service, names) | {"endpoints": endpoints(service, names)})
        for service, names in sorted(operations.items())
        if service not in WITHOUT_A_MODEL
    }


def _one_entry_a_line(model: Json) -> str:
    def section(entries: Json) -> str:
        return ",\n".join(f'"{name}":{json.dumps(entry, separators=(",", ":"))}' for name, entry in entries.items())

    return "{" + ",\n".join(f'"{name}":{{\n{section(entries)}}}' for name, entries in model.items()) + "}\n"
