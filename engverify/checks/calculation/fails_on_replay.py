"""With `--run`, a cell fails when the notebook is run from the top.

A name that the saved run had and the replay lacks is hidden state, and is contradicted. Any other failure, such as a
missing package, is undecided.

Bad:
    M = w * L**2 / 8   (the cell that set w was deleted)

Good:
    Restart the kernel and run all cells before saving.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("fails-on-replay", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.replays)
