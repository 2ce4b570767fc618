"""Fractions and roots, whose bars are drawn and so are missing from the text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from engverify.library.formats.characters import fraction
from engverify.library.formats.pdf.lines import lines_of, text_of
from engverify.library.formats.pdf.shapes import Rule, Run

_WIDEST_BAR = 380
_MOST_BARS = 150
_AXIS = 0.27
"""How far a fraction's bar is above the baseline, in ems."""


def with_fractions(runs: list[Run], rules: Sequence[Rule]) -> list[Run]:
    """Inner bars are shorter than outer ones, so they are read first."""
    bars = sorted((rule for rule in rules if rule.end - rule.start < _WIDEST_BAR), key=lambda bar: bar.end - bar.start)
    for bar in bars[:_MOST_BARS]:
        near = [run for run in runs if abs(run.y - bar.at) < 2.4 * run.size and run.right > bar.start - 3]
        if found := _root(bar, near) or _fraction(bar, near):
            whole, parts = found
            used = {id(part) for part in parts}
            position = next(index for index, run in enumerate(runs) if id(run) in used)
            runs = [*runs[:position], whole, *(run for run in runs[position:] if id(run) not in used)]
    return runs


def _is_within(run: Run, bar: Rule) -> bool:
    return run.left > bar.start - 2 and run.right < bar.end + 3


def _root(bar: Rule, near: Sequence[Run]) -> tuple[Run, list[Run]] | None:
    sign = next(
        (
            run
            for run in near
            if run.text.rstrip("\ufe00\ufe01\ufe02\ufe03 ").endswith("√") and abs(run.right - bar.start) < 3
        ),
        None,
    )
    under = [run for run in near if run is not sign and run.y > bar.at and _is_within(run, bar)]
    if not sign or not (lines := lines_of(under)):
        return None
    text = f"{sign.text.strip()}({lines[0].text})"
    return Run(text, sign.left, bar.end, lines[0].y, lines[0].size), [sign, *lines[0].runs]


def _fraction(bar: Rule, near: Sequence[Run]) -> tuple[Run, list[Run]] | None:
    within = [run for run in near if _is_within(run, bar)]
    # An underline is closer to its text than a bar is to its numerator.
    above = lines_of(run for run in within if 0.17 * run.size < bar.at - run.y < 1.3 * run.size)[-1:]
    below = lines_of(run for run in within if 0 < run.y - bar.at < 1.7 * run.size)[:1]
    if not above or not below:
        return None
    parts, middle = (above[0], below[0]), (bar.start + bar.end) / 2
    is_centred = all(abs((line.left + line.right) / 2 - middle) < 0.5 * line.size for line in parts)
    if not is_centred or max(line.right - line.left + line.size for line in parts) < bar.end - bar.start:
        return None
    size = max(line.size for line in parts)
    has_neighbour = any(abs(run.y - bar.at - _AXIS * size) < 0.2 * size for run in near)
    if not has_neighbour and re.search("[a-z]{4}", above[0].text):
        return None  # One underlined line above another.
    text = fraction(text_of(above[0].runs), text_of(below[0].runs))
    return Run(text, bar.start, bar.end, bar.at + _AXIS * size, size), [*above[0].runs, *below[0].runs]
