"""A cited source or clause could not be opened.

Each document that a claim or an evidence item names is looked for in the source folders. If it or the clause is not
there, the verdict is BLOCKED, and the other checks still run against the quote. `--as-quoted` accepts a case's quotes
of absent documents.

Bad:
    The cover is at least 40 mm per CS-12 §4.2        (no copy of CS-12 in sources/)

Good:
    The cover is at least 40 mm per CS-12 §4.2        (sources/CS-12.md has a clause 4.2)
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding
from engverify.model.packet import Access
from engverify.reading.cases.passages import lines_of

RULE = Rule("unopened-source", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for item in ledger.packet.evidence:
        if item.source is None:
            continue
        name, at = item.source.content, item.source.pin()
        if item.access is Access.UNOPENED:
            yield RULE.blocked(f"{name} could not be opened. {item.tried}", at, needed=f"A readable copy of {name}.")
        elif item.access is Access.OPENED:
            lines = lines_of(item.original or item.passage)[:1]
            yield RULE.verified(f"Opened {name}.", at, evidence=lines)
        elif item.access is Access.AS_QUOTED:
            yield RULE.verified(f"{item.label} is taken as quoted; {name} itself was not opened.", at)
