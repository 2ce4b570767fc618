"""Seeded random notation may be refused, but must never crash the reader or the review."""

import random
from contextlib import suppress

import pytest
from notation.judging import outcome_of

from engverify.model.errors import InputError
from engverify.notation.plain import plain
from engverify.notation.runs import find_runs
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import unit_system

NUMBERS = r"""
0 1 2 12 32 100 0.5 2.5 9.81 273.15 1,000 1,5 1e-300 1e300 ½ 3/4 2×10³ 0x1F 57000 12'-6" $5 π ٣
""".split()
UNITS = r"""
m mm kN kg s °C °F K psig bara dB dBm dBA rpm Hz % ° rad psi MPa in ft lb ton MB m² W/m²K kip-ft km^12
""".split()
SYMBOLS = ["x", "y", "a", "L", "f'c", "ΔT", "A_s", "e", "lambda"]
FUNCTIONS = r"""
sqrt sin tan asin ln log log10 exp abs min max round ceil hypot pow atan2 diff integrate degrees
""".split()
SIGNS = [
    *"+-×*/^=<≤≈≠()[]{}|,;.:!√∫'\"_$\\²⁻⌈⌉→ ",
    "**",
    " of ",
    " per ",
    " squared",
    " times ",
    "d/dx",
    " dx",
    "∫_0^1",
]
LATEX = r"\frac \sqrt \sqrt[3] \text{ \left( \right) \SI \mu \Delta \int_ ^{ _{ \cdot \, {,}".split()


def soup(chance):
    pools = NUMBERS, NUMBERS, UNITS, SYMBOLS, FUNCTIONS, SIGNS, SIGNS, SIGNS, LATEX
    pieces = (chance.choice(chance.choice(pools)) + chance.choice(("", " ")) for _ in range(chance.randint(1, 14)))
    return "".join(pieces)


def formula(chance, depth, leaves):
    if depth == 0 or chance.random() < 0.2:
        leaf = chance.choice(leaves)
        return f"{leaf} {chance.choice(UNITS)}" if leaves is NUMBERS and chance.random() < 0.5 else leaf
    left, right = formula(chance, depth - 1, leaves), formula(chance, depth - 1, leaves)
    function, operator = chance.choice(FUNCTIONS), chance.choice("+-×/^")
    infix = f"{left} {operator} {right}"
    return chance.choice(
        (infix, infix, f"({infix})", f"-({left})", f"{function}({left})", f"{function}({left}, {right})")
    )


def equation(chance):
    leaves = NUMBERS if chance.random() < 0.75 else [*SYMBOLS[:2], "0", "2", "0.5"]
    links = [formula(chance, depth, leaves) for depth in (3, chance.choice((0, 1)), 0)[: chance.choice((2, 2, 3))]]
    return chance.choice((" = ", " = ", " = ", " < ")).join(links)


@pytest.mark.parametrize("seed", range(3))
def test_every_run_points_into_the_users_text(seed):
    chance, vocabulary = random.Random(seed), Vocabulary(unit_system())
    for text in (soup(chance) for _ in range(2000)):
        with suppress(InputError):
            written = plain(text)
            assert len(written.origins) == len(written.text), text
            for run in find_runs(written.text, vocabulary):
                start, end = written.source_span(*run.span)
                assert 0 <= start < end <= len(text), text


@pytest.mark.parametrize("make", [soup, equation])
def test_random_claims_cause_no_internal_error(make):
    chance = random.Random(0)
    outcomes = {outcome_of(make(chance)) for _ in range(300)}
    assert {"refused", "undecided"} <= outcomes
