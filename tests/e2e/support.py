"""Facts and small helpers that several test files share."""

import json
import uuid
from dataclasses import dataclass

import jsonschema

from sandbox import CannedStack, Sandbox
from sandbox.artifacts import REPOSITORY
from sandbox.queues import Subscriber

PARAMETER = "AWS::SSM::Parameter"
STREAM = "AWS::Kinesis::Stream"

SETTLED = [
    "CREATE_COMPLETE",
    "UPDATE_COMPLETE",
    "UPDATE_ROLLBACK_COMPLETE",
    "IMPORT_COMPLETE",
    "IMPORT_ROLLBACK_COMPLETE",
]
FAILED = [
    "CREATE_FAILED",
    "ROLLBACK_FAILED",
    "DELETE_FAILED",
    "UPDATE_FAILED",
    "UPDATE_ROLLBACK_FAILED",
    "IMPORT_ROLLBACK_FAILED",
]
MOVING = [
    "CREATE_IN_PROGRESS",
    "ROLLBACK_IN_PROGRESS",
    "DELETE_IN_PROGRESS",
    "UPDATE_IN_PROGRESS",
    "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS",
    "UPDATE_ROLLBACK_IN_PROGRESS",
    "UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS",
    "IMPORT_IN_PROGRESS",
    "IMPORT_ROLLBACK_IN_PROGRESS",
]
NOTHING_DEPLOYED = ["REVIEW_IN_PROGRESS", "ROLLBACK_COMPLETE", "DELETE_COMPLETE"]

# What `demo.shop.CHANGES` must come out as.
THREE_CHANGES = [
    ("declared", "OrderQueue", "VisibilityTimeout"),
    ("deleted", "BacklogAlarm", ""),
    ("undeclared", "WorkerRole", "Policies"),
]
# What a canned stack of one parameter must come out as, if it has drifted.
CHANGED_SETTING = [("declared", "Setting000", "Value")]

CORRUPT_ON_LINE_3 = b'{\n  "formatVersion": 1,\n  not JSON\n}\n'
FROM_A_NEWER_VERSION = b'{"formatVersion": 999, "shape": "unknown"}\n'


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def sample_event(name):
    return json.loads((REPOSITORY / "events" / f"{name}.json").read_text())


def check_request(stack, trigger="sweep"):
    return json.dumps({"version": 1, "stackId": stack.id, "trigger": trigger})


def sqs_event(**bodies):
    """One record for each argument, whose name is the message id."""
    (record,) = sample_event("check-request")["Records"]
    return {"Records": [record | {"messageId": name, "body": body} for name, body in bodies.items()]}


def run_checks(driftfold, **bodies):
    """Hands check-stack one batch, and returns the ids of the messages that it failed."""
    invocation = driftfold.check_stack.invoke(sqs_event(**bodies))
    assert not invocation.failed, invocation.answer
    return sorted(failure["itemIdentifier"] for failure in invocation.answer["batchItemFailures"])


def queued(sandbox, queue, *, regions=False):
    """The messages that the functions have sent to `queue` in this test. A sweep's of regions are a kind apart."""
    messages = [
        json.loads(entry["MessageBody"])
        for call in sandbox.calls.find("sqs", "SendMessageBatch")
        if call.parameters["QueueUrl"] == queue.url
        for entry in call.parameters["Entries"]
    ]
    return [message for message in messages if ("known" in message) == regions]


def in_tiers(report, *tiers):
    """`report` is a stored result, an SNS message or an element of the CLI's JSON."""
    return sorted((f["tier"], f["logicalId"], f["path"]) for f in report["findings"] if f["tier"] in tiers)


def drift(report):
    """Confirmed and potential."""
    return in_tiers(report, "declared", "undeclared", "deleted", "added")


def reports(cli, *arguments):
    result = cli.run(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def check_json(cli, stack, *arguments):
    (report,) = reports(cli, "check", stack.name, *arguments)
    return report


def record(cli, stack, *arguments):
    result = cli.run("record", stack.name, "--yes", *arguments)
    assert result.returncode == 0, result.stderr


def revert(cli, stack, *flags):
    """The one element of the JSON, whose `exit` must be the run's."""
    result = cli.run("revert", stack.name, "--json", *flags)
    (element,) = json.loads(result.stdout)
    assert element["exit"] == result.returncode, result.stderr
    return element


def counts(element):
    return element["reverted"], element["failed"], element["exit"]


def stored_history(cli):
    return [json.loads(content) for name, content in stored_files(cli).items() if "history/" in name]


def only_error(result):
    """The message of a run that failed with one line."""
    assert result.returncode == 2, result.stderr
    lines = result.stderr.splitlines()
    assert len(lines) == 1, result.stderr
    assert lines[0].startswith("error: ")
    return lines[0]


def put(cli, key, content):
    """Writes a file into the default store."""
    path = cli.directory / ".driftfold" / key
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def writes(sandbox):
    """Every call of this test that is not a read."""
    reading = ("BatchGet", "Describe", "Get", "Head", "List", "Lookup")
    return [call for call in sandbox.calls.find() if not call.operation.startswith(reading)]


def stored_files(cli):
    return {
        str(path.relative_to(cli.directory)): path.read_bytes() for path in cli.directory.rglob("*") if path.is_file()
    }


def labels(report, *tiers):
    return sorted(f"{logical_id}.{path}" for _, logical_id, path in in_tiers(report, *tiers))


class AlertSubscriber(Subscriber):
    """Holds every alert to its published schema, and to SNS's limits, which ministack does not apply."""

    schema = json.loads((REPOSITORY / "docs/alert.schema.json").read_text()) | {"unevaluatedProperties": False}

    def take(self):
        notifications = super().take()
        for each in notifications:
            jsonschema.validate(each.message, self.schema)
            assert len(each.subject) < 100
            assert len(each.body.encode()) + len(json.dumps(each.attributes)) <= 262_144
        return notifications


@dataclass
class Streams:
    """A canned stack of Kinesis streams, which need no call but Cloud Control's."""

    sandbox: Sandbox
    stack: CannedStack

    @classmethod
    def make(cls, sandbox, *logical_ids, name=None, **options):
        name = name or unique("streams")
        resources = {each: {"Type": STREAM, "Properties": {"ShardCount": 2}} for each in logical_ids or ["Orders"]}
        stack = CannedStack(name, {"Resources": resources}, {each: unique(each) for each in resources}, **options)
        streams = cls(sandbox, sandbox.cloudformation.add_stack(stack))
        for logical_id in resources:
            streams.set(logical_id)
        return streams

    @property
    def name(self):
        return self.stack.name

    def set(self, logical_id="Orders", **changes):
        """The stream as it was deployed, but for these."""
        model = {"ShardCount": 2, "RetentionPeriodHours": 24} | changes
        self.sandbox.cloudcontrol.set_model(STREAM, self.stack.physical_ids[logical_id], model)

    def live(self, logical_id="Orders"):
        answer = self.sandbox.aws.client("cloudcontrol").get_resource(
            TypeName=STREAM, Identifier=self.stack.physical_ids[logical_id]
        )
        return json.loads(answer["ResourceDescription"]["Properties"])
