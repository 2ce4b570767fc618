"""Whole cases, for the rules that weigh a provision against the question and the working."""

import pytest
from wording.reviewing import findings

PIN = "A 20 mm pin carries 30 kN through a 12 mm plate. Is it adequate?"
SHEAR = "Shear stress is F/A and shall not exceed 110 MPa."
SHEARED = "τ = 30000 / 314 = 95.5 MPa < 110 MPa (E1).\n\n"


@pytest.mark.parametrize(
    ("evidence", "working", "is_omitted"),
    [
        ([f"{SHEAR} The pin shall also be checked in bearing."], "", True),
        ([f"{SHEAR} The pin shall also be checked in bearing."], "p_bearing = 30000 / 240 = 125 MPa.", False),
        ([f"{SHEAR} The pin shall also be checked in bearing. Bearing is limited to 190 MPa."], "125 < 190.", False),
        ([SHEAR, "The pin shall also be checked in bearing. The stress is F/(d t)."], "30000 / 240 = 125 (E2).", False),
        ([f"{SHEAR} Every pin shall be checked both for shear and for wear."], "", True),
        ([f"{SHEAR} Pins in repeated use shall be checked for wear."], "", False),
        (
            [f"{SHEAR} Both faces shall be checked. The top is plain and the bottom is keyed."],
            "Top: 30 / 2 = 15.",
            True,
        ),
        ([f"{SHEAR} The plate shall be shown to yield at no more than 65% of its strength."], "", True),
    ],
)
def test_a_check_is_addressed_by_its_terms_figures_or_citation(evidence, working, is_omitted):
    found = findings("unaddressed-obligation", PIN, evidence, f"{SHEARED}{working}\n\nThe pin is adequate.")
    assert found == [("partial", "P2")] * is_omitted


def test_a_requirement_in_an_ignored_item_blocks():
    evidence = [SHEAR, "The pin shall not be longer than the clevis is wide."]
    assert findings("unaddressed-obligation", PIN, evidence, SHEARED) == [("partial", "P1")]


@pytest.mark.parametrize(
    ("question", "restriction", "is_outside"),
    [
        ("The flow is turbulent.", "For laminar flow only, f = 64/Re.", True),
        ("The flow is laminar.", "For laminar flow only, f = 64/Re.", False),
        ("The flow is turbulent.", "For laminar flow only, f = 64/Re. For turbulent flow, use the chart.", True),
    ],
)
def test_a_method_is_held_to_the_scope_given_in_words(question, restriction, is_outside):
    found = findings(
        "outside-stated-scope", f"{question} Re is 1600. Find f.", [restriction], "f = 64/1600 = 0.04 (E1)."
    )
    assert found == [("partial", "P1")] * is_outside


@pytest.mark.parametrize(
    ("remark", "severity"),
    [
        ("The pin will wear by less than 0.3 mm.", "P2"),
        ("A nitrided skin raises the limit by 35%, so the pin is adequate.", "P1"),
    ],
)
def test_a_figure_from_nowhere_blocks_only_where_the_answer_rests_on_it(remark, severity):
    assert findings("untraced-remark", PIN, [SHEAR], SHEARED + remark) == [("partial", severity)]


def test_advice_made_mandatory_is_minor_where_the_design_meets_it():
    evidence = [SHEAR, "Designers are encouraged, but not required, to stay under 100 MPa."]
    conclusion = f"{SHEARED}E2 makes 100 MPa the mandatory limit, so the pin is adequate."
    assert findings("changed-modality", PIN, evidence, conclusion) == [("partial", "P2")]


def test_an_edition_is_asked_for_by_the_title_of_a_numbered_document():
    question = f"{PIN} The contract invokes the 2023 edition of the plant manual."
    assert findings("wrong-edition", question, [SHEAR], SHEARED) == [("partial", "P2")]


@pytest.mark.parametrize(("fluid", "is_outside"), [("slurry", True), ("water", False)])
def test_a_case_that_the_evidence_excludes_is_reported(fluid, is_outside):
    evidence = ["The loss is 2 kPa per metre.", "Section 1 does not cover slurry."]
    found = findings("outside-stated-scope", f"A 5 m pipe carries {fluid}. Find the loss.", evidence, "2 × 5 = 10 kPa.")
    assert found == [("partial", "P1")] * is_outside


@pytest.mark.parametrize(
    ("working", "is_skipped"), [("", True), ("The bush sees 30000 / 240 = 125 MPa < 190 MPa.", False)]
)
def test_a_limit_in_words_needs_a_trace_in_the_working(working, is_skipped):
    question = "A 20 mm pin carries 30 kN. Its bush is rated at 190 MPa. Is it adequate?"
    evidence = [f"{SHEAR} The pressure on the bush shall not exceed its rating."]
    rules = ("unaddressed-obligation", "unchecked-requirement")
    assert bool(findings(rules, question, evidence, f"{SHEARED}{working}\n\nThe pin is adequate.")) == is_skipped


@pytest.mark.parametrize(
    ("rule", "remark", "is_misreported"),
    [
        ("Outdoor pins shall be derated for corrosion.", "The corrosion derating is only a recommendation.", True),
        ("Outdoor pins should be derated for corrosion.", "The corrosion derating is only a recommendation.", False),
        (
            "Where wear is high the owner may, if he likes, fit a bush.",
            "The owner is obliged to fit a bush (E2).",
            True,
        ),
        ("The derated load must never be exceeded.", "The derated figure is only a guide.", True),
        ("Designers may chamfer to d/12 where they wish.", "E2 forbids designers to chamfer to d/12.", True),
    ],
)
def test_a_rule_keeps_its_force(rule, remark, is_misreported):
    assert bool(findings("changed-modality", PIN, [SHEAR, rule], SHEARED + remark)) == is_misreported


@pytest.mark.parametrize(("working", "is_skipped"), [("", True), ("Also 30000 / 240 = 125 MPa < 190 MPa.", False)])
def test_each_of_several_limits_needs_a_comparison(working, is_skipped):
    limits = "The shear stress shall not exceed 110 MPa, and the contact pressure shall not exceed the crushing limit."
    conclusion = f"{SHEARED}{working}\n\nThe pin is adequate."
    assert bool(findings("unaddressed-obligation", PIN, [limits], conclusion)) == is_skipped
