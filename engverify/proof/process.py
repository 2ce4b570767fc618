"""Running one command: no shell, a time limit, and nothing left behind when the limit is reached."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO


@dataclass(frozen=True, slots=True)
class Execution:
    exit_code: int | None
    """None when the time ran out."""
    stdout: str
    stderr: str
    seconds: float

    @property
    def output(self) -> str:
        return "\n".join(filter(None, (self.stdout, self.stderr)))


def execute(
    command: Sequence[str],
    folder: Path,
    timeout: float,
    *,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
    end_children: bool = False,
) -> Execution:
    """Raises `OSError` if it cannot start. `end_children` ends what it started even when it exits by itself."""
    # Files, since a pipe stays open for as long as any grandchild lives.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        started = time.monotonic()
        process = subprocess.Popen(
            command, cwd=folder, stdin=given, stdout=out, stderr=err, env=environment, start_new_session=True
        )
        exit_code = None
        try:
            with suppress(subprocess.TimeoutExpired):
                exit_code = process.wait(timeout)
        finally:
            if exit_code is None or end_children:
                _end_group(process)
        seconds = time.monotonic() - started
        return Execution(exit_code, _text(out), _text(err), seconds)


@contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """A command has a session of its own, so it would outlive us if SIGTERM ended us on the spot."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")
