"""Hands out unused kernels, and keeps a spare one starting while the last is at work."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from engverify.blind.client import Kernel
from engverify.blind.supervision import KernelLostError, Supervisor
from engverify.blind.wire import Methods


class KernelPool:
    """Safe to share between threads. It starts nothing until a kernel is asked for."""

    def __init__(self, methods: Methods) -> None:
        self.methods = methods
        self.supervisor: Supervisor | None = None
        self.spare: Kernel | None = None
        self._lock = threading.Lock()

    @contextmanager
    def kernel(self) -> Iterator[Kernel]:
        """A connected kernel, which is killed and its folder removed however the block ends."""
        with ExitStack() as stack:
            try:
                kernel = self._connected(stack)
            except (KernelLostError, OSError):
                # A spare may die while it waits. It has seen no packet, so another can take its place.
                stack.close()
                kernel = self._connected(stack)
            yield kernel

    def close(self) -> None:
        with self._lock:
            self._dismiss()

    def disown(self) -> None:
        """For a fork of the caller, which must neither use nor end its parent's kernels."""
        if self.supervisor is not None:
            self.supervisor.disown()
        self.supervisor, self.spare, self._lock = None, None, threading.Lock()

    def _connected(self, stack: ExitStack) -> Kernel:
        with self._lock:
            if self.supervisor is None or not self.supervisor.working:
                self._dismiss()
                self.supervisor = Supervisor(self.methods)
            kernel = stack.enter_context(closing(self.spare or Kernel(self.supervisor)))
            self.spare = None  # Even if the next line fails, no kernel is handed out twice.
            self.spare = Kernel(self.supervisor)
        kernel.connect()
        return kernel

    def _dismiss(self) -> None:
        if self.supervisor is not None:
            self.supervisor.close()
        self.supervisor = self.spare = None
