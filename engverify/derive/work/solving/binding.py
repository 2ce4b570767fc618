"""Which known quantity a formula's symbol stands for: by name, then by definition, then by dimension and words."""

from __future__ import annotations

import re
from functools import lru_cache

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.solving.context import initials_around, words_around
from engverify.derive.work.solving.vocabulary import customary_senses, names_for, subscript_senses, units_for
from engverify.model.expressions import Number, Unit
from engverify.model.statements import Definition, Terms
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of

# The scale on which a fit is scored. Points from words and dimensions add up, and never reach a fit by name.
BY_NAME = 10.0
BY_FORMULA = 9.0
"""The symbol is the result of another formula."""
BEST_WITHOUT_NAME = 8.0
CONVINCING = 3.0
_STRONG = 2.0
_FAIR = 1.25
POSSIBLE = 0.25
"""It is of a kind that the symbol may stand for."""
LIKELY = 0.75
"""It also has a unit, which is the symbol's own."""
_UNLIKELY = -1.5
_DERIVED = 0.5
_LAST_RESORT = 0.1

_MOST_SHARED_WORDS = 3
_LONGEST_SYMBOL = 5
_SHORTEST_WORD = 4
_SHORTEST_UNIT_NAME = 3
_ABBREVIATION = 4
_PARTS = re.compile(r"(Δ?)(mdot|.)(.*)")


def definition_of(name: str, pool: Pool) -> Definition:
    """What the case says of a symbol, and what its own spelling says: `rpm` is a unit, `head_loss` is words."""
    known = _telling(pool.definitions.get(symbol_key(name), Definition()))
    if pool.units.knows(name) and len(name) >= _SHORTEST_UNIT_NAME:
        return Definition(known.terms, Unit(name, ((name, 1),)))
    if _is_words(name):
        return Definition(known.terms | terms_of(name.replace("_", " ")), known.unit)
    return known


def meaning_of(symbol: str, name: Terms, pool: Pool) -> Terms:
    """The words for a formula's result: those beside it, and those that define its symbol."""
    return name | definition_of(symbol, pool).terms if symbol else name


def senses_of(name: str, pool: Pool) -> tuple[Terms, Terms]:
    """What it is defined as, or else its first customary sense; and then its other senses."""
    defined = definition_of(name, pool).terms
    customs = _customs(symbol_key(name))
    if _is_phrase(name) or any(map(units_for, defined)) or not customs:
        return defined, frozenset()
    return defined | customs[0][0], _customary_words(symbol_key(name))


def could_be(name: str, number: Number, pool: Pool) -> bool:
    """False where the symbol's unit, its definition and its customary senses all point to other dimensions."""
    definition = definition_of(name, pool)
    known = [unit for word in definition.terms for unit in units_for(word)]
    known += [] if _is_phrase(name) else [unit for _, unit in _customs(symbol_key(name))]
    units = [definition.unit] if definition.unit else known
    return not units or any(alike(number, Number((0, 0), 1.0, unit=unit), pool.units) for unit in units)


def measures(entry: Entry, unit: Unit | None) -> bool:
    return alike(entry.number, Number((0, 0), 1.0, unit=unit), entry.units)


def may_measure(name: str, entry: Entry, pool: Pool) -> bool:
    """By its dimension alone."""
    if _is_phrase(name):
        return any(measures(entry, unit) for word in definition_of(name, pool).terms for unit in units_for(word))
    return any(measures(entry, unit) for _, unit in _customs(symbol_key(name)))


def fit(name: str, entry: Entry, pool: Pool, others: set[str]) -> float:
    """How well the entry suits the symbol; 0 or less rules it out. `others` are the formula's other symbols."""
    key = symbol_key(name)
    if entry.symbol == key:
        bonus = _STRONG * (entry.origin is Origin.RESULT) + (pool.standing(entry) is Standing.APPLIES)
        return BY_NAME + bonus + (_as_condition(entry, pool) if _has_other_value(entry, pool) else 0.0)
    definition = definition_of(name, pool)
    if entry.symbol in others or (definition.unit and entry.number.unit and not measures(entry, definition.unit)):
        return 0.0
    around = words_around(entry, pool)
    score = _by_definition(definition, entry, around)
    score = score if could_be(name, entry.number, pool) or _is_as_defined(definition, entry) else min(score, _FAIR)
    score += _as_condition(entry, pool)
    score = (
        _as_phrase(name, entry, pool, score) if _is_phrase(name) else _as_symbol(key, definition, entry, around, score)
    )
    if entry.origin is Origin.RESULT and score > 0:
        score += _DERIVED
    is_in_words = bool(entry.mention and entry.mention.in_words)
    score += _UNLIKELY * is_in_words
    # With nothing to go by, any given may be it; dimensions then decide, or the binding stays in doubt.
    is_spare_given = entry.origin is Origin.QUESTION and not entry.symbol and not is_in_words
    return min(max(score, _LAST_RESORT * is_spare_given), BEST_WITHOUT_NAME)


@lru_cache(maxsize=1024)
def _telling(definition: Definition) -> Definition:
    """Without the verbs, letters and digits that happened to stand beside the symbol."""
    words = frozenset(term for term in definition.terms - names_for("idle") if len(term) > 2 and not term.isdigit())
    return Definition(words, definition.unit)


