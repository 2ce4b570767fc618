"""Opens one file. A new format needs only a reader in `_READERS` that turns its bytes into `Content`."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engverify.library.content import READER_VERSION, Content, Place, UnreadableError
from engverify.library.identity import Identity, identify, names_in_head
from engverify.library.outline import read_outline
from engverify.reading.cases.rows import split_lines

__all__ = ["READER_VERSION", "Content", "Document", "UnreadableError", "open_document", "read_bytes", "read_content"]

LARGEST_FILE = 50_000_000


@dataclass(frozen=True, slots=True)
class Document:
    path: Path
    name: str
    """As pins show it: the source folder's name, then the path within it."""
    identity: Identity
    content: Content | None
    problem: str = ""
    """Why there is no content."""


def read_bytes(path: Path) -> bytes:
    """Raises `UnreadableError`."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UnreadableError(f"it is over the limit of {LARGEST_FILE // 1_000_000} MB; divide it")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"it cannot be read ({error.strerror})") from None


def read_content(suffix: str, data: bytes) -> Content:
    """Depends on nothing but its arguments and `READER_VERSION`. Raises `UnreadableError`."""
    if suffix.lower() not in (".md", ".markdown", ".txt"):
        raise UnreadableError(f"{suffix or 'such'} files cannot be read yet; save the clause as .md or .txt")
    try:
        lines = tuple(split_lines(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise UnreadableError("it is not UTF-8 text; save it as UTF-8") from None
    places = tuple(Place(index + 1) for index in range(len(lines)))
    clauses = read_outline(lines, markdown=suffix.lower() != ".txt")
    return Content(hashlib.sha256(data).hexdigest(), lines, places, clauses, names=tuple(names_in_head(lines)))


# Keyed by the bytes themselves, so a changed file is never answered from memory.
_remembered_content = lru_cache(maxsize=64)(read_content)


def open_document(path: Path, name: str) -> Document:
    try:
        content = _remembered_content(path.suffix, read_bytes(path))
    except UnreadableError as problem:
        return Document(path, name, identify(path.stem), None, str(problem))
    return Document(path, name, identify(path.stem, content.names), content)
