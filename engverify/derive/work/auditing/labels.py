"""A result whose unit claims a step that the working never took."""

from __future__ import annotations

import math

from engverify.derive.work.auditing.sums import Slips
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.model.expressions import Binary, Call, numbers, walk
from engverify.notation.dimensions import KELVIN
from engverify.reading.statements.cues import terms_of

_DECIMAL_PREFIXES = {10, 1e3, 1e6, 1e9, 1e12}
"""The 10 is the base of `10^9`."""
_REFERENCES_IN_WATTS = {"dBm": 1e-3, "dBW": 1.0}


def decimal_as_binary(result: Entry, pool: Pool) -> Slips:
    """Bytes are divided by 10⁹, and the outcome is called GiB."""
    if not (result.recipe and _is_binary(result)) or any(map(_is_binary, result.inputs)):
        return
    divisors = [node.right for node in walk(result.recipe.tree) if isinstance(node, Binary) and node.operator == "/"]
    values = {number.value for divisor in divisors for number in numbers(divisor)}
    if values & _DECIMAL_PREFIXES and not any(value >= 2 and math.log2(value).is_integer() for value in values):
        yield f"a power of ten gives a decimal unit, and the result is written as {result}", result


def real_as_apparent(result: Entry, pool: Pool) -> Slips:
    """Kilowatts become kVA with the power factor left out, or multiplying where it should divide."""
    factors = [e for e in pool.entries if e.is_fact and terms_of("power factor") <= e.name and 0 < e.number.value < 1]
    real = [each for each in result.inputs if _unit(each).endswith("W")]
    if not (factors and real and result.recipe and _unit(result).endswith("VA")):
        return
    nodes = list(walk(result.recipe.tree))
    divisors = (
        n.value for each in nodes if isinstance(each, Binary) and each.operator == "/" for n in numbers(each.right)
    )
    is_converted = any(0 < value < 1 for value in divisors) or any(isinstance(node, Call) for node in nodes)
    if not is_converted and not any(_unit(each).endswith("VA") for each in result.inputs):
        yield f"{real[0]} is not divided by the power factor of {factors[0]}, and is called apparent power", factors[0]


def level_from_another_reference(result: Entry, pool: Pool) -> Slips:
    """`10 log10(0.25) = −6.0 dBm` for 0.25 W."""
    reference = _REFERENCES_IN_WATTS.get(_unit(result))
    if not (reference and result.recipe) or len(numbers(result.recipe.tree)) != 2:
        return
    for power in (each for each in result.inputs if _unit(each).endswith("W") and each.number.value > 0):
        level = 10 * math.log10(power.number.value * power.measure.scale / reference)
        if math.isclose(abs(level - result.number.value), 30, abs_tol=0.5):
            yield f"{power} is {level:.1f} {_unit(result)}, and not {result}", power


def rise_as_temperature(result: Entry, pool: Pool) -> Slips:
    """A rise of 125 K becomes 125 °C, and the temperature that it starts from lies idle."""
    rises = [each for each in result.inputs if each.measure.dim == KELVIN and each.has_cue("change")]
    is_relabelled = len(result.inputs) == len(rises) == 1 and rises[0].number.value == result.number.value
    if is_relabelled and result.measure.datum and not result.has_cue("change"):
        for start in (each for each in pool.entries if each.origin is Origin.QUESTION and each not in pool.operands):
            if start.number.unit == result.number.unit and start.number.value:
                yield (
                    f"the rise of {rises[0]} is given as a temperature, without the {start} that it starts from",
                    start,
                )


def _is_binary(entry: Entry) -> bool:
    return _unit(entry) in ("KiB", "MiB", "GiB", "TiB")


def _unit(entry: Entry) -> str:
    return entry.number.unit.text if entry.number.unit else ""
