"""Comparisons, verdicts and selections. Each case is written once, with «sound|flawed» where its twin differs."""

import re

import pytest
from work.reviewing import review_case, review_claim, twins


def assert_told_apart(case, conclusion, rules=("decision-reversed", "false-comparison")):
    sound, flawed = twins(*case, conclusion)
    assert sound.verdict == "PASS", sound
    assert flawed.verdict == "BLOCKED", flawed
    assert flawed.rules & set(rules), flawed


def assert_selection_told_apart(case, conclusion):
    assert_told_apart(case, conclusion, rules=["wrong-selection"])


def water_main(limit):
    return (
        "A main of 0.03 m² bore area carries 0.06 m³/s. Is the velocity acceptable?",
        ["The velocity is the flow divided by the bore area.", f"The velocity shall not exceed {limit} m/s."],
    )


VELOCITY = "The velocity is 0.06 / 0.03 = 2.0 m/s [1]. "


@pytest.mark.parametrize(
    "ending",
    [
        "The limit is «2.4|1.8» m/s [2]. OK.",
        "That satisfies the «2.4|1.8» m/s cap [2].",
        "Utilisation = 2.0 / «2.4|1.8» = «0.83|1.11» [2], acceptable.",
        "This is acceptable [2].",
        "It is within the limit of [2].",
        "The code allows «2.4|1.8» m/s [2], so the contractor can carry on.",
    ],
)
def test_an_approval_needs_the_demand_within_its_limit(ending):
    sound, flawed = twins(*water_main("«2.4|1.8»"), VELOCITY + ending)
    assert "decision-reversed" not in sound.rules, sound
    assert "decision-reversed" in flawed.rules, flawed


@pytest.mark.parametrize("ending", ["This is not acceptable [2].", "It exceeds the limit in [2], so the main fails."])
def test_a_rejection_needs_a_failure(ending):
    assert_told_apart(water_main("«1.8|2.4»"), VELOCITY + ending)


@pytest.mark.parametrize(
    "ending",
    [
        "The boiler is big enough.",
        "34 kW «>|<» «30|38» kW, so the boiler is big enough.",
        "That covers the «30|38» kW loss.",
        "Against a heat loss of «30|38» kW it is sufficient.",
    ],
)
def test_a_result_is_set_against_the_given_that_it_must_cover(ending):
    question = "A boiler burns fuel at 40 kW. The hall loses «30|38» kW on the design day. Is the boiler big enough?"
    evidence = ["The output is the fuel input multiplied by an efficiency of 0.85."]
    assert_told_apart((question, evidence), "The output is 40 × 0.85 = 34 kW [1]. " + ending)


def test_what_the_question_asks_a_thing_to_do_is_the_demand():
    question = "A 600 Wh pack feeds a 75 W load. Will it last through a «6|9» h shift?"
    evidence = ["The run time is the stored energy divided by the load."]
    assert_told_apart((question, evidence), "The run time is 600 Wh / 75 W = 8.0 h [1]. Yes, it will last.")


@pytest.mark.parametrize(
    "conclusion",
    [
        "FS = 180 / 100 = 1.8 [1]. The wall is adequate [2].",
        "The factor of safety is 180 / 100 = 1.8 [1], which is not less than «1.5|2.0» [2].",
        "The factor of safety is 180 / 100 = 1.8 [1]. Yes, the wall reaches the required «1.5|2.0» [2].",
    ],
)
def test_a_lower_limit_with_no_unit(conclusion):
    question = "A wall has a resisting moment of 180 kN·m and an overturning moment of 100 kN·m. Is it stable?"
    evidence = [
        "The factor of safety is the resisting moment divided by the overturning moment.",
        "The factor of safety against overturning shall be at least «1.5|2.0».",
    ]
    assert_told_apart((question, evidence), conclusion)


@pytest.mark.parametrize(
    "ending", ["It lies between 1.0 and 3.0 g/m³ [2].", "It is within the range of [2].", "The dose is acceptable [2]."]
)
def test_a_range_limits_both_ways(ending):
    question = "A dosing pump adds 18 g/h of chlorine to «12|4» m³/h. Is the dose in range?"
    evidence = [
        "The dose is the chlorine feed divided by the water flow.",
        "The dose shall be between 1.0 and 3.0 g/m³.",
    ]
    assert_told_apart((question, evidence), "The dose is 18 / «12|4» = «1.5|4.5» g/m³ [1]. " + ending)


