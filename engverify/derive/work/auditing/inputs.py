"""The last net under a PASS: a quantity of the question that lies idle, though the case has a place for it."""

from __future__ import annotations

import re

from engverify.derive.work.auditing.addends import is_amount, is_discussed
from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.usage import Usage, true_conditions
from engverify.derive.work.auditing.words import names, phrase_pattern, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.branches import territory
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.standing import Standing
from engverify.model.statements import Sentence, Terms
from engverify.notation.dimensions import RADIAN
from engverify.reading.statements.cues import terms_of
from engverify.reading.statements.definitions import names_a_quantity

_OPENS_A_COUNT = re.compile(r"(?:^|\b[a-z]+ |, )$")
"""After a capital, as in "Block 41", a number is a name."""
_WORDS_OF_A_NOUN = 3
_SLIGHT = 0.01


def has_a_place(usage: Usage, given: Provision, entry: Entry) -> bool:
    if not _could_be_missed(usage, given, entry):
        return False
    if _is_whole(entry):
        return _is_a_free_count(usage, given, entry) and _is_to_multiply_by(usage, given)
    return _is_like_a_term(usage, given, entry) or _is_named_in_a_method(usage, given)


def _could_be_missed(usage: Usage, given: Provision, entry: Entry) -> bool:
    """A 1 need not be written, and an angle may be entered in radians."""
    is_plain = entry.number.value != 1 and entry.measure.dim != RADIAN
    if not (is_plain and usage.pool.shows_working) or is_discussed(usage, given):
        return False
    return not (_is_slight(usage, entry) or _has_a_fellow_called_for(usage, given))


def _is_slight(usage: Usage, entry: Entry) -> bool:
    like = [each for each in usage.answers if comparable(each, entry) and is_amount(entry)]
    return bool(like) and all(abs(entry.value_in(each)) < _SLIGHT * abs(each.value()) for each in like)


def _has_a_fellow_called_for(usage: Usage, given: Provision) -> bool:
    """Of a "minimum" and a "maximum", or "when full" and "at its lowest", the evidence names only the one taken."""
    said = frozenset[str]().union(*(rule.terms() for rule in usage.pool.evidence))
    wanted = said & (names("states") | names("extremes"))
    for fellow in (usage.pool.provision_of[each] for each in _fellows_taken(usage, given)):
        own, other = (each.mention.name | _words_after(each, [given, fellow]) for each in (given, fellow))
        if (other - own) & wanted and not (own - other) & wanted and not given.sentence.has("summing"):
            return True
    return False


def _is_whole(entry: Entry) -> bool:
    return not (entry.number.unit or 0 < entry.number.step < 1 or entry.number.value % 1)


def _words_after(given: Provision, fellows: list[Provision]) -> Terms:
    return given.sentence.terms((given.mention.span[1], territory(given, fellows)[1]))


def _is_like_a_term(usage: Usage, given: Provision, entry: Entry) -> bool:
    """It is in the very unit of something that the working adds up or arrives at."""
    terms = (each.lone.entry for result in usage.answers for each in terms_in(result) if each.lone)
    if not any(entry.measure.dim) or given.is_key:
        return False
    results = () if _fellows_taken(usage, given) else usage.answers
    loose = [each for each in results if each not in sides(usage.trials) and each not in usage.pool.operands]
    if any(each.measure == entry.measure and each.name & given.name for each in loose):
        return False  # It is set against that result in so many words.
    return any(each.measure == entry.measure for each in (*terms, *results))


def _fellows_taken(usage: Usage, given: Provision) -> list[Entry]:
    """As the test pressure is, beside the working pressure."""
    fellows = (each.entry for each in usage.in_sentence_of(given) if usage.is_used(each))
    return [each for each in fellows if each and given.entry and each.measure.dim == given.entry.measure.dim]


def _is_named_in_a_method(usage: Usage, given: Provision) -> bool:
    fellows = [usage.pool.provision_of[each] for each in _fellows_taken(usage, given)]
    methods = _methods(usage)
    trailing = telling(_words_after(given, [given, *fellows]))
    is_a_second_term = bool(fellows) and any(
        len(trailing & rule.terms((at.end(), len(rule.plain)))) > 1
        for rule in methods
        for at in phrase_pattern("signs").finditer(rule.plain)
    )
    words = usage.own_words(given)
    is_named = bool(words) and any(words <= _outside_conditions(rule) for rule in methods)
    return is_a_second_term or is_named


def _methods(usage: Usage) -> list[Sentence]:
    """Sentences of the evidence that say how something is worked out, unless they are for another case."""
    barred = {each.sentence for each in usage.pool.formulas if usage.standing(each) <= Standing.DORMANT}
    groups = (group for number, group in usage.pool.sentences_of.items() if number not in usage.set_aside)
    rules = (rule for group in groups for rule in group if rule not in barred)
    return [rule for rule in rules if phrase_pattern("arithmetic").search(rule.plain)]


