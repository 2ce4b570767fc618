"""What is found."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    ITEM = "item"
    STANDARD = "standard"
    DESIGNATION = "designation"
    """A code such as SP-207, which may name a document or a piece of plant."""
    FILE = "file"
    LINK = "link"
    CLAUSE = "clause"
    EDITION = "edition"


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int
    kind: Kind
    items: tuple[str, ...] = ()
    """The evidence items referred to, each by its number or letter alone: "(E1, E3)" gives "1" and "3"."""
    name: str = ""
    """A document's name without its edition."""
    edition: str = ""
    clauses: tuple[str, ...] = ()
    """Such as "22.2", "table 4.3" or "line 40"."""
