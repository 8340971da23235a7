"""Makes the README's picture of the page, from a made-up estate: `python -m demo.screenshot`."""

from demo.estate import Store
from sandbox import SandboxError, start_sandbox
from sandbox.artifacts import REPOSITORY
from sandbox.browser import start_browser, visit
from sandbox.cli import Cli

if __name__ == "__main__":
    with start_sandbox() as sandbox, start_browser() as browser:
        Store(sandbox.home / ".driftfold").add_showcase()
        if (result := Cli(sandbox.environment(), sandbox.home).run("report", "-o", "estate.html")).returncode != 0:
            raise SandboxError(result.stderr)
        with visit(browser, sandbox.home / "estate.html", viewport={"width": 1280, "height": 850}) as made:
            made.page.screenshot(path=REPOSITORY / "docs/report.png")
