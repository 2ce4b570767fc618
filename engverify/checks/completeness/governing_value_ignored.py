"""A notebook works out a governing value or a limit, and then does not use it.

The finding is `partial`, or `contradicted` where one of the notebook's checks would fail with the governing value.

Bad:
    A_req = max(A_calc, A_min)
    n = ceil(A_calc / A_bar)

Good:
    n = ceil(A_req / A_bar)
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("governing-value-ignored", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.ignored)
