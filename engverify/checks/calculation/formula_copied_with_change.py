"""A notebook writes one formula twice, with one difference.

The difference is a power, a whole coefficient, a pair of brackets, or one variable that was not renamed with the rest.
It may be meant, so the finding is `partial`.

Bad:
    I_1 = b_1 * h_1**3 / 12
    I_2 = b_2 * h_2**2 / 12

Good:
    I_2 = b_2 * h_2**3 / 12
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("formula-copied-with-change", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.twins)
