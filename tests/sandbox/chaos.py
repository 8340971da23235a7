"""A seeded stand-in for a bad day at AWS, between one client and the sandbox."""

import json
import os
import random
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from sandbox.assembly import Sandbox
from sandbox.calls import Call
from sandbox.envelopes import error_response
from sandbox.errors import SandboxError, ServiceError
from sandbox.models import Operation
from sandbox.outputs import output_response
from sandbox.paging import TOKEN, Paging
from sandbox.server import Server
from sandbox.wire import Request, Response

# `make faults` sets these: which faults the tests meet, and whether they make many more rounds.
SEED = os.environ.get("DRIFTFOLD_FAULT_SEED", "1")
IS_LONG = os.environ.get("DRIFTFOLD_FAULT_RUN") == "long"
TIMEOUT_SECONDS = 2
OUR_TOKEN = "faulttoken"
ERRORS = {
    "throttle": ("ThrottlingException", 400),
    "500": ("InternalFailure", 500),
    "503": ("ServiceUnavailable", 503),
    "expired": ("ExpiredTokenException", 403),
    "409": ("ConditionalRequestConflict", 409),
    "412": ("PreconditionFailed", 412),
    "404": ("NoSuchKey", 404),
}
# These come after the call has taken effect.
DAMAGES: dict[str, Callable[[Response], Response]] = {
    "cut off": lambda it: Response(it.status, it.body[: len(it.body) // 2], _with_length(it, len(it.body) + 1)),
    "half": lambda it: _with_body(it, it.body[: len(it.body) // 2]),
    "half, at a tag": lambda it: _with_body(it, it.body[: it.body.rfind(b"<", 0, len(it.body) * 2 // 3 + 1)]),
    "empty": lambda it: _with_body(it, b""),
    "garbage": lambda it: _with_body(it, b"\xff<html>Bad gateway"),
}
OF_ANY_CALL = ["throttle", "500", "503", "expired", "reset", "reset after", "stall", *DAMAGES]
OF_A_LISTING = ["empty page", "same token"]
OF_A_CONDITIONAL_WRITE = ["409", "412", "404"]
# Half of such a text, sent with that length, is an answer that AWS could have given.
BARE_PAYLOADS = ("appsync:GetIntrospectionSchema", "cloudfront:GetFunction")
# Tried to the end, these would take most of a run's time.
NEVER_LASTING = ("throttle", "stall", "empty page", *OF_A_CONDITIONAL_WRITE)


class Chaos:
    """Calm until it is told otherwise. A fault hits once, or lasts for its operation until the next `begin`."""

    def __init__(self, sandbox: Sandbox, endpoint: str, seed: str) -> None:
        self._sandbox, self._seed, self._lock = sandbox, seed, threading.Lock()
        self.variables = {"AWS_ENDPOINT_URL": endpoint, "DRIFTFOLD_TIMEOUT_SECONDS": str(TIMEOUT_SECONDS)}
        self.hits: Counter[tuple[str, str]] = Counter()
        """By service and fault."""
        self.done: list[Call] = []
        """The calls that reached the sandbox."""
        self._rounds = 0
        self.begin(0)

    def begin(self, share: float, kill: tuple[int, Callable[[], None]] | None = None) -> None:
        """`kill` is called at that moment: 0 is before the first call takes effect, 1 is after, and so on."""
        self._share, self._kill, self._rounds = share, kill, self._rounds + 1
        self._seen: Counter[str] = Counter()
        self._lasting: dict[str, str] = {}
        self.struck: list[str] = []
        """What has happened since."""

    def answer(self, request: Request) -> Response:
        call = Call.of(request)
        moment, fault = self._choose(call)
        self._maybe_kill(moment)
        if fault in ERRORS:
            return error_response(call, ServiceError(ERRORS[fault][0], "injected by the sandbox", ERRORS[fault][1]))
        if fault in OF_A_LISTING:
            return _empty_page(call)
        if fault in ("reset", "stall"):
            time.sleep((fault == "stall") * (TIMEOUT_SECONDS + 0.5))
            raise ConnectionResetError
        response = self._sandbox.answer(_without_our_token(request))
        self.done.append(call)
        self._maybe_kill(moment + 1)
        if fault == "reset after":
            raise ConnectionResetError
        return DAMAGES[fault](response) if fault in DAMAGES else response

    def _choose(self, call: Call) -> tuple[int, str]:
        """By the seed, the round and which call of its operation it is, so that the order of arrival matters little."""
        name = f"{call.service}:{call.operation}"
        with self._lock:
            moment = 2 * self._seen.total()
            self._seen[name] += 1
            chance = random.Random(f"{self._seed} {self._rounds} {name} {self._seen[name]}")
            fault = self._lasting.get(name, "")
            if not fault and chance.random() < self._share:
                fault = chance.choice(_possible(call))
                if fault == "same token" or (fault not in NEVER_LASTING and chance.random() < 0.5):
                    self._lasting[name] = fault
            if fault:
                self.hits[call.service, fault] += 1
                self.struck.append(f"{name} {fault}")
        return moment, fault

    def _maybe_kill(self, moment: int) -> None:
        if self._kill and self._kill[0] == moment:
            self.struck.append("kill")
            self.hits["", "kill"] += 1
            self._kill[1]()
            raise ConnectionResetError


@contextmanager
def start_chaos(sandbox: Sandbox, seed: str) -> Iterator[Chaos]:
    with Server() as server:
        chaos = Chaos(sandbox, server.endpoint, seed)
        with server.serving(chaos.answer):
            yield chaos


def _possible(call: Call) -> list[str]:
    if call.service == "s3" and {"if-match", "if-none-match"} & call.request.headers.keys():
        return OF_ANY_CALL + 2 * OF_A_CONDITIONAL_WRITE
    if not call.service:  # A download, of which only the length can be known to be wrong.
        return ["500", "503", "reset", "stall", "cut off"]
    if f"{call.service}:{call.operation}" in BARE_PAYLOADS:
        return [fault for fault in OF_ANY_CALL if not fault.startswith("half")]
    return OF_ANY_CALL + (2 * OF_A_LISTING if _is_a_plain_listing(call) else [])


def _is_a_plain_listing(call: Call) -> bool:
    """A call that asks for one thing by its name has no second page on AWS either."""
    try:
        paging = Paging.of(Operation(call.service, call.operation))
    except (SandboxError, KeyError):
        return False
    is_named = call.operation == "DescribeStacks" and "StackName" in call.parameters
    return len(paging.inputs) == 1 and not is_named and call.protocol != "cbor"


def _empty_page(call: Call) -> Response:
    operation = Operation(call.service, call.operation)
    page = json.dumps(Paging.of(operation).page([{}, {}], {})).replace(TOKEN.format(1), OUR_TOKEN)
    count = {"KeyCount": 0} if "KeyCount" in operation.output["members"] else {}
    return output_response(operation, call.protocol, json.loads(page) | count)


def _without_our_token(request: Request) -> Request:
    def cleaned(text: str) -> str:
        if text.startswith("{"):
            return json.dumps({key: value for key, value in json.loads(text).items() if value != OUR_TOKEN})
        return re.sub(rf"&[\w-]+={OUR_TOKEN}|[\w-]+={OUR_TOKEN}&?", "", text)

    body = cleaned(request.body.decode()).encode() if OUR_TOKEN.encode() in request.body else request.body
    return replace(request, target=cleaned(request.target), body=body)


def _with_length(response: Response, length: int) -> dict[str, str]:
    return {name.lower(): value for name, value in response.headers.items()} | {"content-length": str(length)}


def _with_body(response: Response, body: bytes) -> Response:
    return Response(response.status, body, _with_length(response, len(body)))
