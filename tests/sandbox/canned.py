"""Stacks that exist only as answers."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sandbox.environment import ACCOUNT, REGION

CREATED = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass
class CannedStack:
    """Nothing is deployed, so it can have any status and hold any type."""

    name: str
    template: Mapping[str, Any]
    physical_ids: Mapping[str, str]
    """By logical id. A resource of the template that has none was never created."""
    status: str = "CREATE_COMPLETE"
    tags: Mapping[str, str] = field(default_factory=dict)
    region: str = REGION
    unique: uuid.UUID = field(default_factory=uuid.uuid4)
    parameters: Mapping[str, str] = field(default_factory=dict)
    """Those that were passed. As on AWS, the template's defaults are added and a NoEcho value is hidden."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    exports: Mapping[str, str] = field(default_factory=dict)
    """Values by export name."""
    parent: "CannedStack | None" = field(default=None, repr=False)
    account: str = ACCOUNT
    template_body: str | None = None
    """What GetTemplate answers, if not the template as JSON."""
    revision: int = field(default=0, init=False)
    events: list[dict[str, object]] = field(default_factory=list, init=False, repr=False)
    """Oldest first."""
    _deployed_at: datetime | None = field(default=None, init=False)
    _updated_at: dict[str, datetime] = field(default_factory=dict, init=False)

    def __setattr__(self, name: str, value: object) -> None:
        """Replacing the template is a deploy, which moves LastUpdatedTime."""
        if name == "template" and name in vars(self):
            self.revision += 1
        super().__setattr__(name, value)

    @property
    def id(self) -> str:
        return f"arn:aws:cloudformation:{self.region}:{self.account}:stack/{self.name}/{self.unique}"

    @property
    def root(self) -> "CannedStack":
        return self.parent.root if self.parent else self

    def deployed(self, ago: timedelta = timedelta(0), **actions: str) -> None:
        """Adds the events of a deploy that has ended. Each resource's action is CREATE, UPDATE, REPLACE or IMPORT."""
        self._deployed_at = datetime.now(UTC) - ago
        self._updated_at.update(dict.fromkeys(actions, self._deployed_at))
        operation = "UPDATE" if self.events else "CREATE"
        self.status = f"{operation}_COMPLETE"
        steps = [(self.name, self.id, f"{operation}_IN_PROGRESS")]
        for logical_id, action in actions.items():
            now = self.physical_ids[logical_id]
            verb, before = {"REPLACE": ("UPDATE", f"old-{now}"), "CREATE": ("CREATE", "")}.get(action, (action, now))
            steps += [(logical_id, before, f"{verb}_IN_PROGRESS"), (logical_id, now, f"{verb}_COMPLETE")]
        common = {"StackId": self.id, "StackName": self.name, "Timestamp": _written(self._deployed_at)}
        for step in [*steps, (self.name, self.id, self.status)]:
            fields = zip(("LogicalResourceId", "PhysicalResourceId", "ResourceStatus"), step, strict=True)
            self.events.append({"EventId": uuid.uuid4(), **common, **dict(fields)})

    def description(self) -> dict[str, object]:
        return {
            "StackId": self.id,
            "StackName": self.name,
            "StackStatus": self.status,
            "CreationTime": _time(0),
            "Tags": [{"Key": key, "Value": value} for key, value in self.tags.items()],
            "Parameters": [{"ParameterKey": key, "ParameterValue": value} for key, value in self._shown().items()],
            "Outputs": [{"OutputKey": key, "OutputValue": value} for key, value in self.outputs.items()],
            **({"LastUpdatedTime": _time(self.revision)} if self.revision else {}),
            **({"LastUpdatedTime": _written(self._deployed_at)} if self._deployed_at else {}),
            **({"ParentId": self.parent.id, "RootId": self.root.id} if self.parent else {}),
        }

    def summaries(self) -> list[dict[str, object]]:
        """As ListStackResources gives them."""
        return self._resources("LastUpdatedTimestamp", {})

    def resources(self) -> list[dict[str, object]]:
        """As DescribeStackResources gives them."""
        return self._resources("Timestamp", {"StackId": self.id, "StackName": self.name})

    def exported(self) -> list[dict[str, object]]:
        return [{"ExportingStackId": self.id, "Name": name, "Value": value} for name, value in self.exports.items()]

    def _resources(self, time_field: str, common: dict[str, object]) -> list[dict[str, object]]:
        return [
            {
                "LogicalResourceId": logical_id,
                "PhysicalResourceId": physical_id,
                "ResourceType": self.template["Resources"][logical_id]["Type"],
                "ResourceStatus": "CREATE_COMPLETE",
                time_field: _written(self._updated_at.get(logical_id, CREATED)),
                **common,
            }
            for logical_id, physical_id in self.physical_ids.items()
        ]

    def _shown(self) -> dict[str, object]:
        declared = self.template.get("Parameters", {})
        values = {key: each["Default"] for key, each in declared.items() if "Default" in each} | dict(self.parameters)
        hidden = {key for key, each in declared.items() if str(each.get("NoEcho")).lower() == "true"}
        return {key: "****" if key in hidden else value for key, value in values.items()}


def _time(revision: int) -> str:
    return _written(CREATED + timedelta(minutes=revision))


def _written(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
