"""Delivers the events that AWS itself would send. ministack refuses a source that starts with `aws.`.

The deployed rules decide where an event goes, so a wrong pattern, target or permission in a template shows. Delivery
happens only on request and waits for the target, which keeps tests in control of the order.
"""

from __future__ import annotations

import json
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from sandbox.clients import Clients
from sandbox.cloudtrail import Write
from sandbox.environment import ACCOUNT, REGION
from sandbox.errors import SandboxError
from sandbox.functions import Function, Invocation

if TYPE_CHECKING:
    from mypy_boto3_events.type_defs import RuleTypeDef

Event = dict[str, Any]


class EventBridge:
    def __init__(self, aws: Clients) -> None:
        self._aws = aws

    def put(self, event: Event) -> list[Invocation]:
        """On the default bus of the event's own account and region."""
        return Bus(self._aws.in_account(event["account"]).in_region(event["region"]), "default").put(event)

    def stack_status_changed(self, stack_id: str, status: str) -> list[Invocation]:
        region, account = stack_id.split(":")[3:5]
        detail = {"stack-id": stack_id, "status-details": {"status": status, "status-reason": ""}}
        event = _event("aws.cloudformation", "CloudFormation Stack Status Change", [stack_id], detail)
        return self.put(event | {"account": account, "region": region})

    def called(self, write: Write) -> list[Invocation]:
        event = _event(f"aws.{write.action.partition(':')[0]}", "AWS API Call via CloudTrail", [], write.record())
        return self.put(event | {"account": write.account, "region": write.region})

    def object_changed(self, bucket: str, key: str, how: str = "Created", account: str = ACCOUNT) -> list[Invocation]:
        detail = {"version": "0", "bucket": {"name": bucket}, "object": {"key": key}}
        return self.put(_event("aws.s3", f"Object {how}", [f"arn:aws:s3:::{bucket}"], detail) | {"account": account})

    def fire_schedule(self, name: str) -> list[Invocation]:
        """Acts as if the time of the rule `name` had come."""
        bus = Bus(self._aws, "default")
        return [
            invocation
            for rule in bus.enabled_rules()
            if rule["Name"] == name and rule.get("ScheduleExpression")
            for invocation in bus.deliver(rule, _event("aws.events", "Scheduled Event", [rule["Arn"]], {}))
        ]


def _event(source: str, detail_type: str, resources: list[str], detail: Event) -> Event:
    return {
        "version": "0",
        "id": str(uuid.uuid4()),
        "detail-type": detail_type,
        "source": source,
        "account": ACCOUNT,
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "region": REGION,
        "resources": resources,
        "detail": detail,
    }


@dataclass(frozen=True)
class Bus:
    aws: Clients
    name: str

    def put(self, event: Event) -> list[Invocation]:
        """Invokes the targets of every rule whose pattern matches."""
        matching = [rule for rule in self.enabled_rules() if self._matches(rule, event)]
        return [invocation for rule in matching for invocation in self.deliver(rule, event)]

    def enabled_rules(self) -> list[RuleTypeDef]:
        pages = self.aws.events.get_paginator("list_rules").paginate(EventBusName=self.name)
        return [rule for page in pages for rule in page["Rules"] if rule["State"] != "DISABLED"]

    def deliver(self, rule: RuleTypeDef, event: Event) -> list[Invocation]:
        invocations = []
        for target in self.aws.events.list_targets_by_rule(Rule=rule["Name"], EventBusName=self.name)["Targets"]:
            _, _, service, region, account, resource = target["Arn"].split(":", 5)
            if target.keys() & {"InputPath", "InputTransformer"}:
                raise SandboxError(f"rule {rule['Name']}: the sandbox delivers only whole events and constants")
            if service == "events" and self.name == "default" and "RoleArn" in target:
                there = self.aws.in_account(account).in_region(region)
                invocations += Bus(there, resource.removeprefix("event-bus/")).put(event)
            elif service == "lambda" and self._may_invoke(rule, target["Arn"]):
                payload = json.loads(target["Input"]) if "Input" in target else event
                invocations.append(Function(self.aws, target["Arn"]).invoke(payload))
            else:
                raise SandboxError(f"rule {rule['Name']} has no permission to reach {target['Arn']}")
        return invocations

    def _matches(self, rule: RuleTypeDef, event: Event) -> bool:
        if not (pattern := rule.get("EventPattern")):
            return False
        return self.aws.events.test_event_pattern(EventPattern=pattern, Event=json.dumps(event))["Result"]

    def _may_invoke(self, rule: RuleTypeDef, function: str) -> bool:
        try:
            policy = json.loads(self.aws.lambda_.get_policy(FunctionName=function)["Policy"])
        except self.aws.lambda_.exceptions.ResourceNotFoundException:
            return False
        return any(
            statement["Principal"] == {"Service": "events.amazonaws.com"}
            and statement.get("Condition", {}).get("ArnLike", {}).get("AWS:SourceArn") in (None, rule["Arn"])
            for statement in policy["Statement"]
        )
