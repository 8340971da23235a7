"""The time, CPU and memory of one run of the CLI, and the CPU and memory of the functions."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from sandbox.artifacts import cli_binary
from sandbox.cli import Cli

# A child's peak starts at its parent's size, so its parent is a bare interpreter and not the benchmark.
_STARTER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
print([seconds, cpu, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status)], file=sys.stderr)
"""


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    mebibytes: float
    exit_code: int
    stdout: str
    stderr: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} CPU s, {self.mebibytes:.0f} MiB"


def measure(cli: Cli, *arguments: str, binary: Path | None = None) -> Measured:
    command = [sys.executable, "-S", "-c", _STARTER, str(binary or cli_binary()), *arguments]
    run = subprocess.run(
        command,
        cwd=cli.directory,
        env=cli.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    stderr, _, figures = run.stderr.rstrip().rpartition("\n")
    seconds, cpu_seconds, mebibytes, exit_code = json.loads(figures)
    return Measured(seconds, cpu_seconds, mebibytes, exit_code, run.stdout, stderr)


@dataclass
class FunctionUsage:
    peaks: dict[str, int] = field(default_factory=dict)
    """In MiB, by the function's logical id."""
    ticks: dict[str, int] = field(default_factory=dict)
    """Of CPU, by process."""

    def cpu_seconds(self) -> float:
        return sum(list(self.ticks.values())) / os.sysconf("SC_CLK_TCK")

    def note(self, process: Path, endpoint: str) -> None:
        variables = dict(it.partition("=")[::2] for it in (process / "environ").read_text().split("\0"))
        if variables.get("AWS_ENDPOINT_URL") == endpoint and "AWS_LAMBDA_FUNCTION_NAME" in variables:
            name = variables["AWS_LAMBDA_FUNCTION_NAME"].split("-")[1]
            kibibytes = int((process / "status").read_text().partition("VmHWM:")[2].split()[0])
            self.peaks[name] = max(self.peaks.get(name, 0), kibibytes // 1024)
            self.ticks[process.name] = sum(map(int, (process / "stat").read_text().split()[13:15]))


@contextmanager
def watch_functions(endpoint: str) -> Iterator[FunctionUsage]:
    """Looks twice a second at the processes of the Lambda functions that call `endpoint`."""
    usage, is_over = FunctionUsage(), threading.Event()

    def watch() -> None:
        while not is_over.wait(0.5):
            for process in Path("/proc").glob("[0-9]*"):
                with suppress(OSError, ValueError, IndexError):  # It has ended, or is not ours.
                    usage.note(process, endpoint)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield usage
    finally:
        is_over.set()
        watcher.join()
