"""Inputs that a case implies without stating them: gravity, an absolute pressure, a difference of two givens."""

from __future__ import annotations

from engverify.derive.work.facts.entries import Entry, Origin, alike, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.solving import binding
from engverify.derive.work.solving.derivations import Derivation, taken_as
from engverify.derive.work.solving.vocabulary import names_for
from engverify.model.expressions import Binary, Number
from engverify.model.pins import Pin
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import PRESSURE
from engverify.notation.names import symbol_key

_GRAVITY = Number((0, 0), 9.81, 0.01, spelled_unit("m/s^2"))
_EVIDENT_DIFFERENCE = 6.0
_POSSIBLE_DIFFERENCE = 2.0


def gravity(at: Pin, pool: Pool) -> Derivation:
    return taken_as(Entry(_GRAVITY, Origin.WORKED_OUT, at, pool.units), binding.CONVINCING)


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


def differences(name: str, entries: list[Entry], pool: Pool) -> list[Derivation]:
    """ΔT from the only two temperatures that the question gives."""
    base = symbol_key(name).lstrip("Δδ")
    unit = binding.definition_of(name, pool).unit

    def is_of_its_kind(entry: Entry) -> bool:
        return binding.measures(entry, unit) if unit else bool(base) and binding.fit(base, entry, pool, set()) > 0

    given = [e for e in entries if e.origin is Origin.QUESTION and e.number.unit and is_of_its_kind(e)]
    if len(given) != 2 or not alike(given[0].number, given[1].number, pool.units):
        return []
    high, low = (operand_for(entry) for entry in sorted(given, key=lambda entry: -entry.value_in(given[0])))
    entry = worked_out(Binary((0, 0), "-", high.node, low.node), [high, low], given[0].at, pool.units)
    is_evident = unit or given[0].measure.datum is not None
    return [taken_as(entry, _EVIDENT_DIFFERENCE if is_evident else _POSSIBLE_DIFFERENCE)] if entry else []
