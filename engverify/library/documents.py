"""Opens one file. A new format needs only a reader in `_READERS` that turns its bytes into `Content`."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from engverify.library.identity import Identity, identify
from engverify.library.outline import Clause, read_outline
from engverify.reading.cases.rows import split_lines

LARGEST_FILE = 50_000_000


@dataclass(frozen=True)
class Content:
    lines: tuple[str, ...]
    markdown: bool
    sha256: str

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        return read_outline(self.lines, markdown=self.markdown)


@dataclass(frozen=True, slots=True)
class Document:
    path: Path
    name: str
    """As pins show it: the source folder's name, then the path within it."""
    identity: Identity
    content: Content | None
    problem: str = ""
    """Why there is no content."""


def _text(data: bytes, *, markdown: bool) -> Content:
    return Content(tuple(split_lines(data.decode("utf-8-sig"))), markdown, hashlib.sha256(data).hexdigest())


def _markdown(data: bytes) -> Content:
    return _text(data, markdown=True)


def _plain_text(data: bytes) -> Content:
    return _text(data, markdown=False)


_READERS: dict[str, Callable[[bytes], Content]] = {".md": _markdown, ".markdown": _markdown, ".txt": _plain_text}


@lru_cache(maxsize=64)
def _content(suffix: str, data: bytes) -> Content:
    """Keyed by the bytes themselves, so a changed file is never answered from memory."""
    return _READERS[suffix](data)


def open_document(path: Path, name: str) -> Document:
    suffix = path.suffix.lower()
    try:
        if suffix not in _READERS:
            problem = (
                f"{suffix or 'such'} files cannot be read yet, only Markdown and text; save the clause as .md or .txt"
            )
        elif path.stat().st_size > LARGEST_FILE:
            problem = f"it is over the limit of {LARGEST_FILE // 1_000_000} MB; divide it"
        else:
            content = _content(suffix, path.read_bytes())
            return Document(path, name, identify(path.stem, content.lines), content)
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text; save it as UTF-8"
    except OSError as error:
        problem = f"it cannot be read ({error.strerror})"
    return Document(path, name, identify(path.stem), None, problem)
