"""Answers built from botocore's API models, for the operations and states that ministack lacks."""

from dataclasses import dataclass, field

from sandbox.calls import Call
from sandbox.errors import SandboxError, ServiceError
from sandbox.inputs import includes, input_of
from sandbox.models import Json, Operation, description
from sandbox.outputs import output_response
from sandbox.paging import Paging
from sandbox.validation import problems, unknown_member
from sandbox.wire import Response


@dataclass(frozen=True)
class Answer:
    """Has one of `output`, `pages` and `error`. One that does not fit the API's model cannot be made."""

    call: str
    """`SERVICE:Operation`, by botocore's names."""
    output: Json | None = None
    pages: list[Json] | None = None
    """Without their tokens."""
    error: str | None = None
    message: str = "answered by the sandbox"
    status: int = 400

    containing: str = ""
    """Answer only calls with this text in their URL or body."""
    input: Json = field(default_factory=dict)
    """Answer only calls with at least these members. None stands for a member that is not sent."""

    def __post_init__(self) -> None:
        if found := self._problems():
            raise SandboxError(f"the answer to {self.call} does not fit its model:\n  " + "\n  ".join(found))

    @property
    def operation(self) -> Operation:
        return Operation.named(self.call)

    def respond(self, call: Call) -> Response | None:
        operation = self.operation
        if not call.matches(operation.service, operation.name, self.containing):
            return None
        members = input_of(operation, call)
        if not includes(members, self.input):
            return None
        if self.error:
            raise ServiceError(self.error, self.message, self.status)
        output = Paging.of(operation).page(self.pages, members) if self.pages else self.output
        return output_response(operation, call.protocol, output or {})

    def _problems(self) -> list[str]:
        operation = self.operation
        if [self.output is not None, bool(self.pages), bool(self.error)].count(True) != 1:
            return ["it must have one of output, pages and error"]
        if self.pages:
            Paging.of(operation)
        outputs = {f"pages[{index}]": page for index, page in enumerate(self.pages or [])}
        outputs["output"] = self.output or {}
        return [
            *(
                unknown_member(operation.input, name, "input")
                for name in self.input.keys() - operation.input["members"]
            ),
            *(found for path, page in outputs.items() for found in problems(operation, operation.output, page, path)),
            *self._misspelled_error(),
        ]

    def _misspelled_error(self) -> list[str]:
        """A query service sends a code that often differs from the name in its documentation."""
        operation = self.operation
        shape = description(operation.service)["shapes"].get(self.error, {})
        code = shape.get("error", {}).get("code", self.error)
        misspelled = operation.metadata["protocol"] == "query" and code != self.error
        return [f"AWS sends {self.error} as {code}"] if misspelled else []


class Answers:
    def __init__(self) -> None:
        self._answers: list[Answer] = []
        self._empty: list[tuple[str, str | None]] = []

    def add(self, *answers: Answer) -> None:
        """The first that fits a call answers it. These come before any that were added earlier."""
        self._answers = [*answers, *self._answers]

    def add_empty(self, calls: str) -> None:
        """Gives an empty output to the calls of `SERVICE` or `SERVICE:Operation` that no answer fits."""
        service, _, name = calls.partition(":")
        description(service)
        self._empty.append((service, Operation.named(calls).name if name else None))

    def clear(self) -> None:
        self._answers = []
        self._empty = []

    def answer(self, call: Call) -> Response | None:
        for answer in self._answers:
            if response := answer.respond(call):
                return response
        if any(call.matches(service, name) for service, name in self._empty):
            operation = Operation(call.service, call.operation)
            return output_response(operation, call.protocol, _least_output(operation))
        return None


def _least_output(operation: Operation) -> Json:
    """AWS sends a required list even when it is empty."""
    members = operation.members(operation.output)
    return {name: [] for name in operation.output.get("required", []) if members[name]["type"] == "list"}
