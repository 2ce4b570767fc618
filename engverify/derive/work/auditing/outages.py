"""A rule that must hold with one unit out, and working that counts every unit."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import phrase_pattern
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.records import Leftover, Role
from engverify.model.expressions import Binary, Number, walk


def ignored_outages(usage: Usage) -> Iterator[Leftover]:
    """The conclusion has no word of an outage or a spare, and no count that is one off the question's."""
    pool = usage.pool
    outages = [each for each in pool.provisions if _is_one_out(each) and not usage.is_used(each)]
    said = (each.plain for each in usage.sentences if not each.has("dismissal"))
    if not outages or any(map(phrase_pattern("speaks_of_outage").search, said)):
        return
    counts = [each.entry for each in pool.provisions if not each.item and each.entry in pool.operands and _counts(each)]
    alike = [count for count in counts if count and count.name & outages[0].mention.counted]
    is_only_rounded = not counts and any(seen.entry in pool.rounded for seen in pool.appearances[-1:])
    if is_only_rounded or any(count and not _is_reduced(usage, count) for count in alike or counts):
        yield Leftover(outages[0], Role.CASE, usage.last_line, "every unit is counted, and one is to be left out")


def _is_reduced(usage: Usage, count: Entry) -> bool:
    """Some working takes one off it, or has the lesser count where that can be no measured value."""
    recipes = (answer.recipe for answer in usage.answers if answer.recipe)
    measured = {
        id(each.node)
        for answer in usage.answers
        if answer.recipe
        for each in answer.recipe.operands
        if each.entry.number.unit
    }
    for node in (node for recipe in recipes for node in walk(recipe.tree)):
        match node:
            case Binary(_, "-", Number(_, value), Number(_, 1)) if value == count.number.value:
                return True
            case Number(_, value) if value == count.number.value - 1 and id(node) not in measured:
                return True
    return False


def _is_one_out(provision: Provision) -> bool:
    sentence, mention = provision.sentence, provision.mention
    is_one = provision.entry is not None and mention.in_words and provision.entry.number.value == 1
    is_out = phrase_pattern("out_of_service").search(sentence.plain, mention.span[1], mention.clause[1])
    return bool(provision.item and is_one and is_out) and sentence.has("modal")


def _counts(given: Provision) -> bool:
    number = given.entry.number if given.entry else None
    return bool(number and given.mention.counted) and number is not None and not number.unit and number.value > 2
