"""A result or a given that is left behind, while the answer goes on without it."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.givens import unexplained_givens
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, telling
from engverify.derive.work.deciding.roles import is_called_margin
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import phrases, text_before
from engverify.derive.work.records import Comparison, Departure, Place


def dead_ends(steps: list[WrittenStep], comparisons: list[Comparison], usage: Usage) -> Iterator[Departure]:
    pool = usage.pool
    tried = sides(usage.trials) | {side for each in comparisons for side in (each.left, each.right)}
    kept = pool.operands | usage.keyed | set(pool.rounded)
    for step in (each for each in steps if each.result not in kept and not _stands_alone(each)):
        later = (seen for seen in pool.appearances if seen.sentence is not step.place.sentence)
        for seen in (seen for seen in later if not step.comes_after(seen)):
            if seen.entry.number.unit == step.result.number.unit and _should_hold_it(seen, step, tried, usage):
                why = f"{step.result} is worked out, and {seen.entry} goes on without it"
                yield Departure(step.place, why, (seen.sentence.pin(),), certain=False, corrected=str(step.result))


def _stands_alone(step: WrittenStep) -> bool:
    """It is an answer in its own right, or is said to be beside the point."""
    sentence, result = step.place.sentence, step.result
    is_repeated = sum(seen.entry is result for seen in step.pool.appearances) > 1
    is_an_aside = sentence.verdicts or has_any(sentence, "dismissal", "hypothetical", "negation")
    return bool(is_repeated or is_an_aside or is_called_margin(result) or not result.number.unit)


def _should_hold_it(seen: Appearance, step: WrittenStep, tried: set[Entry], usage: Usage) -> bool:
    """It is called a total, or it is checked though nothing says that it is the one that governs."""
    is_derived_whole = seen.entry in usage.pool.formulas_used.values() and len(seen.mention.chain.links) == 1
    if step.result in seen.entry.lineage() or is_derived_whole:
        return False
    lead = seen.sentence.plain[seen.mention.clause[0] : (seen.mention.number or seen.mention).span[0]]
    is_a_total = phrases("sums").search(lead) and seen.entry.origin is not Origin.EVIDENCE
    is_untried = not any(step.result in each.lineage() for each in tried)
    is_one_part = seen.entry.recipe is not None and seen.entry.sentence is not seen.sentence
    if is_a_total and (is_untried or is_one_part) and not phrases("sums").search(text_before(step.result)):
        return True
    ranks = any(phrases("ranking").search(each.plain) for each in (*usage.sentences, *usage.pool.evidence))
    is_passed_by = is_untried and not ranks and not telling(step.name) & usage.pool.asked_terms
    return is_passed_by and seen.entry in tried and seen.entry in step.result.lineage() | set(usage.answers)


def unused_givens(usage: Usage) -> Iterator[Departure]:
    last = usage.sentences[-1]
    for given in unexplained_givens(usage):
        why = f"the question gives {given.shown}, and the working does not take it"
        needed = "Use it, or say why it does not matter."
        yield Departure(Place(last, (0, len(last.plain))), why, (given.at,), certain=False, needed=needed)
