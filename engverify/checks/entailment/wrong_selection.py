"""A selected size or count is below the required value, or is not the minimum that was asked for.

A required count rounds up. Where the smallest or largest is asked for, a safe answer that is not it is still wrong.

Bad:
    18.6 mm² is required. Install the nearest stock size, 16 mm².

Good:
    18.6 mm² is required. Install the next stock size, 25 mm².
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Choice, OtherAnswer
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("wrong-selection", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for choice in ledger.work.choices:
        place, required = choice.place, choice.required.shown()
        if choice.suffices and (choice.best in (None, choice.chosen) or not choice.must_be_best):
            yield RULE.verified(
                f"{choice.chosen} satisfies {required}.", place.at, statement=place.statement, evidence=choice.evidence
            )
        elif not choice.required.is_tainted and not (choice.suffices and _may_need_more(choice, ledger)):
            yield (RULE.contradicted if choice.certain else RULE.partial)(
                _fault(choice),
                place.at,
                Severity.P0 if choice.certain else Severity.P1,
                statement=place.statement,
                evidence=choice.evidence,
                corrected=choice.best,
                needed=f"Select {choice.best}." if choice.best else "Select a size that satisfies it.",
                inferred=not choice.certain,
            )
    yield from map(_other_answer, ledger.work.other_answers)


def _other_answer(answer: OtherAnswer) -> Finding:
    worked = answer.worked.shown()
    return RULE.partial(
        f"{answer.stated} is given as the answer, and the working comes to {worked}.",
        answer.place.at,
        Severity.P1,
        statement=answer.place.statement,
        evidence=(answer.worked.at,),
        corrected=worked,
        needed=f"Answer {worked}, or show the step from it to {answer.stated}.",
        inferred=True,
    )


def _may_need_more(choice: Choice, ledger: Ledger) -> bool:
    """Unused evidence, or a later step that could not be followed, may have raised the requirement."""
    is_lost = any(gap.place.at.line >= choice.required.at.line for gap in ledger.work.gaps)
    return is_lost or bool(ledger.work.leftovers)


def _fault(choice: Choice) -> str:
    if choice.suffices:
        return f"{choice.chosen} is not the nearest that satisfies {choice.required.shown()}; {choice.best} is."
    return f"{choice.chosen} does not satisfy {choice.required.shown()}; {choice.best or 'no listed size'} does."
