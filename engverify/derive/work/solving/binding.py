"""Which known quantity a formula's symbol stands for: by name, then by definition, then by dimension and words."""

from __future__ import annotations

import re

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.solving.vocabulary import customary_senses, names_for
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
_WEAK = 0.75
_SLIGHT = 0.25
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
    known = pool.definitions.get(symbol_key(name), Definition())
    if pool.units.knows(name) and len(name) >= _SHORTEST_UNIT_NAME:
        return Definition(known.terms, Unit(name, ((name, 1),)))
    if _is_words(name):
        return Definition(known.terms | terms_of(name.replace("_", " ")), known.unit)
    return known


def meaning_of(symbol: str, name: Terms, pool: Pool) -> Terms:
    """The words for a formula's result: those beside it, and those that define its symbol."""
    return name | definition_of(symbol, pool).terms if symbol else name


def measures(entry: Entry, unit: Unit | None) -> bool:
    return alike(entry.number, Number((0, 0), 1.0, unit=unit), entry.units)


def fit(name: str, entry: Entry, pool: Pool, others: set[str]) -> float:
    """How well the entry suits the symbol; 0 or less rules it out. `others` are the formula's other symbols."""
    key = symbol_key(name)
    if entry.symbol == key:
        return BY_NAME + _STRONG * (entry.origin is Origin.RESULT) + (pool.standing(entry) is Standing.APPLIES)
    definition = definition_of(name, pool)
    if entry.symbol in others or (definition.unit and entry.number.unit and not measures(entry, definition.unit)):
        return 0.0
    score = _by_meaning(key, definition, entry) + _by_own_symbol(key, entry) + _as_condition(entry, pool)
    if entry.origin is Origin.RESULT and score > 0:
        score += _DERIVED
    is_in_words = bool(entry.mention and entry.mention.in_words)
    score += _UNLIKELY * is_in_words
    # With nothing to go by, any given may be it; dimensions then decide, or the binding stays in doubt.
    is_spare_given = entry.origin is Origin.QUESTION and not entry.symbol and not is_in_words
    return min(max(score, _LAST_RESORT * is_spare_given), BEST_WITHOUT_NAME)


def _is_words(name: str) -> bool:
    is_one_word = name.isalpha() and name[1:].islower() and len(name) >= _SHORTEST_WORD and symbol_key(name) == name
    return is_one_word or " " in name or "_" in name


def _parts(key: str) -> tuple[str, str, str]:
    """`ΔTmax` as its Δ, its letter and its subscript."""
    parts = _PARTS.fullmatch(key)
    assert parts
    return parts[1], parts[2], parts[3]


def _by_meaning(key: str, definition: Definition, entry: Entry) -> float:
    is_change, _, subscript = _parts(key)
    score = _by_definition(definition, entry) + _by_custom(key, definition, entry)
    if score <= 0:
        return score
    if is_change:
        score = score + CONVINCING if entry.name & names_for("change") else score / 2
    return score + _by_subscript(subscript, entry)


def _by_definition(definition: Definition, entry: Entry) -> float:
    shared = len(definition.terms & entry.name)
    overlap = shared / (1 + len(definition.terms | entry.name))
    return _STRONG * min(shared, _MOST_SHARED_WORDS) + overlap + _STRONG * bool(definition.unit and entry.number.unit)


def _by_custom(key: str, definition: Definition, entry: Entry) -> float:
    senses = customary_senses(_parts(key)[1])
    possible = [terms for terms, unit in senses if measures(entry, unit)]
    if any(terms & entry.name for terms in possible):
        return CONVINCING
    if possible:
        return _WEAK if entry.number.unit else _SLIGHT
    return _UNLIKELY if senses and len(key) <= _LONGEST_SYMBOL and not definition.unit else 0.0


def _by_subscript(subscript: str, entry: Entry) -> float:
    """The `in` of `Vin` abbreviates "input"."""
    hint = subscript.lower().strip("'")
    if not hint or not any(term.startswith(hint[:_ABBREVIATION]) for term in entry.name):
        return 0.0
    return _FAIR if len(hint) == 1 else _STRONG


def _by_own_symbol(key: str, entry: Entry) -> float:
    """An entry with a symbol of its own is something else, unless that is a respelling: `Vout` for `Vo`."""
    if not entry.symbol:
        return 0.0
    subscript = _parts(key)[2]
    is_longer_form = bool(subscript) and entry.symbol[0] == key[0] and set(subscript) <= set(entry.symbol)
    return CONVINCING if is_longer_form or entry.symbol.lower() == key.lower() else -_STRONG


def _as_condition(entry: Entry, pool: Pool) -> float:
    """The evidence's thresholds and limits are seldom inputs."""
    provision = pool.provision_of.get(entry)
    return _UNLIKELY if provision and provision.item and (provision.is_key or provision.bound) else 0.0
