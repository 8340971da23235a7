"""Runs a deployed function's binary as our own child, so that it can be measured, or killed at a chosen call."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import time
import uuid
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from sandbox.artifacts import REPOSITORY, lambda_dir
from sandbox.errors import SandboxError
from sandbox.functions import Function, Invocation
from sandbox.server import Server
from sandbox.wire import Request, Response

_UNZIPPING = threading.Lock()
KILLED = Invocation("killed", failed=True)


class LocalFunction:
    """The process starts with the first invocation, and again after a kill."""

    def __init__(self, binary: Path, environment: Mapping[str, str]) -> None:
        self._binary, self._environment = binary, environment
        self._process: subprocess.Popen[bytes] | None = None
        self._events: queue.Queue[Response] = queue.Queue()
        self._answers: queue.Queue[Invocation] = queue.Queue()
        self._polled = threading.Event()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115

    def start(self) -> float:
        """Returns the seconds until its first poll."""
        self._events, self._answers, self._polled = queue.Queue(), queue.Queue(), threading.Event()
        started = time.perf_counter()
        self._process = subprocess.Popen([self._binary], env=self._environment, stdout=self.log, stderr=self.log)
        if not self._polled.wait(60):
            raise SandboxError(f"the function did not start:\n{self.last_lines()}")
        return time.perf_counter() - started

    def invoke(self, event: object, timeout: float = 120) -> Invocation:
        if self._process is None:
            self.start()
        deadline = str(int((time.time() + timeout) * 1000))
        headers = {"lambda-runtime-aws-request-id": str(uuid.uuid4()), "lambda-runtime-deadline-ms": deadline}
        answers = self._answers
        self._events.put(Response.json(event, headers=headers))
        try:
            return answers.get(timeout=timeout)
        except queue.Empty:
            raise SandboxError(f"the function hangs, or has crashed:\n{self.last_lines()}") from None

    def deliver(self, bodies: Mapping[str, str], timeout: float = 120) -> bool:
        """Hands it one batch of messages, by their ids. Returns whether it dealt with them all."""
        (record,) = json.loads((REPOSITORY / "events/check-request.json").read_text())["Records"]
        records = [record | {"messageId": name, "body": body} for name, body in bodies.items()]
        invocation = self.invoke({"Records": records}, timeout)
        return not (invocation.failed or invocation.answer["batchItemFailures"])

    def kill(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            self._events.put(Response(500))
            self._answers.put(KILLED)

    def usage(self) -> tuple[float, float]:
        """Its CPU seconds and its peak MiB, so far."""
        folder = Path(f"/proc/{self._process.pid if self._process else 0}")
        ticks = sum(map(int, (folder / "stat").read_text().split()[13:15]))
        peak = next(line for line in (folder / "status").read_text().splitlines() if line.startswith("VmHWM"))
        return ticks / os.sysconf("SC_CLK_TCK"), int(peak.split()[1]) / 1024

    def last_lines(self) -> str:
        size = os.fstat(self.log.fileno()).st_size
        return os.pread(self.log.fileno(), 4000, max(0, size - 4000)).decode(errors="replace")

    def answer(self, request: Request) -> Response:
        """Lambda's runtime API."""
        if request.target.endswith("/next"):
            events = self._events
            self._polled.set()
            return events.get()
        self._answers.put(Invocation(json.loads(request.body), failed=request.target.endswith("/error")))
        return Response(202)


@cache
def _unzipped(name: str, folder: Path) -> Path:
    with zipfile.ZipFile(lambda_dir() / name / "bootstrap.zip") as archive:
        binary = Path(archive.extract("bootstrap", folder / name))
    binary.chmod(0o755)
    return binary


@contextmanager
def run_locally(name: str, deployed: Function, environment: Mapping[str, str]) -> Iterator[LocalFunction]:
    """With the settings that it was deployed with. Those in `environment` come first."""
    settings = deployed.aws.lambda_.get_function_configuration(FunctionName=deployed.name)["Environment"]["Variables"]
    with _UNZIPPING:
        binary = _unzipped(name, Path(environment["HOME"]))
    with Server() as server:
        runtime = {
            "AWS_LAMBDA_RUNTIME_API": server.endpoint.removeprefix("http://"),
            "AWS_LAMBDA_FUNCTION_NAME": deployed.name,
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "128",
            "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
        }
        function = LocalFunction(binary, {**settings, **environment, **runtime})
        with server.serving(function.answer), function.log:
            try:
                yield function
            finally:
                function.kill()
