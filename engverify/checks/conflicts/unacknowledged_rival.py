"""Two sources give different values for one thing, and the conclusion names only one.

The answer is worked out with the other value: P0 if it changes, P2 if it stands.

Bad:
    Evidence:   E1: s_k = 1.20 kN/m². E2: s_k = 1.05 kN/m².
    Conclusion: s_k = 1.20 kN/m² (E1).

Good:
    Evidence:   E1: s_k = 1.20 kN/m². E2: s_k = 1.05 kN/m².
    Conclusion: E1 gives 1.20 kN/m² and E2 gives 1.05 kN/m²; the higher is used.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.provisions import named, unused
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Role
from engverify.model.findings import Check, Finding

RULE = Rule("unacknowledged-rival", Check.CONFLICTS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for leftover in ledger.work.leftovers:
        if leftover.role is Role.RIVAL:
            message = f"The conclusion uses {leftover.other} and does not mention {named(leftover.provision)}."
            yield unused(RULE, leftover, message, "State both values, and which governs.")
    used = {provision.item.number: provision.at for provision in ledger.work.used if provision.item}
    if len(ledger.packet.evidence) > 1 and used and not any(each.role is Role.RIVAL for each in ledger.work.leftovers):
        pins = tuple(used.values())
        yield RULE.verified(
            "No value that was used has an unacknowledged rival in another source.", pins[0], evidence=pins
        )
