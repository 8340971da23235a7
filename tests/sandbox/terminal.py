"""A process on a real pseudo-terminal, and the screen that a person would see."""

import termios
import time
from collections.abc import Callable
from pathlib import Path

import pexpect
import pyte

from sandbox.errors import SandboxError

TIMEOUT_SECONDS = 60
ROWS, COLUMNS = 60, 140
UP, DOWN, RIGHT, LEFT, ENTER, ESCAPE, CTRL_C = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\r", "\x1b", "\x03"


class Terminal:
    def __init__(self, command: list[str], directory: Path, environment: dict[str, str]) -> None:
        self.process = pexpect.spawn(
            command[0], command[1:], cwd=str(directory), env=environment, dimensions=(ROWS, COLUMNS), encoding="utf-8"
        )
        self.output = ""
        """Every character that was written, escape sequences included."""
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.Stream(self._screen)

    @property
    def screen(self) -> str:
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    @property
    def is_restored(self) -> bool:
        """Whether a shell would find the terminal as it left it."""
        modes = termios.tcgetattr(self.process.child_fd)[3]
        return bool(modes & termios.ECHO and modes & termios.ICANON)

    def see(self, *texts: str) -> str:
        """Waits for the texts to be on the screen together, and returns it."""
        if not self._read_until(lambda: all(text in self.screen for text in texts)):
            raise SandboxError(f"the process ended without showing {texts}:\n{self.screen}")
        return self.screen

    def press(self, *keys: str) -> None:
        self.process.send("".join(keys))

    def wait(self) -> int | None:
        """The exit code, or None if a signal ended it."""
        self._read_until(lambda: False)
        self.process.wait()
        return self.process.exitstatus

    def close(self) -> None:
        self.process.close(force=True)

    def _read_until(self, is_done: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not is_done():
            try:
                chunk = self.process.read_nonblocking(65536, max(deadline - time.monotonic(), 0))
            except pexpect.EOF:
                return False
            except pexpect.TIMEOUT:
                raise SandboxError(f"nothing more happened in {TIMEOUT_SECONDS} s:\n{self.screen}") from None
            self.output += chunk
            self._stream.feed(chunk)
        return True
