"""A notebook's saved output is not what its code gives, run from top to bottom.

Prints, results, `%%render` cells and a kernel's variables are compared as quantities, to the digits shown. So is a
printed verdict. One finding covers all that one cause made stale, and names the edited input or the cell that was run
out of order, where one explains it. A saved error, a cell never run, and output that cannot be matched are undecided.

Bad:
    span = 7.5  # edited from 6.0, and not run again
    print(f"M = {12 * span**2 / 8:.1f} kN·m")
    M = 54.0 kN·m

Good:
    span = 7.5
    print(f"M = {12 * span**2 / 8:.1f} kN·m")
    M = 84.4 kN·m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("stale-output", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.outputs)
