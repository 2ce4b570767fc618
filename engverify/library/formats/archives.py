"""Checks a Word or Excel file, which is a zip archive of XML, before a library unpacks it."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from engverify.library.content import UnreadableError

MOST_UNPACKED = 200_000_000
_MOST_PARTS = 10_000
_HIGHEST_RATIO = 200
_SMALL_PART = 2_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How an encrypted file starts, and one in the formats of before 2007."""


@contextmanager
def checked_archive(data: bytes, kind: str) -> Iterator[None]:
    """Also turns whatever a library raises on a damaged file into a reason."""
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableError(f"it is encrypted, or in the old {kind} format; save a copy without a password")
    try:
        _refuse_bombs(data)
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        SyntaxError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        OSError,
        NotImplementedError,
    ) as error:
        raise UnreadableError(f"it is damaged or is not in {kind}'s format; get a fresh copy") from error


def _refuse_bombs(data: bytes) -> None:
    """`zipfile` never unpacks more than a part declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        swells = any(part.file_size > max(_SMALL_PART, _HIGHEST_RATIO * part.compress_size) for part in parts)
        if swells or len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise UnreadableError("it unpacks to far more than a document holds; divide it if you trust it")
        if any(part.flag_bits & 1 for part in parts):
            raise UnreadableError("it is encrypted; save a copy without a password")
        for part in parts:
            with archive.open(part) as file:
                _refuse_entities(file.read(), part.filename)


def _refuse_entities(part: bytes, name: str) -> None:
    if not name.lower().endswith(".svg") and b"<!ENTITY" in part.replace(b"\0", b""):
        raise UnreadableError("it defines XML entities, which no office program writes; get a fresh copy")
