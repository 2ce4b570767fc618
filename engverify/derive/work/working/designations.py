"""Sizes that the question gives only inside a name: the 16 of "M16", the 13 and 4 of "13S4P", or "SG 0.85"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from engverify.derive.work.facts.entries import Entry, Operand, Origin
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.model.expressions import Number
from engverify.notation.constants import spelled_unit

_DESIGNATION = re.compile(r"(?<=[A-Za-z] )\d+\.\d+\b|\b[A-Z]\d+\.\d+\b|\b(?=\w*[A-Za-z])[A-Za-z]*\d[\dA-Za-z]*\b")
_METRIC_THREAD = re.compile(r"M\d\d?")
_DIGITS = re.compile(r"\d{1,9}(?:\.\d{1,9})?")


def designated_sizes(pool: Pool) -> Iterator[Entry]:
    for sentence in pool.question:
        quantities = [mention.span for mention in sentence.mentions if mention.number]
        for name in _DESIGNATION.finditer(sentence.plain):
            if any(start <= name.start() < end for start, end in quantities):
                continue
            for digits in filter(float, _DIGITS.findall(name[0])):
                size = Number(name.span(), float(digits), 10.0 ** -len(digits.partition(".")[2]))
                yield Entry(size, Origin.WORKED_OUT, sentence.pin(name.span()), pool.units, sentence=sentence)


def thread_sizes(pool: Pool) -> list[Entry]:
    """An M16 bolt has a nominal diameter of 16 mm."""
    sizes = {
        size.number.value: replace(size, number=replace(size.number, unit=spelled_unit("mm")))
        for size in designated_sizes(pool)
        if size.sentence and _METRIC_THREAD.fullmatch(size.sentence.plain, *size.number.span)
    }
    return list(sizes.values())


def as_size(stray: Number, sizes: list[Entry]) -> Operand | None:
    """As named, or taken from millimetres to metres."""
    for size, gain in product(sizes, (1.0, 1e-3)):
        if rounds_to(size.number.value * gain, stray, exactly=True):
            return Operand(stray, size, gain)
    return None
