"""The small words that join a sentence's parts, and helpers for stretches of text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from engverify.model.expressions import Span
from engverify.reading.words import word_lists

CITATION_MARK = "§"
"""Stands for a citation or a label in masked text."""
NOTATION_MARK = "#"
"""Stands for a run of notation in masked text."""


@cache
def listed(key: str) -> tuple[str, ...]:
    """One list of the `grammar` table in `cues.toml`."""
    return tuple(phrase.strip() for phrase in word_lists("cues")["grammar"][key].split(","))


def either(key: str) -> str:
    """The list as a group for a regular expression."""
    return f"(?:{'|'.join(map(re.escape, listed(key)))})"


def inside(offset: int, spans: Iterable[Span]) -> bool:
    return any(start <= offset < end for start, end in spans)


def masked(text: str, spans: Iterable[Span], mark: str) -> str:
    """The text with each span blanked but for the mark, so that offsets stay as they were."""
    for start, end in spans:
        text = text[:start] + mark.ljust(end - start) + text[end:]
    return text
