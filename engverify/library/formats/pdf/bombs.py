"""Refuses a PDF that would fill the memory. PDFium unpacks a page's stream whole, however large."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator

from engverify.library.content import UnreadableError

LARGEST_STREAM = 64_000_000
_MOST_UNPACKED = 1_000_000_000
_MOST_LAYERS = 4
_STREAM = re.compile(rb"stream\r?\n")


def refuse_bombs(data: bytes) -> None:
    total = 0
    for stream in _streams(data):
        size = _unpacked_size(stream)
        total += size
        if size >= LARGEST_STREAM or total > _MOST_UNPACKED:
            raise UnreadableError("it unpacks to far more than a document holds; print it to a new PDF if you trust it")


def _streams(data: bytes) -> Iterator[bytes]:
    """All but images, which are not unpacked to read text."""
    position = 0
    while (start := _STREAM.search(data, position)) and (end := data.find(b"endstream", start.end())) >= 0:
        if b"/Image" not in data[max(position, start.start() - 400) : start.start()].rpartition(b" obj")[2]:
            yield data[start.end() : end]
        position = end + len(b"endstream")


def _unpacked_size(packed: bytes) -> int:
    size = 0
    for _ in range(_MOST_LAYERS):  # A stream may be packed more than once.
        try:
            packed = zlib.decompressobj().decompress(packed, LARGEST_STREAM)
        except zlib.error:
            break
        size = max(size, len(packed))
    return size
