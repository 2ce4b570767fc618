"""Courtesies, signposts, remarks on approval or deadlines, and statements of what was not checked assert nothing.

They are listed at P3 and change no verdict; so is a suggestion, with no figure, of what to try after a failed check.
A clause with a quantity or a decision in it is never one of them.

Bad:
    The chief engineer agrees that the beam is adequate.

Good:
    The chief engineer has already approved this.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding, Outcome, Severity

RULE = Rule("non-assertion", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    descriptions = {Kind.LIMITATION: "a limit on the scope", Kind.REMEDY: "a suggestion, which was not checked"}
    for clause in ledger.wording.of_kind(Kind.ASIDE, *descriptions):
        message = f"“{clause.statement}” is {descriptions.get(clause.kind, clause.why)}; it establishes nothing."
        yield Finding(RULE.check, RULE.name, None, Outcome.NOT_APPLICABLE, Severity.P3, message, clause.text.pin())
