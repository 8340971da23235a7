"""`triage` and `audit` on 1,000 and on 10,000 stacks in 200 accounts, each with two findings and a history."""

import json
import tempfile
from pathlib import Path

from bench.measure import measure
from demo.estate import POLICY, TAG, Store
from sandbox import REGION, SandboxError
from sandbox.cli import Cli
from sandbox.environment import clean_environment


def run() -> None:
    for size in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            cli, store = Cli(clean_environment("http://127.0.0.1:9", folder), folder), Store(folder / ".driftfold")
            for number in range(size):
                store.add_stack(f"app-{number}", f"{number % 200:012}", REGION, POLICY, TAG, age=number % 600 + 1)
            triage = measure(cli, "triage", "--json")
            audit = measure(cli, "audit", "--from", "90d", "--to", "0s", "-o", "audit.html")
            if sum(row["count"] for row in json.loads(triage.stdout)) != 2 * size or audit.exit_code != 0:
                raise SandboxError(f"the result is wrong: {triage.stderr}{audit.stderr}")
            megabytes = (folder / "audit.html").stat().st_size / 1e6
            print(f"{size} stacks: triage {triage}; audit {audit}, {megabytes:.0f} MB", flush=True)
