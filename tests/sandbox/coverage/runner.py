"""Runs one case through the binary."""

import json
from collections import Counter

from sandbox.assembly import Sandbox
from sandbox.calls import Call
from sandbox.cli import Cli
from sandbox.coverage.cases import Case, Step
from sandbox.coverage.findings import account_of, compared
from sandbox.coverage.rules import declared_rules
from sandbox.coverage.scene import Scene
from sandbox.coverage.shapes import shape_problems
from sandbox.coverage.values import filled
from sandbox.errors import SandboxError
from sandbox.models import Json

CHECK_ONLY_FLAGS = ("--fail", "--strict", "--verbose", "-v")
READING = ("BatchGet", "Describe", "Get", "List")


class Run:
    def __init__(self, case: Case, sandbox: Sandbox, cli: Cli) -> None:
        self._case = case
        self._sandbox = sandbox
        self._cli = cli
        self._scene = Scene(sandbox)
        self._made: list[Call] = []
        self._written: list[Call] = []
        self._readers = [name.removeprefix("reader ") for name in case.covers if name.startswith("reader ")]
        self._read: set[str] = set()

    def run(self) -> None:
        """Raises SandboxError, with what is needed to see why."""
        self._scene.call(self._case.setup)
        try:
            self._scene.apply(self._case)
            for number, step in enumerate(self._case.steps, start=1):
                try:
                    self._step(step)
                except SandboxError as error:
                    raise SandboxError(f"step {number} {step.name}".strip() + f": {error}") from None
        finally:
            self._scene.call(self._case.teardown)
        if problems := [problem for covered in self._case.covers for problem in self._not_exercised(covered)]:
            raise SandboxError("\n".join(problems))

    def _step(self, step: Step) -> None:
        self._scene.call(step.calls)
        self._scene.apply(step)
        flags = filled(step.flags, self._scene.variables)
        if step.record:
            self._driftfold("record", "--yes", *(flag for flag in flags if flag not in CHECK_ONLY_FLAGS))
        if step.revert:
            self._revert()
        if step.expect is not None:
            self._check(flags, filled(step.expect, self._scene.variables))
            if self._readers:
                self._check_shapes()

    def _check(self, flags: list[str], expected: list[str]) -> None:
        reports = json.loads(self._driftfold("check", "--json", *flags))
        findings: list[Json] = [finding for report in reports for finding in report["findings"]]
        calls = self._sandbox.calls.find()
        self._made += calls
        wanted, found = Counter(expected), Counter(compared(findings))
        if wanted != found:
            missing, unexpected = list((wanted - found).elements()), list((found - wanted).elements())
            raise SandboxError(f"\nmissing: {missing}\nunexpected: {unexpected}\n{account_of(findings, calls)}")
        self.checked(["check", self._scene.stack_name, "--json", *flags], reports)

    def checked(self, arguments: list[str], reports: list[Json]) -> None:
        """Hears of each check that came out as expected, while the scene is still as it was."""

    def _revert(self) -> None:
        """It has to write something, and only a check can say that it was the right thing."""
        flags = ("--yes", "--remove-unrecorded", "--allow-irreversible", "--json")
        report, *_ = json.loads(self._driftfold("revert", *flags))
        calls = self._sandbox.calls.find()
        self._made += calls
        self._written += [call for call in calls if not call.operation.startswith(READING)]
        if not report["reverted"]:
            reasons = [refused["reason"] for refused in report["notRevertable"]]
            raise SandboxError(f"nothing was reverted: {reasons}")

    def _check_shapes(self) -> None:
        self._driftfold("snapshot", "--output", "snapshot.json")
        reads = json.loads((self._cli.directory / "snapshot.json").read_bytes())["resources"]
        for type_name in self._readers:
            for logical_id in self._scene.logical_ids(type_name):
                if (model := reads.get(logical_id, {}).get("live")) is None:
                    continue
                self._read.add(type_name)
                if problems := shape_problems(type_name, model):
                    lines = "\n".join(logical_id + problem for problem in problems)
                    raise SandboxError(f"the model has the wrong shape:\n{lines}\nmodel: {json.dumps(model)}")

    def _driftfold(self, command: str, *arguments: str) -> str:
        self._sandbox.calls.clear()
        result = self._cli.run(command, self._scene.stack_name, *arguments)
        if self._sandbox.crashes:
            raise SandboxError(f"the sandbox could not answer:\n{self._sandbox.crashes[0]}")
        if result.returncode not in (0, 1):
            calls = account_of([], self._sandbox.calls.find())
            raise SandboxError(f"{command} exited with {result.returncode}:\n{result.stderr}{calls}")
        return result.stdout

    def _not_exercised(self, covered: str) -> list[str]:
        kind, subject, *_ = covered.split()
        if kind == "identifier":  # It may be derived from the schema, with no rule.
            asked = any(call.parameters["TypeName"] == subject for call in self._made if call.service == "cloudcontrol")
            return [] if asked else [f"{covered}: Cloud Control was never asked for this type"]
        if (calls := declared_rules(mentioning=subject).get(covered)) is None:
            return [f"{covered}: no rule file has it"]
        if kind == "reader" and subject not in self._read:
            return [f"{covered}: no resource of the stack was read by it"]
        names = [call.call.split(":") for call in calls]
        if kind in ("writer", "deleter") and not any(made.matches(*name) for made in self._written for name in names):
            return [f"{covered}: it wrote nothing"]
        unmade = [call.call for call in calls if not call.conditional and not self._was_made(call.call)]
        return [f"{covered}: {call} was never called" for call in unmade]

    def _was_made(self, name: str) -> bool:
        if name == "web:Get":  # The only request that has no signature in its headers.
            return any(not call.service for call in self._made)
        service, _, operation = name.partition(":")
        return any(call.matches(service, operation) for call in self._made)
