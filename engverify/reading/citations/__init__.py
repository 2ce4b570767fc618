"""Where a text points at evidence items, documents, editions and clauses.

Callers mask these spans before they read quantities, so a span never covers a quantity or part of a formula.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from engverify.model.packet import Evidence
from engverify.reading.citations.clauses import find_bare_clauses, find_clauses, find_enumerators
from engverify.reading.citations.documents import (
    find_designations,
    find_editions,
    find_files,
    find_links,
    find_standards,
    find_versioned_titles,
)
from engverify.reading.citations.items import find_bracketed_items, find_named_items
from engverify.reading.citations.records import Citation, Kind
from engverify.reading.citations.spelling import WHOLE, in_formula

__all__ = ["Citation", "Kind", "cited_items", "find_citations", "item_key", "without_citations"]

# Where spans overlap, the earlier finder wins.
_FINDERS: tuple[Callable[[str], Iterator[Citation]], ...] = (
    find_links,
    find_files,
    find_standards,
    find_versioned_titles,
    find_clauses,
    find_editions,
    find_bracketed_items,
    find_named_items,
    find_designations,
    find_bare_clauses,
    find_enumerators,
)


@lru_cache(maxsize=16_384)
def find_citations(text: str) -> tuple[Citation, ...]:
    """In order and without overlaps. "ACI 318-19 §22.2" is two citations: a standard, then a clause."""
    found: list[Citation] = []
    taken = bytearray(len(text))
    for finder in _FINDERS:
        for citation in finder(text):
            if not any(taken[citation.start : citation.end]):
                taken[citation.start : citation.end] = b"\1" * (citation.end - citation.start)
                found.append(citation)
    return tuple(sorted(found, key=lambda citation: citation.start))


def without_citations(text: str) -> str:
    """The text with each citation blanked, so offsets are kept."""
    characters = list(text)
    for citation in find_citations(text):
        characters[citation.start : citation.end] = " " * (citation.end - citation.start)
    return "".join(characters)


def item_key(item: Evidence) -> str:
    """The number or letter by which `Citation.items` refers to the item."""
    mark = re.search(r"(\d+|\b[A-Z])\W*$", item.label)
    return (mark[1].lstrip("0") or "0") if mark else str(item.number)


def cited_items(text: str, evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The items that the text cites by label, in the order of `evidence`."""
    if not evidence:
        return ()
    keys = {key for citation in find_citations(text) for key in citation.items}
    # "(2)" and "#2" might be values, so they are never masked; they cite only the items of a plainly numbered list.
    numbered = {a or b for a, b in re.findall(r"(?<=[^\W\d] )\((\d\d?)\)(?=[.,;]|$)|#(\d\d?)(?=[.,;)]|$)", text)}
    return tuple(
        item
        for item in evidence
        if item_key(item) in keys or item.label.removeprefix("Item ") in numbered or _has_own_label(text, item.label)
    )


def _has_own_label(text: str, label: str) -> bool:
    """Labels such as S1 or (2) are citations only because the case's own list uses them."""
    if not re.fullmatch(r"[A-Za-z]{1,4}-?\d+|\(\w+\)|\[[\w-]+\]", label):
        return False
    matches = re.finditer(rf"(?<![\w)]){re.escape(label)}{WHOLE}", text)
    return any(not in_formula(text, *match.span()) for match in matches)
