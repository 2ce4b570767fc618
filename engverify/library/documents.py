"""Reads one file. A new format needs only a reader that fills a `Draft`, and a line in `_reader`."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path

from engverify.library.content import READER_VERSION, Content, UnreadableError
from engverify.library.formats.draft import Draft
from engverify.library.outline import read_outline
from engverify.library.titles import own_names

__all__ = ["READER_VERSION", "Content", "UnreadableError", "read_bytes", "read_content"]

LARGEST_FILE = 50_000_000
_SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}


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
    read = _reader(suffix.lower())
    if not data.strip():
        raise UnreadableError("it is empty; get a fresh copy")
    try:
        draft = read(data)
    except (RecursionError, MemoryError):
        raise UnreadableError("it is too large or too deeply nested to read; divide it") from None
    if not any(line.strip() for line in draft.lines):
        raise UnreadableError("it holds no text; type the clause into a text file, or get another copy")
    clauses, subparagraphs = read_outline(draft)
    return Content(
        hashlib.sha256(data).hexdigest(),
        tuple(draft.lines),
        tuple(draft.places),
        clauses,
        subparagraphs,
        tuple(draft.tables),
        tuple(draft.pictures),
        tuple(sorted(draft.contents_lines)),
        own_names(draft),
        draft.recognised,
    )


def _reader(suffix: str) -> Callable[[bytes], Draft]:
    """A format's library is imported when a file of that format is first read."""
    match suffix:
        case ".pdf":
            from engverify.library.apart import read_pdf_apart as read
        case ".md" | ".markdown":
            from engverify.library.formats.markdown import read_markdown as read
        case ".txt" | ".text":
            from engverify.library.formats.plain import read_plain as read
        case ".html" | ".htm" | ".xhtml":
            from engverify.library.formats.markup import read_html as read
        case ".xml":
            from engverify.library.formats.markup import read_xml as read
        case ".docx":
            from engverify.library.formats.word import read_word as read
        case ".csv" | ".tsv":
            from engverify.library.formats.delimited import read_delimited as read
        case ".xlsx" | ".xlsm":
            from engverify.library.formats.workbook import read_workbook as read
        case _:
            advice = _SAVE_AS.get(suffix, "PDF, Markdown, text, HTML, XML, DOCX, CSV or XLSX")
            raise UnreadableError(f"{suffix or 'such'} files cannot be read; save it as {advice}")
    return read
