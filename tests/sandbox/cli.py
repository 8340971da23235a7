"""Runs the driftfold binary against the sandbox."""

import shlex
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from sandbox.artifacts import cli_binary
from sandbox.terminal import Terminal

TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Cli:
    environment: Mapping[str, str]
    directory: Path
    """The working directory, and so the parent of the default store."""

    def with_variables(self, **changes: str | None) -> Self:
        """None unsets a variable."""
        merged = {**self.environment, **changes}
        return replace(self, environment={name: value for name, value in merged.items() if value is not None})

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        with self.start(*arguments) as process:
            stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    @contextmanager
    def on_terminal(self, *arguments: str, shell_line: str = "exec {}") -> Iterator[Terminal]:
        """The command takes the place of `{}` in `shell_line`. The process does not outlive the block."""
        environment = {**self.environment, "TERM": "xterm-256color"}
        terminal = Terminal(
            ["/bin/sh", "-c", shell_line.format(shlex.join([str(cli_binary()), *arguments]))],
            self.directory,
            environment,
        )
        try:
            yield terminal
        finally:
            terminal.close()

    @contextmanager
    def start(self, *arguments: str) -> Iterator[subprocess.Popen[str]]:
        """The process does not outlive the block."""
        with subprocess.Popen(
            [cli_binary(), *arguments],
            cwd=self.directory,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            try:
                yield process
            finally:
                process.kill()
