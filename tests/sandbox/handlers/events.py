"""The statements of an event bus's policy."""

import json

from sandbox.clients import Clients
from sandbox.handlers.base import Model, reads


@reads("AWS::Events::EventBusPolicy", "ResourceNotFoundException")
def bus_policy(aws: Clients, identifier: str) -> Model | None:
    bus, _, sid = identifier.partition("|")
    policy = json.loads(aws.events.describe_event_bus(Name=bus).get("Policy", "{}"))
    for statement in policy.get("Statement", []):
        if statement["Sid"] == sid:
            return {"EventBusName": bus, "StatementId": sid, "Statement": _in_policy_grammar(statement)}
    return None


def _in_policy_grammar(statement: Model) -> Model:
    """ministack keeps PutPermission's principal and condition as they were sent."""
    if statement["Principal"] != "*":
        statement["Principal"] = {"AWS": f"arn:aws:iam::{statement['Principal']}:root"}
    if condition := statement.get("Condition"):
        statement["Condition"] = {condition["Type"]: {condition["Key"]: condition["Value"]}}
    return statement
