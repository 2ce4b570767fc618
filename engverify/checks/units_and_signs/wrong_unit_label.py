"""A number in a notebook is not in the unit that its comment, name or printed label says.

Units are worked out for scale as well as dimension. Each bare factor may be a coefficient or a conversion, so
`b*h**3/12` is left alone and a missing `/1000` is found. Where a literal or an unlabelled variable could be hiding a
unit, the finding is `partial` or is not made. An empirical formula gets a note of the units that it assumes.

Bad:
    V = 32        # kN
    A = 170e3     # mm2
    v = V / A     # MPa

Good:
    v = V * 1000 / A  # MPa
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-unit-label", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.unit_labels)
