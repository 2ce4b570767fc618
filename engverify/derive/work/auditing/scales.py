"""Values that enter or leave the working in the wrong unit, or from the wrong zero."""

from __future__ import annotations

import math
from itertools import pairwise, product

from engverify.derive.work.auditing.signs import formulas_behind
from engverify.derive.work.auditing.sums import Slips, sums_in, terms_in
from engverify.derive.work.auditing.usage import PERCENT
from engverify.derive.work.auditing.words import names
from engverify.derive.work.facts.entries import Entry, Operand, Origin, alike, in_unit
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.working.inferred_units import has_logarithm
from engverify.model.expressions import Binary, Call, Number, Unit, numbers, walk
from engverify.notation.constants import is_conversion, is_power_of_ten, is_structural
from engverify.notation.dimensions import CYCLE, DECIBEL, GAIN, KELVIN, PRESSURE, TEMPERATURE, TURN

ROUNDED_CONVERSION = 0.03

SAME_SCALE = 0.01
ABSOLUTE_ZEROS = (273.15, 459.67)


def in_wrong_unit(result: Entry, pool: Pool) -> Slips:
    for operand in _traced_quantities(result, pool):
        source, entered = operand.entry, f"{operand.entry} is entered as {operand.node.value:g}"
        wanted = _units_wanted(source, result, pool)
        is_fitted = not result.units_follow or _takes_logarithm(result) or _loses_its_units(result)
        if wanted and is_fitted and _is_unconverted(operand, wanted) and not _is_a_remainder(operand, wanted, pool):
            yield f"{entered}, where the formula takes {wanted[0].text}", source
        if _is_gauge_for_absolute(operand, result, pool):
            yield f"the gauge pressure {source} is used where the evidence takes absolute pressure", source
        if _is_decibels_for_ratio(operand, result):
            yield f"{entered}, where a ratio is multiplied", source
        if _is_reading_for_absolute(operand, result, pool):
            yield f"{entered}, where the evidence takes absolute temperature", source
        if _is_percentage_beside_fraction(operand, result):
            yield f"{entered} beside a plain fraction", source


def _is_a_remainder(operand: Operand, wanted: list[Unit], pool: Pool) -> bool:
    """The 12 km that are left of 20 km have the digits of a 12 m tree."""
    given = [each.number.value for each in pool.entries if each.is_fact and each.number.unit in wanted]
    return any(math.isclose(whole - part, operand.node.value) for whole in given for part in given)


def _operands(result: Entry) -> tuple[Operand, ...]:
    return result.recipe.operands if result.recipe else ()


def _written_numbers(result: Entry) -> list[Number]:
    return list(numbers(result.recipe.tree)) if result.recipe else []


def _traced_quantities(result: Entry, pool: Pool) -> list[Operand]:
    """Operands whose unit is known: no other value that was used has the same digits in another unit."""

    def has_twin(source: Entry) -> bool:
        facts = (entry.number for entry in pool.operands if entry.is_fact and not _is_a_share_apart(entry, source))
        return any(other.value == source.number.value and other.unit != source.number.unit for other in facts)

    traced = (o for o in _operands(result) if o.entry.is_fact or o.entry.origin is Origin.RESULT)
    return [operand for operand in traced if operand.entry.number.unit and not has_twin(operand.entry)]


def _is_a_share_apart(entry: Entry, source: Entry) -> bool:
    """80% is entered as 0.8, so it is not the 80 of 80 kPa."""
    return entry.measure.scale == PERCENT and not any(entry.measure.dim) and any(source.measure.dim)


def _units_wanted(source: Entry, result: Entry, pool: Pool) -> list[Unit]:
    """The units that the formula's item names for such a quantity: "with f in GHz"."""
    formulas = formulas_behind(result, pool)
    if _takes_logarithm(result):  # A term of the formula, worked out on a line of its own.
        formulas = [formula for formula, whole in pool.formulas_used.items() if result in whole.lineage()]
    items = [formula.item for formula in formulas if formula.item]
    named = [unit for item in items for sentence in pool.sentences_of[item.number] for unit in sentence.units_named]
    for unit in (formula.mention.unit_named for formula in formulas):
        if unit in named:  # "The bulge in metres is …" says nothing of the distances that go into it.
            named.remove(unit)
    return [unit for unit in named if any(source.measure.dim) and alike(source.number, _one(unit), pool.units)]


def _loses_its_units(result: Entry) -> bool:
    """A bare result, such as a flow coefficient, from quantities no two of which can cancel."""
    dimensions = [source.measure.dim for source in result.inputs if any(source.measure.dim)]
    has_root = result.recipe is not None and any(isinstance(node, Call) for node in walk(result.recipe.tree))
    return not result.number.unit and has_root and len(set(dimensions)) == len(dimensions) <= 2


