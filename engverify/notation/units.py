"""What a spelled unit measures. pint supplies every scale and dimension; it never sees the user's claim."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from engverify.model.errors import InputError
from engverify.model.expressions import Unit
from engverify.notation import data
from engverify.notation.dimensions import DECIBEL, NONE, Dimension, combine, dimension
from engverify.notation.readings import Policy, Reading
from engverify.notation.rendering import unit_text

if TYPE_CHECKING:
    from pint import UnitRegistry

COUNT = "#"
"""The spelling of anything counted: persons, requests, bolts."""
BYTE_PREFIXES = ("a prefix on bytes", Policy.DEFAULT, ("decimal", "binary"))
_TOWER = re.compile(r"(\*\*|\^)\s*[-(]*\s*(\d{3,}|[\d.]+\s*\)*\s*(\*\*|\^))")


@dataclass(frozen=True, slots=True)
class Measure:
    scale: float = 1.0
    dim: Dimension = NONE
    datum: float | None = None
    """Where the scale's zero lies, in SI units: 273.15 for °C, one atmosphere for gauge, 0 for absolute pressure."""
    per_decade: float = 0.0
    """For a level such as dBm: decibels per decade. Its `datum` is then 0 dB as a level over the SI unit."""


@cache
def _spellings() -> dict[str, tuple[float, tuple[str, ...]]]:
    """Each spelling's prefix factor and its senses."""
    facts = data.table("units")
    found: dict[str, tuple[float, tuple[str, ...]]] = {COUNT: (1, ("1",))}
    for name, words in facts["prefixed_words"].items():
        for prefix, factor in {"": 1, **facts["word_prefixes"]}.items():
            found |= {form: (factor, (name,)) for word in words.split() for form in _word_forms(prefix + word)}
    for name, words in facts["words"].items():
        found |= {form: (1, (name,)) for word in words.split() for form in _word_forms(word)}
    del found["bars"], found["Bars"]  # Almost always reinforcement.
    for symbol, (name, prefixes) in facts["prefixed"].items():
        found[symbol] = (1, (name,))
        found |= {prefix + symbol: (facts["prefixes"][prefix], (name,)) for prefix in prefixes.split()}
    for name, symbols in facts["symbols"].items():
        found |= dict.fromkeys(symbols.split(), (1, (name,)))
    for symbols, senses in facts["senses"].items():
        found |= dict.fromkeys(symbols.split(), (1, tuple(senses)))
    return found | {name: (1, (name,)) for name in (*facts["temperatures"], *facts["levels"], "MBtu")}


def _word_forms(word: str) -> tuple[str, ...]:
    return word, word + "s", word.capitalize(), word.capitalize() + "s"


@cache
def _recorded_measures() -> dict[str, Measure]:
    """pint's answers for the built-in units, since loading its registry takes longer than a whole check."""
    recorded = json.loads(data.text("measures.json"))
    return {name: Measure(scale, dimension(**exponents)) for name, (scale, exponents) in recorded.items()}


@cache
def _customary_slack() -> dict[str, float]:
    return {name: slack for names, slack in data.table("units")["customary_slack"].items() for name in names.split()}


def conversion_slack(spellings: set[str]) -> float:
    """The relative error that customary conversion factors for these units may bring."""
    return sum(_customary_slack().get(spelling, 0.0) for spelling in spellings)


