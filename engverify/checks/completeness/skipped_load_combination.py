"""With the loads that are stated, a combination of the standard governs and the work does not check it.

Bad:
    ASCE 7-16: D = 100 kips; L = 5 kips; Pu = 1.2D + 1.6L = 128 kips

Good:
    ASCE 7-16: D = 100 kips; L = 5 kips; Pu = 1.4D = 140 kips
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("skipped-load-combination", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.SKIPPED_COMBINATION)