def _takes_logarithm(result: Entry) -> bool:
    return result.recipe is not None and has_logarithm(result.recipe.tree)


def _one(unit: Unit) -> Number:
    return Number((0, 0), 1.0, unit=unit)


def _is_as_stated(operand: Operand) -> bool:
    return operand.gain == 1 and not operand.offset


def _is_rescaled(operand: Operand) -> bool:
    """As stated, or under another prefix: 5800 for 5.8 GHz."""
    return is_power_of_ten(operand.gain) and not operand.offset


def _is_unconverted(operand: Operand, wanted: list[Unit]) -> bool:
    source, node = operand.entry, operand.node
    if node.unit or not (_is_rescaled(operand) or (operand.offset and source.measure.datum)):
        return False
    return not any(math.isclose(source.value_in(_one(unit)), node.value, rel_tol=ROUNDED_CONVERSION) for unit in wanted)


def _is_addend(operand: Operand, result: Entry) -> bool:
    return any(term.lone and term.lone.node is operand.node for term in terms_in(result))


def _is_gauge_for_absolute(operand: Operand, result: Entry, pool: Pool) -> bool:
    source = operand.entry
    if source.measure.dim != PRESSURE or not (source.measure.datum or names("gauge") & source.name):
        return False
    if operand.offset or operand.node.unit or _is_addend(operand, result):
        return False
    added = (each.entry for term in terms_in(result) if term.sign > 0 for each in term.operands)
    has_atmosphere = any(e.measure.dim == PRESSURE and names("atmospheric") & e.name for e in added)
    return pool.has_cue("absolute") and not has_atmosphere


def _is_decibels_for_ratio(operand: Operand, result: Entry) -> bool:
    """The 17 of 17 dBi, multiplying a power."""
    if operand.entry.measure.dim != DECIBEL or not _is_as_stated(operand) or not result.recipe:
        return False
    exponents = (n.right for n in walk(result.recipe.tree) if isinstance(n, Binary) and n.operator == "^")
    is_in_exponent = any(operand.node is number for exponent in exponents for number in numbers(exponent))
    is_linear = any(result.measure.dim) and not any(
        each.measure.dim[GAIN] for each in (result, *result.inputs) if each is not operand.entry
    )
    return is_linear and not is_in_exponent and not terms_in(result)


def _is_reading_for_absolute(operand: Operand, result: Entry, pool: Pool) -> bool:
    is_as_read = _is_temperature_reading(operand.entry) and _is_as_stated(operand) and not operand.node.unit
    return is_as_read and pool.has_cue("absolute") and not any(operand in term.operands for term in terms_in(result))


def _is_percentage_beside_fraction(operand: Operand, result: Entry) -> bool:
    unit = operand.entry.number.unit
    if not (unit and unit.text == "%" and _is_as_stated(operand) and _is_addend(operand, result)):
        return False
    is_in_percent = result.measure.scale == PERCENT and not any(result.measure.dim)
    if is_in_percent or any(n.value in (PERCENT, 1 / PERCENT) or n.unit for n in _written_numbers(result)):
        return False
    return any(not o.entry.number.unit and o.node.value < 1 and _is_addend(o, result) for o in _operands(result))


def mixed_in_sum(result: Entry, pool: Pool) -> Slips:
    """`12 + 90` for 12 min and 90 s."""
    traced = _traced_quantities(result, pool)
    for terms in sums_in(result):
        lone = (term.lone for term in terms if term.lone and term.lone in traced and not _is_scaled(term.lone, result))
        bare = [
            operand
            for operand in lone
            if not operand.node.unit and _is_as_stated(operand) and _is_linear(operand.entry)
        ]
        for first, other in pairwise(bare):
            one, another = first.entry.measure, other.entry.measure
            if one.dim == another.dim and not math.isclose(one.scale, another.scale, rel_tol=ROUNDED_CONVERSION):
                yield f"{first.entry} and {other.entry} are combined without a change of unit", other.entry


def _is_scaled(operand: Operand, result: Entry) -> bool:
    """The 48 of `8 + 48/60`."""
    nodes = walk(result.recipe.tree) if result.recipe else ()
    products = (node for node in nodes if isinstance(node, Binary) and node.operator in "*/")
    return any(
        is_conversion(n.value)
        for p in products
        if operand.node in (p.left, p.right)
        for n in numbers(p)
        if n is not operand.node
    )


