"""driftfold's own stack, deployed into the sandbox by `driftfold deploy`."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any, Self

from sandbox.artifacts import REPOSITORY, cli_binary, lambda_dir
from sandbox.assembly import Sandbox
from sandbox.clients import Clients
from sandbox.environment import ACCOUNT, REGION
from sandbox.errors import SandboxError
from sandbox.functions import Function, Invocation
from sandbox.queues import Queue
from sandbox.stacks import Stack, uploaded
from sandbox.waiting import wait_until

STACK_NAME = "driftfold"
# On AWS driftfold checks its own stack too. Here that would report the properties that ministack drops.
PARAMETERS = {
    "ExcludeStacks": f"{STACK_NAME},*{STACK_NAME}-member*",
    "CallsPerSecond": "10000",
    "Operators": f"arn:aws:iam::{ACCOUNT}:root",
}


def run_deploy(environment: Mapping[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
    """The hub alone, with no sweep."""
    command = [
        str(cli_binary()),
        "deploy",
        "--yes",
        "--no-members",
        "--no-verify",
        f"--lambda-dir={lambda_dir()}",
        *arguments,
    ]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)


def document_key(folder: str, stack_name: str, region: str = REGION, account: str = ACCOUNT) -> str:
    """Where the store keeps a stack's document of the kind `folder`."""
    return f"{folder}/{stack_name}.{account}.{region}.json"


