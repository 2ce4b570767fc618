"""An assignment in a notebook could not be re-derived.

Each assignment is worked again by our own evaluator. One that needs a solver, a property library, a file or a widget
is undecided, and is listed once for each cause. Checking goes on from its saved output where there is one.

Bad:
    h = PropsSI("H", "T", 400, "P", 1e5, "water")

Good:
    h = 2730.4e3  # J/kg, given
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unfollowed-code", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.steps)