@pytest.mark.parametrize("ending", ["Both meet the 5 mm minimum [1].", "Both exits comply with [1]."])
def test_a_limit_holds_for_every_case_that_was_worked_out(ending):
    question = (
        "Exit A is 1.8 m wide and serves 300 people; exit B is 1.2 m wide and serves «220|280». Are they wide enough?"
    )
    evidence = ["The width for each person is the exit width divided by the people served, and shall be at least 5 mm."]
    working = "Exit B gives 1200 / «220|280» = «5.45|4.29» mm. Exit A gives 1800 / 300 = 6.0 mm. "
    assert_told_apart((question, evidence), working + ending)


def test_a_closing_verdict_covers_the_check_that_was_not_written_out():
    question = "A beam has a shear of 80 kN and a moment of «120|160» kN·m. Is it adequate?"
    evidence = ["The shear resistance is 0.9 times 110 kN, and the moment resistance is 0.9 times 150 kN·m."]
    conclusion = "80 kN < 0.9 × 110 = 99 kN, OK [1]. The moment resistance is 0.9 × 150 = 135 kN·m. It is adequate."
    assert_told_apart((question, evidence), conclusion)


def test_a_second_attempt_is_judged_by_itself():
    question = "A 20 mm² wire carries 100 A. Is it adequate, and if not, is «30|22» mm²?"
    evidence = ["The current density is the current divided by the area, and shall not exceed 4 A/mm²."]
    conclusion = (
        "At 20 mm², 100 / 20 = 5.0 A/mm², above the 4 A/mm² limit [1], so it fails. "
        "At «30|22» mm², 100 / «30|22» = «3.33|4.55» A/mm², which passes."
    )
    assert_told_apart((question, evidence), conclusion)


def test_a_floor_that_governs_is_set_against_what_is_provided():
    question = "A slab must resist 10 kN·m, at 50 kN·m per 1000 mm². It has «320|260» mm² of steel. Is that enough?"
    evidence = ["The steel for bending is in proportion to the moment.", "The steel area shall be at least 300 mm²."]
    conclusion = (
        "Bending needs 1000 × 10 / 50 = 200 mm² [1]. The minimum of 300 mm² [2] governs. "
        "The «320|260» mm² provided is adequate."
    )
    assert_told_apart((question, evidence), conclusion)


BREAKERS = ["The breaker shall be rated for 1.25 times the load current.", "Standard ratings are 32, 40, 50 and 63 A."]


@pytest.mark.parametrize("wrong", [40, 63])
@pytest.mark.parametrize("ending", ["Fit a {} A breaker [2].", "Breaker: {} A [2].", "The next size up is {} A [2]."])
def test_the_smallest_listed_size_that_suffices(ending, wrong):
    case = "A heater draws 36 A. What is the smallest standard breaker?", BREAKERS
    assert_selection_told_apart(case, "The design current is 1.25 × 36 = 45 A [1]. " + ending.format(f"«50|{wrong}»"))


def test_a_safer_size_may_be_chosen_once_the_minimum_is_stated():
    case = "A heater draws 36 A. What is the minimum rating, and which breaker should we fit?", BREAKERS
    assert_selection_told_apart(case, "The minimum rating is 1.25 × 36 = 45 A [1]. Fit the «63|40» A breaker [2].")


def test_a_size_under_a_ceiling_is_chosen_downwards():
    question = "A cable is rated 52 A and runs in a group. What is the largest standard fuse that protects it?"
    evidence = [
        "In a group, multiply the cable rating by 0.80. The fuse rating shall not exceed the result.",
        "Standard fuses are 25, 32, 40 and 50 A.",
    ]
    conclusion = "The derated capacity is 52 × 0.80 = 41.6 A [1]. Use a «40|50» A fuse [2]."
    assert_selection_told_apart((question, evidence), conclusion)


def table(head, names):
    rows = "\n".join(f"| {name} | {load} |" for name, load in zip(names, (20, 31, 53, 80), strict=True))
    return f'The working loads follow."\n\n| {head} | Working load (kN) |\n|---|---|\n{rows}\n\n"'


