"""Keeps what is on screen truthful: a card or a panel is drawn again when its report goes stale, or stands again."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from engverify.report.freshness import Look, Watch

_MOST_FOLLOWED = 500
_SECONDS_BETWEEN_LOOKS = 2.0


@dataclass
class _Shown:
    watch: Callable[[], Watch]
    redraw: Callable[[], None]
    cell_id: str | None
    stamp: Hashable
    changes: list[str]
    seen: Watch

    def refresh(self, look: Look) -> None:
        watch = self.watch()
        stamp, is_replaced = watch.stamp(look), watch is not self.seen
        if stamp != self.stamp or is_replaced:
            before = self.changes
            self.stamp, self.changes, self.seen = stamp, watch.changes(), watch
            if self.changes != before or is_replaced:
                self.redraw()


class _Screen:
    def __init__(self, shell: Any) -> None:
        self.shown: deque[_Shown] = deque(maxlen=_MOST_FOLLOWED)
        self._is_polling = False
        shell.events.register("pre_run_cell", self._forget_outputs)
        shell.events.register("post_run_cell", self.refresh)

    def _forget_outputs(self, info: Any) -> None:
        """Running a cell again clears what it showed."""
        for each in [each for each in self.shown if each.cell_id and each.cell_id == info.cell_id]:
            self.shown.remove(each)

    def refresh(self, _result: object = None) -> None:
        look = Look()
        for each in tuple(self.shown):
            each.refresh(look)

    def poll_files(self) -> None:
        """A file can be edited while no cell runs. The kernel's own loop does the looking, so only while it is idle."""
        if not self._is_polling and any(each.watch().files for each in self.shown):
            with suppress(RuntimeError):  # A terminal has no loop.
                asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._look)
                self._is_polling = True

    def _look(self) -> None:
        self._is_polling, look = False, Look()
        for each in tuple(self.shown):
            if each.watch().files:
                each.refresh(look)
        self.poll_files()


_screens: WeakKeyDictionary[Any, _Screen] = WeakKeyDictionary()


def follow(watch: Callable[[], Watch], redraw: Callable[[], None]) -> None:
    """Outside IPython it does nothing."""
    from IPython.core.getipython import get_ipython

    find_shell: Callable[[], Any] = get_ipython
    shell, now = find_shell(), watch()
    if shell is None or now.stamp() == Watch().stamp():
        return
    screen = _screens[shell] = _screens.get(shell) or _Screen(shell)
    screen.shown.append(_Shown(watch, redraw, running_cell_id(shell), now.stamp(), now.changes(), now))
    screen.poll_files()


def show(bundle: Callable[[], dict[str, str]], watch: Watch) -> None:
    from IPython.core.display_functions import DisplayHandle

    new_handle: Callable[[], Any] = DisplayHandle
    handle = new_handle()
    handle.display(bundle(), raw=True)
    follow(lambda: watch, lambda: handle.update(bundle(), raw=True))


def running_cell_id(shell: Any) -> str | None:
    request = shell.get_parent() if hasattr(shell, "get_parent") else None  # Terminal IPython has no requests.
    cell_id = (request or {}).get("metadata", {}).get("cellId")
    return cell_id if isinstance(cell_id, str) else None
