"""The words further from a value than its name, which tell it from others of its kind."""

from __future__ import annotations

import math
from functools import lru_cache

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.model.expressions import Span
from engverify.model.statements import Mention, Sentence, Terms
from engverify.reading.statements.cues import terms_of


def words_around(entry: Entry, pool: Pool) -> Terms:
    """Its own stretch of the sentence; and for "138 MPa at 20 °C", what the question says happens at 20 °C."""
    if entry.sentence is None or entry.mention is None:
        return entry.name
    words = entry.name | _terms_around(entry.sentence, entry.mention)
    words |= terms_of(entry.number.unit.text) if entry.number.unit and entry.number.unit.text.isalpha() else set()
    provision = pool.provision_of.get(entry)
    for key in provision.keys if provision and provision.siblings else ():
        words |= _terms_around(key.sentence, key.mention)
        words = words.union(*(given.name for given in _givens_equal_to(key.mention, pool)))
    return words


def words_for(formula: Provision) -> Terms:
    """What its result is called, or else what its sentence has said up to it."""
    return formula.name or _terms_around(formula.sentence, formula.mention)


def initials_around(entry: Entry) -> str:
    """The first letters of those words in order, in which the NF of "noise figure" can be found."""
    if entry.sentence is None or entry.mention is None:
        return ""
    words = entry.sentence.words_in(_stretch(entry.sentence, entry.mention))
    return "".join(entry.sentence.plain[word.span[0]] for word in words).upper()


def _stretch(sentence: Sentence, mention: Mention) -> Span:
    """Its lead, and what follows it up to the next quantity's own words."""
    later = (other for other in sentence.mentions if mention.span[1] <= other.span[0] < mention.clause[1])
    following = next(later, None)
    end = mention.clause[1] if following is None else following.lead[0]
    start = min(mention.lead[0], mention.span[0])
    if not mention.name:  # "The impulse, to be used for budgets, is 220 s".
        start = max((other.span[1] for other in sentence.mentions if other.span[1] <= start), default=0)
    return start, max(end, mention.span[1])


@lru_cache(maxsize=2048)
def _terms_around(sentence: Sentence, mention: Mention) -> Terms:
    return sentence.terms(_stretch(sentence, mention)) | mention.counted


def _givens_equal_to(key: Mention, pool: Pool) -> list[Entry]:
    number = key.number
    if number is None or number.unit is None:
        return []
    given = (e for e in pool.provision_of if e.origin is Origin.QUESTION and alike(e.number, number, pool.units))
    return [entry for entry in given if math.isclose(entry.value_in(number), number.value)]
