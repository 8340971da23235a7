"""A stand-in for PagerDuty's Events API v2, with its documented limits."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sandbox.server import Server
from sandbox.wire import Request, Response

MAX_EVENT_BYTES = 512_000
MAX_SUMMARY = 1024
MAX_DEDUP_KEY = 255
SEVERITIES = ("critical", "error", "warning", "info")


@dataclass
class Incident:
    dedup_key: str
    payload: dict[str, Any]
    is_open: bool = True


class PagerDuty:
    def __init__(self, endpoint: str) -> None:
        self.url = f"{endpoint}/v2/enqueue"
        self.key = uuid.uuid4().hex
        self.incidents: list[Incident] = []
        """Each has paged someone."""
        self.is_down = False

    def answer(self, request: Request) -> Response:
        event = json.loads(request.body)
        if self.is_down:
            return Response(503)
        if len(request.body) > MAX_EVENT_BYTES or not self._is_valid(event):
            return Response.json({"status": "invalid event"}, 400)
        known = next((it for it in self.incidents if it.is_open and it.dedup_key == event["dedup_key"]), None)
        if known and event["event_action"] == "resolve":
            known.is_open = False
        elif not known and event["event_action"] == "trigger":
            self.incidents.append(Incident(event["dedup_key"], event["payload"]))
        return Response.json({"status": "success", "dedup_key": event["dedup_key"]}, 202)

    def _is_valid(self, event: dict[str, Any]) -> bool:
        payload = event.get("payload", {})
        is_whole = payload.get("source") and payload.get("severity") in SEVERITIES
        is_trigger = event["event_action"] == "trigger" and is_whole and 0 < len(payload["summary"]) <= MAX_SUMMARY
        is_addressed = event["routing_key"] == self.key and len(event["dedup_key"]) <= MAX_DEDUP_KEY
        return is_addressed and bool(is_trigger or event["event_action"] == "resolve")


@contextmanager
def start_pagerduty() -> Iterator[PagerDuty]:
    with Server() as server:
        pagerduty = PagerDuty(server.endpoint)
        with server.serving(pagerduty.answer):
            yield pagerduty