class UnitSystem:
    """The built-in spellings, and those that the user's settings define."""

    def __init__(self, definitions: tuple[str, ...]) -> None:
        self._definitions = definitions
        self._spellings = dict(_spellings())
        # A user's definition may change what a built-in unit measures.
        self._measures: dict[str, Measure] = {} if definitions else dict(_recorded_measures())
        self._settled: dict[tuple[tuple[str, float], ...], Measure] = {}
        for line in definitions:
            name, _, *aliases = [part.strip() for part in f"{line}=".split("=")]
            self._spellings |= {spelling: (1, (name,)) for spelling in (name, name + "s", *aliases) if spelling}
            self._check_definition(line, name)

    def _check_definition(self, line: str, name: str) -> None:
        try:
            if _TOWER.search(line) or not name.isidentifier() or ";" in line:
                raise ValueError("expected a name, =, and a product of known units")
            self._registry.define(line)
            if not 0 < self._from_pint(name).scale < math.inf:
                raise ValueError("a unit must be larger than zero, and finite")
        except Exception as error:  # pint's parser raises many unrelated types.
            raise InputError(f"The unit definition {line!r} in the settings cannot be read: {error}") from None

    @cached_property
    def _registry(self) -> UnitRegistry[Any]:
        import pint

        registry: UnitRegistry[Any] = pint.UnitRegistry(on_redefinition="ignore")
        registry.load_definitions(data.text("units.txt").splitlines())
        return registry

    def knows(self, spelling: str) -> bool:
        return spelling in self._spellings

    def measure(self, unit: Unit, reading: Reading | None = None) -> Measure:
        if unit.factors in self._settled:
            return self._settled[unit.factors]
        reading = reading or Reading()
        parts = [(self._factor(spelling, unit, reading), power) for spelling, power in unit.factors]
        if parts and parts[0][1] == 1 and (len(parts) == 1 or parts[0][0].per_decade):
            measure = parts[0][0]
        else:
            dim = NONE
            for part, power in parts:
                dim = combine(dim, part.dim, power)
            measure = Measure(math.prod(part.scale**power for part, power in parts), dim)
        if not reading.picks:
            self._settled[unit.factors] = measure
        return measure

    def _factor(self, spelling: str, unit: Unit, reading: Reading) -> Measure:
        facts = data.table("units")
        spelling, _, zero = spelling.partition(" ")
        prefix, senses = self._spellings.get(spelling, (1, (spelling,)))
        if senses_here := facts["senses_within"].get(unit_text(unit.factors), {}).get(spelling):
            prefix, senses = 1, senses_here
        if spelling == "mK" and len(unit.factors) == 1:
            senses = senses[::-1]
        name = senses[reading.choose(f"{spelling} in {unit.text}", Policy.SENSE, senses) if len(senses) > 1 else 0]
        if rivals := facts["rivals"].get(name):
            name = list(rivals.values())[reading.choose(f"“{spelling.removesuffix('s')}”", Policy.OPEN, list(rivals))]
        if usual := facts["usual"].get(name):
            name = list(usual.values())[reading.choose(f"“{name}”", Policy.DEFAULT, list(usual))]
        if name in facts["temperatures"]:
            step, datum = facts["temperatures"][name]
            return replace(self._from_pint(step), datum=datum)
        if name in facts["levels"]:
            base, per_decade, reference = facts["levels"][name]
            dim = combine(self._from_pint(base).dim, DECIBEL)
            return Measure(1.0, dim, per_decade * math.log10(reference), per_decade)
        if (power := facts["binary_powers"].get(spelling)) and reading.choose(*BYTE_PREFIXES):
            prefix = 1024.0**power
        plain = self._from_pint(name)
        datum = {"gauge": facts["pressure"]["atmosphere"], "absolute": 0.0}.get(zero)
        return Measure(plain.scale * prefix, plain.dim, datum)

    def _from_pint(self, expression: str) -> Measure:
        if expression not in self._measures:
            scale, exponents = self.in_base_units(expression)
            self._measures[expression] = Measure(scale, dimension(**exponents))
        return self._measures[expression]

    def in_base_units(self, expression: str) -> tuple[float, dict[str, float]]:
        """Always asks pint."""
        base: Any = self._registry.Quantity(self._registry.parse_expression(expression)).to_base_units()
        return float(base.magnitude), {name: float(power) for name, power in base.unit_items()}

    def spelling_of(self, pint_name: str) -> str:
        """How a claim would spell a unit that pint names."""
        renamed: str | None = data.table("units")["from_pint"].get(pint_name)
        symbol = renamed or self._registry.get_symbol(pint_name).replace("µ", "μ")
        means_the_same = (
            self.knows(symbol) and self.measure(Unit(symbol, ((symbol, 1),))) == self._from_pint(pint_name)
            if not renamed
            else True
        )
        return symbol if means_the_same else pint_name

    def defines(self, pint_name: str) -> bool:
        return pint_name.isidentifier() and (self.knows(pint_name) or pint_name in self._registry)


_built = lru_cache(maxsize=8)(UnitSystem)


def unit_system(definitions: tuple[str, ...] = ()) -> UnitSystem:
    return _built(definitions)
