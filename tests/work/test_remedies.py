"""A change that is recommended with no working is put into the failed check."""

import pytest
from work.reviewing import review_case

TIE = (
    "A tie of area 200 mm² carries 40 kN. Is it adequate?",
    ["The stress, which is the load divided by the area, shall not exceed 160 MPa."],
    "The stress is 40000 / 200 = 200 MPa, above 160 MPa [1], so the tie is not adequate.",
)
JOIST = (
    "A joist spans L = 4.0 m with w = 2 kN/m. E = 11000 MPa and I = 30e6 mm⁴. Is the deflection acceptable?",
    [
        "The deflection is δ = 5wL⁴/(384EI).",
        "Deflection shall not exceed 14 mm.",
        "Type A has I = 30e6 mm⁴, type B has I = 38e6 mm⁴, and type C has I = 55e6 mm⁴.",
    ],
    "δ = 20.2 mm [1] exceeds 14 mm [2], so it is not acceptable.",
)


def with_remedy(case, remedy):
    question, evidence, conclusion = case
    return review_case(question, evidence, f"{conclusion} {remedy}")


@pytest.mark.parametrize(
    ("case", "enough", "too_little"),
    [
        (TIE, "Increase the area to 300 mm².", "Increase the area to 220 mm²."),
        (TIE, "Reducing the load to 30 kN will fix it.", "Reducing the load to 35 kN will fix it."),
        (TIE, "Use 300 mm² or cut the load to 30 kN.", "Use 300 mm² or cut the load to 33 kN."),
        (JOIST, "Use type C [3] instead.", "Use type B [3] instead."),
        (JOIST, "Changing to type C (I = 55e6 mm⁴) [3] solves it.", "Changing to type B (I = 38e6 mm⁴) [3] solves it."),
    ],
)
def test_a_remedy_has_to_pass_the_check(case, enough, too_little):
    assert with_remedy(case, enough).verdict == "PASS"
    assert with_remedy(case, too_little).rules == {"remedy-still-fails"}


@pytest.mark.parametrize("remedy", ["Raise the limit to 220 MPa.", "Increase the area by 30 mm²."])
def test_a_new_limit_or_a_step_is_not_taken_for_the_new_value(remedy):
    assert with_remedy(TIE, remedy).verdict != "PASS"
