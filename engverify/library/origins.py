"""Where a fetched file came from. The record lies beside the file, hidden, so that it travels with the folder."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import msgspec

from engverify.model.writing import write_whole

_DOI = re.compile(r"(?:doi:?\s*|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(10\.\d{4,9}(?:\.\d+)*/\S+)", re.IGNORECASE)
_LARGEST_RECORD = 100_000


@dataclass(frozen=True, slots=True)
class Origin:
    requested: str
    """The URL or DOI that was asked for."""
    url: str
    """Where the bytes came from, after redirects."""
    fetched: str
    """The time, in ISO 8601."""
    sha256: str

    def is_at(self, link: str) -> bool:
        return link_key(link) in (link_key(self.requested), link_key(self.url))


def doi_in(link: str) -> str:
    """The DOI that the whole of `link` spells, bare or as a doi.org address; empty if it is none."""
    match = _DOI.fullmatch(link.strip())
    if not match:
        return ""
    return unquote(re.split("[?#]", match[1])[0]) if "doi.org/" in link.lower() else match[1]


def link_key(link: str) -> str:
    """The same for two spellings of one address. Case matters in a URL's path, and nowhere in a DOI."""
    if doi := doi_in(link):
        return doi.lower()
    host, _, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?|#.*", "", link.strip()).partition("/")
    return f"{host.lower()}/{unquote(path)}".rstrip("/")


def record_path(file: Path) -> Path:
    return file.with_name(f".{file.name}.origin.json")


def write_origin(file: Path, origin: Origin) -> None:
    write_whole(record_path(file), msgspec.json.format(msgspec.json.encode(origin)) + b"\n")


def read_origin(file: Path) -> Origin | None:
    record = record_path(file)
    try:
        if record.is_symlink() or not record.is_file() or record.stat().st_size > _LARGEST_RECORD:
            return None
        return msgspec.json.decode(record.read_bytes(), type=Origin)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
