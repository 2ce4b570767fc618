"""A ratio that the evidence names in words, and that the working has upside down."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from engverify.derive.work.auditing.words import telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure
from engverify.derive.work.working.products import as_product, numeric_powers, outermost_products
from engverify.model.statements import Terms

_RATIOS = (
    re.compile(r"\bratio of ([^,;.]+?) to ([^,;.]+)"),
    re.compile(r"\b(?:is|as|equals) ([^,;.]+?) divided by ([^,;.]+)"),
)


def inverted_ratios(steps: list[WrittenStep]) -> Iterator[Departure]:
    for step in steps:
        named = (
            (rule, found) for rule in step.pool.evidence for form in _RATIOS for found in form.finditer(rule.plain)
        )
        for rule, found in named:
            top, bottom = (rule.terms(found.span(side)) for side in (1, 2))
            is_its_result = "ratio" in step.name or telling(step.name) & rule.terms((0, found.start())) - top - bottom
            for above, below in _quotients(step) if is_its_result else ():
                ours, theirs = _words(above, step), _words(below, step)
                if (ours - theirs) & (bottom - top) and (theirs - ours) & (top - bottom):
                    why = f"it divides {above} by {below}, where the evidence has the ratio the other way up"
                    yield Departure(step.place, why, (rule.pin(),), certain=False)


def _quotients(step: WrittenStep) -> Iterator[tuple[Entry, Entry]]:
    for product in map(as_product, outermost_products(step.tree)):
        powers = numeric_powers(product)
        for above, below in permutations(step.recipe.operands, 2):
            is_divided = (above.node.value, 1) in powers and (below.node.value, -1) in powers
            if is_divided and comparable(above.entry, below.entry):
                yield above.entry, below.entry


def _words(entry: Entry, step: WrittenStep) -> Terms:
    provision = step.pool.provision_of.get(entry)
    return entry.name | {word.term for word in provision.marks} if provision else entry.name
