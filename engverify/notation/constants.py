"""Numbers that working may use without a source."""

from __future__ import annotations

import math
from functools import cache, lru_cache

from engverify.model.expressions import Unit
from engverify.notation import data
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.notation.units import unit_system


@cache
def _customary() -> dict[float, float]:
    return {float(written): exact for written, exact in data.table("constants")["customary"].items()}


@cache
def _dimensional() -> dict[float, list[str]]:
    listed = data.table("constants")["dimensional"]
    return {float(value): units for values, units in listed.items() for value in values.split()}


@cache
def spelled_unit(text: str) -> Unit:
    found = read_unit(text, 0, Vocabulary(unit_system()))
    assert found and found[1] == len(text), f"{text} is not a unit"
    return found[0]


def customary_slack(value: float) -> float:
    return abs(_customary().get(value, value) - value)


def customary_units(value: float) -> list[Unit]:
    return [spelled_unit(text) for text in _dimensional().get(value, ())]


@lru_cache(maxsize=4096)
def is_listed(name: str, value: float, tolerance: float = 1e-9) -> bool:
    return any(math.isclose(value, known, rel_tol=tolerance) for known in data.table("constants")["lists"][name])


def is_power_of_ten(value: float) -> bool:
    return value > 0 and abs(math.log10(value) - round(math.log10(value))) < 1e-9


@lru_cache(maxsize=4096)
def is_conversion(value: float) -> bool:
    if value <= 0 or value == 1:
        return False
    multiples = (value, value / 1000, value / 1e6) if value >= 1000 else (value,)
    return is_power_of_ten(value) or any(
        is_listed("conversions", part, 2e-4) for part in multiples[: 1 + (value > 5e4) * 2]
    )


@lru_cache(maxsize=4096)
def is_structural(value: float) -> bool:
    """A coefficient that formulas hold of their own, such as the 8 of wL²/8."""
    return (0 <= value <= 12 and value == int(value)) or is_listed("structural", value)


def is_pi(value: float) -> bool:
    return any(math.isclose(value, math.pi * multiple, rel_tol=1e-3) for multiple in (1, 2))


def is_customary(value: float) -> bool:
    return value in _customary() or value in (273.15, 459.67, 101.325, 101325, 1.01325, 9.80665)


@cache
def unit_ratios(spelling: str) -> tuple[float, ...]:
    """The factors that take this unit to those that it is commonly converted into."""
    units = unit_system()
    families: list[list[str]] = [names.split() for names in data.table("constants")["families"]["units"]]
    family = next((names for names in families if spelling in names), [])
    scales = {units.measure(spelled_unit(name)).scale for name in family}
    return tuple(units.measure(spelled_unit(spelling)).scale / scale for scale in sorted(scales))
