"""What the words around an option say of it: whether it is picked or turned down, and which way it must cover."""

from __future__ import annotations

from engverify.derive.work.deciding.asking import request_for_option
from engverify.derive.work.deciding.roles import STATED, is_safer_smaller, role
from engverify.derive.work.deciding.vocabulary import opens_with, phrases
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Place


def is_rejected(place: Place) -> bool:
    """An option that is named only to be turned down: "16 mm², which is too small"."""
    sentence, clause = place.sentence, place.span
    if any(sentence.has(kind, clause) for kind in ("negation", "hypothetical", "rejection", "<")):
        return True
    later = sentence.clause_at(clause[1] + 1)
    end = later[1] if opens_with("continuations", sentence.plain[later[0] :]) else clause[1]
    return any(not verdict.favourable and clause[0] <= verdict.span[0] < end for verdict in sentence.verdicts)


def is_picked(place: Place) -> bool:
    return place.sentence.has("choosing", place.span) or place.sentence.has("extreme", place.span)


def wants_best(place: Place, pool: Pool) -> bool:
    """A safe option that is not the nearest is wrong only where it is given, or asked for, as the nearest."""
    request = request_for_option(pool)
    return place.sentence.has("extreme", place.span) or any(phrases(end).search(request) for end in ("least", "most"))


def covers_upwards(required: Entry, chosen: Entry, place: Place, pool: Pool) -> bool:
    """Whether an option must be at least the value. A fuse under a cable's rating must be at most."""
    score = role(required, pool)
    if score >= STATED:
        return False
    for text in (place.sentence.plain[slice(*place.span)], request_for_option(pool)):
        is_least, is_most = (bool(phrases(end).search(text)) for end in ("least", "most"))
        if is_least or is_most:
            return is_least
    if is_safer_smaller(required, chosen, pool):
        return False
    return not (score > 0 and any(phrases("most").search(sentence.plain) for sentence in pool.asking))
