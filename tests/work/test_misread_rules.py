"""Right arithmetic on a misread rule. Each case is written once, with «sound|flawed» where its twin differs."""

import pytest
from work.reviewing import assert_only_the_sound_twin_passes, review_case, review_claim

TOLD_APART = {
    "a verdict that is said to last": (
        "A hanger carries 12 kN. Is it adequate?",
        ["The hanger has an allowable load of 20 kN."],
        "The load of 12 kN is below the allowable 20 kN [1], so the hanger is adequate«| for any future load».",
        None,
    ),
    "every unit counted where one is to be out": (
        "A station has 4 pumps of 30 L/s each. The peak inflow is 80 L/s. Is the capacity enough?",
        ["The station shall pass the peak inflow with one pump out of service."],
        "The capacity is «(4 - 1) × 30 = 90|4 × 30 = 120» L/s [1], which is above 80 L/s, so it is enough.",
        "unchecked-requirement",
    ),
    "a term with the sign of the other case": (
        "A lorry brakes on a falling grade of 0.04, with a friction coefficient of 0.35. What is the net coefficient?",
        ["The friction coefficient is reduced by the grade when falling, and increased by it when rising."],
        "The net coefficient is «0.35 - 0.04 = 0.31|0.35 + 0.04 = 0.39» [1].",
        "misentered-value",
    ),
    "a live zero left on a signal": (
        "A 4–20 mA transmitter reads 14.4 mA. What fraction of its span is that?",
        ["The output is linear over the span."],
        "The fraction of span is «(14.4 - 4) / (20 - 4) = 0.65|14.4 / 20 = 0.72» [1].",
        "misentered-value",
    ),
    "a power of ten for a binary unit": (
        "A table has 50000000 rows of 200 bytes each. What is its size in GiB?",
        ["The size of a table is the number of rows times the bytes of each row."],
        "The size is 50000000 × 200 / «2^30 = 9.31|10^9 = 10.0» GiB [1].",
        None,
    ),
    "a level taken off that the evidence adds": (
        "There are n = 4 fans, and one fan gives 62 dB. What is the total level?",
        ["For n equal sources, add 10·log10(n) dB to the level of one."],
        "The correction is 10 × log10(4) = 6.0 dB [1]. The total level is «62 + 6.0 = 68.0|62 - 6.0 = 56.0» dB.",
        "misentered-value",
    ),
    "two temperatures added for a difference": (
        "A room is at 21 °C and the air outside is at 5 °C. What is the temperature difference?",
        ["Heat loss is driven by the difference between the inside and outside temperatures."],
        "The temperature difference is ΔT = «21 - 5 = 16|21 + 5 = 26» K [1].",
        None,
    ),
    "an efficiency that multiplies where the rule divides": (
        "A pump needs a shaft power of 18 kW, and its drive has an efficiency of 0.90. What is the input power?",
        ["The input power is the shaft power divided by the efficiency."],
        "The input power is «18 / 0.90 = 20.0|18 × 0.90 = 16.2» kW [1].",
        None,
    ),
    "a loss added on where the rule divides by what is left": (
        "The face needs 9.0 m³/s of air, and the duct leakage is 20%. What fan flow is needed?",
        ["The fan flow is the flow at the face divided by the fraction that the duct delivers."],
        "The fan flow is «9.0 / (1 - 0.20) = 11.25|9.0 × 1.20 = 10.8» m³/s [1].",
        "departs-from-formula",
    ),
    "a real power set against an apparent one": (
        "The load is 92 kW at a power factor of 0.90. Is a 125 kVA transformer enough?",
        ["The load shall not exceed the rating of the transformer."],
        "The load is «92 / 0.90 = 102 kVA|92 kW», which is below 125 kVA [1], so the transformer is enough.",
        None,
    ),
    "a requirement reported as a suggestion": (
        "A guard is 1150 mm high. Is it high enough?",
        ["A guard must be at least 1100 mm high.", "A toe board must be fitted to every guard."],
        "The height of 1150 mm is above 1100 mm [1], so the guard is high enough. "
        "The guide «requires|suggests» a toe board on every guard [2].",
        None,
    ),
    "one mount's stiffness for the total": (
        "A 200 kg fan stands on four mounts with a stiffness of 45 kN/m each. What is its natural frequency?",
        ["The natural frequency is f = sqrt(k / m) / (2π), where k is the total stiffness and m is the mass."],
        "f = «sqrt(4 × 45000 / 200) / (2π) = 4.77|sqrt(45000 / 200) / (2π) = 2.39» Hz [1].",
        None,
    ),
}

SOUND = {
    "a rating at a temperature": (
        "A cable carries 28 A at 40 °C. Is it adequate?",
        ["At 40 °C the cable is rated 32 A."],
        "Rating at 40 °C = 32 A [1]. The load of 28 A is below 32 A, so the cable is adequate.",
    ),
    "a share written as a decimal": (
        "A breaker is rated 50 A. What is the largest continuous load?",
        ["A continuous load shall not exceed 60% of the breaker rating."],
        "The largest continuous load is 0.60 × 50 = 30 A [1].",
    ),
    "a rule for rooms that the question does not have": (
        "A teaching room has an illuminance of 340 lx. Does it comply?",
        ["Teaching rooms shall have at least 300 lx. Corridors shall have at least 100 lx."],
        "340 lx is above 300 lx [1], so the teaching room complies.",
    ),
    "freeboard as a term of a sum": (
        "A tank has a water depth of 3.2 m. What wall height is needed?",
        ["The wall height is the water depth plus a freeboard of 0.5 m."],
        "With freeboard, the wall height is 3.2 + 0.5 = 3.7 m [1].",
    ),
}


@pytest.mark.parametrize("kind", TOLD_APART)
def test_only_the_sound_twin_passes(kind):
    assert_only_the_sound_twin_passes(*TOLD_APART[kind])


@pytest.mark.parametrize("kind", SOUND)
def test_sound_work_passes(kind):
    reviewed = review_case(*SOUND[kind])
    assert reviewed.verdict == "PASS", reviewed


def test_a_setting_before_an_equals_sign_is_not_one_side_of_it():
    assert not review_claim("Rating at 40 °C = 32 A").accusations
