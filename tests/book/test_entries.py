"""Every entry of the book: its example, its dimensions, and whatever it says confirmed it."""

import math
from types import SimpleNamespace

import pytest
import sympy
from book.derivations import DERIVED
from book.packages import FLUIDS, HT

from engverify import book
from engverify.book.forms import forms_of, names_in, plain_form, value_at
from engverify.derive.formulas.limits import sides
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import ANGLE
from engverify.notation.units import unit_system

FORMULAS = book.formulas()
CONFIRMATIONS = {"fluids": FLUIDS, "ht": HT, "derivation": DERIVED}
EMPIRICAL = {"manning-velocity", "manning-flow", "hazen-williams"}
CASES = {case for facet in book.facets().values() for case in facet.cases}


def is_a_number(tree):
    return not names_in(tree)


def in_other_units(values, kinds):
    """As if each base unit were of another size."""
    sizes = (1.3, 1.7, 1.9, 2.3, 2.9, 3.1, 1, 1, 1)
    scales = {name: math.prod(map(pow, sizes, book.dimension_of(kind)[:ANGLE])) for name, kind in kinds.items()}
    return {name: values[name] * scale for name, scale in scales.items()}


@pytest.mark.parametrize("name", FORMULAS)
def test_the_worked_example_holds_in_any_units_and_in_every_form(name):
    formula = FORMULAS[name]
    plain = plain_form(formula)
    assert set(plain.kinds) == set(formula.symbols) == set(formula.example)
    assert value_at(plain.tree, formula.example) == pytest.approx(formula.example[plain.head], rel=1e-3)
    for form in forms_of(formula):
        assert all(math.isfinite(point[form.head]) and point[form.head] for point in form.points)
        if not form.slip and name not in EMPIRICAL and not any(map(is_a_number, form.replaced.values())):
            values = in_other_units(form.example, form.kinds)
            assert value_at(form.tree, values) == pytest.approx(values[form.head], rel=1e-3)


@pytest.mark.parametrize("confirmer", CONFIRMATIONS)
def test_an_entry_claims_only_the_confirmation_that_it_has(confirmer):
    assert {each.confirmed_by for each in FORMULAS.values()} == {"", *CONFIRMATIONS}
    assert {name for name, each in FORMULAS.items() if each.confirmed_by == confirmer} == set(CONFIRMATIONS[confirmer])


@pytest.mark.parametrize(("name", "package"), [*FLUIDS.items(), *HT.items()], ids=[*FLUIDS, *HT])
def test_an_independent_package_agrees(name, package):
    form = plain_form(FORMULAS[name])
    for point in form.points:
        inputs = {symbol: value for symbol, value in point.items() if symbol != form.head}
        assert package(SimpleNamespace(**inputs)) == pytest.approx(point[form.head], rel=1e-4)


@pytest.mark.parametrize("name", DERIVED)
def test_a_derivation_agrees(name):
    form = plain_form(FORMULAS[name])
    symbols = {each: sympy.Symbol(f"{each}'", positive=True) for each in form.kinds if each != form.head}
    derived = DERIVED[name](SimpleNamespace(**symbols))
    for point in form.points:
        value = derived.evalf(subs={symbol: point[each] for each, symbol in symbols.items()})
        assert float(value) == pytest.approx(point[form.head], rel=1e-9)


def test_each_kind_has_the_dimension_of_its_unit():
    for kind in filter(book.unit_of, book.kinds()):
        assert book.dimension_of(kind) == unit_system(()).measure(spelled_unit(book.unit_of(kind))).dim, kind


def test_the_manual_lists_the_book_as_it_is(repository):
    page = (repository / "docs" / "formulas.md").read_text(encoding="utf-8")
    for chapter, entries in book.chapters().items():
        assert f"| `{chapter}` | {len(entries)} | {sum(bool(each.confirmed_by) for each in entries.values())} |" in page


def test_the_worked_examples_lie_within_their_ranges():
    for formula in FORMULAS.values():
        general = (limit for limit in formula.limits if not limit.needs and not limit.feeds)
        for left, right, is_ceiling in (sides(test) for limit in general for test in limit.tests):
            gap = value_at(left, formula.example) - value_at(right, formula.example)
            assert not (gap > 0 if is_ceiling else gap < 0), formula.title


def test_limits_and_bounds_use_only_what_the_book_defines():
    limits = [(limit, each.symbols) for each in FORMULAS.values() for limit in each.limits]
    limits += [(bound, {"x": bound.of}) for bound in book.bounds().values()]
    for limit, own in limits:
        kinds = {**own, **limit.symbols}
        assert set(kinds.values()) <= set(book.kinds()) and set(limit.case) <= CASES
        assert all(set(names_in(side)) <= set(kinds) for test in limit.tests for side in sides(test)[:2])
    assert {case for each in FORMULAS.values() for case in each.case} <= CASES
    assert {rival for kind in book.kinds().values() for rival in kind.rivals} <= set(book.kinds())
