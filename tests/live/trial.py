"""The steps of a run. Each raises TrialError if driftfold does not do what it should."""

import json
import subprocess
from pathlib import Path
from typing import Any

from boto3 import Session

from live.changes import CHANGES
from live.cleanup import physical_ids, settled_status
from live.waiting import TrialError, wait_for
from sandbox.artifacts import cli_binary, lambda_dir

Json = dict[str, Any]

TEMPLATE = Path(__file__).with_name("stack.yaml")
DRIFT_TIERS = ("declared", "undeclared", "deleted", "added")
GAP_TIERS = ("skipped", "unresolved")
EXPECTED = sorted(change.label for change in CHANGES)


class Trial:
    def __init__(self, session: Session, name: str, output: Path) -> None:
        self.session, self.output = session, output
        self.workload, self.service, self.artifact_bucket = name, f"{name}-service", f"{name}-artifacts"
        self.identity = session.client("sts").get_caller_identity()
        self._outputs: dict[str, str] = {}
        self._ids: dict[str, str] = {}

    def deploy_the_service(self) -> None:
        options = [f"--stack-name={self.service}", f"--artifact-bucket={self.artifact_bucket}"]
        options += [f"--lambda-dir={lambda_dir()}", f"--region={self.session.region_name}"]
        parameters = [f"IncludeStacks={self.workload}", "BirthBaselines=false"]
        printed = _run([str(cli_binary()), "deploy", "--yes", "--no-members", "--no-verify", *options, *parameters])
        self._outputs = dict(line.split("=", 1) for line in printed.splitlines())

    def deploy_the_workload(self) -> None:
        self.session.client("cloudformation").create_stack(
            StackName=self.workload,
            TemplateBody=TEMPLATE.read_text(encoding="utf-8"),
            Parameters=[{"ParameterKey": "FindingsTopic", "ParameterValue": self._outputs["TopicArn"]}],
            Capabilities=["CAPABILITY_IAM"],
        )
        _expect("the workload's status", settled_status(self.session, self.workload), "CREATE_COMPLETE")
        self._ids = physical_ids(self.session, self.workload)

    def expect_quiet(self) -> None:
        report = self._save_and_check("1-untouched")
        _expect("what the CLI finds in an untouched stack", _labels(report, DRIFT_TIERS + GAP_TIERS), [])
        self._driftfold("record", self.workload, "--yes")
        self._sweep()
        wait_for("the service's first result with a baseline", lambda: self._stored_result().get("baseline"))
        _expect("what the service finds", _labels(self._stored_result(), DRIFT_TIERS + GAP_TIERS), [])
        # The inventory's digest is about the account.
        _expect("the alerts about an untouched stack", [it for it in self._take_alerts() if it != "digest"], [])

    def change_by_hand(self) -> None:
        for change in CHANGES:
            change.make(self.session, self._ids[change.logical_id])

    def expect_each_change_with_its_actor(self) -> None:
        try:
            wait_for("every change to be found", lambda: set(EXPECTED) <= set(_labels(self._check(), DRIFT_TIERS)))
        finally:
            report = self._save_and_check("2-changed")
        _expect("the drift", _labels(report, DRIFT_TIERS), EXPECTED)
        wait_for("CloudTrail to have every call", lambda: all(it.get("actor") for it in self._attributions().values()))
        # The last parts of the caller's ARN: `ROLE/SESSION`, a user's name, or `root`.
        resource = self.identity["Arn"].split(":", 5)[5]
        actor = resource.removeprefix("assumed-role/") if "assumed-role/" in resource else resource.split("/")[-1]
        named = {label: (it["actor"], it["action"]) for label, it in self._attributions().items()}
        _expect("who made each change", named, {change.label: (actor, change.action) for change in CHANGES})

    def expect_an_alert_for_each(self) -> None:
        self._sweep()
        alerted: set[str] = set()

        def has_all() -> bool:
            alerted.update(self._take_alerts())
            return set(EXPECTED) <= alerted

        wait_for("an alert about every change", has_all)
        _expect("the alerts", sorted(alerted), EXPECTED)

    def revert(self) -> None:
        self._driftfold("revert", self.workload, "--yes", "--allow-irreversible")
        _expect("the drift after revert", _labels(self._save_and_check("3-reverted"), DRIFT_TIERS), [])

    def _driftfold(self, *arguments: str) -> str:
        place = [f"--region={self.session.region_name}", f"--store={self._outputs['Store']}"]
        return _run([str(cli_binary()), *arguments, *place])

    def _check(self, *options: str) -> Json:
        (report,) = json.loads(self._driftfold("check", self.workload, "--json", *options))
        return dict(report)

    def _save_and_check(self, name: str) -> Json:
        self._driftfold("snapshot", self.workload, "--output", str(self.output / f"{name}.json"))
        return self._check()

    def _attributions(self) -> dict[str, Json]:
        findings = self._check("--who")["findings"]
        return {_label(it): it.get("changedBy", {}) for it in findings if it["tier"] in DRIFT_TIERS}

    def _sweep(self) -> None:
        answer = self.session.client("lambda").invoke(FunctionName=self._outputs["SweepFunctionName"], Payload=b"{}")
        _expect("the sweep's error", answer.get("FunctionError"), None)

    def _stored_result(self) -> Json:
        s3, bucket = self.session.client("s3"), self._outputs["Store"].removeprefix("s3://")
        key = f"results/{self.workload}.{self.identity['Account']}.{self.session.region_name}.json"
        try:
            return dict(json.load(s3.get_object(Bucket=bucket, Key=key)["Body"]))
        except s3.exceptions.NoSuchKey:
            return {}

    def _take_alerts(self) -> list[str]:
        """What they are about: a finding's label, or else the alert's kind."""
        sqs, queue, subjects = self.session.client("sqs"), self._ids["Alerts"], []
        while messages := sqs.receive_message(QueueUrl=queue, WaitTimeSeconds=2).get("Messages"):
            for message in messages:
                alert = json.loads(json.loads(message["Body"])["Message"])
                subjects += [_label(it) for it in alert.get("findings", [])] or [alert["kind"]]
                sqs.delete_message(QueueUrl=queue, ReceiptHandle=message["ReceiptHandle"])
        return subjects


STEPS = (
    Trial.deploy_the_service,
    Trial.deploy_the_workload,
    Trial.expect_quiet,
    Trial.change_by_hand,
    Trial.expect_each_change_with_its_actor,
    Trial.expect_an_alert_for_each,
    Trial.revert,
)


def _run(command: list[str]) -> str:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise TrialError(f"`{' '.join(command)}` exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def _label(finding: Json) -> str:
    return f"{finding['logicalId']}.{finding['path']}"


def _labels(report: Json, tiers: tuple[str, ...]) -> list[str]:
    return sorted(_label(finding) for finding in report["findings"] if finding["tier"] in tiers)


def _expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise TrialError(f"{what}: expected {expected}, and found {found}")
