"""The conclusion rests on another edition than the one called for.

The edition comes from `--edition`, else from the question, else from evidence that puts one in force, else from the
evidence's own source lines. Another edition is P2, or P0 where the evidence holds both and the conclusion took the
wrong one's value. An edition that is only mentioned, such as a newer one, is a P3 note.

Bad:
    Question:   What is the load to ASCE 7-22?
    Evidence:   E1 (ASCE 7-16 §2.3.1): ...

Good:
    Question:   What is the load to ASCE 7-22?
    Evidence:   E1 (ASCE 7-22 §2.3.1): ...
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.sourcing.editions import Dated
from engverify.model.findings import Check, Finding
from engverify.model.pins import Pin

RULE = Rule("wrong-edition", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for check in ledger.sourcing.editions:
        expected = f"{check.expected.origin} {check.expected}"
        lines = tuple(dict.fromkeys(dated.at for dated in (check.expected, *check.wrong, *check.agreeing) if dated.at))
        if check.wrong and (at := _where_relied_on(check.wrong[0])):
            message = f"The conclusion rests on {check.wrong[0]}, but {expected}."
            needed = f"Take the rules from {check.expected}, and cite that edition."
            if check.values_differ:
                yield RULE.contradicted(f"{message} Their values differ.", at, evidence=lines, needed=needed)
            else:
                yield RULE.partial(message, at, evidence=lines, needed=needed)
        elif check.agreeing and (at := check.agreeing[0].at):
            yield RULE.verified(f"The edition agrees: {expected}.", at, evidence=lines)
        for other in check.only_mentioned[:1]:
            if other.at:
                yield RULE.note(f"{other} is mentioned but not relied on; {expected}.", other.at)


def _where_relied_on(dated: Dated) -> Pin | None:
    return dated.use.relied_on_at[0].pin() if dated.use and dated.use.relied_on_at else dated.at
