"""The deployed functions: their start, their size, and what one check takes."""

import json
import statistics
import time
from collections import Counter
from datetime import UTC, datetime

from bench.measure import measure
from bench.stacks import LATENCY, MIXED, add_stack, answer_for_children
from sandbox import CannedStack, Fault, SandboxError, start_sandbox
from sandbox.artifacts import REPOSITORY, lambda_dir
from sandbox.cli import Cli
from sandbox.deployment import Deployment
from sandbox.functions import Function
from sandbox.runtime import LocalFunction, run_locally

RUNS = 21
SNAPSHOT = REPOSITORY / "tests/formats/1/snapshot.json"
LOGICAL_IDS = {"incidents": "SecurityHub"}
# As the template has it.
BUDGET = {"DRIFTFOLD_CALLS_PER_SECOND": "40"}


def start_up() -> None:
    with start_sandbox() as sandbox:
        cli = Cli(sandbox.environment(), sandbox.home)
        for arguments in (["--version"], ["explain", "AWS::SQS::Queue"], ["check", "--snapshot", str(SNAPSHOT)]):
            seconds = statistics.median(measure(cli, *arguments).seconds for _ in range(RUNS))
            print(f"driftfold {' '.join(arguments[:2])}: {seconds * 1000:.1f} ms")
        secret = sandbox.backstage.untyped("secretsmanager").create_secret(Name="slack", SecretString="unused")
        stack = Deployment.deploy(sandbox, SlackSecretArn=secret["ARN"], SlackUsers="U0DANA", SecurityHub="true").stack
        for archive in sorted(lambda_dir().glob("*/bootstrap.zip")):
            name = archive.parent.name
            deployed = Function(
                sandbox.backstage, stack.physical_id(f"{LOGICAL_IDS.get(name, name.title().replace('-', ''))}Function")
            )
            with run_locally(name, deployed, sandbox.environment()) as function:
                seconds = statistics.median(_restart(function) for _ in range(RUNS))
            print(
                f"{name}: first poll in {seconds * 1000:.1f} ms, {archive.stat().st_size / 1e6:.1f} MB zipped",
                flush=True,
            )


def _restart(function: LocalFunction) -> float:
    function.kill()
    return function.start()


def _check(function: LocalFunction, stack: CannedStack) -> None:
    request = {"version": 1, "stackId": stack.id, "trigger": "sweep", "sweep": datetime.now(UTC).isoformat()}
    if not function.deliver({"m": json.dumps(request)}, timeout=300):
        raise SandboxError(f"the check failed:\n{function.last_lines()}")


def one_check() -> None:
    """The figures behind the estimate of cost, and the memory that the largest stack takes."""
    with start_sandbox() as sandbox:
        deployment = Deployment.deploy(sandbox)
        cli = Cli(sandbox.environment(), sandbox.home).with_variables(DRIFTFOLD_STORE=deployment.store)
        answer_for_children(sandbox)
        for size, runs in ((30, 5), (500, 1)):
            stack = add_stack(sandbox, f"of-{size}", size, MIXED)
            cli.run("record", stack.name, "--yes").check_returncode()
            with run_locally("check-stack", deployment.check_stack, sandbox.environment() | BUDGET) as function:
                _check(function, stack)
                sandbox.calls.clear()
                (cpu_before, _), started = function.usage(), time.monotonic()
                with sandbox.faults.inject(Fault(delay=LATENCY)):
                    for _ in range(runs):
                        _check(function, stack)
                seconds, (cpu, peak) = (time.monotonic() - started) / runs, function.usage()
            calls = Counter(it.operation if it.service == "s3" else "workload" for it in sandbox.calls.find())
            each = ", ".join(f"{count / runs:.1f} {name}" for name, count in sorted(calls.items()))
            cpu = (cpu - cpu_before) / runs
            print(f"{size} resources: {seconds:.1f} s, {cpu:.2f} CPU s, peak {peak:.0f} MiB; {each}", flush=True)
