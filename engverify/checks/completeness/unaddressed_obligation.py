"""The evidence demands, in words, a check or review that the conclusion never addresses.

Working addresses it by sharing its terms, its figures or its citation. It is passed over when its condition does not
hold here, or when the question leaves it to another check. Any other requirement is P2 when the case has data for it
and the working has none of its words or figures, and P1 when its evidence item is neither cited nor drawn on and its
effect could not be worked out. It is also P1 to use the figure for another case than the one that the rule names.

Bad:
    Evidence: Lateral buckling shall also be checked.
    M = 22.5 kN·m < 30 kN·m, so the beam is adequate.

Good:
    Question: Lateral buckling is checked separately. Evidence: Lateral buckling shall also be checked.
    M = 22.5 kN·m < 30 kN·m, so the beam is adequate in bending.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.facts.provision import Key
from engverify.model.findings import Check, Finding, Severity
from engverify.model.pins import Text

RULE = Rule("unaddressed-obligation", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    ignored = _ignored_items(ledger)
    worked_out = {leftover.provision.sentence.text.pin() for leftover in ledger.work.leftovers}
    checked = len({trial.demand for ruling in ledger.work.rulings for trial in ruling.trials})
    for obligation in (each for each in ledger.wording.obligations if not _is_out_of_range(each.text, ledger)):
        demand, evidence = obligation.text.content, (obligation.text.pin(),)
        is_followed = any(used.formula and used.shown in demand for used in ledger.work.used)
        is_skipped = (obligation.is_skipped and not is_followed) or 0 < checked < obligation.comparisons
        is_skipped = is_skipped and obligation.text.pin() not in worked_out
        is_omitted = is_skipped or (obligation.is_check and not obligation.addressed_by)
        if obligation.is_displaced:
            yield RULE.partial(
                f"The evidence says “{demand}”, and the working uses the figure for another case.",
                obligation.at,
                Severity.P1,
                evidence=evidence,
                needed="Work it again with the figure for that case.",
            )
        elif is_omitted or obligation.item in ignored:
            ignored.discard(obligation.item)
            yield RULE.partial(
                f"The evidence says “{demand}”, and the conclusion never addresses it.",
                obligation.at,
                Severity.P2 if is_omitted and not obligation.adjusts else Severity.P1,
                evidence=evidence,
                needed="Make the check, or say why it does not apply.",
            )
        elif obligation.addressed_by:
            yield RULE.verified(f"“{demand}” is addressed.", obligation.addressed_by.pin(), evidence=evidence)


def _is_out_of_range(demand: Text, ledger: Ledger) -> bool:
    """Its one condition is on numbers, as "where Lb > Lp" is, and they do not meet it."""
    pool = ledger.work.pool
    rule = next((each for each in pool.evidence if each.text == demand), None) if pool else None
    if pool is None or rule is None or len(rule.mentions) != 1 or not rule.has("subordinator", (0, 1)):
        return False
    test = pool.situation.test(Key(rule.mentions[0], rule)) if rule.mentions[0].bound else None
    return test is not None and not test.holds


def _ignored_items(ledger: Ledger) -> set[int]:
    """Items that are neither cited nor drawn on, less those whose effect the numeric rules have worked out."""
    uncited = {item.number for item in ledger.sourcing.uncited}
    drawn_on = {use.item.number for use in ledger.sourcing.uses if use.own_numbers_used}
    reported = {leftover.provision.item.number for leftover in ledger.work.leftovers if leftover.provision.item}
    return uncited - drawn_on - reported
