"""Another document or edition in the library gives a different value for the same thing.

It is P2 where the claim does not say which of them governs, and a note where it does.

Bad:
    Sources: the 2018 edition of CS-12 has 20 mm, and the 2021 edition 25 mm.
    The cover of a slab is at least 25 mm

Good:
    The cover of a slab is at least 25 mm per CS-12, 2021 edition, §4.1
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("rival-passage", Check.CONFLICTS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for rival in ledger.citing.rivals:
        if rival.is_material:
            needed = "Cite the document and edition that govern."
            yield RULE.partial(rival.why, rival.claim.pin(), evidence=rival.evidence, needed=needed)
        else:
            yield RULE.note(rival.why, rival.claim.pin(), evidence=rival.evidence)
