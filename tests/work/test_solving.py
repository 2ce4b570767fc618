"""Numbers that a conclusion states with no working: each is derived afresh, and a wrong one is caught."""

import pytest
from work.reviewing import review_case

# Question, evidence, the conclusion with a gap for its number, the right number, and a wrong one.
DERIVED = {
    "symbols bound by custom": (
        "A simply supported lintel spans 4.2 m under a uniform load of 11 kN/m. What is the bending moment?",
        ["The midspan moment is M = wL²/8."],
        "The bending moment is {} kN·m [1].",
        "24.3",
        "27.1",
    ),
    "formula rearranged": (
        "A 0.80 m³ bottle holds argon at an absolute pressure of 900 kPa and 300 K. What mass of argon is in it?",
        ["An ideal gas obeys pV = mRT. For argon, R = 0.2081 kJ/(kg·K)."],
        "The bottle holds a mass of {} kg [1].",
        "11.5",
        "13.2",
    ),
    "fitted formula in SI units": (
        "A pipe of 200 mm bore and 900 m length carries a flow of 30 L/s. What is the friction loss?",
        ["The friction loss is h_f = 10.67 L Q^1.852 / (C^1.852 D^4.87).", "For this lining, C = 120."],
        "The friction loss is {} m [1][2].",
        "5.19",
        "6.05",
    ),
    "area implied by a diameter": (
        "A tank drains through an 80 mm diameter outlet under a head of 2.5 m. What is the flow?",
        ["The flow is Q = Cd × A × √(2gh), with Cd = 0.62."],
        "The flow is {} L/s [1].",
        "21.8",
        "25.4",
    ),
    "weight implied by a mass": (
        "A drone has a mass of 18 kg and a rotor disc area of 1.6 m². The air density is 1.2 kg/m³. "
        "What is the induced velocity in hover?",
        ["The induced velocity is v = sqrt(W / (2 ρ A)), where W is the weight."],
        "The induced velocity is {} m/s [1].",
        "6.78",
        "7.90",
    ),
    "difference implied by two temperatures": (
        "A steel pipe of 45 m length is warmed from 10 °C to 130 °C. What is its expansion?",
        ["The expansion is α × L × ΔT, with α = 12e-6 /K for steel."],
        "The expansion is {} mm [1].",
        "64.8",
        "70.2",
    ),
    "input adjusted first": (
        "A buffer stops a 9000 kg wagon at a nominal speed of 2.0 m/s. What energy must it absorb?",
        ["The energy is E = m v² / 2.", "The nominal speed shall be increased by 15% before use."],
        "It must absorb an energy of {} kJ [1][2].",
        "23.8",
        "26.9",
    ),
    "years as an exponent": (
        "Demand is growing at 4% a year. What is the growth factor over a period of 15 years?",
        ["The growth factor is G = (1 + r)^n."],
        "The growth factor is {} [1].",
        "1.80",
        "1.60",
    ),
    "method in words": (
        "A footing carries a column load of 840 kN and has a self weight of 65 kN. What base area is required?",
        [
            "The required base area is the column load plus the self weight, divided by the bearing pressure.",
            "The bearing pressure is 175 kPa.",
        ],
        "The required base area is {} m² [1][2].",
        "5.17",
        "5.71",
    ),
    "method that builds on another": (
        "A basin has a volume of 720 m³ and takes a peak flow of 400 m³/h. The residual is 0.9 mg/L. What is the dose?",
        [
            "The dose is the residual multiplied by the contact time. The contact time is the volume divided by the "
            "peak flow, multiplied by a baffle factor of 0.35."
        ],
        "The dose is {} mg·min/L [1].",
        "34.0",
        "38.6",
    ),
    "product that the dimensions call for": (
        "A logger draws 0.35 A for 72 h. What battery capacity is required?",
        [
            "Batteries shall be sized with an ageing factor of 1.25.",
            "A cold-weather factor of 1.15 shall also be applied.",
        ],
        "The required battery capacity is {} Ah [1][2].",
        "36.2",
        "41.7",
    ),
    "product with an allowance added": (
        "A launch runs 85 km at 20 km/h and burns 32 L/h. How much fuel is required?",
        ["Add 15 L of fuel for manoeuvring."],
        "The fuel required is {} L [1].",
        "151",
        "174",
    ),
}


@pytest.mark.parametrize("kind", DERIVED)
def test_a_right_number_is_derived(kind):
    question, evidence, conclusion, right, _ = DERIVED[kind]
    result = review_case(question, evidence, conclusion.format(right))
    assert result.verdict == "PASS", result


@pytest.mark.parametrize("kind", DERIVED)
def test_a_wrong_number_is_corrected(kind):
    question, evidence, conclusion, right, wrong = DERIVED[kind]
    result = review_case(question, evidence, conclusion.format(wrong))
    assert result.verdict == "BLOCKED", result
    assert any((fault.corrected or "").startswith(right.rstrip("0").rstrip(".")) for fault in result.faults), result


HANGER = "A hanger of 250 mm² area carries 31 kN. What is its stress, and is it adequate?"
HANGER_RULE = ["The allowable stress is 165 MPa."]
HANGER_WORKING = "The stress is 31,000 / 250 = 124 MPa, against the allowable 165 MPa [1]. "

