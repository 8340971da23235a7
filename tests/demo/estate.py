"""A made-up store of many accounts, for the page's tests, benchmark and screenshot."""

import hashlib
import json
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sandbox.models import Json

READ = {"Sid": "ReadOrders", "Effect": "Allow", "Action": ["dynamodb:GetItem", "dynamodb:Query"], "Resource": "*"}
SEND = {"Sid": "SendReceipts", "Effect": "Allow", "Action": ["sqs:SendMessage"], "Resource": "arn:aws:sqs:*:*:receipts"}
WIDENED = SEND | {"Action": ["sqs:SendMessage", "sqs:PurgeQueue"], "Resource": "*"}
STACK_NAMES = ("checkout", "catalog", "identity", "network", "search", "billing", "ledger", "notifications")


def finding(tier: str, resource: str, type_name: str, path: str = "", severity: str = "medium", **more: object) -> Json:
    named = {"logicalId": resource, "resourceType": type_name, "path": path, "physicalId": resource.lower()}
    return {"tier": tier, "severity": severity, **named, **more}


def _policy(*statements: Json) -> list[Json]:
    return [{"PolicyName": "worker", "PolicyDocument": {"Version": "2012-10-17", "Statement": list(statements)}}]


_BY = {"actor": "Admin/console", "action": "iam:PutRolePolicy", "confidence": "exact"}
POLICY = finding("declared", "WorkerRole", "AWS::IAM::Role", "Policies", "high", changedBy=_BY)
POLICY |= {"desired": _policy(READ, SEND), "actual": _policy(WIDENED, READ)}
TAG = finding("undeclared", "Uploads", "AWS::S3::Bucket", "Tags[cost-centre]", "low", actual="4410")
OTHERS = [
    finding("declared", "Orders", "AWS::SQS::Queue", "VisibilityTimeout", desired=60, actual=5),
    finding(
        "deleted", "BacklogAlarm", "AWS::CloudWatch::Alarm", severity="high", note="deleted outside CloudFormation"
    ),
    finding("undeclared", "Database", "AWS::RDS::DBInstance", "DeletionProtection", "high", desired=True, actual=False),
    finding("declared", "Api", "AWS::Lambda::Function", "MemorySize", desired=512, actual=2048),
    finding("undeclared", "Logs", "AWS::Logs::LogGroup", "RetentionInDays", actual=7, unrecorded=True),
]
GAP = finding("skipped", "Key", "AWS::KMS::Key", severity="info", gap="denied", note="access denied: kms:DescribeKey")
IGNORED = finding("ignored", "Web", "AWS::ECS::Service", "DesiredCount", "info", desired=2, actual=6)
IGNORED |= {"ignoredFrom": "declared"}


@dataclass
class Store:
    """Writes what the service would have, in the formats of docs/store.md."""

    folder: Path
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def put(self, key: str, document: Json) -> None:
        path = self.folder / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"formatVersion": 1, **document}), encoding="utf-8")

    def add_stack(self, name: str, account: str, region: str, *findings: Json, age: int = 1, **more: object) -> None:
        """Its findings opened `age` hours ago."""
        stem, opened = f"{name}.{account}.{region}", self.now - timedelta(hours=age)
        stack = {"name": name, "account": account, "region": region}
        stack["id"] = f"arn:aws:cloudformation:{region}:{account}:stack/{name}/1"
        stored = [_placed(each, f"{stem}/{index}", opened) for index, each in enumerate(findings)]
        checked = {"checkedAt": (self.now - timedelta(minutes=5 + age % 170)).isoformat(), "trigger": "sweep"}
        usual = {"stack": stack, "baseline": True, "resources": 20 + age % 30, "managedBy": "cloudformation"}
        self.put(f"results/{stem}.json", usual | checked | {"findings": stored} | more)
        if news := [each | {"transition": "opened"} for each in stored if "openedAt" in each]:
            entry = {"stack": stack, "by": "driftfold", "at": opened.isoformat(), "kind": "check", "alertId": "0"}
            key = f"history/{stem}.{opened:%Y%m%dT%H%M%S}000Z.0.json"
            self.put(key, entry | {"trigger": "change-event", "findings": news})

    def add_showcase(self) -> None:
        """Six accounts, one tag that was added in all of them, and a few changes by hand."""
        chance = random.Random(7)
        for number in range(1, 7):
            account, region = f"{number}{number + 1}" * 6, "eu-west-1" if number % 2 else "us-east-1"
            self.add_stack("storage", account, region, TAG, age=200 + number, managedBy="cdk")
            for name in STACK_NAMES[: 9 - number]:
                found = chance.sample([*OTHERS, IGNORED], chance.choice([0, 0, 0, 0, 1, 2]))
                facts = {"baseline": chance.random() > 0.12, "managedBy": chance.choice(["cdk", "cloudformation"])}
                self.add_stack(name, account, region, *found, age=chance.randrange(10, 700), **facts)
        self.add_stack("payments", "121212121212", "eu-west-1", POLICY, age=3, managedBy="cdk")
        self.add_stack("secrets", "232323232323", "us-east-1", GAP)


def _placed(found: Json, place: str, opened: datetime) -> Json:
    placed = found | {"id": hashlib.sha256(place.encode()).hexdigest()[:16]}
    if found["tier"] in ("declared", "undeclared", "deleted", "added"):
        placed["openedAt"] = opened.isoformat()
    if "changedBy" in found:
        placed["changedBy"] = found["changedBy"] | {"time": (opened - timedelta(minutes=2)).isoformat()}
    return placed
