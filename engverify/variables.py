"""Copies of the notebook's scalars. No value is changed, and no method of the user's own classes is called.

Only `type()` is asked of an unknown object: `isinstance`, `==`, `float()` and attribute access can all run its code.
A library that the notebook has not imported can have made none of its values, so none is imported here to find out.
"""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from itertools import product
from typing import Any

from engverify.model.packet import Variable

Unit = tuple[tuple[str, float], ...]

_SI_BASE = ("kilogram", "meter", "second", "ampere", "candela", "kelvin", "mole")  # In forallpeople's order.
_SI_DERIVED = {
    (1, -1, -2, 0): "pascal",
    (1, 2, -3, 0): "watt",
    (1, 2, -3, -1): "volt",
    (1, 2, -3, -2): "ohm",
    (-1, -2, 4, 2): "farad",
    (1, 2, -2, -2): "henry",
}
_PREFIXES = {"giga": 1e9, "mega": 1e6, "kilo": 1e3}
_CUSTOMARY = {
    "newton": ("force_pound", "kip"),
    "meter": ("foot", "inch"),
    "pascal": ("pound_force_per_square_inch", "kip_per_square_inch"),
}


def copy_variables(namespace: Mapping[str, object]) -> tuple[Variable, ...]:
    # IPython keeps earlier outputs under names that start with an underscore.
    names = [name for name in list(iter(namespace)) if type(name) is str and name[:1] != "_"]
    return tuple(filter(None, (copy_variable(name, namespace.get(name)) for name in names)))


def copy_variable(name: str, value: object) -> Variable | None:
    """None for anything but a finite, real scalar."""
    try:
        if _is_a(value, "pint.facets.plain", "PlainQuantity"):
            variable = _from_pint(name, value)
        elif _is_a(value, "forallpeople", "Physical"):
            variable = _from_forallpeople(name, value)
        else:
            variable = Variable(name, _number(value))
    except (TypeError, ValueError, ArithmeticError, AttributeError):  # pint's errors derive from these.
        return None
    return variable if math.isfinite(variable.magnitude) else None


def unit_symbols(unit: Unit) -> str:
    """`kN·m`, `W/(m^2·K)`."""

    def factors(sign: int) -> list[str]:
        powers = [(_symbol(name), sign * power) for name, power in unit if sign * power > 0]
        return [symbol if power == 1 else f"{symbol}^{power:g}" for symbol, power in powers]

    above, below = factors(1), factors(-1)
    if not above:
        return "·".join(f"{_symbol(name)}^{power:g}" for name, power in unit)
    if not below:
        return "·".join(above)
    return f"{'·'.join(above)}/{below[0] if len(below) == 1 else '(' + '·'.join(below) + ')'}"


def _symbol(name: str) -> str:
    return str(_stock().get_symbol(name)) if _stock_meaning(name) else name


def _class(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), name, None)


def _is_a(value: object, module: str, name: str) -> bool:
    base = _class(module, name)
    return base is not None and type.__subclasscheck__(base, type(value))


def _number(value: Any) -> float:
    kind = type(value)
    exact_types = (int, float, _class("fractions", "Fraction"), _class("decimal", "Decimal"))
    if any(kind is each for each in exact_types):
        return float(value)
    if numpy := sys.modules.get("numpy"):
        if kind is numpy.ndarray and value.shape == () and value.dtype.kind in "iuf":
            return float(str(value))
        if any(kind is each for each in _numpy_scalar_types()):
            return float(str(value))  # By its digits, or a float32's 0.1 would be 0.10000000149.
    raise TypeError("not a real scalar")


@cache
def _numpy_scalar_types() -> frozenset[type]:
    numpy = sys.modules["numpy"]
    return frozenset(numpy.dtype(code).type for code in numpy.typecodes["AllInteger"] + numpy.typecodes["Float"])


def _from_forallpeople(name: str, value: object) -> Variable:
    # float() of such a value gives the number on display, whose prefix changes with its size. The slot holds SI.
    slots = vars(_class("forallpeople", "Physical"))
    powers = [_number(power) for power in tuple.__iter__(slots["dimensions"].__get__(value))]
    kilogram, meter, second, ampere, *others = powers
    unit = dict(zip(_SI_BASE, powers, strict=True))
    if derived := next((name for key, name in _SI_DERIVED.items() if list(key) == powers[:4]), None):
        unit = {derived: 1.0, **dict(zip(_SI_BASE[4:], others, strict=True))}
    elif (kilogram, second, ampere) == (1, -2, 0):
        unit = {"newton": 1.0, **unit, "kilogram": 0.0, "second": 0.0, "meter": meter - 1}
    in_si = Variable(name, _number(slots["value"].__get__(value)), _without_zeros(unit))
    return _as_displayed(in_si, _number(slots["factor"].__get__(value)))


