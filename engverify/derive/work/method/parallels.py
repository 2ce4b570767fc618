"""Two cases of one calculation, of which only one takes a factor that the evidence lays down for both."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from engverify.derive.work.auditing.words import telling
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure


def uneven_cases(steps: list[WrittenStep]) -> Iterator[Departure]:
    """`0.90 × 16 × 7854` for the closing force, and `16 × 5391` for the opening force."""
    for full, short in permutations(steps, 2):
        are_alike = full.result.number.unit == short.result.number.unit and telling(full.name & short.name)
        are_apart = full.result not in short.result.lineage() and short.result not in full.result.lineage()
        if not (are_alike and are_apart and full.result.number.unit and len(short.result.inputs) > 1):
            continue
        for factor in (each for each in full.result.inputs if each not in short.result.lineage()):
            rest = [each for each in full.result.inputs if each is not factor]
            if _is_for_every_case(factor, full) and _kinds(rest) == _kinds(short.result.inputs):
                why = f"it lacks the {factor} that the working for {full.result} has"
                corrected = f"{short.result} × {factor}"
                yield Departure(short.place, why, (factor.at, full.result.at), certain=False, corrected=corrected)


def _is_for_every_case(factor: Entry, step: WrittenStep) -> bool:
    if factor.origin is not Origin.EVIDENCE or any(factor.measure.dim) or factor.number.value % 1 == 0:
        return False
    stated = step.pool.provision_of[factor]
    subject = telling(stated.sentence.terms((0, stated.mention.span[0])))
    is_for_one_case = stated.is_conditional or stated.siblings or stated.bound or stated.is_constant
    return not is_for_one_case and bool(subject & step.name)


def _kinds(entries: list[Entry]) -> Counter[object]:
    return Counter(each.measure.dim for each in entries if any(each.measure.dim))
