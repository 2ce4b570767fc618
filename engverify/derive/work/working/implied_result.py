"""A result written with no unit keeps the one that its working gives it: 50 kN / 100 mm² = 0.5 is in kN/mm²."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.steps import Site, value_of
from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Unit, symbols
from engverify.notation import constants
from engverify.notation.dimensions import ANGLE, BASES, NONE, Dimension, is_fractional, is_pure, physical, si_unit
from engverify.notation.rendering import unit_text

_Factors = tuple[tuple[str, float], ...]
_USUAL_PREFIXES = (1.0, 1e3, 1e6, 1e-3)


def with_implied_unit(result: Number, link: Expr, working: Bound, site: Site) -> Number:
    """The operands' own units or SI units with a prefix, whichever holds, unless a bare number may hide a unit."""
    units = site.pool.units
    value = value_of(working.tree, units)
    if (
        result.unit
        or value is None
        or is_pure(value.dim)
        or is_fractional(value.dim)
        or _may_hide_a_unit(link, working)
    ):
        return result
    candidates = _candidates(result, _factors(working.tree, site), physical(value.dim) + NONE[ANGLE:])
    return next((each for each in candidates if site.agree(working.tree, each).fit.holds), result)


def _candidates(result: Number, as_written: _Factors, dim: Dimension) -> Iterator[Number]:
    if as_written:
        yield replace(result, unit=Unit(unit_text(as_written), as_written))
    if in_si := tuple((base, power) for base, power in zip(BASES, dim, strict=True) if power):
        for prefix in _USUAL_PREFIXES:
            yield replace(
                result, value=result.value * prefix, step=result.step * prefix, unit=Unit(si_unit(dim), in_si)
            )


def _may_hide_a_unit(link: Expr, working: Bound) -> bool:
    """The 8 of `wL²/8` is a coefficient, whereas the 6 of `5 kN/m × 6` may be a length."""
    if any(operand.node.unit is None for operand in working.operands):
        return True
    bare = [number.value for number in working.unmatched() if not number.unit]
    are_coefficients = all(constants.is_structural(value) and not constants.is_power_of_ten(value) for value in bare)
    return bool(bare) and not (symbols(link) and are_coefficients)


def _factors(tree: Expr, site: Site) -> _Factors:
    powers: dict[str, float] = defaultdict(float)
    for spelling, power in _spellings(tree, site):
        powers[spelling] += power
    return tuple((spelling, power) for spelling, power in powers.items() if not math.isclose(power, 0))


def _spellings(node: Expr, site: Site) -> _Factors:
    match node:
        case Number(unit=Unit() as unit):
            return unit.factors
        case Group(_, inner) | Negative(_, inner) | Binary(_, "+" | "-", inner, _):
            return _spellings(inner, site)
        case Call(_, "sqrt", (inner,)):
            return _raised(_spellings(inner, site), 1 / 2)
        case Binary(_, "^", base, exponent):
            power = value_of(exponent, site.pool.units)
            return _raised(_spellings(base, site), power.si) if power else ()
        case Binary(_, operator, left, right):
            return _spellings(left, site) + _raised(_spellings(right, site), -1 if operator == "/" else 1)
    return ()


def _raised(factors: _Factors, power: float) -> _Factors:
    return tuple((spelling, exponent * power) for spelling, exponent in factors)
