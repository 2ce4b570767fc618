"""The cited clause has an exception. It is quoted, as a note, where the claim does not describe the excepted case.

A claim that does describe it is judged by the exception's own value, or is left undecided if that has none.

Bad:
    Source: Ramps shall be 36 in wide minimum. EXCEPTION: Ramps in work areas need not comply.
    A ramp in a work area must be at least 36 in wide per AC-4 §5

Good:
    A ramp must be at least 36 in wide per AC-4 §5
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("clause-exception", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for exception in ledger.citing.exceptions:
        yield RULE.note(exception.why, exception.claim.pin(), evidence=exception.evidence)