# The same, for a bare number among written working.
BESIDE_WORKING = {
    "utilisation": (HANGER, HANGER_RULE, HANGER_WORKING + "The utilisation is {}. It is adequate.", "0.75", "0.68"),
    "margin": (HANGER, HANGER_RULE, HANGER_WORKING + "That leaves {} MPa to spare. It is adequate.", "41", "47"),
    "what the chosen count achieves": (
        "A hall needs an airflow of 9400 L/s. How many fans are needed?",
        ["Each fan delivers 1250 L/s."],
        "The number is 9400 / 1250 = 7.52 [1]. Use 8 fans, which give {} L/s.",
        "10,000",
        "10,800",
    ),
    "total of a list": (
        "A panel feeds 12 lamps of 45 W, 3 fans of 220 W and 2 heaters of 750 W. What is the connected load?",
        ["The connected load is the sum over all circuits."],
        "Lamps: 12 × 45 = 540 W. Fans: 3 × 220 = 660 W. Heaters: 2 × 750 = 1500 W. Connected load: {} W [1].",
        "2700",
        "2600",
    ),
    "given that the sign convention makes negative": (
        "A 4 t winch stands 3.5 m port of the centreline. What is its heeling moment?",
        ["Offsets are positive starboard of the centreline and negative port of it. Moment is mass times offset."],
        "The offset is {0} m. The moment is {1} t·m [1].",
        "−3.5 −14.0",
        "3.5 14.0",
    ),
    "margin with the digits of a sum": (
        "A bus has 4 masters and 9 slaves, each drawing 6 mA. Is the 100 mA supply adequate?",
        ["The load shall not exceed the supply."],
        "There are 4 + 9 = 13 nodes, drawing 13 × 6 = 78 mA [1]. The 100 mA supply is adequate, with {} mA to spare.",
        "22",
        "13",
    ),
    "temperature step": (
        "A 4 mV/°C probe feeds a meter that resolves 0.5 V in 2000 steps. What temperature is one step?",
        ["One step is the range divided by the number of steps."],
        "One step is 500 mV / 2000 = 0.250 mV [1], which at 4 mV/°C is {} °C.",
        "0.0625",
        "0.0725",
    ),
    "result in a handier unit": (
        "A ram of 1200 mm² area works at 14 MPa. What force does it give?",
        ["The force is F = p × A."],
        "F = 14 × 1200 = 16,800 N [1]. Thrust = {} kN.",
        "16.8",
        "168",
    ),
}


@pytest.mark.parametrize("kind", BESIDE_WORKING)
def test_a_bare_number_beside_working_passes_only_if_right(kind):
    question, evidence, conclusion, right, wrong = BESIDE_WORKING[kind]
    sound, flawed = (review_case(question, evidence, conclusion.format(*each.split())) for each in (right, wrong))
    assert sound.verdict == "PASS", sound
    assert flawed.verdict != "PASS", flawed


def test_a_cited_formula_corrects_a_number_beside_other_working():
    result = review_case(
        "A rectangular weir is 2.4 m wide. The crest is at 10.20 m and the water at 10.65 m. Can it pass 1.4 m³/s?",
        ["Use Q = 1.7 B H^1.5, where B is the width."],
        "H = 10.65 − 10.20 = 0.45 m. The capacity is 1.52 m³/s [1], so it can pass 1.4 m³/s.",
    )
    assert "1.23 m³/s" in [fault.corrected for fault in result.faults], result


def test_a_factor_cannot_be_taken_back_out_of_a_formula():
    result = review_case(
        "A bolt has d = 16 mm. What embedment depth is needed?",
        ["The embedment depth is h = k × ψ × d, with k = 9 and ψ = 1.4."],
        "The embedment depth needed is 144 mm [1].",
    )
    assert result.verdict == "BLOCKED", result


def test_a_percentage_is_no_difference_of_two_factors():
    result = review_case(
        "A load of 20 A runs for 5 h. What capacity is required?",
        ["The duty shall be multiplied by a margin of 1.10 and an ageing factor of 1.30."],
        "The capacity is 20 × 5 × 1.10 × 1.30 = 143 Ah [1]. "
        "New cells deliver 20% more, so 143 × 0.80 = 114 Ah is required.",
    )
    assert result.verdict != "PASS", result


def test_two_bindings_that_disagree_decide_nothing():
    result = review_case(
        "A bar measures 40 mm one way and 90 mm the other. What is its section modulus?",
        ["The section modulus is Z = p q² / 6."],
        "The section modulus is 54,000 mm³ [1].",
    )
    assert result.verdict != "PASS", result
    assert not result.accusations


def test_a_guessed_binding_never_accuses():
    question, evidence, conclusion, _, wrong = DERIVED["method in words"]
    assert not review_case(question, evidence, conclusion.format(wrong)).accusations


def test_a_binding_by_name_does_accuse():
    result = review_case("A strap has b = 60 mm and t = 8 mm. Find A.", ["The area is A = b × t."], "A = 420 mm² [1].")
    assert [fault.corrected for fault in result.accusations] == ["480 mm²"], result


def test_a_count_is_rounded_up():
    question, evidence = "A slab needs 53 m³ of concrete. How many trucks are needed?", ["Each truck carries 6 m³."]
    assert review_case(question, evidence, "At least 9 trucks are needed [1].").verdict == "PASS"
    assert review_case(question, evidence, "At least 8 trucks are needed [1].").verdict == "BLOCKED"


def test_working_that_departs_from_the_formula_is_reported():
    result = review_case(
        "A beam has w = 6 kN/m and L = 5 m. What is the moment?",
        ["The moment is M = wL²/8."],
        "M = 6 × 5² / 2 = 75 kN·m [1].",
    )
    assert "departs-from-formula" in result.rules, result