@pytest.mark.parametrize(
    ("catalogue", "ending"),
    [
        (table("Diameter (mm)", [8, 10, 13, 16]), "The smallest suitable chain is «13|10» mm [2]."),
        (table("Diameter (mm)", [8, 10, 13, 16]), "Chain: «13|16» mm [2]."),
        (table("Model", ["HX10", "HX20", "HX30", "HX40"]), "The «HX30|HX20» is the one [2]."),
        (
            "The HX10 is rated 20 kN, the HX20 31 kN, the HX30 53 kN and the HX40 80 kN.",
            "The smallest is the «HX30|HX20», rated «53|31» kN [2].",
        ),
        ("Chains come in grades GR20, GR30, GR50 and GR80, the number being the load in kN.", "Use «GR50|GR30» [2]."),
    ],
)
def test_an_option_chosen_by_name_must_cover_the_demand(catalogue, ending):
    question = "A chain lifts 35 kN. Which is the smallest chain that will do?"
    evidence = ["The working load shall be at least 1.2 times the lifted load.", catalogue]
    assert_selection_told_apart((question, evidence), "The required working load is 1.2 × 35 = 42 kN [1]. " + ending)


@pytest.mark.parametrize("ending", [", so «5|4» fans.", ". The minimum is «5|6» fans."])
def test_a_required_count_rounds_up(ending):
    question = "A hall needs 9000 m³/h of air. Each fan moves 2100 m³/h. What is the minimum number of fans?"
    evidence = ["The number of fans is the airflow divided by the flow of one fan."]
    assert_selection_told_apart((question, evidence), "9000 / 2100 = 4.29 [1]" + ending)


def test_a_count_that_must_fit_rounds_down():
    question = "A supply gives 60 W. Each camera draws 7 W. How many cameras can it feed?"
    evidence = ["The total draw shall not exceed the supply's output."]
    assert_selection_told_apart((question, evidence), "60 / 7 = 8.57 [1], so it can feed «8|9» cameras.")


TIE = "A tie carries 90 kN. What is the minimum area?", ["The area is the force divided by a stress of 150 MPa."]


def test_the_minimum_is_the_value_worked_out_and_not_a_safer_one():
    assert_selection_told_apart(TIE, "A = 90,000 / 150 = 600 mm² [1]. The minimum area is «600|700» mm².")


def test_what_the_answer_rests_on_cannot_be_said_not_to_govern():
    question = "A key carries 24 kN. What is the minimum length?"
    evidence = ["The length is the greater of the force divided by 1200 N/mm in shear and by 600 N/mm in crushing."]
    conclusion = (
        "Shear needs 24,000 / 1200 = 20 mm«, which does not govern|» [1]. "
        "Crushing needs 24,000 / 600 = 40 mm«|, which does not govern». The minimum length is 40 mm."
    )
    sound, flawed = twins(question, evidence, conclusion)
    assert sound.verdict == "PASS", sound
    assert flawed.verdict != "PASS", flawed


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("3 + 3 = 6, which is not less than 5", "1 + 3 = 4, which is not less than 5"),
        ("a = 2 m; b = 3a = 6 m; b is greater than a", "a = 2 m; b = 3a = 6 m; b is less than a"),
        ("σ = 100 MPa < 180 MPa, OK", "σ = 200 MPa > 180 MPa, OK"),
    ],
)
def test_comparisons_in_a_claim(true, false):
    assert review_claim(true).verdict == "PASS"
    assert review_claim(false).verdict == "BLOCKED"


def test_a_comparison_with_no_second_side_is_left_undecided():
    reviewed = review_claim("6 × 7 = 42, which is more than the other one")
    assert reviewed.verdict == "PARTIAL"
    assert not reviewed.accusations


def test_the_corrected_conclusion_says_that_the_decision_flips():
    conclusion = "The velocity is 0.06 / 0.03 = 1.5 m/s [1], below the 1.8 m/s limit [2], so it is acceptable."
    corrected = "".join(review_case(*water_main("1.8"), conclusion).review.corrected_conclusion)
    assert "= 2 m/s" in corrected
    assert "The decision flips" in corrected


def test_the_input_that_flips_the_decision_soonest_is_named():
    reviewed = review_case(*water_main("2.4"), VELOCITY + "That is below the 2.4 m/s limit [2], so it is acceptable.")
    (line,) = reviewed.review.sensitivities
    assert re.search(r"0\.03 m².* moves to 0\.025 m²|0\.06 m³/s.* moves to 0\.072 m³/s", line), line


@pytest.mark.parametrize(
    "ending",
    [
        "This is «15|5» °C below the «125|105» °C maximum [2].",
        "That leaves «15|5» °C of margin to the «125|105» °C maximum [2], so it is OK.",
        "The «125|105» °C maximum [2] is higher, so it passes.",
    ],
)
def test_a_limit_is_on_the_result_and_not_on_its_inputs_or_its_margin(ending):
    question = "A regulator dissipates 2.0 W in a 50 °C ambient. Is the junction temperature OK?"
    evidence = [
        "The junction temperature is the ambient plus 30 °C/W times the dissipation.",
        "Maximum junction temperature: «125|105» °C.",
    ]
    assert_told_apart((question, evidence), "Tj = 50 + 30 × 2.0 = 110 °C [1]. " + ending)


