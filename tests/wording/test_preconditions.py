"""A provision that the conclusion relies on needs its verbal condition met."""

import tomllib
from pathlib import Path

import pytest
from wording.reviewing import findings

RULE = "outside-stated-scope"
RULES = (RULE, "condition-not-met", "wrong-row")
CASES = tomllib.loads((Path(__file__).parent / "data" / "preconditions.toml").read_text(encoding="utf-8"))["case"]


def variants(key):
    return [pytest.param(case, fact, id=f"{case['name']}: {fact}") for case in CASES for fact in case[key]]


def faults(case, fact):
    question = case["question"].replace("…", fact)
    return findings(RULES, question, case["evidence"], case["conclusion"])


@pytest.mark.parametrize(("case", "fact"), variants("met"))
def test_a_condition_that_is_met_costs_nothing(case, fact):
    assert findings(RULE, case["question"].replace("…", fact), case["evidence"], case["conclusion"]) == []


@pytest.mark.parametrize(("case", "fact"), variants("unmet"))
def test_a_condition_that_is_not_shown_stops_a_pass(case, fact):
    assert faults(case, fact)


def test_a_condition_that_is_insisted_on_has_to_be_shown():
    assert faults(CASES[0], "") == [("partial", "P1")]
    assert faults(CASES[0], "The outlet lies under the river's surface.") == [("partial", "P1")]


@pytest.mark.parametrize(("value", "expected"), [("0.8", [("partial", "P1")]), ("0.45", [])])
def test_a_reported_figure_may_not_stand_in_for_the_prescribed_one(value, expected):
    evidence = ["Friction of 0.8 has been measured on clean concrete, but 0.45 shall be used."]
    conclusion = f"The resistance is {value} × 100 = {float(value) * 100:g} kN (E1)."
    assert findings(RULES, "A block weighs 100 kN. What resists sliding?", evidence, conclusion)[:1] == expected
