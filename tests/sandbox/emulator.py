"""Runs ministack, and forwards requests to it."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path

from sandbox.environment import ACCOUNT, HOST, clean_environment
from sandbox.errors import SandboxError
from sandbox.waiting import wait_until
from sandbox.wire import Request, Response

# A synchronous invocation may last as long as Lambda allows.
FORWARD_TIMEOUT_SECONDS = 900


@dataclass(frozen=True)
class Emulator:
    port: int
    log: Path
    """ministack's output, which includes that of the functions."""
    enforces_iam: bool
    _idle: list[HTTPConnection] = field(default_factory=list, init=False, repr=False)

    @property
    def endpoint(self) -> str:
        return f"http://{HOST}:{self.port}"

    def forward(self, request: Request) -> Response:
        headers = {**request.headers, "content-length": str(len(request.body))}
        if self.enforces_iam:  # AWS is reached over TLS, which a policy may require.
            headers["x-forwarded-proto"] = "https"
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = HTTPConnection(HOST, self.port, timeout=FORWARD_TIMEOUT_SECONDS)
        connection.request(request.method, request.target, request.body, headers)
        reply = connection.getresponse()
        response = Response(reply.status, reply.read(), dict(reply.getheaders()))
        # The server hangs up after a failure of its own.
        if response.status < 500:
            self._idle.append(connection)
        return response

    def disconnect(self) -> None:
        while self._idle:
            self._idle.pop().close()


@contextmanager
def run_emulator(home: Path, front: str, *, enforce_iam: bool) -> Iterator[Emulator]:
    """`front` is the endpoint that functions call: they inherit ministack's environment."""
    emulator = Emulator(_free_port(), home / "ministack.log", enforce_iam)
    environment = clean_environment(front, home) | {
        "AUTH": str(enforce_iam),
        "BIND_HOST": HOST,
        "GATEWAY_PORT": str(emulator.port),
        "MINISTACK_HOST": HOST,
        "MINISTACK_ACCOUNT_ID": ACCOUNT,
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "DOCKER_HOST": f"unix://{home}/no-docker.sock",
        "PYTHONUNBUFFERED": "1",
        # So that tests see every line that a function can be made to log.
        "AWS_LAMBDA_LOG_LEVEL": "TRACE",
    }
    with emulator.log.open("wb") as log:
        # In a process group of its own, with the functions that it starts, so that one signal ends them all.
        process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("launch_ministack.py")],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        wait_until(lambda: _is_ready(emulator, process), "ministack to start")
        yield emulator
    finally:
        emulator.disconnect()
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def _is_ready(emulator: Emulator, process: subprocess.Popen[bytes]) -> bool:
    if process.poll() is not None:
        raise SandboxError(f"ministack exited with {process.returncode}:\n{emulator.log.read_text()}")
    try:
        return emulator.forward(Request("GET", "/_ministack/health", {})).status == 200
    except ConnectionError:
        return False
