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
    "the factor for other end conditions": (
        "A rod is 1400 mm long and has a pivot at each end. What is its effective length?",
        ["The length is multiplied by 0.7 for one fixed end and one pivot, and by 1.0 for two pivots."],
        "The effective length is «1.0 × 1400 = 1400|0.7 × 1400 = 980» mm [1].",
        None,
    ),
    "a formula beyond a threshold that is itself a formula": (
        "Water (1000 kg/m³) flows at 1.5 m/s in a 1200 m main. The wave speed is 1000 m/s. The valve closes in"
        " «12|2.0» s. What is the pressure rise?",
        ["If the closing time t is longer than 2L/c, the rise may be taken as 2 ρ L v / t. Otherwise it is ρ c v."],
        "Here 2L/c = 2 × 1200 / 1000 = 2.4 s [1]. The rise is 2 × 1000 × 1200 × 1.5 / «12 = 300000|2.0 = 1800000» Pa.",
        None,
    ),
    "one of a list of limits": (
        "The aircraft weighs 2190 lb, with baggage of 90 lb. Does it meet the loading limits?",
        ["There are two loading limits: total weight no more than 2400 lb; baggage no more than 120 lb."],
        "The total of 2190 lb is below 2400 lb [1]. «The 90 lb of baggage is below 120 lb. |»It meets the limits.",
        "unchecked-requirement",
    ),
    "a flow that goes on against another": (
        "There are 1,368,000 messages waiting for 24 consumers, and more keep arriving at 700 per second. How long"
        " until the queue is empty?",
        ["Each consumer handles 45 messages per second."],
        "They handle 24 × 45 = 1080 messages per second [1]. So 1,368,000 / «(1080 − 700) = 3600|1080 = 1267» s.",
        "unchecked-requirement",
    ),
    "the reading that a rule names": (
        "A tank holds 400,000 gal when full and 260,000 gal at its lowest operating level. The flow is 2,400 gpm."
        " What is the detention time?",
        ["The detention time is the volume at the lowest operating level divided by the flow."],
        "The detention time is «260000 / 2400 = 108.3|400000 / 2400 = 166.7» min [1].",
        None,
    ),
    "every factor that applies": (
        "A cable of base rating 590 A lies in 30 °C ground. A second circuit shares the trench. What is its rating?",
        ["Multiply by each factor that applies: 0.93 for 30 °C ground and 0.85 for two circuits in one trench."],
        "The rating is 590 × 0.93«× 0.85 = 466| = 549» A [1].",
        "unused-factor",
    ),
    "a period in words from nowhere": (
        "A cooler removes 180 kW, with U = 460 W/(m²·K) and an LMTD of 30 K. What area is required?",
        ["The area is Q / (U × LMTD)."],
        "The area is 180,000 / (460 × 30) = 13.0 m² [1].«| It can run five years between cleanings.»",
        None,
    ),
    "an inference for every case": (
        "The incomer trips in 0.69 s and the feeder in 0.25 s. Is the grading margin sufficient?",
        ["The grading margin shall be at least 0.30 s."],
        "The margin is 0.69 − 0.25 = 0.44 s, above 0.30 s [1], so it is sufficient."
        "«| The board is therefore selective for all earth faults.»",
        "widened-scope",
    ),
}


@pytest.mark.parametrize(("question", "evidence", "conclusion", "rule"), TOLD_APART.values(), ids=TOLD_APART)
def test_only_the_sound_twin_passes(question, evidence, conclusion, rule):
    assert_only_the_sound_twin_passes(question, evidence, conclusion, rule)