def _outside_conditions(rule: Sentence) -> Terms:
    return terms_of(rule.plain).difference(*map(rule.terms, true_conditions(rule)))


def _is_a_free_count(usage: Usage, given: Provision, entry: Entry) -> bool:
    """It is no part of a name, and neither it nor one more or fewer is entered."""
    text, (start, end) = given.sentence.plain, given.mention.span
    if text.startswith("-", end) or usage.is_counted(entry.number.value):
        return False
    is_a_batch = text.endswith(" of ", 0, start) and bool(given.mention.counted)  # "A run of 125 parts."
    has_a_noun = given.mention.counted or given.sentence.words_in((end, end + len(" a")))
    if not (has_a_noun or text.endswith((" of ", " to ", " at "), 0, start)) or text.startswith(" has ", end):
        return False  # "Signal 212 at the junction", "hall 2 has …".
    return bool(_OPENS_A_COUNT.search(text, 0, start)) and not (is_a_batch or _is_judged_singly(usage, given))


def _nouns(count: Provision) -> Terms:
    after = count.sentence.words_in((count.mention.span[1], len(count.sentence.plain)))
    return telling(frozenset(word.term for word in after[:_WORDS_OF_A_NOUN]))


def _is_to_multiply_by(usage: Usage, count: Provision) -> bool:
    """There are six calipers, and the working has a value for one caliper and no six."""
    nouns = _nouns(count)
    is_for_one = any(each.is_fact and _is_for_each(each, count, nouns) for each in usage.relied_on)
    return is_for_one or any(nouns & _after("for_each", rule) for rule in _methods(usage))


def _is_in_the_evidence(usage: Usage, name: Terms) -> bool:
    return any(telling(name) & rule.terms() for rule in usage.pool.evidence)


def _is_for_each(value: Entry, count: Provision, nouns: Terms) -> bool:
    if not (value.sentence and value.mention and value.number.unit):
        return False
    if value.sentence is not count.sentence:
        return bool(nouns & (_after("for_each", value.sentence) | terms_of(value.number.unit.text)))
    after = count.sentence.plain[count.mention.span[1] : value.mention.span[1] + len(" each")]
    return count.mention.span[1] + 1 == value.mention.span[0] or " each" in after  # "Five 4.2 MW turbines."


def _after(kind: str, sentence: Sentence) -> Terms:
    ends = (found.end() for found in phrase_pattern(kind).finditer(sentence.plain))
    return frozenset(word.term for end in ends for word in sentence.words_in((end, len(sentence.plain)))[:2])


def _is_judged_singly(usage: Usage, count: Provision) -> bool:
    """The check is of one stud, however many there are."""
    of_one = [_after("for_each", each) for each in usage.sentences]
    of_one += [_after("singly", each) for each in (*usage.sentences, *usage.pool.evidence)]
    return count.sentence.plain.lower().startswith("each of") or any(_nouns(count) & nouns for nouns in of_one)


def is_unexplained(usage: Usage, given: Provision, entry: Entry) -> bool:
    """It neither describes a thing, as in "a 30 m mast", nor gives way to a like value, nor meets a condition."""
    if not _could_be_missed(usage, given, entry) or given.mention.in_words:
        return False
    if not any(entry.measure.dim):
        counted = given.mention.counted
        is_known = not counted or any(map(names_a_quantity, counted)) or _is_in_the_evidence(usage, counted)
        return is_known and (not _is_whole(entry) or _is_a_free_count(usage, given, entry))
    keys = (each.entry for each in usage.pool.provisions if each.item and each.is_key and each.entry)
    describes = given.mention.counted and not given.sentence.plain.startswith((" of ", " more "), given.mention.span[1])
    fellows = _fellows_taken(usage, given)
    is_outdone = any(each.value_in(entry) > entry.value() for each in fellows) and not given.sentence.has("summing")
    is_outdone = is_outdone and not given.sentence.plain.startswith(" more ", given.mention.span[1])
    is_beside_a_like_value = is_outdone or (bool(fellows) and not is_amount(entry))
    is_a_state = bool(entry.measure.datum) and not fellows
    meets_a_condition = any(comparable(key, entry) for key in keys) or _is_spoken_of(usage, given)
    if not is_amount(entry) and not any(usage.own_words(given) & _outside_conditions(r) for r in usage.pool.evidence):
        return False  # A case has many lengths that only set the scene.
    return not (describes or is_beside_a_like_value or is_a_state or meets_a_condition)


def _is_spoken_of(usage: Usage, given: Provision) -> bool:
    """ "The tailwater is below the crest" takes it up without its figure."""
    words = usage.own_words(given)
    return any(words & each.terms() and not each.mentions and not each.verdicts for each in usage.sentences)
