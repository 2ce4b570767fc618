"""How far a long check has come. The work says so, and whoever shows it listens."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Progress:
    doing: str
    share: float
    """Of the whole check, from 0 to 1."""
    is_slow: bool = False
    """Worth showing even to someone who expects an answer at once."""


@dataclass(frozen=True, slots=True)
class _Span:
    listener: Callable[[Progress], None] | None = None
    start: float = 0.0
    size: float = 1.0


_NOBODY_LISTENING = _Span()
_span = ContextVar("span", default=_NOBODY_LISTENING)


@contextmanager
def _within(span: _Span) -> Iterator[None]:
    token = _span.set(span)
    try:
        yield
    finally:
        _span.reset(token)


@contextmanager
def listening(listener: Callable[[Progress], None]) -> Iterator[None]:
    with _within(_Span(listener)):
        yield


class Stages:
    """Equal parts of the stage that they stand in."""

    def __init__(self, total: int) -> None:
        self._outer, self._total, self._done = _span.get(), total, 0

    def next(self, doing: str, *, is_slow: bool = False) -> AbstractContextManager[None]:
        """Announces the next part. Stages made inside its `with` block divide it further."""
        outer, size = self._outer, self._outer.size / self._total
        span = _Span(outer.listener, outer.start + size * self._done, size)
        self._done += 1
        if span.listener:
            span.listener(Progress(doing, span.start, is_slow))
        return _within(span)


def counted(items: Sequence[T], doing: str, *, is_slow: bool = False) -> Iterator[T]:
    """`doing` is followed by "3 of 7"."""
    stages = Stages(len(items))
    for number, item in enumerate(items, start=1):
        stages.next(f"{doing} {number} of {len(items)}", is_slow=is_slow)
        yield item
