"""Tests a quantity in a condition against the value that the case has for it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from engverify.derive.work.facts.contrasts import condition_words, with_kindred
from engverify.derive.work.facts.entries import Entry, Origin, alike, in_unit
from engverify.derive.work.facts.provision import Key
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.dimensions import METRE
from engverify.reading.statements.cues import terms_of
from engverify.reading.statements.definitions import customary_meanings
from engverify.reading.statements.roles import MULTIPLE

HOLDS: dict[str, Callable[[float, float], bool]] = {
    "≤": lambda a, b: a <= b or math.isclose(a, b),
    "≥": lambda a, b: a >= b or math.isclose(a, b),
    "<": lambda a, b: a < b and not math.isclose(a, b),
    ">": lambda a, b: a > b and not math.isclose(a, b),
    "≠": lambda a, b: not math.isclose(a, b),
    "=": math.isclose,
}
_RATIO = re.compile(r"ratio of (?:the |its )?([a-z ]+?) to (?:the |its )?([a-z]+)|([a-z]+)-to-([a-z]+) ratio")
_RATIO_OF_LETTERS = re.compile(r"(?<= )([A-Za-z])/([A-Za-z])(?= is | exceeds )")
"""The `l/k` of "where l/k is above 50", which could be a unit and so is no mention."""
_BAND = re.compile(r"within \S+ ?(?:percentage points?|points?|°[CF]|K) of ")
"""It limits a difference, and no value that the case states."""
_NOUN_PHRASE_ENDS = re.compile(r"[,;]|\.?$| (?:and|or|in|of|with|for|at|on) ")
_SAME_SYMBOL = 10
"""An affinity that no shared words reach."""
_SAME_MEASURE = 2
"""For a depth, where the key is "deeper than"."""
_JUST_BEYOND = 1e-6
_SAME_POINT = 2e-3
"""The relative gap that a change of unit can leave between a value and its row."""
_LARGEST_COMMON_COUNT = 3
"""Numbers up to this one match a row by chance."""

Evaluate = Callable[[Expr], Entry | None]


@dataclass(frozen=True, slots=True)
class KeyTest:
    key: Key
    holds: bool
    subject: Entry
    certain: bool


def decide(key: Key, values: list[Entry], evaluate: Evaluate) -> KeyTest | None:
    """None where the case has no value for the key, or several that disagree."""
    number = key.mention.number
    if number is None:
        return _against_formula(key, values, evaluate)
    if _BAND.match(key.sentence.plain, max(0, key.mention.span[0] - len("within "))):
        return None
    if terms := _terms_of_ratio(key):
        return _against_ratio(key, number, terms, values) or _against_values(key, number, values)
    if base := _base_of_multiple(key):
        return _against_multiple(key, number, base, values, evaluate)
    if key.is_range and (expression := _expression_limited(key)) and not isinstance(expression, Symbol):
        if (subject := evaluate(expression)) and (
            alike(subject.number, number, subject.units) or (key.mention.subject and not _has_unit(number))
        ):
            return KeyTest(key, _fits(key, subject), subject, certain=True)
        if key.mention.subject:
            return None
    return _against_values(key, number, values)


def _against_formula(key: Key, values: list[Entry], evaluate: Evaluate) -> KeyTest | None:
    """For `S < L`, and for "where the depth exceeds 4b"."""
    mention, subject = key.mention, _expression_limited(key)
    if not mention.bound:
        return None
    threshold = mention.chain.links[-1]
    limit = evaluate(threshold)
    stated = (evaluate(subject) if subject else None) or (
        None if mention.subject else _best_named(mention.name, values, like=limit)
    )
    is_the_limit = limit and stated and stated.recipe and math.isclose(stated.value_in(limit), limit.value())
    if (
        limit
        and stated
        and stated is not limit
        and not is_the_limit
        and alike(stated.number, limit.number, limit.units)
    ):
        return KeyTest(key, _holds(key, stated.value_in(limit), limit.value()), stated, certain=False)
    # As one difference, both sides cannot bind to the same value.
    gap = subject and evaluate(Binary(mention.span, "-", subject, Group(mention.span, threshold)))
    return KeyTest(key, _holds(key, gap.value(), 0.0), gap.inputs[0], certain=False) if gap and gap.inputs else None


def _terms_of_ratio(key: Key) -> tuple[Terms, Terms] | None:
    """From "the ratio of width to height" and "the span-to-depth ratio"."""
    found = _RATIO.search(key.sentence.plain, *key.mention.lead) if key.mention.bound else None
    return (terms_of(found[1] or found[3]), terms_of(found[2] or found[4])) if found else None


def _against_ratio(key: Key, limit: Number, terms: tuple[Terms, Terms], values: list[Entry]) -> KeyTest | None:
    sizes = [entry for entry in values if any(entry.measure.dim)]
    top = _best_named(terms[0], sizes)
    bottom = _best_named(terms[1], sizes, like=top)
    if not top or not bottom or limit.unit:
        return None
    return KeyTest(key, _holds(key, top.value_in(bottom), limit.value * bottom.value()), top, certain=False)


def _base_of_multiple(key: Key) -> Terms:
    """The "width" of "more than four times the width", or the "span" of "up to 10% of the span"."""
    sentence, (start, end) = key.sentence, key.mention.span
    if not key.mention.bound:
        return frozenset()
    is_twice = sentence.plain.startswith("twice ", start)
    if not (is_twice or MULTIPLE.match(sentence.plain, end)):
        is_bare = key.mention.number is not None and not key.mention.number.unit
        return key.mention.counted & condition_words("measures") if is_bare else frozenset()
    condition_end = min((last for first, last in sentence.conditions if first <= start < last), default=end)
    return sentence.terms((end + len(" times") * (sentence.plain[end - 1] != "%" and not is_twice), condition_end))


def _against_multiple(key: Key, factor: Number, base: Terms, values: list[Entry], evaluate: Evaluate) -> KeyTest | None:
    mention = key.mention
    others = [entry for entry in values if entry.sentence is not key.sentence and any(entry.measure.dim)]
    whole = _best_named(base, others)
    name = key.sentence.terms(mention.lead)
    part = evaluate(mention.subject) if mention.subject else _best_named(name, others, like=whole)
    if whole and part and part is not whole and alike(part.number, whole.number, whole.units):
        limit = in_unit(factor.value, factor.unit, None, whole.units) * whole.value()
        return KeyTest(key, _holds(key, part.value_in(whole), limit), part, certain=False)
    # A share may be stated as one: "the load is 40% of the rating".
    return _against_values(key, factor, values) if factor.unit else None


def _best_named(name: Terms, values: list[Entry], like: Entry | None = None) -> Entry | None:
    """The one value that shares most words with the name."""
    fitting = [e for e in values if like is None or (e is not like and alike(e.number, like.number, e.units))]
    top = max((len(name & entry.name) for entry in fitting), default=0)
    best = [entry for entry in fitting if len(name & entry.name) == top]
    return best[0] if top and len(best) == 1 else None


def _holds(key: Key, value: float, limit: float) -> bool:
    return HOLDS[key.bound](value, limit) != key.excludes


def _expression_limited(key: Key) -> Expr | None:
    """The `h/t` of "h/t ≤ 72" or of "where h/t exceeds 72"."""
    mention, sentence = key.mention, key.sentence
    for other in sentence.mentions:
        is_formula_before = not other.number and other.clause == mention.clause and other.span < mention.span
        if is_formula_before and any(a < other.span[0] and mention.span[0] < b for a, b in sentence.conditions):
            return mention.subject or other.chain.links[0]
    if not mention.subject and (ratio := _RATIO_OF_LETTERS.search(sentence.plain, *mention.lead)):
        return Binary(ratio.span(), "/", Symbol(ratio.span(1), ratio[1]), Symbol(ratio.span(2), ratio[2]))
    return mention.subject


def _against_values(key: Key, number: Number, values: list[Entry]) -> KeyTest | None:
    candidates = (e for e in values if _could_be_subject(key, number, e) and not _is_one_among_others(e, values))
    affinities = {entry: _affinity(key, entry) for entry in candidates}
    top = max(affinities.values(), default=0)
    if not key.is_range:
        subjects = _subjects_of_point(key, number, affinities)
    elif top:
        subjects = [entry for entry, affinity in affinities.items() if affinity == top]
    else:
        subjects = _unnamed_subjects(key, number, list(affinities))
    outcomes = {_fits(key, subject) for subject in subjects}
    if len(outcomes) != 1:
        return None
    # A case has many small whole numbers, so only the noun that it counts ties one to the key for sure.
    is_loose_count = key.is_range and not (number.unit or subjects[0].symbol or _counts_the_same(key, subjects[0]))
    holds, givens = outcomes.pop(), [entry for entry in affinities if entry.origin is Origin.QUESTION]
    has_a_rival = not subjects[0].symbol and subjects[0] not in givens and any(_fits(key, e) != holds for e in givens)
    is_sure = (bool(top) or len(affinities) == 1) and not (is_loose_count or has_a_rival)
    return KeyTest(key, holds, subjects[0], certain=is_sure)


def _counts_the_same(key: Key, entry: Entry) -> bool:
    is_a_count = entry.is_fact and float(entry.number.value).is_integer()
    return not is_a_count or bool(entry.mention and entry.mention.counted & key.sentence.terms())


def _is_one_among_others(entry: Entry, values: list[Entry]) -> bool:
    """ "Four phase conductors and one earth conductor" are not one conductor."""
    mention, sentence = entry.mention, entry.sentence
    if not (mention and sentence and mention.in_words and entry.number.value == 1):
        return False
    counts = (e for e in values if e.sentence is sentence and e is not entry and not e.number.unit)
    return sentence.plain[: mention.span[0]].endswith(("and ", "plus ")) and any(counts)


def _could_be_subject(key: Key, number: Number, entry: Entry) -> bool:
    is_count_in_a_rule = entry.origin is Origin.EVIDENCE and entry.mention and entry.mention.in_words
    if entry.sentence is key.sentence or (is_count_in_a_rule and (entry.number.value == 1 or key.is_range)):
        return False
    if entry.origin is Origin.EVIDENCE and entry.sentence and entry.sentence.has("only") and not entry.symbol:
        return False  # "The 20 °C value is only for indoor runs" does not say that it is 20 °C here.
    if _is_a_distance(key.sentence, key.mention) and entry.mention and entry.mention.counted & condition_words("sizes"):
        return False  # A bearing that is "3 in long" is not thereby 3 in from the end.
    is_alike = alike(entry.number, number, entry.units)
    if not key.is_range:
        is_made_as_said = len(entry.inputs) > 1 and all(each.name & key.sentence.terms() for each in entry.inputs)
        is_named = is_made_as_said or _affinity(key, entry)
        is_stray_ratio = entry.origin is Origin.RESULT and not any(entry.measure.dim) and not is_named
        is_in_figures = not (entry.mention and entry.mention.in_words)  # "One relay" is not on the 1 A tap.
        lacks_only_unit = is_in_figures and not entry.number.unit and entry.number.value == number.value
        return not is_stray_ratio and (is_alike or lacks_only_unit or _is_a_rate_in_parts(entry, number))
    if entry.mention and entry.mention.options and entry.sentence and entry.sentence.has("options"):
        return False
    is_stray_factor = entry.origin is Origin.EVIDENCE and not entry.symbol and not entry.number.unit
    if not is_alike or (is_stray_factor and _affinity(key, entry) <= 1):
        return False
    limits_a_count = not number.unit and float(number.value).is_integer() and not key.mention.symbol
    return not limits_a_count or _could_be_count(key, entry)


def _is_a_distance(sentence: Sentence, mention: Mention) -> bool:
    return sentence.plain.startswith((" from the ", " to the ", " of the end", " of the edge"), mention.span[1])


def _counted_nouns(entry: Entry) -> Terms:
    """Past any size that stands between: the conductors of "four 4 AWG THHN conductors"."""
    sentence, mention = entry.sentence, entry.mention
    if not (sentence and mention):
        return frozenset()
    stop = _NOUN_PHRASE_ENDS.search(sentence.plain, mention.span[1])
    end = stop.start() if stop and mention.in_words and not entry.number.unit else mention.span[1]
    return mention.counted or sentence.terms((mention.span[1], end))


def _is_a_rate_in_parts(entry: Entry, rate: Number) -> bool:
    """ "10 lb of salt per ft³" is the 10 lb/ft³ of a key."""
    unit, sentence, mention = entry.number.unit, entry.sentence, entry.mention
    if not (unit and rate.unit and sentence and mention and len(rate.unit.factors) > 1):
        return False
    return rate.unit.factors[:1] == unit.factors and " per " in sentence.plain[mention.span[1] : mention.clause[1]]


def _could_be_count(key: Key, entry: Entry) -> bool:
    is_factor = entry.origin is Origin.EVIDENCE and entry.number.value < 2
    if entry.recipe or (entry.symbol and not is_factor):
        return True
    mention = entry.mention
    if (
        mention is None
        or mention.number is None
        or mention.chain.relations
        or not float(entry.number.value).is_integer()
    ):
        return False
    if entry.sentence and ":" in entry.sentence.plain[slice(*mention.span)]:
        return False  # The 1 of "1:1 roping".
    if mention.in_words:
        return bool(_counted_nouns(entry) & (key.mention.counted or key.sentence.terms()))
    return bool(mention.counted or mention.name)


def _has_unit(number: Number) -> bool:
    return number.unit is not None and number.unit.text != "%"


def _subjects_of_point(key: Key, number: Number, affinities: dict[Entry, int]) -> list[Entry]:
    """For "at 40 °C": any value that equals it, else the best named."""

    def is_telling(entry: Entry) -> bool:
        is_a_decimal = entry.origin is Origin.QUESTION and entry.number.value % 1 != 0
        return not key.mention.in_words and (entry.number.value > _LARGEST_COMMON_COUNT or is_a_decimal)

    related = [entry for entry, affinity in affinities.items() if affinity or _has_unit(number)]
    fitting = [entry for entry in affinities if _fits(key, entry) and (entry in related or is_telling(entry))]
    top = max(affinities.values(), default=0)
    # "At a water temperature of 25 °C" is not met by the air's.
    rivals = (entry for entry in related if affinities[entry] == top and entry.number.unit == number.unit)
    is_named_elsewhere = key.mention.name and top and any(rivals) and not any(affinities[entry] for entry in fitting)
    return fitting if fitting and not is_named_elsewhere else [e for e in related if affinities[e] == top]


def _unnamed_subjects(key: Key, number: Number, candidates: list[Entry]) -> list[Entry]:
    """With no word in common, the unit alone ties a value to the key."""
    # A case has many lengths, so an unnamed one proves nothing.
    is_one_of_many_lengths = len(candidates) > 1 and candidates[0].measure.dim == METRE and key.mention.name
    if not _has_unit(number) or key.mention.symbol or is_one_of_many_lengths:
        return []
    given = [entry for entry in candidates if entry.origin is Origin.QUESTION]
    return given or [entry for entry in candidates if entry.origin is Origin.RESULT] or candidates


def _affinity(key: Key, entry: Entry) -> int:
    mention = key.mention
    if mention.symbol and entry.symbol == mention.symbol:
        return _SAME_SYMBOL
    name = _name(key)
    counted = (mention.counted or _counted_by_fellows(key)) & _counted_nouns(entry)
    is_customary = bool(name & customary_meanings(entry.symbol))  # `H = 0.18 m` is a head.
    are_distances = entry.origin is Origin.QUESTION and all(
        one and its and one.plain.startswith(" from ", its.span[1])
        for one, its in ((key.sentence, mention), (entry.sentence, entry.mention))
    )
    comparatives = key.sentence.terms(mention.lead) & condition_words("measuring")
    is_its_measure = bool(with_kindred(comparatives) & entry.name)
    return (
        _SAME_MEASURE * is_its_measure
        + (len(name & entry.name) or is_customary)
        + are_distances
        + len(counted)
        + len(mention.counted & entry.name)
    )


def _counted_by_fellows(key: Key) -> Terms:
    """In "for one conductor, … for two" the noun is said once."""
    fellows = (each for each in key.sentence.mentions if each.is_key and each.in_words and key.mention.in_words)
    return next((each.counted for each in fellows if each.counted), frozenset())


def _name(key: Key) -> Terms:
    """In "for 4-6 conductors, and 0.7 for 7-9" only the first key says what is counted."""
    number = key.mention.number
    like = (m for m in key.sentence.mentions if m.is_key and number and m.number and m.number.unit == number.unit)
    names = (with_kindred(mention.name) - condition_words("comparing") for mention in (key.mention, *like))
    return next(filter(None, names), _words_leading_to(key) if key.is_range else frozenset())


def _words_leading_to(key: Key) -> Terms:
    """Those of its clause; or of its condition, where an aside stands between: "where the mean, A/S, is below 1"."""
    sentence, start = key.sentence, key.mention.span[0]
    opening = max((cue.span[1] for cue in sentence.found("subordinator", (0, start))), default=start)
    return sentence.terms((key.mention.clause[0], start)) - condition_words("comparing") or sentence.terms(
        (opening, start)
    )


def _fits(key: Key, subject: Entry) -> bool:
    low, high, bound = key.mention.number, key.mention.upper, key.bound
    assert low
    value = subject.number.value if _is_a_rate_in_parts(subject, low) else subject.value_in(low)
    if subject.is_fact and subject.mention and subject.mention.bound in ("<", ">"):  # "It is above 19%."
        value += _JUST_BEYOND * abs(value) * (1 if subject.mention.bound == ">" else -1)
    if high:
        top = in_unit(high.value, high.unit, low.unit, subject.units)
        above, below = _ends(key)
        fits = HOLDS[above](value, low.value) and HOLDS[below](value, top)
    else:
        is_rounded = subject.recipe or subject.number.unit != low.unit
        is_same = math.isclose(value, low.value, rel_tol=_SAME_POINT) if is_rounded else HOLDS["="](value, low.value)
        fits = HOLDS[bound](value, low.value) if bound else is_same
    return fits != key.excludes


def _ends(key: Key) -> tuple[str, str]:
    """How a value must stand to each end of a range: `16 < t ≤ 40` and "over 16 up to 40" leave out the 16."""
    mention = key.mention
    if len(relations := mention.chain.relations) == 2:
        low, high = relations if relations[0] in "<≤" else relations[::-1]
        return ">" if low in "<>" else "≥", "<" if high in "<>" else "≤"
    starts_above = any(cue.span[1] + 1 == mention.span[0] for cue in key.sentence.found(">"))
    return ">" if starts_above else "≥", "<" if key.sentence.has("<", mention.span) else "≤"


def has_candidate(key: Key, values: list[Entry]) -> bool:
    """The question gives a value in the key's kind of unit, which may be the one that it is on."""
    number = key.mention.number
    given = (entry for entry in values if entry.origin is Origin.QUESTION and entry.number.unit)
    return bool(number and number.unit and any(alike(entry.number, number, entry.units) for entry in given))
