"""Headless Chromium, and a page whose errors and requests are noted."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, ConsoleMessage, Page, Request, sync_playwright

from sandbox.errors import SandboxError


@contextmanager
def start_browser() -> Iterator[Browser]:
    names = [os.environ.get("DRIFTFOLD_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        raise SandboxError("Chromium is not on the path; install it, or set DRIFTFOLD_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@dataclass
class Visit:
    page: Page
    complaints: list[str] = field(default_factory=list)
    """Whatever reached the console, was thrown, asked for attention, or was requested beside the page itself."""


@contextmanager
def visit(browser: Browser, file: Path, section: str = "", **options: Any) -> Iterator[Visit]:  # noqa: ANN401
    """`options` are those of a browser context, such as `color_scheme`."""
    usual: dict[str, Any] = {
        "viewport": {"width": 1280, "height": 900},
        "permissions": ["clipboard-read", "clipboard-write"],
    }
    with browser.new_context(offline=True, **usual | options) as context:
        made = Visit(context.new_page())

        def note(event: object) -> None:
            if not (isinstance(event, Request) and event.url == file.as_uri()):
                made.complaints.append(event.text if isinstance(event, ConsoleMessage) else str(event))

        made.page.on("console", note)
        made.page.on("pageerror", note)
        made.page.on("request", note)
        made.page.on("dialog", note)
        made.page.set_default_timeout(15_000)
        made.page.goto(f"{file.as_uri()}#{section}")
        yield made
