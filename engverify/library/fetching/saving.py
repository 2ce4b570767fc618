"""Names a download and puts it in a source folder, whole or not at all, and never over another file."""

from __future__ import annotations

import re
import uuid
from itertools import count
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from engverify.library.fetching.web import Answer, FetchError

_LONGEST_STEM = 50  # At four bytes a character, the origin record's name still fits in 255.
_SUFFIXES = {
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/xhtml+xml": ".html",
    "application/xml": ".xml",
    "text/csv": ".csv",
    "text/html": ".html",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "text/xml": ".xml",
}
_KNOWN = {*_SUFFIXES.values(), ".htm", ".markdown", ".tsv"}
_BINARY = (".pdf", ".docx", ".xlsx")


def is_web_page(answer: Answer) -> bool:
    opening = answer.body[:200].lstrip().lower()
    is_declared = _SUFFIXES.get(answer.headers.get_content_type()) == ".html"
    return not _is_pdf(answer) and (is_declared or opening.startswith((b"<!doctype html", b"<html")))


def file_name(answer: Answer, stem: str = "") -> str:
    """The server proposes a name; only its letters, digits and plain punctuation are kept."""
    address = urlsplit(answer.url)
    proposed = PurePosixPath((answer.headers.get_filename() or unquote(address.path)).replace("\\", "/"))
    own_stem = proposed.stem if proposed.suffix.lower() in _KNOWN else proposed.name
    safe = re.sub(r"[^\w.-]+", "-", stem or own_stem or address.hostname or "")[:_LONGEST_STEM].strip(".-")
    return (safe or "document") + _suffix(answer, proposed.suffix.lower())


def _is_pdf(answer: Answer) -> bool:
    return answer.body[:1024].lstrip().startswith(b"%PDF-")


def _suffix(answer: Answer, proposed: str) -> str:
    if _is_pdf(answer):
        return ".pdf"
    if is_web_page(answer):
        if proposed in _BINARY:
            raise FetchError(f"{answer.url} sent a web page in place of the {proposed} file; it may need a sign-in")
        return ".html"
    suffix = proposed if proposed in _KNOWN else _SUFFIXES.get(answer.headers.get_content_type())
    if not suffix:
        raise FetchError(f"{answer.url} sent {answer.headers.get_content_type()}, which is no format that can be read")
    if suffix == ".pdf":
        raise FetchError(f"{answer.url} sent something that is not a PDF")
    return suffix


def save(data: bytes, folder: Path, name: str) -> Path:
    """Takes "spec-2.pdf" if "spec.pdf" holds something else, and keeps a file that already holds the same bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f".{uuid.uuid4().hex}.part"
    try:
        partial.write_bytes(data)
        names = (name if number == 1 else f"{Path(name).stem}-{number}{Path(name).suffix}" for number in count(1))
        path = next(folder / free for free in names if _holds(folder / free, data) or _reserve(folder / free))
        return path if path.stat().st_size else partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _holds(path: Path, data: bytes) -> bool:
    return not path.is_symlink() and path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _reserve(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
