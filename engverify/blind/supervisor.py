"""The process that starts kernels, ends them and removes their folders, even after the caller was killed.

It reads one order a line from the caller, and has a single thread so that it can fork.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn, Protocol

import msgspec

from engverify.blind import kernel
from engverify.blind.installation import boot_command
from engverify.blind.wire import Methods, exit_file, log_file, post

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)]


class Child(Protocol):
    def poll(self) -> int | None: ...
    def end(self) -> None: ...


class Spawned:
    def __init__(self, methods: Methods, scratch: Path) -> None:
        with log_file(scratch).open("ab") as log:
            command = boot_command("kernel", scratch, methods)
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, cwd=scratch)

    def poll(self) -> int | None:
        return self._process.poll()

    def end(self) -> None:
        with self._process:
            self._process.kill()


class Forked:
    def __init__(self, methods: Methods, readable: tuple[Path, ...], lifeline: tuple[int, int], scratch: Path) -> None:
        self._status: int | None = None
        # A signal that reached the child before its handlers were reset would run our clean-up there.
        signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
        try:
            self._pid = os.fork()
            if self._pid == 0:
                _become_kernel(scratch, methods, readable, lifeline)
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDINGS)

    def poll(self) -> int | None:
        if self._status is None:
            pid, status = os.waitpid(self._pid, os.WNOHANG)
            self._status = os.waitstatus_to_exitcode(status) if pid else None
        return self._status

    def end(self) -> None:
        if self._status is None:
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)


def main(root: Path, methods: str) -> None:
    children: dict[str, Child] = {}
    _on_ending(_leave)
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # A caller that ignores it would cost us every exit status.
    try:
        _obey(root, msgspec.json.decode(methods, type=Methods), children)
    except Exception:
        # Stay until dismissed, so that the caller can read why and the folder is still removed.
        traceback.print_exc()
        post(exit_file(root), 1)
        sys.stdin.read()
    finally:
        _on_ending(signal.SIG_IGN)
        for child in children.values():
            child.end()
        os.chdir(root.anchor)  # Windows removes no folder that is in use, nor an open file.
        os.closerange(1, 3)
        remove_folder(root)
        os._exit(0)  # The caller is waiting, and unloading the libraries is slow.


def remove_folder(folder: Path) -> None:
    for _ in range(100):  # Windows holds a killed process's files for a moment.
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.02)


def _obey(root: Path, methods: Methods, children: dict[str, Child]) -> None:
    start: Callable[[Path], Child]
    start = partial(Forked, methods, kernel.preload(), os.pipe()) if methods.fork else partial(Spawned, methods)
    for line in sys.stdin:
        order, name = line.split()
        scratch = root / name
        if order == "start":
            children[name] = start(scratch)
        elif order == "poll" and (status := children[name].poll()) is not None:
            with suppress(FileNotFoundError):
                post(exit_file(scratch), status)
        elif order == "stop":
            if child := children.pop(name, None):
                child.end()
            remove_folder(scratch)


def _become_kernel(scratch: Path, methods: Methods, readable: tuple[Path, ...], lifeline: tuple[int, int]) -> NoReturn:
    try:
        _on_ending(signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDINGS)
        os.close(lifeline[1])
        kernel.serve(scratch, methods, readable, lifeline=lifeline[0])
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def _on_ending(handler: Callable[..., None] | signal.Handlers) -> None:
    for ending in _ENDINGS:
        signal.signal(ending, handler)


def _leave(*_: object) -> NoReturn:
    _on_ending(signal.SIG_IGN)
    raise SystemExit
