"""Bytes to the lines of a text file."""

from __future__ import annotations

import codecs

from engverify.library.content import UnreadableError
from engverify.library.formats.draft import MOST_LINES


def decoded(data: bytes, otherwise: str = "cp1252") -> str:
    """UTF-8, or what Windows programs write: UTF-16 with its mark, or Windows-1252."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_wide else ("utf-8-sig", otherwise):
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
        if "\0" not in text and (encoding != "cp1252" or _is_western(data)):
            return text
    raise UnreadableError("it is not UTF-8 text; save it as UTF-8")


def _is_western(data: bytes) -> bool:
    """Almost any bytes decode as Windows-1252, but text in it is mostly ASCII."""
    return len(data.decode("ascii", "ignore")) > 0.85 * len(data)


def text_lines(data: bytes) -> list[str]:
    """As an editor numbers them: a form feed ends no line."""
    text = decoded(data)
    ending = "\n" if "\n" in text else "\r"
    if text.count(ending) >= MOST_LINES:
        raise UnreadableError(f"it has over {MOST_LINES:,} lines; divide it")
    return [line.rstrip("\r") for line in text.split(ending)]
