"""A limit, formula or load case in the evidence applies, and nothing used it.

It is worked out where it can be: P0 if the answer changes, P2 if it stands, and P1 if it cannot be computed. A
requirement whose condition is false here, or that the question excludes, draws no finding.

Any other number in the evidence or the question needs a reason not to matter: it repeats a value that was used, it is
a condition or is already included, the answer is made of nothing of its kind, or the decision stands when it is tried.

Bad:
    Evidence:   A stair shall be at least 44 in wide.
    Conclusion: The minimum width is 180 × 0.2 = 36 in.

Good:
    Evidence:   A stair shall be at least 44 in wide.
    Conclusion: Capacity needs 180 × 0.2 = 36 in, so the 44 in minimum governs.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.provisions import named, unused
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Role
from engverify.model.findings import Check, Finding

RULE = Rule("unchecked-requirement", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    nouns = {Role.LIMIT: "The limit", Role.CASE: "The value", Role.FORMULA: "The formula", Role.THING: "The rule on"}
    leftovers = [leftover for leftover in ledger.work.leftovers if leftover.role in nouns]
    for leftover in leftovers:
        message = f"{nouns[leftover.role]} {named(leftover.provision)} is not taken into account."
        yield unused(RULE, leftover, message, "Make the check, or say why it does not apply.")
    used = ledger.work.used
    if used and not leftovers:
        count = "1 provision was" if len(used) == 1 else f"{len(used)} provisions were"
        message = f"No applicable limit, formula or load case is left over; {count} used."
        yield RULE.verified(message, used[0].at, evidence=tuple(dict.fromkeys(provision.at for provision in used)))
