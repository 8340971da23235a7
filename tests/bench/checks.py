"""One stack of 500 resources, against the baseline's settings and against a quota."""

import json

from bench.measure import Measured, measure
from bench.stacks import LATENCY, MIXED, PLAIN, add_stack, answer_for_children
from sandbox import Fault, SandboxError, start_sandbox
from sandbox.cli import Cli
from sandbox.quota import Quota

BASELINE = ("--concurrency=6", "--serial-children")
RUNS = 5


def _check(cli: Cli, stack: str, *options: str) -> Measured:
    run = measure(cli, "check", stack, "--json", "--strict", "--fail", *options)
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
