"""Right arithmetic on the wrong value or the wrong form. «sound|flawed» marks where a case's twin differs."""

import pytest
from work.reviewing import assert_only_the_sound_twin_passes

TOLD_APART = {
    "a typical value where the worst case is asked for": (
        "A regulator has an input of 4.0 V and an output of 3.3 V. Does it stay in regulation in the worst case?",
        ["The dropout voltage is 0.30 V typical and 0.55 V maximum. The headroom shall be at least the dropout."],
        "The headroom is 4.0 - 3.3 = 0.7 V, which is above the dropout of «0.55|0.30» V [1], so it does.",
        None,
    ),
    "a ratio upside down": (
        "A gearbox has an input speed of 1500 rpm and an output speed of 300 rpm. What is its ratio?",
        ["The gear ratio is the input speed divided by the output speed."],
        "The gear ratio is «1500 / 300 = 5|300 / 1500 = 0.2» [1].",
        None,
    ),
    "the square of a difference for a difference of squares": (
        "A ring has D = 80 mm and d = 60 mm. What is its area?",
        ["The area is A = π(D² − d²)/4."],
        "A = «π × (80² − 60²)/4 = 2199|π × (80 − 60)²/4 = 314» mm² [1].",
        None,
    ),
    "a row of posts with no end post": (
        "A straight fence is 30 m long, with a post at each end. How many posts are needed?",
        ["Posts shall be spaced at no more than 2.5 m."],
        "The number of posts is «30 / 2.5 + 1 = 13|30 / 2.5 = 12» [1].",
        None,
    ),
    "the ends of a counterflow exchanger paired as for parallel flow": (
        "In a counterflow exchanger, oil enters at 120 °C and leaves at 80 °C. Water enters at 20 °C and leaves at "
        "50 °C. What is the log mean temperature difference?",
        ["LMTD = (ΔT1 − ΔT2)/ln(ΔT1/ΔT2), where ΔT1 and ΔT2 are the temperature differences at the two ends."],
        "ΔT1 = «120 − 50 = 70|120 − 20 = 100» K and ΔT2 = «80 − 20 = 60|80 − 50 = 30» K. "
        "LMTD = «(70 − 60)/ln(70/60) = 64.9|(100 − 30)/ln(100/30) = 58.1» K [1].",
        None,
    ),
    "a real power labelled as an apparent one": (
        "A load takes 72 kW at a power factor of 0.8. What is its apparent power?",
        ["Apparent power is real power divided by the power factor."],
        "The apparent power is «72 / 0.8 = 90|72» kVA [1].",
        None,
    ),
    "an allowance that is never added": (
        "A shell needs 8.2 mm for pressure. The corrosion allowance is 3 mm. Is a 12 mm plate enough?",
        ["The corrosion allowance shall be added to the thickness needed for pressure."],
        "The required thickness is «8.2 + 3 = 11.2|8.2» mm [1], which is below 12 mm, so the plate is enough.",
        None,
    ),
    "a remedy that is worked again": (
        "A tie of area 200 mm² carries 40 kN. Is it adequate?",
        ["The stress, which is the load divided by the area, shall not exceed 160 MPa."],
        "The stress is 40000 / 200 = 200 MPa, above 160 MPa [1], so the tie is not adequate. Increase the area to "
        "«300|220» mm²: the stress is then 40000 / «300 = 133|220 = 182» MPa, which is acceptable.",
        None,
    ),
}


@pytest.mark.parametrize(("question", "evidence", "conclusion", "rule"), TOLD_APART.values(), ids=TOLD_APART)
def test_only_the_sound_twin_passes(question, evidence, conclusion, rule):
    assert_only_the_sound_twin_passes(question, evidence, conclusion, rule)
