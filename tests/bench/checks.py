"""One stack of 500 resources, against the baseline's settings and against a quota."""

import json
import statistics
from pathlib import Path

from bench.measure import Measured, measure
from bench.stacks import LATENCY, MIXED, PLAIN, add_stack, answer_for_children
from sandbox import Fault, SandboxError, start_sandbox
from sandbox.artifacts import REPOSITORY
from sandbox.cli import Cli
from sandbox.quota import Quota

BASELINE = ("--concurrency=6", "--serial-children")
RUNS = 5
RELEASED = REPOSITORY / "build/released/build/bin/driftfold"


def _check(cli: Cli, stack: str, *options: str, binary: Path | None = None) -> Measured:
    run = measure(cli, "check", stack, "--json", "--strict", "--fail", *options, binary=binary)
    if run.exit_code != 0 or len(json.loads(run.stdout)) != 1:
        raise SandboxError(f"the check was not clean and whole:\n{run.stderr}")
    return run


def speed() -> None:
    with start_sandbox() as sandbox, sandbox.faults.inject(Fault(delay=LATENCY)):
        cli = Cli(sandbox.environment(), sandbox.home)
        answer_for_children(sandbox)
        for name, types in (("plain", PLAIN), ("mixed", MIXED)):
            add_stack(sandbox, name, 500, types)
            runs = sorted((_check(cli, name) for _ in range(RUNS)), key=lambda run: run.seconds)
            ours, calls = runs[RUNS // 2], len(sandbox.calls.find()) // RUNS
            sandbox.calls.clear()
            baseline = _check(cli, name, *BASELINE)
            print(f"{name}: {ours}, {calls} calls; baseline {baseline}, {len(sandbox.calls.find())} calls;", end=" ")
            print(f"{baseline.seconds / ours.seconds:.1f} times as fast", flush=True)
            sandbox.calls.clear()


def against_release() -> None:
    """The two binaries take turns."""
    with start_sandbox() as sandbox, sandbox.faults.inject(Fault(delay=LATENCY)):
        cli = Cli(sandbox.environment(), sandbox.home)
        add_stack(sandbox, "plain", 500, PLAIN)
        runs = [(_check(cli, "plain", binary=RELEASED), _check(cli, "plain")) for _ in range(RUNS)]
        for figure in ("seconds", "cpu_seconds"):
            then, now = (statistics.median(getattr(run, figure) for run in side) for side in zip(*runs, strict=True))
            print(f"{figure}: {then:.3f} released, {now:.3f} now, a ratio of {then / now:.2f}", flush=True)


def throttling() -> None:
    with start_sandbox() as sandbox:
        answer_for_children(sandbox)
        for name, types in (("plain", PLAIN), ("mixed", MIXED)):
            add_stack(sandbox, name, 500, types)
            with Quota(10, LATENCY).before(sandbox) as quota:
                run = _check(
                    Cli(sandbox.environment(), sandbox.home).with_variables(AWS_ENDPOINT_URL=quota.endpoint), name
                )
            share = quota.throttled / quota.calls
            print(
                f"{name}: {run.seconds:.0f} s, no gap, {quota.throttled} of {quota.calls} throttled ({share:.1%})",
                flush=True,
            )
