"""Stopping Python code from outside. Unlike an alarm signal, this works on every platform and on any thread."""

from __future__ import annotations

import ctypes
import math
import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_SECONDS_BETWEEN_TRIES = 0.5
_LONGEST_SLEEP = 1.0


class _Stopped(BaseException):
    """Not an `Exception`, which the work may catch."""


def raise_in(thread_id: int, error: type[BaseException]) -> None:
    """The thread raises it at its next step of Python."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(error))


class _Watchman:
    """One thread for all deadlines, since starting one costs a tenth of a short review. It ends when it is idle."""

    def __init__(self) -> None:
        self.forget_all()

    def forget_all(self) -> None:
        self._turn, self._alarm = threading.Lock(), threading.Event()
        self._deadlines: dict[object, tuple[float, int]] = {}
        self._wakes_at = math.inf
        """Infinite while there is no thread."""

    def watch(self, job: object, seconds: float) -> None:
        with self._turn:
            deadline = time.monotonic() + seconds
            self._deadlines[job] = deadline, threading.get_ident()
            if self._wakes_at == math.inf:
                threading.Thread(target=self._patrol, name="engverify-budget", daemon=True).start()
                self._wakes_at = -math.inf
            elif deadline < self._wakes_at:
                self._alarm.set()

    def release(self, job: object) -> None:
        with self._turn:
            self._deadlines.pop(job, None)

    def _patrol(self) -> None:
        while (seconds := self._stop_the_late()) is not None:
            self._alarm.wait(seconds)

    def _stop_the_late(self) -> float | None:
        """Returns how long to sleep, or None if nothing is left to watch."""
        with self._turn:
            now, is_new = time.monotonic(), self._wakes_at == -math.inf
            self._alarm.clear()
            for job, (deadline, worker) in self._deadlines.items():
                if deadline <= now:
                    raise_in(worker, _Stopped)
                    # Python discards what is raised inside a finaliser.
                    self._deadlines[job] = now + _SECONDS_BETWEEN_TRIES, worker
            if not (self._deadlines or is_new):
                self._wakes_at = math.inf
                return None
            self._wakes_at = min([now + _LONGEST_SLEEP, *(deadline for deadline, _ in self._deadlines.values())])
            return self._wakes_at - now


_watchman = _Watchman()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_watchman.forget_all)


def within(seconds: float, work: Callable[[], T]) -> T:
    """Does the work on the calling thread, and raises `TimeoutError` if it takes longer."""
    job = object()
    try:
        try:
            _watchman.watch(job, seconds)
            return work()
        finally:
            _watchman.release(job)
    except _Stopped:
        _watchman.release(job)
        raise TimeoutError from None