class Deployment:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        aws = sandbox.backstage
        self.stack = Stack.find(aws, STACK_NAME)
        self.topic_arn = self.stack.output("TopicArn")
        self.store = self.stack.output("Store")
        self.bucket = self.store.removeprefix("s3://")
        self.sweep = Function(aws, self.stack.physical_id("SweepFunction"))
        self.stack_event = Function(aws, self.stack.physical_id("StackEventFunction"))
        self.change_event = Function(aws, self.stack.physical_id("ChangeEventFunction"))
        self.check_stack = Function(aws, self.stack.physical_id("CheckStackFunction"))
        self.reconcile = Function(aws, self.stack.physical_id("ReconcileFunction"))
        self.reconcile_queue = Queue(aws, self.stack.physical_id("ReconcileQueue"))
        self.iac_recon = Function(aws, self.stack.physical_id("IacReconFunction"))
        self.iac_recon_queue = Queue(aws, self.stack.physical_id("IacReconQueue"))
        self.sweep_queue = Queue(aws, self.stack.physical_id("SweepQueue"))
        self.priority_queue = Queue(aws, self.stack.physical_id("PriorityQueue"))
        self.dead_letter_queue = Queue(aws, self.stack.physical_id("DeadLetterQueue"))

    @classmethod
    def deploy(cls, sandbox: Sandbox, **parameters: str) -> Self:
        """Creates the stack, or updates it."""
        overrides = [f"{key}={value}" for key, value in (PARAMETERS | parameters).items()]
        result = run_deploy(sandbox.environment(), f"--stack-name={STACK_NAME}", *overrides)
        if result.returncode != 0:
            raise SandboxError(f"the deploy failed:\n{result.stderr}")
        return cls.find(sandbox)

    @classmethod
    def find(cls, sandbox: Sandbox) -> Self:
        """One that has just been deployed."""
        repair_concurrency_limits(sandbox.backstage)
        return cls(sandbox)

    def fire_schedule(self) -> Invocation:
        """Returns once the sweep has queued its accounts and regions."""
        invocations = self._sandbox.events.fire_schedule(self.stack.physical_id("SweepFunctionSchedule"))
        if len(invocations) != 1:
            raise SandboxError(f"the schedule invoked {len(invocations)} functions instead of one")
        return invocations[0]

    def wait_for_checks(self, *, with_delayed: bool = True, timeout: float = 60) -> None:
        """Returns once every queued check has succeeded, and so has stored and published what it found."""
        queues = (self.sweep_queue, self.priority_queue)
        _wait_for(queues, (self.sweep, self.check_stack), with_delayed=with_delayed, timeout=timeout)

    def run_sweep(self) -> None:
        invocation = self.fire_schedule()
        if invocation.failed:
            raise SandboxError(f"the sweep failed: {invocation.answer}")
        self.wait_for_checks()

    def wait_for_reconcile(self, *, with_delayed: bool = True) -> None:
        _wait_for([self.reconcile_queue], [self.reconcile], with_delayed=with_delayed, timeout=180)

    def run_reconcile(self, *, with_delayed: bool = True) -> int:
        """Returns how many pairs of an account and a region the schedule queued."""
        answer = self._on_schedule("ReconcileFunction")
        self.wait_for_reconcile(with_delayed=with_delayed)
        return int(answer["queued"])

    def run_inventory(self) -> int:
        """As `run_reconcile`, for what nobody manages."""
        answer = self._on_schedule("ReconcileFunction", "Inventory")
        self.wait_for_reconcile()
        return int(answer["queued"])

    def run_survey(self) -> int:
        """As `run_reconcile`, for the managers of ECS services."""
        answer = self._on_schedule("IacReconFunction")
        _wait_for([self.iac_recon_queue], [self.iac_recon], with_delayed=True)
        return int(answer["queued"])

    def run_report(self) -> str:
        """Returns where the page is."""
        return str(self._on_schedule("ReportFunction")["page"])

    def _on_schedule(self, function: str, event: str = "Schedule") -> dict[str, Any]:
        (invocation,) = self._sandbox.events.fire_schedule(self.stack.physical_id(function + event))
        if invocation.failed:
            raise SandboxError(f"{function} failed: {invocation.answer}")
        return dict(invocation.answer)

    @property
    def slack(self) -> Function:
        return Function(self._sandbox.backstage, self.stack.physical_id("SlackFunction"))

    @property
    def slack_queue(self) -> Queue:
        return Queue(self._sandbox.backstage, self.stack.physical_id("SlackQueue"))

    def wait_for_slack(self) -> None:
        _wait_for([self.slack_queue], [self.slack], with_delayed=True)

    def function(self, name: str) -> Function:
        """By the start of its logical id, such as `PagerDuty`."""
        return Function(self._sandbox.backstage, self.stack.physical_id(f"{name}Function"))

    def queue(self, name: str) -> Queue:
        return Queue(self._sandbox.backstage, self.stack.physical_id(f"{name}Queue"))

    def wait_for_sinks(self, *names: str) -> None:
        _wait_for([self.queue(it) for it in names], [self.function(it) for it in names], with_delayed=True)

    def enrol(self, account: str, region: str = REGION, **parameters: str) -> Stack:
        """Deploys the member template there, as a StackSet would."""
        aws = self._sandbox.backstage.in_account(account).in_region(region)
        hub = {"HubAccount": ACCOUNT, "HubRegion": REGION, "TrustedPrincipals": self.stack.output("TrustedPrincipals")}
        with uploaded(aws, (REPOSITORY / "infra/member.yaml").read_text(encoding="utf-8")) as url:
            return Stack.create(aws, f"{STACK_NAME}-member", url, hub | parameters)

    def stored_keys(self, prefix: str = "") -> list[str]:
        pages = self._sandbox.backstage.s3.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=prefix)
        return [each["Key"] for page in pages for each in page.get("Contents", [])]

    def remove(self, *prefixes: str) -> None:
        for key in (key for prefix in prefixes for key in self.stored_keys(prefix)):
            self._sandbox.backstage.s3.delete_object(Bucket=self.bucket, Key=key)

    def read(self, key: str) -> bytes | None:
        s3 = self._sandbox.backstage.s3
        try:
            return s3.get_object(Bucket=self.bucket, Key=key)["Body"].read()
        except s3.exceptions.NoSuchKey:
            return None

    def write(self, key: str, body: bytes) -> None:
        self._sandbox.backstage.s3.put_object(Bucket=self.bucket, Key=key, Body=body)

    def result(self, stack_name: str, region: str = REGION, account: str = ACCOUNT) -> dict[str, Any] | None:
        body = self.read(document_key("results", stack_name, region, account))
        return None if body is None else dict(json.loads(body))


def _wait_for(
    queues: Sequence[Queue], functions: Sequence[Function], *, with_delayed: bool, timeout: float = 60
) -> None:
    """The queues are in the order in which work flows, so none can be filled behind the look at it."""
    try:
        wait_until(
            lambda: all(queue.is_empty(with_delayed=with_delayed) for queue in queues), "the queues to drain", timeout
        )
    except SandboxError as error:
        log = "\n".join(line for function in functions for line in function.log_lines('"ERROR"')[-10:])
        raise SandboxError(f"{error}; the last errors were:\n{log}") from None


def repair_concurrency_limits(aws: Clients) -> None:
    """ministack keeps a limit that came from a parameter as text, and then polls no queue. boto3 reads a number."""
    for mapping in aws.lambda_.list_event_source_mappings()["EventSourceMappings"]:
        if limit := mapping.get("ScalingConfig"):
            aws.lambda_.update_event_source_mapping(UUID=mapping["UUID"], ScalingConfig=limit)
