"""A stand-in for Slack's webhooks and Web API, which refuses what Slack's documentation or its SDK does not allow."""

import html
import json
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block
from slack_sdk.models.views import View
from slack_sdk.signature import SignatureVerifier

from sandbox.server import Server
from sandbox.wire import Request, Response

MAX_BLOCKS = 50
MAX_PARTS = 10
# Slack documents no such limit. Its users report that it refuses a little more than this.
MAX_TOTAL_TEXT = 11_000
LONGEST = {"header": 150, "section": 3000, "context": 3000, "fields": 2000, "actions": 75, "input": 2000}
MAX_BUTTON_VALUE = 2000
MAX_DIALOG_TITLE = 24
MAX_METADATA = 3000

Json = dict[str, Any]


@dataclass(frozen=True)
class Post:
    channel: str
    payload: Json
    status: int
    at: float
    """On the monotonic clock."""
    ts: str = ""
    """Slack's id for a message that an app posted."""

    @property
    def title(self) -> str:
        return str(self.payload["blocks"][0]["text"]["text"])

    @property
    def text(self) -> str:
        """As a reader sees it, with its markup."""
        return html.unescape("\n".join(text for block in self.payload["blocks"] for _, text in _texts(block)))

    @property
    def buttons(self) -> dict[str, Json]:
        """Those of its first finding, by label."""
        first: list[Json] = next(
            (block["elements"] for block in self.payload["blocks"] if block["type"] == "actions"), []
        )
        return {button["text"]["text"]: button for button in first}


class Slack:
    def __init__(self, endpoint: str) -> None:
        self._endpoint = endpoint
        self._lock = threading.Lock()
        self.token = uuid.uuid4().hex
        """The secret part of every URL, and the app's token."""
        self.signing_secret = uuid.uuid4().hex
        self.tries: list[Post] = []
        self.next_answers: list[Response] = []
        """Given in turn, before any post is accepted."""
        self.messages: dict[str, Post] = {}
        """The app's, as they read now, by `ts`."""
        self.dialogs: list[Json] = []

    def url(self, channel: str) -> str:
        return f"{self._endpoint}/services/{channel}/{self.token}"

    def app_keys(self) -> dict[str, str]:
        return {"botToken": self.token, "signingSecret": self.signing_secret, "apiUrl": f"{self._endpoint}/api"}

    def take(self) -> list[Post]:
        """What has been accepted since the last call."""
        with self._lock:
            tries, self.tries = self.tries, []
        return [post for post in tries if post.status == 200]

    def request(self, payload: Json, *, age: int = 0, secret: str | None = None) -> Json:
        """The event that a function URL makes of Slack's request."""
        body, timestamp = urlencode({"payload": json.dumps(payload)}), str(int(time.time()) - age)
        signature = SignatureVerifier(secret or self.signing_secret).generate_signature(timestamp=timestamp, body=body)
        headers = {"x-slack-request-timestamp": timestamp, "x-slack-signature": signature}
        return {"version": "2.0", "headers": headers, "body": body, "isBase64Encoded": False}

    def answer(self, request: Request) -> Response:
        with self._lock:
            if request.target.startswith("/api/"):
                return Response.json(self._call(request.target.removeprefix("/api/"), request))
            return self._hook(request)

    def _hook(self, request: Request) -> Response:
        _, _, channel, token = request.target.split("/")
        payload = json.loads(request.body)
        if token != self.token or request.method != "POST":
            response = Response(404, b"no_service")
        elif not _is_json(request) or not _is_valid(payload):
            response = Response(400, b"invalid_payload")
        else:
            response = self.next_answers.pop(0) if self.next_answers else Response(200, b"ok")
        self.tries.append(Post(channel, payload, response.status, time.monotonic()))
        return response

    def _call(self, method: str, request: Request) -> Json:
        """The Web API tells of an error with HTTP 200."""
        payload = json.loads(request.body)
        if request.headers.get("authorization") != f"Bearer {self.token}" or not _is_json(request):
            return {"ok": False, "error": "not_authed"}
        if not _is_valid(payload.get("view", payload)):
            return {"ok": False, "error": "invalid_blocks"}
        if method == "views.open":
            self.dialogs.append(payload["view"])
            return {"ok": True}
        is_update = method == "chat.update"
        if is_update and payload["ts"] not in self.messages:
            return {"ok": False, "error": "message_not_found"}
        ts = payload["ts"] if is_update else f"{time.time():.6f}"
        self.messages[ts] = Post(payload["channel"], payload, 200, time.monotonic(), ts)
        if not is_update:
            self.tries.append(self.messages[ts])
        return {"ok": True, "channel": payload["channel"], "ts": ts}


def rate_limited(seconds: int) -> Response:
    return Response(429, b"rate_limited", {"Retry-After": str(seconds)})


def press(button: Json, user: Json) -> Json:
    return {"type": "block_actions", "user": user, "trigger_id": uuid.uuid4().hex, "actions": [button]}


def submission(dialog: Json, text: str, user: Json) -> Json:
    (field,) = (block for block in dialog["blocks"] if block["type"] == "input")
    values = {field["block_id"]: {field["element"]["action_id"]: {"type": "plain_text_input", "value": text}}}
    return {"type": "view_submission", "user": user, "view": dialog | {"state": {"values": values}}}


def _is_json(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("application/json")


def _texts(block: Json) -> list[tuple[str, str]]:
    """Each with the name of its limit."""
    own = [block[name] for name in ("text", "label") if name in block] or block["elements"]
    own = [it["text"] if it["type"] == "button" else it for it in own]
    return [(block["type"], it["text"]) for it in own] + [("fields", it["text"]) for it in block.get("fields", [])]


def _passes_slacks_sdk(payload: Json) -> bool:
    try:
        blocks = Block.parse_all(payload["blocks"])
        parts = [View(**payload), *blocks] if payload.get("type") == "modal" else blocks
        # It gives None for a kind of block that it does not know, and validates the others as it writes them.
        return all(part is not None and part.to_dict() for part in parts)
    except SlackObjectFormationError:
        return False


def _is_valid(payload: Json) -> bool:
    blocks = payload["blocks"]
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    return (
        _passes_slacks_sdk(payload)
        and len(blocks) <= MAX_BLOCKS
        and len(ids) == len(set(ids))
        and all(len(block.get(parts, [])) <= MAX_PARTS for block in blocks for parts in ("fields", "elements"))
        and all(len(it.get("value", "")) <= MAX_BUTTON_VALUE for block in blocks for it in block.get("elements", []))
        and sum(len(text) for block in blocks for _, text in _texts(block)) <= MAX_TOTAL_TEXT
        and all(0 < len(text) <= LONGEST[kind] for block in blocks for kind, text in _texts(block))
        and len(payload.get("title", {}).get("text", "")) <= MAX_DIALOG_TITLE
        and len(payload.get("private_metadata", "")) <= MAX_METADATA
    )


@contextmanager
def start_slack() -> Iterator[Slack]:
    with Server() as server:
        slack = Slack(server.endpoint)
        with server.serving(slack.answer):
            yield slack
