"""Puts the sandbox together, and decides which part answers a call."""

import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sandbox.answers import Answers
from sandbox.apigateway import hal_answer
from sandbox.calls import Call, CallLog
from sandbox.clients import Clients
from sandbox.cloudcontrol import CloudControl
from sandbox.cloudformation import CloudFormation
from sandbox.cloudtrail import CloudTrail
from sandbox.documentdb import instance_description
from sandbox.ecs import Ecs
from sandbox.emulator import Emulator, run_emulator
from sandbox.envelopes import error_response
from sandbox.environment import clean_environment
from sandbox.errors import ServiceError
from sandbox.eventbridge import EventBridge
from sandbox.faults import Faults
from sandbox.principals import Principals
from sandbox.security_hub import SecurityHub
from sandbox.server import Server
from sandbox.sns import topic_attributes
from sandbox.stack_sets import StackSets
from sandbox.wire import Request, Response


class Sandbox:
    def __init__(self, endpoint: str, home: Path, emulator: Emulator) -> None:
        self.endpoint = endpoint
        self.home = home
        """A folder that is removed with the sandbox."""
        self.emulator = emulator
        self.aws = Clients(endpoint)
        """Sees what the product sees."""
        self.backstage = Clients(emulator.endpoint)
        """Goes straight to ministack: for setting up and watching, unrecorded and out of reach of faults."""
        self.calls = CallLog()
        self.faults = Faults()
        self.answers = Answers()
        self.principals = Principals(emulator)
        self.cloudcontrol = CloudControl(self.principals)
        self.cloudformation = CloudFormation(emulator, self.principals)
        self.cloudtrail = CloudTrail(self.principals)
        self.ecs = Ecs(self.principals)
        self.security_hub = SecurityHub()
        self.stack_sets = StackSets(self.backstage, self.principals)
        self.events = EventBridge(self.backstage)
        self.crashes: list[str] = []
        """Tracebacks of bugs in the sandbox. The product would take one for an outage, and a test might still pass."""

    def environment(self) -> dict[str, str]:
        """The whole environment for a child process."""
        return clean_environment(self.endpoint, self.home)

    def reset(self) -> None:
        """Forgets the calls and everything canned. What ministack holds stays."""
        self.calls.clear()
        self.answers.clear()
        self.cloudcontrol.clear()
        self.cloudformation.clear()
        self.cloudtrail.clear()
        self.ecs.clear()
        self.security_hub.findings.clear()
        self.crashes.clear()

    def answer(self, request: Request) -> Response:
        call = Call.of(request)
        self.calls.record(call)
        try:
            return (
                self.faults.answer(call)
                or self.principals.refusal(call)
                or hal_answer(call)
                or self.answers.answer(call)
                or self.principals.assume_role(call)
                or self.cloudtrail.answer(call)
                or self.cloudcontrol.answer(call)
                or self.stack_sets.answer(call)
                or self.cloudformation.answer(call)
                or self.ecs.answer(call)
                or self.security_hub.answer(call)
                or topic_attributes(self.emulator, call)
                or instance_description(self.emulator, call)
                or self.emulator.forward(request)
            )
        except ServiceError as error:
            return error_response(call, error)
        except Exception as error:  # noqa: BLE001
            self.crashes.append(traceback.format_exc())
            return error_response(call, ServiceError("InternalFailure", f"the sandbox failed: {error!r}", 500))


@contextmanager
def start_sandbox(*, enforce_iam: bool = False) -> Iterator[Sandbox]:
    with (
        tempfile.TemporaryDirectory(prefix="driftfold-sandbox-") as home,
        Server() as server,
        run_emulator(Path(home), server.endpoint, enforce_iam=enforce_iam) as emulator,
    ):
        sandbox = Sandbox(server.endpoint, Path(home), emulator)
        with server.serving(sandbox.answer):
            yield sandbox
