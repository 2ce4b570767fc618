"""Inputs that a case implies without stating them: an area from a diameter, a weight from a mass, a difference."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, pairwise

from engverify.derive.work.facts.entries import Entry, Origin, alike, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.solving import binding
from engverify.derive.work.solving.context import words_around
from engverify.derive.work.solving.derivations import Derivation, taken_as
from engverify.derive.work.solving.terms import (
    GRAVITY,
    LENGTH_CODE,
    TWO,
    Term,
    applied,
    atom,
    chained,
    circle,
    circumference,
    code_for,
    code_of,
    entry_for,
    joined,
)
from engverify.derive.work.solving.vocabulary import is_joined_by, names_for
from engverify.derive.work.working import weights
from engverify.derive.work.working.designations import thread_sizes
from engverify.derive.work.working.substitution import is_difference
from engverify.model.expressions import Binary, Number, Unit
from engverify.model.pins import Pin
from engverify.model.statements import Terms
from engverify.notation.dimensions import PRESSURE, dimension
from engverify.notation.names import symbol_key

_MASS_CODE = code_of(dimension(kilogram=1))
# Fits, on the scale of `binding`: an implied value gives way to a stated one that has the right name.
_EVIDENT_DIFFERENCE = 6.0
_POSSIBLE_DIFFERENCE = 2.0
_EVIDENT = 2.9
_POSSIBLE = 1.0
_FAR_FETCHED = 0.5
_IN_WORDS = 1.0


def gravity(at: Pin, pool: Pool) -> Derivation:
    return taken_as(Entry(weights.GRAVITY, Origin.WORKED_OUT, at, pool.units), binding.CONVINCING)


def is_atmosphere(entry: Entry) -> bool:
    return bool(entry.name & names_for("atmosphere"))


def as_absolute(entry: Entry, pool: Pool) -> Entry:
    """A gauge reading plus the atmosphere, where the case gives one; anything else as it is."""
    if entry.measure.dim != PRESSURE or not (entry.name & names_for("gauge") or entry.measure.datum):
        return entry
    air = next((e for e in pool.entries if is_atmosphere(e) and alike(e.number, entry.number, pool.units)), None)
    if air is None or air is entry:
        return entry
    reading, datum = operand_for(entry), operand_for(air)
    total = Binary((0, 0), "+", reading.node, datum.node)
    return worked_out(total, [reading, datum], entry.at, pool.units, air.number) or entry


def candidates(name: str, entries: list[Entry], pool: Pool) -> list[Derivation]:
    """What the symbol could be, one step from the stated values."""
    meaning, other_senses = binding.senses_of(name, pool)
    given = [entry for entry in reversed(entries) if entry.is_fact and _is_plain_value(entry, pool)]
    terms = [*_geometric(meaning, given, pool), *_weights(meaning, given)]
    terms = [(term, fit + _IN_WORDS * (" " in name)) for term, fit in terms]
    terms += [(term, _FAR_FETCHED) for term, _ in _geometric(other_senses - meaning, given, pool)]
    found = [taken_as(entry, fit) for term, fit in terms if (entry := entry_for(term, term.entries[0].at, pool.units))]
    found += _phase_angles(symbol_key(name), entries, pool)
    if meaning & names_for("diameter"):
        found += [taken_as(size, _EVIDENT) for size in thread_sizes(pool)]
    unit = binding.definition_of(name, pool).unit
    found = [each for each in found if unit is None or binding.measures(each.entry, unit)]
    if unit and not found and not any(binding.measures(entry, unit) for entry in entries):
        found = _by_dimension(unit, given, pool)
    is_change = is_difference(symbol_key(name)) or binding.definition_of(name, pool).terms & names_for("difference")
    return found + (_differences(name, entries, pool) if is_change else [])


def _phase_angles(key: str, entries: list[Entry], pool: Pool) -> list[Derivation]:
    """φ1 is the angle of the power factor that the question gives, and φ2 that of the one to be reached."""
    factors = [e for e in entries if e.is_fact and names_for("cosine") <= e.name and 0 < e.number.value < 1]
    if not key.startswith(("φ", "θ")) or not 0 < len(factors) <= 2:
        return []
    ordered = sorted(factors, key=lambda each: each.number.value)
    meant = {"1": ordered[:1], "2": ordered[1:]}.get(key[-1], ordered)
    angles = (entry_for(applied("acos", math.acos(e.number.value), atom(e)), e.at, pool.units) for e in meant)
    return [taken_as(angle, _EVIDENT_DIFFERENCE) for angle in angles if angle]


def _by_dimension(unit: Unit, given: list[Entry], pool: Pool) -> list[Derivation]:
    """Nothing stated is in the symbol's unit, and just one rate times one amount is: 22 mA/m² on 420 m²."""
    wanted = code_for(Number((0, 0), 1.0, unit=unit), pool.units)
    products = (joined("*", *pair) for pair in combinations(map(atom, given), 2) if all(each.code for each in pair))
    fitting = [term for term in products if wanted and term.code == wanted]
    entry = entry_for(fitting[0], fitting[0].entries[0].at, pool.units) if len(fitting) == 1 else None
    return [taken_as(entry, _EVIDENT)] if entry else []


