"""A value that the evidence adds to a result in words, and that the working never adds to it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of

_ADDED_TO = re.compile(r"[Tt]he ((?:[a-z]+ ){1,3})(?:is|shall be|must be) (?:then )?added to (?:the )?([^,;.]+)")


def missing_additions(steps: list[WrittenStep]) -> Iterator[Departure]:
    """ "The corrosion allowance is added to t", and it goes only into the radius."""
    for step in steps:
        rules = ((rule, found) for rule in step.pool.evidence for found in _ADDED_TO.finditer(rule.plain))
        for rule, found in rules:
            is_the_base = symbol_key(found[2]) == step.result.symbol or step.name >= terms_of(found[2]) > frozenset()
            named = [each for each in step.pool.entries if each.is_fact and each.name >= terms_of(found[1])]
            if (
                is_the_base
                and len(named) == 1
                and not any(_adds(each, named[0], step.result) for each in step.pool.results)
            ):
                why = f"{named[0]} is to be added to {step.result}, and it is not"
                yield Departure(step.place, why, (rule.pin(), named[0].at), certain=False)


def _adds(result: Entry, addend: Entry, base: Entry) -> bool:
    """In the base's own step, or in one that follows from it."""
    sums = (each for each in result.lineage() if base in each.lineage())
    terms = (operand.entry for each in sums for term in terms_in(each) for operand in term.operands)
    return any(addend is each or (each is not base and addend.number == each.number) for each in terms)
