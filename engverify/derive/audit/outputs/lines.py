"""The lines that a cell's code should show, as patterns for the lines that it saved."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from engverify.derive.program.trace import Channel, Display, Field
from engverify.derive.program.values import is_array
from engverify.reading.notebooks import shown

_LONGEST_LINE = 2_000
_MOST_FIELDS = 40
_MOST_LOOSE_FIELDS = 3
"""Each field that can match any text multiplies the time that a failed match takes."""
_LONGEST_LOOSE_FIELD = 60
_PADDING = re.compile(r"(?P<fill>[^\w\s])[<>^=]")


@dataclass(eq=False)
class Line:
    display: Display
    parts: list[str | Field] = field(default_factory=list)

    @property
    def fields(self) -> list[Field]:
        return [part for part in self.parts if isinstance(part, Field)]

    @property
    def wording(self) -> str:
        """With `…` for each value."""
        return " ".join("".join(part if isinstance(part, str) else "…" for part in self.parts).split())

    @cached_property
    def pattern(self) -> str:
        if len(self.fields) > _MOST_FIELDS:
            return "(?!)"
        is_loose = sum(each.node.value is None for each in self.fields) <= _MOST_LOOSE_FIELDS
        pieces = (_literal(part) if isinstance(part, str) else _slot(part, is_loose) for part in self.parts)
        return "".join(pieces)

    def values_in(self, saved: str) -> tuple[str, ...] | None:
        """The text of each field, if the saved line has this line's words."""
        if not self.fields:
            return () if "".join(saved.split()) == "".join(self.wording.split()) else None
        found = re.fullmatch(self.pattern, saved) if len(saved) < _LONGEST_LINE else None
        return found.groups() if found else None


def _literal(text: str) -> str:
    return " ?+".join(["", *map(re.escape, text.split())]) + " ?+" * text[-1:].isspace()


def _slot(slot: Field, is_loose: bool) -> str:
    value = slot.node.value
    if value is None:
        anything = f"|.{{0,{_LONGEST_LOOSE_FIELD}}}?" * is_loose
        inner = f"(?>{shown.NUMBER}|{shown.ARRAY}){shown.UNIT}{anything}"
    elif hasattr(value, "dimensionality") and not hasattr(value, "magnitude"):
        inner = shown.UNIT
    else:
        inner = f"(?>{shown.ARRAY if is_array(slot.node) else shown.NUMBER})" + shown.UNIT * hasattr(value, "units")
    inner += "%" * slot.spec.endswith("%") * (value is not None)
    padding = f"{re.escape(found['fill'])}*+" if (found := _PADDING.match(slot.spec)) else ""
    return f" ?+{padding}({inner}){padding}"


def lines_of(displays: list[Display]) -> list[Line]:
    """Of one channel. Blank lines are left out."""
    return [line for line in _split(displays) if line.fields or line.wording]


def _split(displays: list[Display]) -> Iterator[Line]:
    line: Line | None = None
    for display in displays:
        for part in display.words.parts:
            pieces: Sequence[str | Field] = part.split("\n") if isinstance(part, str) else [part]
            for index, piece in enumerate(pieces):
                if index and line:
                    yield line
                line = Line(display) if index or not line or not line.parts else line
                line.parts += [piece] if piece else []
        if line and display.channel is not Channel.PRINTED:
            yield line
            line = None
    if line:
        yield line