def test_a_target_for_something_unwanted_is_a_ceiling():
    case = (
        "A request makes 3 calls of «40|70» ms each. Is the objective met?",
        [
            "Sequential latencies add.",
            "The latency objective is 150 ms.",
        ],
    )
    assert_told_apart(case, "The latency is 3 × «40|70» = «120|210» ms [1], so the 150 ms objective [2] is met.")


def test_within_a_lower_limit_is_above_it():
    question = "A floor deflects «4|16» mm under its own weight. Is the vibration acceptable?"
    evidence = [
        "The natural frequency in Hz is 18 divided by the square root of the deflection in mm.",
        "The natural frequency should exceed 8 Hz.",
    ]
    conclusion = "f = 18 / √«4|16» = «9.0|4.5» Hz [1], within the 8 Hz limit [2], so it is acceptable."
    assert_told_apart((question, evidence), conclusion)


def test_no_is_the_favourable_answer_to_a_question_about_trouble():
    question = "A 30 A motor starts at «5|7» times its current. Does the start exceed the 180 A trip level?"
    evidence = ["The starting current is the running current times the starting multiple."]
    conclusion = "No. The starting current is «5|7» × 30 = «150|210» A [1], against a trip level of 180 A."
    assert_told_apart((question, evidence), conclusion)


@pytest.mark.parametrize(
    ("areas", "loads", "ending"),
    [
        ("«90|60»", "«60|40»", "A second exit is required [2]."),
        ("«60|90»", "«40|60»", "The threshold is 49 [2], so one exit suffices."),
    ],
)
def test_a_threshold_decides_whether_something_is_required(areas, loads, ending):
    question = f"A room of {areas} m² has 1 person for each 1.5 m². Is a second exit required?"
    evidence = [
        "The occupant load is the area divided by the area for each person.",
        "A second exit is required where the occupant load exceeds 49.",
    ]
    assert_told_apart((question, evidence), f"The occupant load is {areas} / 1.5 = {loads} [1]. {ending}")


def test_a_spacing_rounds_down():
    question = "Bars of 113 mm² must give 520 mm² per metre. Which standard spacing should be used?"
    evidence = [
        "The spacing is 1000 times the bar area divided by the required area for each metre.",
        "Standard spacings are 150, 175, 200 and 250 mm.",
    ]
    assert_selection_told_apart((question, evidence), "s = 1000 × 113 / 520 = 217 mm [1]. Use «200|250» mm [2].")


def test_a_row_may_be_chosen_for_a_given_with_no_working():
    case = "A chain lifts 42 kN. Which is the smallest chain?", [table("Diameter (mm)", [8, 10, 13, 16])]
    assert_selection_told_apart(case, "The smallest chain is «13|10» mm [1].")


def test_the_full_rating_does_not_stand_in_for_a_reduced_one():
    question = "A hoist rated 900 kg works outdoors. Can it lift a «600|800» kg skip?"
    evidence = ["Outdoors, multiply the rating by 0.75."]
    conclusion = "Outdoors 900 × 0.75 = 675 kg [1]. The «600|800» kg skip is under the 900 kg rating, so it is OK."
    assert_told_apart((question, evidence), conclusion)


def test_what_a_thing_is_enough_for_is_the_demand():
    question = "A roof of 200 m² drains to a tank of «9|7» m³. Is the tank large enough?"
    evidence = ["The runoff is the area times a depth of 0.04 m."]
    conclusion = "The runoff is 200 × 0.04 = 8.0 m³ [1]. The «9|7» m³ tank is large enough for that 8.0 m³."
    assert_told_apart((question, evidence), conclusion)


def test_a_tick_after_an_equation_needs_no_limit():
    assert review_claim("√3 × 400 V = 693 V ✓").verdict == "PASS"
    assert review_claim("√3 × 400 V = 639 V ✓").rules == {"wrong-result"}


def test_the_limit_among_several_is_the_strictest():
    question = "A 20 mm pipe has hangers «1.9|1.5» m apart. Is that acceptable?"
    evidence = ["The span shall not exceed 80 times the diameter.", "The span shall not exceed 2.0 m."]
    conclusion = (
        "The diameter allows 80 × 20 = 1600 mm [1], and the overall cap is 2.0 m [2]. "
        "The span of «1.9|1.5» m is greater than the limit and is not acceptable."
    )
    assert_told_apart((question, evidence), conclusion)
