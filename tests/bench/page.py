"""How fast a page of 10,000 findings and 20,000 Terraform resources is made, opens and filters."""

import json
import statistics
import time
from pathlib import Path

from playwright.sync_api import Page

from demo.estate import OTHERS, POLICY, TAG, Store
from sandbox import ACCOUNT, REGION, Sandbox, SandboxError, start_sandbox
from sandbox.browser import start_browser, visit
from sandbox.cli import Cli
from sandbox.terraform.states import Queues, state_of

STACKS, FINDINGS_IN_EACH, RESOURCES, RUNS = 1000, 10, 20_000, 5
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def run() -> None:
    with start_sandbox() as sandbox, start_browser() as browser:
        cli = Cli(sandbox.environment(), sandbox.home)
        _add_findings(Store(cli.directory / ".driftfold"))
        _add_resources(sandbox, cli)
        started = time.monotonic()
        _succeed(cli, "report", "-o", "large.html")
        file = cli.directory / "large.html"
        print(f"make the page: {time.monotonic() - started:.1f} s, {file.stat().st_size / 1e6:.0f} MB")
        for section, search, tally, whole in [
            ("findings", "finding-search", "#finding-tally", f"{STACKS * FINDINGS_IN_EACH:,} findings"),
            ("terraform", "resource-search", "#resource-tally", f"{RESOURCES:,} resources"),
        ]:
            opening, typing = [], []
            for _ in range(RUNS):
                with visit(browser, file, section) as made:
                    opening.append(made.page.evaluate(PAINTED))
                    if whole not in made.page.locator(tally).inner_text() or made.complaints:
                        raise SandboxError(f"the page does not show {whole}: {made.complaints}")
                    typing.append(max(_typed(made.page, search, "queue 17"[:end]) for end in range(1, 9)))
            opens, filters = statistics.median(opening), statistics.median(typing)
            print(f"{whole}: opens in {opens:.0f} ms, and the slowest keystroke is painted in {filters:.0f} ms")


def _typed(page: Page, field: str, text: str) -> float:
    script = f"""async ([field, text]) => {{
        const started = performance.now();
        Object.assign(document.getElementById(field), {{value: text}}).dispatchEvent(new Event("input"));
        return await {PAINTED} - started;
    }}"""
    return float(page.evaluate(script, [field, text]))


def _succeed(cli: Cli, *arguments: str) -> None:
    if (result := cli.run(*arguments)).returncode != 0:
        raise SandboxError(result.stderr)


def _add_findings(store: Store) -> None:
    for number in range(STACKS):
        own = [OTHERS[0] | {"path": f"Setting{number}x{index}"} for index in range(FINDINGS_IN_EACH - len(OTHERS) - 2)]
        store.add_stack(f"app-{number}", f"{number % 80:012}", REGION, POLICY, TAG, *OTHERS, *own, age=number + 1)


def _add_resources(sandbox: Sandbox, cli: Cli) -> None:
    """One real queue's stored read, under many names. Half are in the state, and one in ten of those has drifted."""
    queues, names = Queues(sandbox.backstage), [f"queue-{number}" for number in range(RESOURCES)]
    stated = json.dumps(queues.make("pattern")[1])
    managed = [json.loads(stated.replace("pattern", name)) for name in names[::2]]
    for attributes in managed[::10]:
        attributes["delay_seconds"] = 5
    (cli.directory / "state.json").write_text(json.dumps(state_of(*(("aws_sqs_queue", it) for it in managed))))
    _succeed(cli, "terraform", "status", "--type", "aws_sqs_queue")
    path = Path(cli.directory, f".driftfold/inventory/{ACCOUNT}.{REGION}.json")
    inventory = json.loads(path.read_text())
    holding = inventory["holdings"]["AWS::SQS::Queue"]
    one = json.dumps(holding["items"])
    holding["items"] = {key: item for name in names for key, item in json.loads(one.replace("pattern", name)).items()}
    path.write_text(json.dumps(inventory))
    _succeed(cli, "terraform", "upload", "state.json", "--label", "large")
