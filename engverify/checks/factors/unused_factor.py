"""A factor, allowance or tolerance in the evidence applies, and no working uses it.

Bad:
    Evidence:   Rupture strength is φ·Fu·Ae with φ = 0.75.
    Conclusion: 65 × 3.75 = 244 kips

Good:
    Evidence:   Rupture strength is φ·Fu·Ae with φ = 0.75.
    Conclusion: 0.75 × 65 × 3.75 = 183 kips
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.provisions import named, unused
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Role
from engverify.model.findings import Check, Finding

RULE = Rule("unused-factor", Check.FACTORS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for leftover in ledger.work.leftovers:
        if leftover.role is Role.FACTOR:
            yield unused(
                RULE,
                leftover,
                f"{named(leftover.provision)} is not applied.",
                "Apply it, or say why it does not apply.",
            )
    for provision in ledger.work.used:
        if provision.entry and not any(provision.entry.measure.dim) and not provision.is_key:
            verb = "is taken into account" if provision.bound else "is applied"
            yield RULE.verified(f"{named(provision)} {verb}.", provision.at, evidence=(provision.at,))
