"""A notebook's input has no source and no declaration.

All such inputs are listed in one finding. A comment that cites a document is checked against it like any claim.

Bad:
    q = 3.0  # kPa

Good:
    q = 3.0  # kPa, assume: offices
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unsourced-input", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.unsourced)
