"""Event buses, the statements of their policies, and archives."""

import json

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


@reads("AWS::Events::Archive", "ResourceNotFoundException")
def archive(aws: Clients, name: str) -> Model:
    live = aws.events.describe_archive(ArchiveName=name)
    return {
        "Arn": live["ArchiveArn"],
        "SourceArn": live["EventSourceArn"],
        **pick(live, "ArchiveName", "Description", "RetentionDays"),
        **unless_empty(EventPattern=json.loads(live.get("EventPattern") or "{}")),
    }


@reads("AWS::Events::EventBus", "ResourceNotFoundException")
def event_bus(aws: Clients, name: str) -> Model:
    live = aws.events.describe_event_bus(Name=name)
    policy = json.loads(live.get("Policy") or "{}")
    statements = [_in_policy_grammar(statement) for statement in policy.get("Statement", [])]
    return {
        **pick(live, "Arn", "Name", "Description", "KmsKeyIdentifier"),
        **unless_empty(
            Policy=statements and policy | {"Statement": statements},
            Tags=aws.events.list_tags_for_resource(ResourceARN=live["Arn"])["Tags"],
        ),
    }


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
