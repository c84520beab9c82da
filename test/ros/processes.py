"""The ros2 command, in the foreground and in the background."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar('T')

PATIENCE = 90.0
"""Seconds that anything may take. Only a failing test waits this long."""


def eventually(probe: Callable[[], T | None], what: str, patience: float = PATIENCE) -> T:
    """Return the first true value of probe."""
    deadline = time.monotonic() + patience
    while not (value := probe()):
        assert time.monotonic() < deadline, f'gave up waiting for {what}'
        time.sleep(0.05)
    return value


def ros2(*arguments: str) -> str:
    """Run a command that must succeed, and return its output."""
    done = subprocess.run(['ros2', *arguments], capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Process:
    """A ros2 command in a process group of its own, with its output in a file."""

    def __init__(self, log: Path, *arguments: str) -> None:
        self._log = log
        with log.open('w') as output:
            self._process = subprocess.Popen(
                ['ros2', *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT,
                env={**os.environ, 'PYTHONUNBUFFERED': '1'}, start_new_session=True)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def output(self) -> str:
        return self._log.read_text()

    def expect(self, text: str) -> None:
        """Wait until the command has printed text."""
        eventually(lambda: self._process.poll() is not None or text in self.output, repr(text))
        assert text in self.output, f'ended without printing {text!r}'

    def wait(self) -> int:
        return self._process.wait(PATIENCE)

    def press_ctrl_c(self) -> None:
        self._signal(signal.SIGINT)

    def close(self) -> None:
        self.press_ctrl_c()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(15)
        self._signal(signal.SIGKILL)

    def _signal(self, number: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, number)


class Processes:
    """Starts commands, and ends them all."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._started: list[Process] = []

    def ros2(self, *arguments: str) -> Process:
        self._started.append(Process(self._folder / f'{len(self._started)}-{arguments[0]}.log', *arguments))
        return self._started[-1]

    def close(self) -> None:
        for process in reversed(self._started):
            process.close()
            print(process.output)  # pytest shows it if the test failed