def _as_displayed(in_si: Variable, factor: float) -> Variable:
    """In psi or MPa if that is how the user sees it: an empirical formula takes its operands as they are written."""
    unit = dict(in_si.unit or ())
    if factor == 1:
        scalable = next((name for name in ("pascal", "newton") if unit.get(name) == 1), None)
        prefix = next((each for each in _PREFIXES if abs(in_si.magnitude) >= _PREFIXES[each]), None)
        if scalable is None or prefix is None:
            return in_si
        prefixed = {(prefix + name if name == scalable else name): power for name, power in unit.items()}
        return Variable(in_si.name, in_si.magnitude / _PREFIXES[prefix], _without_zeros(prefixed))
    for choice in product(*_CUSTOMARY.values()):
        swaps = dict(zip(_CUSTOMARY, choice, strict=True))
        customary = {swaps.get(name, name): power for name, power in unit.items()}
        if math.isclose(_size(unit) / _size(customary), factor, rel_tol=1e-9):
            return Variable(in_si.name, in_si.magnitude * factor, _without_zeros(customary))
    return in_si


def _size(unit: Mapping[str, float]) -> float:
    return float(_stock().get_root_units(_stock().UnitsContainer(unit))[0])


@cache
def _reader_of_quantities() -> Callable[[object], Any]:
    """pint's own way to an instance's attributes, whatever a subclass puts in front of it."""
    bases = _class("pint.facets.plain", "PlainQuantity").__mro__
    read: Callable[[object], Any] = next(vars(base)["__dict__"] for base in bases if "__dict__" in vars(base)).__get__
    return read


def _class_attribute(kind: type, name: str) -> Any:
    """As `inspect.getattr_static`, which takes longer than the rest of a copy."""
    spaces = map(vars(type)["__dict__"].__get__, vars(type)["__mro__"].__get__(kind))
    return next((space[name] for space in spaces if name in space), None)


def _from_pint(name: str, value: object) -> Variable:
    own = _reader_of_quantities()(value)
    magnitude, units = _number(own.get("_magnitude")), own.get("_units")
    registry = own["_REGISTRY"] if "_REGISTRY" in own else _class_attribute(type(value), "_REGISTRY")
    resolved: defaultdict[str, float] = defaultdict(int)
    for unit, power in units.items():
        alone = registry.UnitsContainer({unit: 1})
        factor, root = registry.get_root_units(alone, check_nonmult=False)
        if _is_stock_unit(unit, float(factor), root._units):
            resolved[unit] += power
            continue
        if len(units) == 1 and power == 1:  # Only then can the unit have an offset.
            magnitude = float(registry.convert(registry.non_int_type(magnitude), alone, root._units))
        else:
            magnitude *= float(factor) ** float(power)
        for base, base_power in root._units.items():
            resolved[_base_name(registry, base)] += base_power * power
            if base == "gram":
                magnitude /= 1000 ** float(base_power * power)
    return Variable(name, magnitude, _without_zeros(resolved))


def _is_stock_unit(name: str, factor: float, root: Mapping[str, float]) -> bool:
    """A registry may give one of pint's names another size, so the name alone settles nothing."""
    meaning = _stock_meaning(name)
    if meaning is None or meaning[0] != name:
        return False
    return math.isclose(factor, meaning[1], rel_tol=1e-12) and dict(root) == meaning[2]


def _base_name(registry: Any, name: str) -> str:
    meaning = _stock_meaning(name)
    if meaning is None:
        return name  # A dimension of the user's own, such as a currency, which their settings can define too.
    theirs = registry.get_dimensionality(registry.UnitsContainer({name: 1}))
    if dict(theirs) != dict(_stock().get_dimensionality(meaning[0])):
        raise ValueError(f"{name} measures something else in this registry")
    return "kilogram" if name == "gram" else meaning[0]


@cache
def _stock_meaning(name: str) -> tuple[str, float, dict[str, float]] | None:
    """The canonical name, size and root units that pint's own definitions give a name."""
    from pint import UndefinedUnitError

    stock = _stock()
    try:
        canonical = stock.get_name(name)
    except UndefinedUnitError:
        return None
    factor, root = stock.get_root_units(stock.UnitsContainer({canonical: 1}), check_nonmult=False)
    return canonical, float(factor), dict(root._units)


@cache
def _stock() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


def _without_zeros(unit: Mapping[str, float]) -> Unit:
    return tuple((name, float(power)) for name, power in unit.items() if power)
