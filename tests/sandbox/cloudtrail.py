"""CloudTrail's event history. A test says which calls were made, or has those of boto3 recorded."""

import json
import math
import threading
import time
import uuid
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sandbox.calls import Call
from sandbox.environment import ACCOUNT, REGION
from sandbox.errors import ServiceError
from sandbox.principals import Principals
from sandbox.wire import Response

PAGE_SIZE = 50
CALLS_A_SECOND = 2


@dataclass
class Write:
    """One call, as CloudTrail would record it."""

    action: str
    """`SOURCE:EventName`."""
    parameters: dict[str, Any]
    by: str = "Admin/dana"
    """`ROLE/SESSION`, or `root`."""
    account: str = ACCOUNT
    region: str = REGION
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    error: str | None = None
    invoked_by: str | None = None
    category: str = "Management"
    resource_name: str | None = None
    """What a lookup by name finds it under."""
    user_agent: str = "aws-cli/2.27.0"
    answer: dict[str, Any] | None = None
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def record(self) -> dict[str, Any]:
        source, name = self.action.split(":")
        identity = {"type": "AssumedRole", "arn": f"arn:aws:sts::{self.account}:assumed-role/{self.by}"}
        if self.by == "root":
            identity = {"type": "Root", "arn": f"arn:aws:iam::{self.account}:root"}
        return {
            "eventVersion": "1.08",
            "userIdentity": identity | ({"invokedBy": self.invoked_by} if self.invoked_by else {}),
            "eventTime": self.at.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "eventSource": f"{source}.amazonaws.com",
            "eventName": name,
            "awsRegion": self.region,
            "requestParameters": self.parameters,
            "responseElements": self.answer,
            "userAgent": self.user_agent,
            "eventID": self.id,
            "readOnly": False,
            "eventCategory": self.category,
            "eventType": "AwsApiCall",
            "recipientAccountId": self.account,
            **({"errorCode": self.error} if self.error else {}),
        }


class CloudTrail:
    def __init__(self, principals: Principals) -> None:
        self._principals = principals
        self._lock = threading.Lock()
        self._writes: list[Write] = []
        self._asked: dict[tuple[str, str], list[float]] = defaultdict(list)
        self.records_boto3 = False
        self.throttled = 0
        """How many lookups came faster than AWS allows."""

    def add(self, write: Write) -> Write:
        self._writes.append(write)
        return write

    def clear(self) -> None:
        self._writes.clear()
        self._asked.clear()
        self.throttled = 0

    def answer(self, call: Call) -> Response | None:
        if self.records_boto3 and _is_write_of_boto3(call):
            parameters = {name[0].lower() + name[1:]: value for name, value in call.parameters.items()}
            self.add(Write(f"{call.service}:{call.operation}", parameters, by="root", region=call.region))
        if not call.matches("cloudtrail", "LookupEvents"):
            return None
        place = (self._principals.account_of(call), call.region)
        self._count(place)
        (attribute,) = call.parameters["LookupAttributes"]
        name = attribute["AttributeValue"] if attribute["AttributeKey"] == "ResourceName" else None
        found = [
            write
            for write in sorted(self._writes, key=lambda write: write.at, reverse=True)
            if (write.account, write.region) == place
            and call.parameters.get("StartTime", 0) <= write.at.timestamp() <= call.parameters.get("EndTime", math.inf)
            and name in (None, write.resource_name)
        ]
        end = int(call.parameters.get("NextToken", 0)) + PAGE_SIZE
        events = [{"EventId": it.id, "CloudTrailEvent": json.dumps(it.record())} for it in found[end - PAGE_SIZE : end]]
        return Response.json({"Events": events} | ({"NextToken": str(end)} if end < len(found) else {}))

    def _count(self, place: tuple[str, str]) -> None:
        with self._lock:
            now = time.monotonic()
            self._asked[place] = [at for at in self._asked[place] if now - at < 1]
            if len(self._asked[place]) >= CALLS_A_SECOND:
                self.throttled += 1
                raise ServiceError("ThrottlingException", "Rate exceeded")
            self._asked[place].append(now)


def _is_write_of_boto3(call: Call) -> bool:
    is_boto3 = call.request.headers.get("user-agent", "").startswith("Boto3")
    return is_boto3 and call.operation.startswith(("Put", "Set")) and bool(call.parameters)
