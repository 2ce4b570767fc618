"""What must not change a verdict."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notation.judging import outcome_of
from sturdy.rewriting import as_word_saves_it, reordered, rewrapped

from engverify import verify

CASES = sorted((Path(__file__).parents[1] / "data" / "cases").glob("*.md"))
# Each unit's size in SI, from its definition.
LENGTH = {"m": 1, "mm": 1e-3, "cm": 1e-2, "ft": 0.3048, "in": 0.0254}
FORCE = {"N": 1, "kN": 1e3, "lbf": 4.4482216152605, "kip": 4448.2216152605}
STRESS = {"Pa": 1, "kPa": 1e3, "MPa": 1e6, "N/mm²": 1e6, "psi": 6894.757293168}
MOMENT = {"N·m": 1, "kN·m": 1e3, "kip-ft": 1355.8179483314}
TIME = {"s": 1, "min": 60, "h": 3600}
POWER = {"W": 1, "kW": 1e3, "MW": 1e6}
CALCULATIONS = [
    ("{0} × {1} / 4", (FORCE, LENGTH), MOMENT, lambda force, span: force * span / 4),
    ("{0} / (π × {1}^2 / 4)", (FORCE, LENGTH), STRESS, lambda force, bore: force / (0.785398163397 * bore**2)),
    ("√({0}^2 + {1}^2)", (LENGTH, LENGTH), LENGTH, lambda run, rise: (run**2 + rise**2) ** 0.5),
    ("1.2 × {0} + 1.6 × {1}", (FORCE, FORCE), FORCE, lambda dead, live: 1.2 * dead + 1.6 * live),
    ("{0} × {1} / {2}", (FORCE, LENGTH, TIME), POWER, lambda force, lift, time: force * lift / time),
]
SYMBOLS = ["P", "L", "d", "x", "h", "m", "N", "F_1", "t_w", "α", "δ", "Δx", "span", "load_2", "Rk", "a", "A"]


@given(st.sampled_from(CALCULATIONS), st.sampled_from([1, 1, 0.5, 1.1, 1000]), st.data())
@settings(max_examples=120)
def test_neither_units_nor_names_change_a_verdict(calculation, error, data):
    formula, kinds, result_kind, function = calculation

    def written(value, kind, figures):
        unit = data.draw(st.sampled_from(sorted(kind)))
        return f"{value / kind[unit]:.{figures}g} {unit}"

    values = [data.draw(st.integers(11, 999)) / 10 for _ in kinds]
    result, *names = data.draw(st.permutations(SYMBOLS))[: len(kinds) + 1]
    givens = [f"{name} = {written(value, kind, 10)}" for name, value, kind in zip(names, values, kinds, strict=True)]
    answer = written(function(*values) * error, result_kind, 4)
    claim = "; ".join([*givens, f"{result} = {formula.format(*names)} = {answer}"])
    assert outcome_of(claim) == ("holds" if error == 1 else "wrong"), claim


def verdict_of(text):
    Path("case.md").write_bytes(text.encode())
    return verify("case.md", mode="direct", as_quoted=True).verdict


@pytest.mark.parametrize("path", CASES[::7], ids=lambda path: path.stem)
def test_neither_order_nor_layout_changes_a_verdict(path):
    case = path.read_text(encoding="utf-8")
    changes = reordered, rewrapped, as_word_saves_it
    verdicts = {change.__name__: verdict_of(change(case, random.Random(path.name))) for change in changes}
    assert verdicts == dict.fromkeys(verdicts, verdict_of(case))


@pytest.mark.parametrize("name", ["civil-floor-joist-a.md", "elec-rc-filter-b.md", "mech-tie-rod-fatigue-a.md"])
def test_a_wrap_before_a_citation_or_a_unit_or_after_a_source_changes_nothing(name):
    case = CASES[0].with_name(name).read_text(encoding="utf-8")
    assert verdict_of(rewrapped(case, random.Random(name))) == verdict_of(case)


@pytest.mark.parametrize("path", CASES[1::16], ids=lambda path: path.stem)
def test_direct_and_blind_agree(path):
    direct, blind = (verify(path, mode=mode, as_quoted=True) for mode in ("direct", "blind"))
    assert direct.findings == blind.findings


def test_the_findings_depend_on_neither_the_process_nor_what_it_checked_before():
    def findings(paths, hash_seed):
        command = [sys.executable, "-m", "engverify", "check", *paths, "--direct", "--as-quoted", "--jobs", "1"]
        run = subprocess.run([*command, "--format", "json"], env=os.environ | hash_seed, capture_output=True)
        return [json.loads(line)["findings"] for line in run.stdout.splitlines()]

    paths = CASES[2::11]
    forwards, backwards = findings(paths, {"PYTHONHASHSEED": "1"}), findings(paths[::-1], {"PYTHONHASHSEED": "2"})
    assert len(forwards) == len(paths)
    assert forwards == backwards[::-1]
