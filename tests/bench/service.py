"""The deployed functions: their start, their size, what one check takes, and how a sweep grows."""

import json
import statistics
import time
from collections import Counter

from bench.measure import measure
from bench.stacks import LATENCY, MIXED, PLAIN, add_stack, answer_for_children
from sandbox import CannedStack, Fault, SandboxError, start_sandbox
from sandbox.artifacts import REPOSITORY, lambda_dir
from sandbox.cli import Cli
from sandbox.deployment import Deployment
from sandbox.functions import Function
from sandbox.runtime import LocalFunction, run_locally

RUNS = 21
SNAPSHOT = REPOSITORY / "tests/formats/1/snapshot.json"
ACCOUNTS = [f"{number:012}" for number in range(200_000_000_001, 200_000_000_011)]
# As the template has it.
BUDGET = {"DRIFTFOLD_CALLS_PER_SECOND": "40"}


def start_up() -> None:
    with start_sandbox() as sandbox:
        cli = Cli(sandbox.environment(), sandbox.home)
        for arguments in (["--version"], ["explain", "AWS::SQS::Queue"], ["check", "--snapshot", str(SNAPSHOT)]):
            seconds = statistics.median(measure(cli, *arguments).seconds for _ in range(RUNS))
            print(f"driftfold {' '.join(arguments[:2])}: {seconds * 1000:.1f} ms")
        secret = sandbox.backstage.untyped("secretsmanager").create_secret(Name="slack", SecretString="unused")
        stack = Deployment.deploy(sandbox, SlackSecretArn=secret["ARN"]).stack
        for archive in sorted(lambda_dir().glob("*/bootstrap.zip")):
            name = archive.parent.name
            deployed = Function(sandbox.backstage, stack.physical_id(f"{name.title().replace('-', '')}Function"))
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
    if not function.deliver({"m": json.dumps({"version": 1, "stackId": stack.id, "trigger": "sweep"})}, timeout=300):
        raise SandboxError(f"the check failed:\n{function.last_lines()}")


def one_check() -> None:
    """The figures behind the estimate of cost, and the memory that the largest stack takes."""
    with start_sandbox() as sandbox:
        deployment = Deployment.deploy(sandbox)
        cli = Cli(sandbox.environment(), sandbox.home).with_variables(DRIFTFOLD_STORE=deployment.store)
        answer_for_children(sandbox)
        for size, runs in ((30, 10), (500, 2)):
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


def sweep() -> None:
    """Through the emulator's queues and Lambda, with no latency added and no budget in the way."""
    for size in (100, 1000):
        with start_sandbox() as sandbox:
            deployment = Deployment.deploy(sandbox, Accounts=",".join(ACCOUNTS))
            for number in range(size):
                add_stack(sandbox, f"app-{number:04}", 5, PLAIN, ACCOUNTS[number % len(ACCOUNTS)])
            for which in ("first", "later"):
                sandbox.calls.clear()
                started = time.monotonic()
                deployment.fire_schedule()
                deployment.wait_for_checks(timeout=1800)
                seconds, calls = time.monotonic() - started, len(sandbox.calls.find())
                if len(deployment.stored_keys("results/")) != size:
                    raise SandboxError("some stack was not checked")
                print(f"{size} stacks, {which} sweep: {seconds:.0f} s and {calls} calls;", end=" ")
                print(f"each {seconds / size * 1000:.0f} ms and {calls / size:.1f} calls", flush=True)
