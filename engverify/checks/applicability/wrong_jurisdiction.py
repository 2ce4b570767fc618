"""The conclusion relies on the code of another country or local authority.

The jurisdiction comes from `--jurisdiction`, or from where the question says the work is. A foreign code is P2, since
a contract may call for it, and P0 where the local rule is in the evidence and was passed over.

Bad:
    Question:   What size of cable does this circuit in Ohio need?
    Conclusion: 4 mm², to BS 7671.

Good:
    Question:   What size of cable does this circuit in Ohio need?
    Conclusion: 10 AWG, to NEC 2023.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-jurisdiction", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for check in ledger.sourcing.jurisdictions:
        lines = (*([check.stated_at] if check.stated_at else []), *check.lines)
        message = f"The conclusion relies on {check.source}, which is not the code of {check.jurisdiction}"
        needed = f"Use the rules in force in {check.jurisdiction}, or show that {check.source} is accepted there."
        if not check.foreign:
            yield RULE.verified(f"{check.source} is used in {check.jurisdiction}.", check.at, evidence=lines)
        elif check.displaced:
            yield RULE.contradicted(
                f"{message}, and passes over the local rule.", check.at, evidence=lines, needed=needed
            )
        else:
            yield RULE.partial(f"{message}.", check.at, evidence=lines, needed=needed)
