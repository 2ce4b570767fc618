"""How often something happens, in words: "once an hour", "six times a year", "once in ten years"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.model.expressions import Chain, Number, Unit
from engverify.notation.runs import Run
from engverify.reading.words import word_lists


def worded_frequencies(prose: str) -> Iterator[Run]:
    counts = word_lists("cues")["numbers"]["words"]
    for found in _frequency().finditer(prose):
        times = {"once": 1, "twice": 2}.get(found["often"]) or counts[found["count"]]
        unit = Unit(f"per {found['period']}", ((found["period"], -1),))
        number = Number(found.span(), times / counts.get(found["periods"], 1), unit=unit)
        yield Run(number.span, Chain((number,)))


@cache
def _frequency() -> re.Pattern[str]:
    counts = "|".join(word for word, value in word_lists("cues")["numbers"]["words"].items() if value)
    return re.compile(
        rf"\b(?P<often>once|twice|(?P<count>{counts}) times) (?:an?|per|(?:every|in)(?: (?P<periods>{counts}))?) "
        r"(?P<period>second|minute|hour|day|week|month|year)s?\b"
    )
