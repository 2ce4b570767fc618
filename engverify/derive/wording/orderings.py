"""Comparisons made in words between two things whose values the question or evidence gives."""

from __future__ import annotations

from engverify.derive.wording.figures import Figure, figures_in
from engverify.derive.wording.phrases import Phrase, Word
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting, Source


def reversed_comparison(claim: Phrase, setting: Setting) -> Ruling | None:
    """As in "the clean value is lower than the fouled one", where the evidence gives 520 and 400."""
    greater, less = claim.has("working.greater"), claim.has("working.less")
    comparison = greater or less
    if not comparison or (greater and less) or claim.has_value or claim.negated or claim.condition:
        return None
    left = [word for word in claim.words if word.start < comparison.start()]
    right = [word for word in claim.words if word.start >= comparison.end()]
    first, second = _value_of(left, right, setting), _value_of(right, left, setting)
    if not first or not second or first[0] is second[0] or not first[1].unit or first[1].unit != second[1].unit:
        return None
    if first[1].value == second[1].value or (first[1].value > second[1].value) == bool(greater):
        return None
    why = f"The sources give {first[1].value:g} against {second[1].value:g} {first[1].unit}."
    return Ruling(Kind.SWAPPED, why, (first[0], second[0]))


def _value_of(own: list[Word], other: list[Word], setting: Setting) -> tuple[Source, Figure] | None:
    """The one figure that the words of one side name, unless the conclusion works out a value of that name."""
    telling = {word.stem for word in own if not word.light} - {word.stem for word in other}
    if not telling or telling & setting.label_stems:
        return None
    found = [
        (source, figure)
        for source in setting.sources
        if telling <= {word.stem for word in source.phrase.subject}
        for figure in figures_in(source.phrase)
    ]
    return found[0] if len(found) == 1 else None
