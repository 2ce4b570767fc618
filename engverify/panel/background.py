"""Work on a thread of its own, so that the kernel is free to hear the Stop button.

"Interrupt the kernel" would not do: JupyterLab hands a widget's clicks to a thread that no interrupt reaches.
"""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable

from engverify.model.stopping import raise_in


class Background:
    """`finish` is always called, with what the work raised; a stop raises KeyboardInterrupt, as Ctrl-C would."""

    def __init__(self, work: Callable[[], None], finish: Callable[[BaseException | None], None]) -> None:
        self._work, self._finish = work, finish
        self._lock, self._begun, self._is_stoppable = threading.Lock(), threading.Event(), True
        self.thread = threading.Thread(target=contextvars.copy_context().run, args=(self._run,), daemon=True)

    def start(self) -> None:
        self.thread.start()
        self._begun.wait()

    def stop(self) -> None:
        with self._lock:
            if self._is_stoppable:
                self._is_stoppable = False
                raise_in(self.thread.ident or 0, KeyboardInterrupt)

    def _run(self) -> None:
        try:
            try:
                self._begun.set()
                self._work()
            finally:
                self._refuse_stops()
        except BaseException as error:
            self._finish(error)
        else:
            self._finish(None)

    def _refuse_stops(self) -> None:
        with self._lock:
            self._is_stoppable = False
