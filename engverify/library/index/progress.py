"""A progress bar for indexing, on stderr, where a person is watching."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

_BAR = 24
_LINE = 78
_NOTICEABLE_BYTES = 300_000


def with_progress(paths: Sequence[Path]) -> Iterator[Path]:
    sizes = [_size(path) for path in paths]
    total, done, started = sum(sizes), 0, time.monotonic()
    if total < _NOTICEABLE_BYTES or not _is_watched():
        yield from paths
        return
    for number, (path, size) in enumerate(zip(paths, sizes, strict=True), start=1):
        name = "".join(character if character.isprintable() else "?" for character in path.name)
        _show(f"Indexing [{'#' * (_BAR * done // total):-<{_BAR}}] {number}/{len(paths)} {name}")
        yield path
        done += size
    _show(f"Indexed {len(paths)} source file{'s' * (len(paths) > 1)} in {time.monotonic() - started:.1f} s", end="\n")


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb")


def _show(line: str, end: str = "") -> None:
    print(f"\r{line[:_LINE]:<{_LINE}}", end=end, file=sys.stderr, flush=True)
