"""Stopping Python code from outside. Unlike an alarm signal, this works on every platform and on any thread."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_SECONDS_BETWEEN_TRIES = 0.5


class _Stopped(BaseException):
    """Not an `Exception`, which the work may catch."""


def raise_in(thread_id: int, error: type[BaseException]) -> None:
    """The thread raises it at its next step of Python."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(error))


def within(seconds: float, work: Callable[[], T]) -> T:
    """Does the work on the calling thread, and raises `TimeoutError` if it takes longer."""
    worker, turn, finished = threading.get_ident(), threading.Lock(), threading.Event()

    def watch() -> None:
        wait = seconds
        while not finished.wait(wait):
            with turn:
                if not finished.is_set():
                    raise_in(worker, _Stopped)
            wait = _SECONDS_BETWEEN_TRIES  # Python discards what is raised inside a finaliser.

    try:
        try:
            threading.Thread(target=watch, name="engverify-budget", daemon=True).start()
            return work()
        finally:
            with turn:
                finished.set()
    except _Stopped:
        finished.set()
        raise TimeoutError from None
