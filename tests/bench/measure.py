"""The time, CPU and memory of one run of the CLI."""

import json
import subprocess
import sys
from dataclasses import dataclass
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
