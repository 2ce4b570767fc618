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
from engverify.model.findings import Check, Finding
from engverify.notation.rendering import quantity

RULE = Rule("false-comparison", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for comparison in ledger.work.comparisons:
        left, right, place = comparison.left, comparison.right, comparison.place
        working = f"{left.shown() if left.number.step else quantity(left.value_in(right), right.number.unit)} {comparison.relation} {right.shown()}"
        pins = tuple(side.at for side in (left, right) if side.is_fact)
        if comparison.holds:
            yield RULE.verified(f"{working} holds.", place.at, statement=place.statement, evidence=pins)
        elif comparison.holds_as_written and (left.is_tainted or right.is_tainted):
            continue
        elif comparison.certain:
            yield RULE.contradicted(
                f"{working} is false.",
                place.at,
                statement=place.statement,
                evidence=pins,
                needed="Correct the comparison.",
            )
        else:
            needed = "Name both of the values that are compared."
            yield RULE.unverifiable(
                f"Read as {working}, it is false.",
                place.at,
                statement=place.statement,
                evidence=pins,
                needed=needed,
                inferred=True,
            )
