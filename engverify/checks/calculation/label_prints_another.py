"""A printed label names one variable and shows another.

Bad:
    print(f"M_Rd = {M_Ed:.1f}")

Good:
    print(f"M_Rd = {M_Rd:.1f}")
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("label-prints-another", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.captions)
