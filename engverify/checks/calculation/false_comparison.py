"""A comparison does not hold.

Comparisons get no slack, and are judged on unrounded values. One that fails only because of an earlier wrong step is
reported with that step.

Bad:
    Vu = 48 kips; Vn = 62 kips; Vu ≤ 0.75Vn

Good:
    Vu = 46 kips; Vn = 62 kips; Vu ≤ 0.75Vn
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Comparison
from engverify.model.findings import Check, Finding
from engverify.notation.rendering import quantity

RULE = Rule("false-comparison", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for comparison in ledger.work.comparisons:
        if comparison.holds or not _fails_by_an_earlier_error(comparison):
            yield _finding(comparison)


def _fails_by_an_earlier_error(comparison: Comparison) -> bool:
    return comparison.holds_as_written and (comparison.left.is_tainted or comparison.right.is_tainted)


def _finding(comparison: Comparison) -> Finding:
    left, right, at = comparison.left, comparison.right, comparison.place.at
    value = left.shown() if left.number.step else quantity(left.value_in(right), right.number.unit)
    working = f"{value} {comparison.relation} {right.shown()}"
    statement, pins = comparison.place.statement, tuple(side.at for side in (left, right) if side.is_fact)
    if comparison.holds:
        return RULE.verified(f"{working} holds.", at, statement=statement, evidence=pins)
    if comparison.certain:
        needed = "Correct the comparison."
        return RULE.contradicted(f"{working} is false.", at, statement=statement, evidence=pins, needed=needed)
    message, needed = f"Read as {working}, it is false.", "Name both of the values that are compared."
    return RULE.unverifiable(message, at, statement=statement, evidence=pins, needed=needed, inferred=True)
