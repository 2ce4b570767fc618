"""Dimensions as tuples of exponents, which are far quicker to combine than pint's quantities."""

from __future__ import annotations

from functools import lru_cache

Dimension = tuple[float, ...]

BASES = (
    *("kilogram", "meter", "second", "ampere", "kelvin", "mole", "candela", "decibel_gain", "money"),
    *("radian", "shaft_turn", "wave_cycle", "bit"),
)
_SYMBOLS = ("kg", "m", "s", "A", "K", "mol", "cd", "dB", "$", "rad", "rev", "cycle", "bit")
MASS, LENGTH, TIME, CURRENT, TEMPERATURE, AMOUNT, _, GAIN, _, ANGLE, TURN, CYCLE, BIT = range(len(BASES))


@lru_cache(maxsize=512)
def dimension(**exponents: float) -> Dimension:
    return tuple(float(exponents.get(base, 0)) for base in BASES)


NONE = dimension()
KELVIN = dimension(kelvin=1)
RADIAN = dimension(radian=1)
DECIBEL = dimension(decibel_gain=1)
METRE = dimension(meter=1)
VOLUME = dimension(meter=3)
PRESSURE = dimension(kilogram=1, meter=-1, second=-2)

_NAMED = {
    dimension(kilogram=1, meter=1, second=-2): "N",
    dimension(kilogram=1, meter=2, second=-2): "N·m",
    dimension(kilogram=1, meter=2, second=-3): "W",
    dimension(kilogram=1, second=-2): "N/m",
    dimension(kilogram=1, second=-3): "W/m²",
    dimension(kilogram=1, meter=2, second=-3, ampere=-1): "V",
    dimension(kilogram=1, meter=2, second=-3, ampere=-2): "Ω",
    dimension(kilogram=-1, meter=-2, second=4, ampere=2): "F",
    dimension(kilogram=1, meter=2, second=-2, ampere=-2): "H",
    dimension(second=1, ampere=1): "C",
    dimension(second=-1, wave_cycle=1): "Hz",
    PRESSURE: "Pa",
}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=4096)
def combine(left: Dimension, right: Dimension, power: float = 1) -> Dimension:
    """The dimension of `left × right ** power`."""
    return tuple(round(a + b * power, 6) + 0.0 for a, b in zip(left, right, strict=True))


def physical(dim: Dimension) -> Dimension:
    """Without angles, turns, cycles and bits, which engineers write or leave out at will."""
    return dim[:ANGLE]


def is_pure(dim: Dimension) -> bool:
    return not any(dim[:ANGLE])


@lru_cache(maxsize=4096)
def compatible(left: Dimension, right: Dimension) -> bool:
    return left == right or all(abs(a - b) < 1e-3 for a, b in zip(left[:ANGLE], right[:ANGLE], strict=True))


def is_fractional(dim: Dimension) -> bool:
    return any(abs(exponent - round(exponent)) > 1e-3 for exponent in dim)


def si_unit(dim: Dimension) -> str:
    if dim in _NAMED:
        return _NAMED[dim]
    above = "·".join(_power(symbol, n) for symbol, n in zip(_SYMBOLS, dim, strict=True) if n > 0)
    below = [_power(symbol, -n) for symbol, n in zip(_SYMBOLS, dim, strict=True) if n < 0]
    if not below:
        return above
    return f"{above or 1}/{below[0]}" if len(below) == 1 else f"{above or 1}/({'·'.join(below)})"


def _power(symbol: str, exponent: float) -> str:
    if exponent == 1:
        return symbol
    return symbol + (f"{exponent:g}".translate(_SUPERSCRIPTS) if exponent == int(exponent) else f"^{exponent:g}")