def _is_plain_value(entry: Entry, pool: Pool) -> bool:
    provision = pool.provision_of[entry]
    is_limit = provision.item is not None and (provision.is_key or bool(provision.bound))
    return bool(entry.number.unit) and not is_limit and not provision.mention.options


def _geometric(meaning: Terms, given: list[Entry], pool: Pool) -> Iterator[tuple[Term, float]]:
    lengths = [term for term in map(atom, given) if term.code == LENGTH_CODE]
    diameters = [term for term in lengths if _is_diameter(term.entries[0], pool)]
    sides = _sides([term for term in lengths if term not in diameters])
    if meaning & names_for("radius"):
        yield from ((joined("/", term, TWO), _EVIDENT) for term in diameters)
    if meaning & names_for("perimeter"):
        yield from ((circumference(term), _EVIDENT) for term in diameters)
    if meaning & names_for("area"):
        is_surface = bool((meaning | pool.asked_terms) & names_for("surface"))
        yield from ((circle(term), _EVIDENT - is_surface) for term in diameters)
        yield from ((joined("*", *group[:2]), _EVIDENT) for group in sides)
        long = [term for term in lengths if term.entries[0].name & names_for("length")] if is_surface else []
        yield from (
            (joined("*", circumference(d), length), _EVIDENT) for d in diameters for length in long if d is not length
        )
    if meaning & names_for("volume"):
        yield from ((chained(a, [("*", b), ("*", c)]), _POSSIBLE) for a, b, c in (g for g in sides if len(g) == 3))


def _is_diameter(entry: Entry, pool: Pool) -> bool:
    if entry.name & names_for("diameter"):
        return True
    return bool(words_around(entry, pool) & names_for("round")) and not entry.name & names_for("not_round")


def _sides(lengths: list[Term]) -> list[list[Term]]:
    """Runs of lengths such as "18 m by 12 m", or "115 mm wide and 360 mm deep"."""
    runs: list[list[Term]] = [lengths[:1]]
    for before, after in pairwise(lengths):
        if _are_sides(before.entries[0], after.entries[0]):
            runs[-1].append(after)
        else:
            runs.append([after])
    return [run for run in runs if len(run) > 1]


def _are_sides(first: Entry, second: Entry) -> bool:
    if not (first.sentence and first.mention and second.mention) or first.sentence is not second.sentence:
        return False
    are_named = all(entry.name & names_for("side") for entry in (first, second))
    is_one_mention = first.mention is second.mention
    return are_named or is_one_mention or is_joined_by("sides", first.sentence, first.mention, second.mention)


def _weights(meaning: Terms, given: list[Entry]) -> Iterator[tuple[Term, float]]:
    terms = [atom(entry) for entry in given] if meaning & names_for("weight") else []
    own_gravity = next((term for term in terms if term.code == GRAVITY.code and term.entries[0].symbol == "g"), GRAVITY)
    for mass in (term for term in terms if term.code == _MASS_CODE):
        yield joined("*", mass, own_gravity), _POSSIBLE + len((meaning | names_for("mass")) & mass.entries[0].name)


def _differences(name: str, entries: list[Entry], pool: Pool) -> list[Derivation]:
    """ΔT from the only two temperatures that the question gives, or from its one and the evidence's."""
    base = symbol_key(name).lstrip("Δδ")
    unit = binding.definition_of(name, pool).unit

    def is_of_its_kind(entry: Entry) -> bool:
        return binding.measures(entry, unit) if unit else bool(base) and binding.may_measure(base, entry, pool)

    values = [entry for entry in entries if entry.is_fact and entry.number.unit and is_of_its_kind(entry)]
    pairs = [pair for pair in combinations(values, 2) if _are_the_ends(pair, values, pool)]
    found = (_difference(*pair) for pair in pairs)
    is_evident = unit or any(pair[0].measure.datum is not None for pair in pairs)
    return [taken_as(entry, _EVIDENT_DIFFERENCE if is_evident else _POSSIBLE_DIFFERENCE) for entry in found if entry]


def _are_the_ends(pair: tuple[Entry, Entry], values: list[Entry], pool: Pool) -> bool:
    if not alike(pair[0].number, pair[1].number, pool.units):
        return False
    given = {e for e in values if e.origin is Origin.QUESTION and alike(e.number, pair[0].number, pool.units)}
    if len(given) == 1:
        return given < set(pair) and all(_is_plain_value(entry, pool) for entry in pair)
    return given == set(pair)


def _difference(first: Entry, second: Entry) -> Entry | None:
    high, low = (operand_for(entry) for entry in sorted((first, second), key=lambda entry: -entry.value_in(first)))
    return worked_out(Binary((0, 0), "-", high.node, low.node), [high, low], first.at, first.units)
