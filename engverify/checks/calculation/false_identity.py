"""An identity, rearrangement, derivative or integral is wrong.

sympy evaluates both sides at sample points, with every symbol positive. A rearrangement must satisfy the equation
before it.

Bad:
    σ = M/S, so S = σ/M

Good:
    σ = M/S, so S = M/σ
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.checks.steps import with_algebra
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("false-identity", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for identity in ledger.work.identities:
        at, statement = identity.place.at, identity.place.statement
        if identity.holds:
            yield with_algebra(RULE.verified(f"It holds: {identity.detail}.", at, statement=statement), identity)
        elif not identity.only_sign_is_wrong:
            fix = f" The right form is {identity.corrected}." if identity.corrected else ""
            message = f"It does not hold: {identity.detail}.{fix}"
            finding = RULE.contradicted(
                message, at, statement=statement, corrected=identity.corrected, needed="Redo the algebra."
            )
            yield with_algebra(finding, identity)
