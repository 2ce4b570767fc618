"""A value that is for one of several things, and is taken only once."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import phrases
from engverify.derive.work.records import Departure, Place
from engverify.derive.work.solving.vocabulary import names_for
from engverify.notation.dimensions import METRE
from engverify.reading.statements.cues import terms_of

_EACH = re.compile(r"(?: [a-z-]+){1,3}s,? (?:at|of|each)(?: [a-z]+)? ")


def uncounted_items(steps: list[WrittenStep], usage: Usage) -> Iterator[Departure]:
    """ "210 panels at 32 W", or "10 splices" and "0.1 dB per splice", and a sum with one of them in it."""
    counts = [given for given in usage.pool.provisions if _is_an_idle_count(given, usage)]
    for step in steps if counts else ():
        for each in (term.lone.entry for term in terms_in(step.worked) if term.lone):
            for count in (count for count in counts if _is_for_one_of(each, count)):
                why, whole = f"{each} is taken once, and there are {count.shown} of them", f"{count.shown} × {each}"
                yield Departure(step.place, why, (count.at, each.at), certain=False, corrected=whole)


def _is_an_idle_count(given: Provision, usage: Usage) -> bool:
    entry = given.entry
    if given.item or entry is None or entry.number.unit or entry.number.value <= 2 or entry in usage.keyed:
        return False
    return not usage.is_noticed(given) and not usage.is_counted(entry.number.value)


def _is_for_one_of(entry: Entry, count: Provision) -> bool:
    unit = entry.number.unit
    if not (unit and entry.mention and entry.is_fact):
        return False
    between = count.sentence.plain[count.mention.span[1] : entry.mention.span[0]]
    is_beside = entry.sentence is count.sentence and _EACH.fullmatch(between)
    return bool(is_beside or telling(count.mention.counted) & terms_of(unit.text))


def missing_end_post(usage: Usage) -> Iterator[Departure]:
    """With one at each end, there is one more post than there are spaces between them."""
    if not any(phrases("both_ends").search(each.plain) for each in (*usage.pool.question, *usage.pool.evidence)):
        return
    yield from _spaces_given_as_posts(usage)
    counts = [seen for seen in usage.pool.appearances if not seen.entry.number.unit and seen.mention.counted]
    for spaces, posts in pairwise(counts):
        are_spaces, are_posts = (bool(each.mention.counted & names_for("spaces")) for each in (spaces, posts))
        if are_spaces and not are_posts and spaces.entry.number.value == posts.entry.number.value:
            more = f"{posts.entry.number.value + 1:g}"
            why = f"{spaces.entry} spaces with one at each end take {more}"
            yield Departure(Place(posts.sentence, posts.mention.span), why, (), certain=False, corrected=more)


def _spaces_given_as_posts(usage: Usage) -> Iterator[Departure]:
    """The answer is a length over a spacing, and nothing is added to it."""
    answer = usage.answers[-1] if usage.answers else None
    if not (answer and answer.sentence and answer.mention) or answer.number.unit or len(answer.inputs) != 2:
        return
    is_a_quotient = all(each.measure.dim == METRE for each in answer.inputs) and len(terms_in(answer)) < 2
    is_by_spacing = any(each.sentence and each.sentence.terms() & names_for("spaces") for each in answer.inputs)
    said = frozenset[str]().union(*(each.terms() for each in usage.sentences))
    more = math.ceil(answer.value()) + 1 if math.isfinite(answer.value()) else 0
    is_corrected = any(seen.entry.number.value >= more for seen in usage.pool.appearances if not seen.entry.number.unit)
    if is_a_quotient and is_by_spacing and not is_corrected and not said & names_for("spaces"):
        why = f"{answer} is the number of spaces, and with one at each end they take {more}"
        yield Departure(Place(answer.sentence, answer.mention.span), why, (), certain=False, corrected=str(more))
