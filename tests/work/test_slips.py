"""A slip of method that is carried through leaves the arithmetic right, and must not pass all the same."""

import pytest
from work.reviewing import review_text
from work.slips import dropped_terms, mutants, other_signs, other_values

CASE = """## Question
A hoist lifts a load of 20 kN on a hook block of 2 kN. Is the rope strong enough?

## Evidence
1. Hoist guide HG-1 (2024), §2: "The design tension is 1.25 times the sum of the load and the hook block."
2. Rope data sheet RD-4 (2023), §1: "The working load limit is 40 kN."

## Conclusion
The suspended weight is 20 + 2 = 22 kN.

The design tension is 1.25 × 22 = 27.5 kN [1].

27.5 kN is below the 40 kN limit [2], so the rope is strong enough.
"""


def test_a_slip_is_carried_through_to_the_comparison():
    [mutant] = [each for each in mutants(CASE, other_signs) if "20 - 2" in each]
    assert "20 - 2 = 18 kN" in mutant
    assert "1.25 × 18 = 22.5 kN" in mutant
    assert "22.5 kN is below" in mutant


@pytest.mark.parametrize("slip", [dropped_terms, other_signs, other_values])
def test_no_slip_in_a_plain_case_passes(slip):
    assert review_text(CASE).verdict == "PASS"
    made = list(mutants(CASE, slip))
    assert made
    assert [each for each in made if review_text(each).verdict == "PASS"] == []
