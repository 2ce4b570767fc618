"""Puts a claim's everyday phrases as a standard would: "tops out at 5 m" is "is at most 5 m"."""

from __future__ import annotations

import re
from functools import cache

from engverify.reading.references import ANGLED_NAME
from engverify.reading.words import word_lists


def reworded(prose: str) -> str:
    for pattern, plain in _rewordings():
        prose = pattern.sub(plain, prose)
    return ANGLED_NAME.sub(r" (\1)", prose)


@cache
def _rewordings() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"(?i)\b(?:{said})(?!\w)"), plain) for said, plain in word_lists("citing")["rewordings"]]
