"""Which known quantity a formula's symbol stands for: by name, then by definition, then by dimension and words."""

from __future__ import annotations

import re
from functools import cache

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.situation import Standing
from engverify.model.expressions import Number, Unit
from engverify.model.statements import Definition, Terms
from engverify.notation.constants import spelled_unit
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists

BY_NAME = 10.0
CONVINCING = 3.0
_PARTS = re.compile(r"(Δ?)(mdot|.)(.*)")


@cache
def _customary(letter: str) -> tuple[tuple[Terms, Unit | None], ...]:
    senses = word_lists("quantities")["symbols"].get(letter, "")
    pairs = (sense.split(":") for sense in senses.split("|") if sense)
    return tuple((terms_of(words), spelled_unit(unit.strip()) if unit.strip() else None) for words, unit in pairs)


def definition_of(name: str, pool: Pool) -> Definition:
    known = pool.definitions.get(symbol_key(name), Definition())
    if pool.units.knows(name) and len(name) > 2:
        return Definition(known.terms, Unit(name, ((name, 1),)))
    is_words = " " in name or (name.isalpha() and name[1:].islower() and len(name) > 3 and symbol_key(name) == name)
    return Definition(known.terms | terms_of(name.replace("_", " ")), known.unit) if is_words or "_" in name else known


def _measures(entry: Entry, unit: Unit | None) -> bool:
    return alike(entry.number, Number((0, 0), 1.0, unit=unit), entry.units)


def fit(name: str, entry: Entry, pool: Pool, others: set[str]) -> float:
    """How well the entry suits the symbol; 0 or less rules it out. `others` are the formula's other symbols."""
    key = symbol_key(name)
    if entry.symbol == key:
        return BY_NAME + (entry.origin is Origin.RESULT) * 2 + (pool.standing(entry) is Standing.APPLIES)
    definition = definition_of(name, pool)
    if entry.symbol in others or (definition.unit and entry.number.unit and not _measures(entry, definition.unit)):
        return 0.0
    parts = _PARTS.fullmatch(key)
    assert parts
    is_change, letter, subscript = parts.groups()
    shared = definition.terms & entry.name
    score = 2.0 * min(len(shared), 3) + len(shared) / (1 + len(definition.terms | entry.name))
    score += 2.0 * bool(definition.unit and entry.number.unit)
    senses = [(terms, unit) for terms, unit in _customary(letter) if _measures(entry, unit)]
    if senses:
        score += 3.0 if any(terms & entry.name for terms, _ in senses) else 0.75 if entry.number.unit else 0.25
    elif _customary(letter) and len(key) < 6 and not definition.unit:
        score -= 1.5
    if is_change and score > 0:
        score += 3.0 if entry.name & terms_of(word_lists("quantities")["changes"]["words"]) else -score / 2
    hint = subscript.lower().strip("'")
    if hint and score > 0 and any(term.startswith(hint[:4]) for term in entry.name):
        score += 1.25 if len(hint) == 1 else 2.0
    if entry.symbol:
        related = entry.symbol[0] == key[0] and set(subscript) <= set(entry.symbol)
        score += 3.0 if entry.symbol.lower() == key.lower() or (related and subscript) else -2.0
    provision = pool.provision_of.get(entry)
    if provision and provision.item and (provision.is_key or provision.bound):
        score -= 1.5
    score += 0.5 * (entry.origin is Origin.RESULT and score > 0) - 1.5 * bool(entry.mention and entry.mention.in_words)
    # With nothing to go by, any given may be it; dimensions then decide, or the binding stays in doubt.
    is_spare_given = (
        entry.origin is Origin.QUESTION and not entry.symbol and not (entry.mention and entry.mention.in_words)
    )
    return min(max(score, 0.1 * is_spare_given), BY_NAME - 2)
