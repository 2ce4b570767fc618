"""A count that grows with another: "20, plus 1 per 33 seats over 500"."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import admits
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.vocabulary import says

_RATE = re.compile(
    r"(?P<start>\d+),? plus (?P<step>\d+) (?:per|for (?:each|every)) (?P<per>[1-9]\d*)\b\D*?\bover (?P<over>\d+)"
)


def by_rate(claim: Claim, cell: Sequence[Offer]) -> list[Offer] | None:
    """In place of one cell's figures, its count for the figure that chooses the row. None if there is no such count."""
    first = cell[0]
    text = first.text.content
    rate = _RATE.match(text) if first.column and len(claim.figures) == 2 else None
    if not rate or not says("rounding_up", text):
        return None
    bands = [key for key in first.keys if key.upper or (key.bound in ("≥", ">") and key.written not in rate.groups())]
    total = next((each for each in claim.figures for key in bands[:1] if admits(key, each, claim.units)), None)
    if total is None or not claim.is_circumstance(total):
        return []
    start, step, per, over = map(int, rate.groups())
    count = start + step * math.ceil((total.number.value - over) / per)
    number = replace(first.figure.number, value=count)
    figure = replace(first.figure, number=number, written=f"{count} for {total.written}")
    return [replace(first, figure=figure, keys=bands[:1], bases=(total,), is_condition=False)]
