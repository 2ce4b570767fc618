"""Times of day, of which two state a duration: "from 23:00 to 05:00" is six hours."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.model.expressions import Chain, Number, Span
from engverify.notation.constants import spelled_unit
from engverify.notation.runs import Run

_TIME = r"([01]\d|2[0-4]):([0-5]\d)"
_PERIOD = re.compile(rf"(from |between )?(?<![\d:]){_TIME}(?: (?:to|until|and) | ?[-–] ?){_TIME}(?![\d:])")
_HOURS_IN_A_DAY = 24


def clock_periods(text: str) -> Iterator[tuple[Span, Run]]:
    """Each period, and the "from" or "between" before it, which opens no condition."""
    for found in _PERIOD.finditer(text):
        if " and " in found[0] and found[1] != "between ":
            continue
        start, end = (int(found[group]) + int(found[group + 1]) / 60 for group in (2, 4))
        span = found.start(2), found.end()
        hours = Number(span, (end - start) % _HOURS_IN_A_DAY or _HOURS_IN_A_DAY, unit=spelled_unit("h"))
        yield (found.start(), span[0]), Run(span, Chain((hours,)))