def _is_phrase(name: str) -> bool:
    """Words that stand in a formula, as in `density × design area`."""
    return _is_words(name) and "_" not in name


def _is_words(name: str) -> bool:
    is_one_word = name.isalpha() and name[1:].islower() and len(name) >= _SHORTEST_WORD and symbol_key(name) == name
    return is_one_word or " " in name or "_" in name


def _parts(key: str) -> tuple[str, str, str]:
    """`ΔTmax` as its Δ, its letter and its subscript."""
    parts = _PARTS.fullmatch(key)
    assert parts
    return parts[1], parts[2], parts[3]


def _customs(key: str) -> tuple[tuple[Terms, Unit | None], ...]:
    return customary_senses(key) or customary_senses(_parts(key)[1])


def _by_definition(definition: Definition, entry: Entry, around: Terms) -> float:
    shared = len(definition.terms & entry.name)
    overlap = shared / (1 + len(definition.terms | entry.name))
    nearby = min(len(definition.terms & around) - shared, _MOST_SHARED_WORDS)
    score = _STRONG * min(shared, _MOST_SHARED_WORDS) + overlap + LIKELY * nearby
    if definition.unit and any(entry.units.measure(definition.unit).dim):
        return score + (_STRONG if entry.number.unit else -CONVINCING)
    return score


def _as_phrase(name: str, entry: Entry, pool: Pool, score: float) -> float:
    if may_measure(name, entry, pool):
        return score + (_FAIR if entry.number.unit else POSSIBLE)
    names_a_dimension = any(map(units_for, definition_of(name, pool).terms))
    return score + _UNLIKELY * names_a_dimension


def _as_symbol(key: str, definition: Definition, entry: Entry, around: Terms, score: float) -> float:
    is_change, _, subscript = _parts(key)
    score += _by_custom(key, definition, entry, around)
    is_spelled_out = key.lower() in around and score >= 0
    if len(key) > 1 and (is_spelled_out or (key.isupper() and key in initials_around(entry))):
        score += CONVINCING  # "the design pressure Pd is 16 bar", or NF for "noise figure".
    if score > 0 and is_change:
        score = score + CONVINCING if around & names_for("change") else score / 2
    elif score > 0 and entry.name & names_for("increment"):
        score /= 2
    return score + (_by_subscript(subscript, entry, around) if score > 0 else 0.0) + _by_own_symbol(key, entry)


def _by_custom(key: str, definition: Definition, entry: Entry, around: Terms) -> float:
    senses = _customs(key)
    possible = [terms for terms, unit in senses if measures(entry, unit)]
    words = frozenset().union(*possible)
    if words & around:
        is_specific = words & around - names_for("generic")
        return (CONVINCING if words & entry.name else _STRONG) - (0.0 if is_specific else _FAIR)
    if possible:
        return LIKELY if any(entry.measure.dim) else POSSIBLE
    is_overruled = definition.unit or _is_as_defined(definition, entry)
    return _UNLIKELY if senses and len(key) <= _LONGEST_SYMBOL and not is_overruled else 0.0


def _is_as_defined(definition: Definition, entry: Entry) -> bool:
    """The case says what the symbol is, in words that name the entry, so custom has no say."""
    is_dimension_free = not any(map(units_for, definition.terms & entry.name))
    return is_dimension_free and 2 * len(definition.terms & entry.name) >= len(definition.terms) > 0


def _by_subscript(subscript: str, entry: Entry, around: Terms) -> float:
    """The `in` of `Vin` abbreviates "input", and the `G` of `uG` stands for "permanent"."""
    hint = subscript.lower().strip("'")[:_ABBREVIATION]
    if subscript_senses(subscript.strip("'")) & around:
        return _STRONG
    if hint.isalpha() and any(term.startswith(hint) for term in entry.name):
        return _FAIR if len(hint) == 1 else _STRONG
    return LIKELY if len(hint) > 1 and any(term.startswith(hint) for term in around) else 0.0


def _by_own_symbol(key: str, entry: Entry) -> float:
    """An entry with a symbol of its own is something else, unless that is a respelling: `Vout` for `Vo`."""
    if not entry.symbol:
        return 0.0
    subscript = _parts(key)[2]
    if entry.symbol.lower() == key.lower() or (key.isupper() and entry.symbol == f"{key}x"):  # I means Ix.
        return CONVINCING
    if entry.symbol[0] == key[0] and set(subscript) <= set(entry.symbol):
        return CONVINCING if subscript else 0.0
    return 0.0 if terms_of(entry.symbol) & _customary_words(key) else -_STRONG


def _customary_words(key: str) -> Terms:
    return frozenset().union(*(words for words, _ in _customs(key)))


def _has_other_value(entry: Entry, pool: Pool) -> bool:
    return any(other.symbol == entry.symbol and other is not entry for other in pool.entries)


def _as_condition(entry: Entry, pool: Pool) -> float:
    """The evidence's thresholds, limits and lists of sizes are seldom inputs."""
    provision = pool.provision_of.get(entry)
    if provision and provision.mention.options:
        return -CONVINCING
    return _UNLIKELY if provision and provision.item and (provision.is_key or provision.bound) else 0.0
