"""Numbers as written, for finding the source line that a clause refers to and for sizing a margin."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from engverify.derive.wording.phrases import VALUE, Phrase
from engverify.derive.wording.vocabulary import is_content

_FIGURE = re.compile(r"(?<![\w.^/{])(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)\$?\s?(%|°[CF]?|[^\W\d_][\w/·²³^-]*)?")
_OPERATOR = tuple("×*/+−^·(")


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    unit: str
    start: int
    end: int
    operand: bool

    def same_as(self, other: Figure) -> bool:
        return self.value == other.value and self.unit.rstrip("s") == other.unit.rstrip("s")


@lru_cache(maxsize=1024)
def figures_in(phrase: Phrase) -> tuple[Figure, ...]:
    content, figures = phrase.text.content, []
    for match in _FIGURE.finditer(content):
        if phrase.prose[match.start()] != VALUE:
            continue
        unit = match[2] or ""
        if (
            unit.isalpha()
            and unit not in ("in", "A")
            and (not is_content(unit) or len(unit) > 6 or unit in ("max", "min", "limit", "cap", "x"))
        ):
            unit = ""
        end = match.end() if unit else match.end(1)
        before, after = content[: match.start()].rstrip(), content[end:].lstrip()
        operand = before.endswith((*_OPERATOR[:-1], " x")) or after.startswith((*_OPERATOR[:-1], "x ", "- "))
        figures.append(Figure(float(match[1].replace(",", "")), unit, match.start(), end, operand))
    return tuple(figures)
