from decimal import Decimal
from fractions import Fraction

import forallpeople as si
import numpy as np
import pint
import pytest

from engverify import InputError
from engverify.magics.placeholders import fill
from engverify.model.packet import Variable
from engverify.variables import copy_variable, copy_variables

si.environment("structural")
ureg = pint.UnitRegistry(on_redefinition="ignore")
ureg.define("pallet = 1200 * kg")
ureg.define("degree_Newton = 100 / 33 * kelvin; offset: 273.15")
ureg.define("coin = [money]")


def copied(value):
    variable = copy_variable("x", value)
    return pytest.approx(variable.magnitude), variable.unit and dict(variable.unit)


@pytest.mark.parametrize("value", [3, 3.0, np.float32(3), np.int8(3), np.array(3.0), Fraction(3), Decimal(3)])
def test_plain_numbers(value):
    assert copy_variable("x", value) == Variable("x", 3.0)
    assert type(copy_variable("x", value).magnitude) is float


@pytest.mark.parametrize(
    "value",
    [True, np.True_, "3", None, 3j, float("nan"), 10**400, np.ones(1), np.timedelta64(3), ureg.m, np.ones(2) * ureg.m],
    ids=lambda value: type(value).__name__,
)
def test_anything_but_a_finite_real_scalar_is_left_out(value):
    assert copy_variable("x", value) is None


def test_private_names_and_earlier_outputs_are_left_out():
    assert copy_variables({"_": 1, "_7": 2, 3: 3, "f_c": 4}) == (Variable("f_c", 4.0),)


@pytest.mark.parametrize(
    ("value", "magnitude", "unit"),
    [
        (5 * ureg.kN / ureg.m, 5, {"kilonewton": 1, "meter": -1}),
        (pint.Quantity(np.float64(2), "ksi"), 2, {"kip_per_square_inch": 1}),
        (ureg.Quantity(20, "degC"), 20, {"degree_Celsius": 1}),
        (ureg.Quantity(20, "delta_degF"), 20, {"delta_degree_Fahrenheit": 1}),
        (ureg.Quantity(3, "dBm"), 3, {"decibelmilliwatt": 1}),
        (2 * ureg.pallet, 2400, {"kilogram": 1}),
        (2 * ureg.kilopallet / ureg.hour, 2.4e6, {"kilogram": 1, "hour": -1}),
        (ureg.Quantity(33, "degree_Newton"), 373.15, {"kelvin": 1}),
        (4 * ureg.coin / ureg.kg, 4, {"coin": 1, "kilogram": -1}),
    ],
    ids=str,
)
def test_pint_quantities(value, magnitude, unit):
    before = value.to_tuple()
    assert copied(value) == (magnitude, unit)
    assert value.to_tuple() == before


def test_a_registry_that_gives_a_name_its_own_meaning():
    own = pint.UnitRegistry(["m = [length]", "gram = [mass]", "ton = 1e6 * gram", "point = [score]"])
    assert copied(own.Quantity(2, "ton / m")) == (2000, {"kilogram": 1, "meter": -1})
    assert copy_variable("x", own.Quantity(2, "point")) is None


def test_a_registry_of_fractions():
    assert copied(pint.UnitRegistry(non_int_type=Fraction).Quantity(Fraction(3, 4), "inch")) == (0.75, {"inch": 1})


@pytest.mark.parametrize(
    ("value", "magnitude", "unit"),
    [
        (22.5 * si.kN * si.m, 22.5, {"kilonewton": 1, "meter": 1}),
        (250 * si.MPa, 250, {"megapascal": 1}),
        (20 * si.ft, 20, {"foot": 1}),
        (4000 * si.psi, 4000, {"pound_force_per_square_inch": 1}),
        (840 * si.kipft, 840, {"kip": 1, "foot": 1}),
        (10 * si.psf, 478.80259, {"pascal": 1}),
        (500 * si.mm**2, 5e-4, {"meter": 2}),
        (0.5 * si.kg, 0.5, {"kilogram": 1}),
        (si.kg * si.m**2 / si.s**3 / si.K, 1, {"watt": 1, "kelvin": -1}),
    ],
    ids=str,
)
def test_forallpeople_values_keep_their_size_whatever_float_would_give(value, magnitude, unit):
    assert copied(value) == (magnitude, unit)


def test_no_code_of_the_user_runs():
    calls = []

    def spy(*arguments):
        calls.append(arguments[1:])

    hooks = dict.fromkeys(("__getattribute__", "__float__", "__eq__", "__hash__", "__bool__", "__repr__"), spy)
    watched = type("Watched", (type,), {"__eq__": spy, "__hash__": spy})
    quantity = 6 * ureg.m
    quantity.__class__ = type("Length", (ureg.Quantity,), hooks)
    namespace = {"a": watched("A", (), hooks)(), "b": type("B", (float,), hooks)(2), "L": quantity}
    calls.clear()
    assert copy_variables(namespace) == (Variable("L", 6.0, (("meter", 1.0),)),)
    assert calls == []


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("L = {{L}}, n = {{ n }}, x = {{x}}", "L = 6.0 m, n = 4, x = 0.3"),
        ("{{h}} for {{grade}}", "25.0 W/(m^2·K) for S355"),
        ("{{L}}² and 1/{{L}} and {{t}}^2 and {{n}}^2", "(6.0 m)² and 1/(6.0 m) and (-3)^2 and 4^2"),
        ("2{{n}} and {{n}}{{L}}", "2(4) and (4)(6.0 m)"),
        ("**{{L}}**", "**6.0 m**"),
        (r"\frac{wL^{2}}{8} costs $5 {n}", r"\frac{wL^{2}}{8} costs $5 {n}"),
    ],
)
def test_placeholders(text, filled):
    h = 25 * ureg.W / ureg.m**2 / ureg.K
    namespace = {"L": 6 * ureg.m, "n": 4, "x": 0.1 + 0.2, "t": -3, "h": h, "grade": "S355"}
    assert fill(text, namespace, "In[2]", 2) == filled


@pytest.mark.parametrize("namespace", [{}, {"y": [1]}, {"y": "two\nlines"}])
def test_a_placeholder_that_cannot_be_filled_is_named_with_its_line(namespace):
    with pytest.raises(InputError, match=r"In\[2\]:3: \{\{y\}\}"):
        fill("first\ny = {{y}}", namespace, "In[2]", 2)


def test_a_short_float_keeps_its_digits():
    assert copy_variable("x", np.float32(0.1)).magnitude == 0.1
