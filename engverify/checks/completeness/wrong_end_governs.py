"""A notebook takes the least value where the greatest governs, or the reverse.

What each value is comes from its name and comment, so the finding is `partial`. It is `contradicted` where a comment or
the text names the other end, or where one of the notebook's checks would fail with it.

Bad:
    A_req = min(A_calc, A_min)

Good:
    A_req = max(A_calc, A_min)
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-end-governs", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.wrong_ends)
