"""An endpoint that allows so many calls a second, of all services together, and throttles the rest."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from sandbox.assembly import Sandbox
from sandbox.calls import Call
from sandbox.envelopes import error_response
from sandbox.errors import ServiceError
from sandbox.server import Server
from sandbox.wire import Request, Response


class Quota:
    """A bucket that holds a second's tokens."""

    def __init__(self, per_second: int, latency: float = 0) -> None:
        self._per_second, self._latency, self._lock = per_second, latency, threading.Lock()
        self._tokens, self._filled_at = float(per_second), time.monotonic()
        self.calls = self.throttled = 0
        self.endpoint = ""

    @contextmanager
    def before(self, sandbox: Sandbox) -> Iterator[Self]:
        def answer(request: Request) -> Response:
            is_allowed = self._take()
            time.sleep(self._latency)
            refusal = ServiceError("ThrottlingException", "Rate exceeded")
            return sandbox.answer(request) if is_allowed else error_response(Call.of(request), refusal)

        with Server() as server, server.serving(answer):
            self.endpoint = server.endpoint
            yield self

    def _take(self) -> bool:
        with self._lock:
            now = time.monotonic()
            self._tokens = min(self._per_second, self._tokens + (now - self._filled_at) * self._per_second)
            is_allowed, self._filled_at = self._tokens >= 1, now
            self._tokens -= is_allowed
            self.calls += 1
            self.throttled += not is_allowed
            return is_allowed
