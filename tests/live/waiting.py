"""Waits for AWS, which takes minutes to deploy and to index a call in CloudTrail."""

import time
from collections.abc import Callable

MAX_WAIT_SECONDS = 20 * 60
MAX_PAUSE_SECONDS = 20


class TrialError(Exception):
    """Something was not as expected."""


def wait_for(what: str, has_happened: Callable[[], object]) -> None:
    deadline, pause = time.monotonic() + MAX_WAIT_SECONDS, 0.2
    while not has_happened():
        if time.monotonic() > deadline:
            raise TrialError(f"waited {MAX_WAIT_SECONDS // 60} minutes for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, MAX_PAUSE_SECONDS)
