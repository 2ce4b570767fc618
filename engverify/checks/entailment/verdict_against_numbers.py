"""A notebook says that a check passes where its own numbers fail.

The verdict may be in the Markdown under the check, in a print with no test, or in a test that is the wrong way round.
The numbers may be a test, a utilisation, a factor of safety, or a value beside its limit, such as `T` and `T_max`.

Bad:
    util = 1.09, then "The bending check passes."

Good:
    util = 1.09, then "The slab fails in bending."
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("verdict-against-numbers", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.verdicts)
