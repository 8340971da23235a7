"""Changes that bypass CloudFormation. None of them grants or opens anything."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from boto3 import Session

DENY_ALL = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "*", "Resource": "*"}]})


@dataclass(frozen=True)
class Change:
    logical_id: str
    path: str
    action: str
    """As `check --who` names the call."""
    make: Callable[[Session, str], object]
    """Takes the resource's physical id."""

    @property
    def label(self) -> str:
        return f"{self.logical_id}.{self.path}"


def shorten_timeout(session: Session, url: str) -> object:
    return session.client("sqs").set_queue_attributes(QueueUrl=url, Attributes={"VisibilityTimeout": "5"})


def add_inline_policy(session: Session, role: str) -> object:
    return session.client("iam").put_role_policy(RoleName=role, PolicyName="by-hand", PolicyDocument=DENY_ALL)


def overwrite_setting(session: Session, name: str) -> object:
    return session.client("ssm").put_parameter(Name=name, Value="changed", Type="String", Overwrite=True)


def shorten_retention(session: Session, group: str) -> object:
    return session.client("logs").put_retention_policy(logGroupName=group, retentionInDays=1)


CHANGES = (
    Change("Jobs", "VisibilityTimeout", "sqs:SetQueueAttributes", shorten_timeout),
    Change("WorkerRole", "Policies", "iam:PutRolePolicy", add_inline_policy),
    Change("Setting", "Value", "ssm:PutParameter", overwrite_setting),
    Change("Log", "RetentionInDays", "logs:PutRetentionPolicy", shorten_retention),
)