def _is_linear(entry: Entry) -> bool:
    """Not a level in decibels, nor a reading from a datum."""
    measure = entry.measure
    return any(measure.dim) and not measure.dim[GAIN] and measure.datum is None


def offset_on_difference(result: Entry, pool: Pool) -> Slips:
    """`56 − 27 + 273`: two readings on one scale differ by the same number of kelvins as of degrees."""
    for terms in sums_in(result):
        readings = [term for term in terms if term.lone and _is_temperature_reading(term.lone.entry)]
        offsets = sum(_is_offset(number) for number in _written_numbers(result))
        if len(readings) == 2 == len(terms) - 1 and readings[0].sign != readings[1].sign and offsets == 1:
            yield "the offset to absolute zero is added to a difference of temperatures", readings[0].operands[0].entry
    differences = [source for source in result.inputs if _is_temperature_difference(source)]
    if differences and any(map(_is_offset, _written_numbers(result))) and len(_written_numbers(result)) == 2:
        yield f"the offset to absolute zero is added to the difference {differences[0]}", differences[0]


def _is_temperature_reading(entry: Entry) -> bool:
    return entry.measure.dim == KELVIN and bool(entry.measure.datum) and not _is_temperature_difference(entry)


def _is_temperature_difference(entry: Entry) -> bool:
    if entry.measure.dim != KELVIN:
        return False
    signs = [term.sign for term in terms_in(entry) if term.lone and term.lone.entry.measure.datum]
    return sorted(signs) == [-1, 1] and len(entry.inputs) == 2 and not any(e.recipe for e in entry.inputs)


def _is_offset(number: Number) -> bool:
    return any(math.isclose(number.value, offset, abs_tol=0.5) for offset in ABSOLUTE_ZEROS)


def radians_as_cycles(result: Entry, pool: Pool) -> Slips:
    measured = [source for source in result.inputs if any(source.measure.dim)]
    if len(measured) != 1 or not all(any(each.measure.dim[TURN : CYCLE + 1]) for each in (result, *measured)):
        return
    if math.isclose(result.number.value, measured[0].value_in(result) * math.tau, rel_tol=SAME_SCALE):
        yield f"{measured[0]} is multiplied by 2π, which gives rad/s", measured[0]


def mislabelled_result(result: Entry, pool: Pool) -> Slips:
    """A fitted formula gives its result "in MPa", and the same digits are written as kPa."""
    bare = (number.value for number in _written_numbers(result) if not number.unit)
    converts = any(is_conversion(value) and not is_structural(value) for value in bare)
    is_restated = any(source.recipe and source.mention is result.mention for source in result.inputs)
    if result.units_follow or converts or is_restated or not result.number.unit:
        return
    for formula in formulas_behind(result, pool):
        defined = pool.definitions.get(formula.symbol)
        unit = formula.mention.unit_named or (defined.unit if defined else None)
        if not unit or not alike(_one(unit), result.number, pool.units):
            continue
        if not math.isclose(in_unit(1.0, unit, result.number.unit, pool.units), 1.0, rel_tol=SAME_SCALE):
            yield f"the formula gives {unit.text}, and its result is written as {result}", result


def span_without_its_zero(result: Entry, pool: Pool) -> Slips:
    """`14.4 / 20` for a share of the span of a 4–20 mA signal."""
    if not (result.recipe and result.name & names("signal")):
        return
    ranges = [(p.mention.number, p.mention.upper) for p in pool.provisions if not p.item and p.mention.upper]
    readings = {id(each.node): each.entry for each in result.recipe.operands if each.entry.origin is Origin.QUESTION}
    for node, (low, high) in product(walk(result.recipe.tree), ranges):
        match node:
            case Binary(_, "/", Number() as top, Number() as bottom) if low and high and id(top) in readings:
                if 0 < low.value < top.value < high.value == bottom.value:
                    yield f"the span starts at {low.value:g}, which is not taken off", readings[id(top)]


def against_its_coefficient(result: Entry, pool: Pool) -> Slips:
    """A value with a negative temperature coefficient rises as the temperature does."""
    rates = [each for each in result.inputs if each.number.value < 0 and each.measure.dim[TEMPERATURE] == -1]
    given = [each for each in result.lineage() if each.origin is Origin.QUESTION and _is_temperature_reading(each)]
    is_corrected = any(each.is_fact and each.number.unit == result.number.unit for each in result.inputs)
    if rates and len(given) == 1 and is_corrected and result.value({given[0]: given[0].value() + 1}) > result.value():
        yield f"{rates[0]} loses its sign, so that the result rises with temperature", rates[0]
