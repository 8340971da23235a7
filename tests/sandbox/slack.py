"""A stand-in for Slack's webhooks, which refuses what Slack documents that it refuses."""

import html
import json
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sandbox.server import Server
from sandbox.wire import Request, Response

MOST_BLOCKS = 50
MOST_PARTS = 10
# Slack documents no such limit. Its users report that it refuses a little more than this.
MAX_TOTAL_TEXT = 11_000
LONGEST = {"header": 150, "section": 3000, "context": 3000, "fields": 2000}


@dataclass(frozen=True)
class Post:
    channel: str
    payload: dict[str, Any]
    status: int
    at: float
    """On the monotonic clock."""

    @property
    def title(self) -> str:
        return str(self.payload["blocks"][0]["text"]["text"])

    @property
    def text(self) -> str:
        """As a reader sees it, with its markup."""
        return html.unescape("\n".join(text for block in self.payload["blocks"] for _, text in _texts(block)))


class Slack:
    def __init__(self, endpoint: str) -> None:
        self._endpoint = endpoint
        self._lock = threading.Lock()
        self.token = uuid.uuid4().hex
        """The secret part of every URL."""
        self.tries: list[Post] = []
        self.next_answers: list[Response] = []
        """Given in turn, before any post is accepted."""

    def url(self, channel: str) -> str:
        return f"{self._endpoint}/services/{channel}/{self.token}"

    def take(self) -> list[Post]:
        """What has been accepted since the last call."""
        with self._lock:
            tries, self.tries = self.tries, []
        return [post for post in tries if post.status == 200]

    def answer(self, request: Request) -> Response:
        _, _, channel, token = request.target.split("/")
        payload = json.loads(request.body)
        with self._lock:
            if token != self.token or request.method != "POST":
                response = Response(404, b"no_service")
            elif request.headers.get("content-type") != "application/json" or not _is_valid(payload):
                response = Response(400, b"invalid_payload")
            else:
                response = self.next_answers.pop(0) if self.next_answers else Response(200, b"ok")
            self.tries.append(Post(channel, payload, response.status, time.monotonic()))
        return response


def rate_limited(seconds: int) -> Response:
    return Response(429, b"rate_limited", {"Retry-After": str(seconds)})


def _texts(block: dict[str, Any]) -> list[tuple[str, str]]:
    """Each with the name of its limit."""
    own = [block["text"]] if "text" in block else block["elements"]
    return [(block["type"], it["text"]) for it in own] + [("fields", it["text"]) for it in block.get("fields", [])]


def _is_valid(payload: dict[str, Any]) -> bool:
    blocks = payload["blocks"]
    return (
        len(blocks) <= MOST_BLOCKS
        and all(len(block.get(parts, [])) <= MOST_PARTS for block in blocks for parts in ("fields", "elements"))
        and sum(len(text) for block in blocks for _, text in _texts(block)) <= MAX_TOTAL_TEXT
        and all(0 < len(text) <= LONGEST[kind] for block in blocks for kind, text in _texts(block))
    )


@contextmanager
def start_slack() -> Iterator[Slack]:
    with Server() as server:
        slack = Slack(server.endpoint)
        with server.serving(slack.answer):
            yield slack
