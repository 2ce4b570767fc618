"""Evidence and givens that nothing used, evidence used where it does not apply, and values entered wrongly."""

import pytest
from work.reviewing import review_case

SETTING = (
    "A floor beam in a warehouse carries a dead load of 40 kN and an imposed load of 30 kN. It spans 6 m at 45 °C."
)
WORKING = (
    "The design load is 40 + 30 = 70 kN [1].\n70 kN is less than the capacity of 75 kN [2], so the beam is adequate."
)


def beam(given="", rule="", datasheet=""):
    """A sound check, with one more sentence in the question, the rule or the datasheet."""
    evidence = [
        f"The design load is the sum of the loads on the beam. {rule}",
        f"The beam has a capacity of 75 kN. {datasheet}",
    ]
    return review_case(f"{SETTING} {given} Is the beam adequate?", [passage.strip() for passage in evidence], WORKING)


def severities(reviewed, rule):
    return [str(finding.severity) for finding in reviewed.faults if finding.rule == rule]


def test_the_plain_case_passes():
    assert beam().verdict == "PASS"


@pytest.mark.parametrize(
    "sentence",
    [
        "Only 85% of this may be relied on.",
        "The capacity shall be calculated at 80% of the listed value.",
        "Use a factor of safety of two.",
        "Bolt holes take 8 kN off this figure.",
        "Lateral buckling occurs at 62 kN.",
        "Up to 12 kN of extra snow may lie on the beam.",
        "Under these conditions the load shall not exceed 80% of the capacity.",
        "In service, no more than 60 kN may be applied.",
        "Ratings hold between -10 °C and 40 °C.",
        "This rating is for spans up to 5 m.",
        "Use above 40 °C is prohibited.",
        "Spans of more than 5 m are not permitted.",
    ],
)
def test_a_figure_in_a_cited_item_that_could_overturn_the_answer_blocks_it(sentence):
    assert beam(datasheet=sentence).verdict == "BLOCKED"


@pytest.mark.parametrize(
    "sentence",
    [
        "It is painted with a 120 µm coat.",
        "Its second moment of area is 8500 cm⁴.",
        "The proof load is 110 kN.",
        "The figure includes a safety factor of 1.5.",
        "For spans over 8 m the capacity is 60 kN.",
        "Above 60 °C the capacity is reduced by 15%.",
        "Ratings hold between -10 °C and 50 °C.",
        "A utilisation below 80% is recommended but not required.",
        "It was introduced in 2019.",
    ],
)
def test_a_figure_with_a_reason_not_to_matter_is_let_be(sentence):
    assert beam(datasheet=sentence).verdict == "PASS"


@pytest.mark.parametrize(
    "sentence",
    [
        "A hoist of 12 kN hangs from it.",
        "It also supports a 900 kg tank.",
        "The client wants a 20% margin.",
        "The client requires a factor of safety of 1.5.",
    ],
)
def test_an_idle_given_that_could_overturn_the_answer_blocks_it(sentence):
    reviewed = beam(given=sentence)
    assert reviewed.verdict == "BLOCKED"
    assert not reviewed.accusations


@pytest.mark.parametrize(
    "sentence",
    [
        "The building is 12 m high.",
        "Its self-weight of 8 kN is negligible.",
        "The dead load includes 8 kN of self-weight.",
        "A lamp of 0.2 kN hangs from it.",
    ],
)
def test_an_idle_given_with_a_reason_not_to_matter_is_let_be(sentence):
    assert beam(given=sentence).verdict == "PASS"


def test_a_small_given_that_a_rule_names_is_an_omission_that_stands():
    reviewed = beam(given="The ductwork load is 2 kN.", rule="Ductwork counts as load.")
    assert severities(reviewed, "unchecked-requirement") == ["P2"]


@pytest.mark.parametrize(("factor", "severity"), [("1.05", "P2"), ("1.4", "P0")])
def test_an_unused_factor_is_worked_out(factor, severity):
    assert severities(beam(rule=f"The sum shall be multiplied by {factor}."), "unused-factor") == [severity]


@pytest.mark.parametrize(("other", "severity"), [("72", "P2"), ("66", "P0")])
def test_a_rival_value_is_worked_out(other, severity):
    evidence = [
        "The design load is the sum of the loads.",
        "The beam has a capacity of 75 kN.",
        f"The capacity of the beam is {other} kN.",
    ]
    reviewed = review_case(f"{SETTING} Is the beam adequate?", evidence, WORKING)
    assert severities(reviewed, "unacknowledged-rival") == [severity]


@pytest.mark.parametrize(("limit", "severity"), [("6", "P2"), ("3.5", "P1")])
def test_a_limit_on_something_never_worked_out_is_estimated(limit, severity):
    reviewed = review_case(
        "A duct is 0.5 m wide and 0.4 m high. Its capacity is 1.0 m³/s, for 80 people. Does it comply?",
        ["Supply at least 0.01 m³/s for each person.", f"The air speed in the duct shall not exceed {limit} m/s."],
        "The room needs 80 × 0.01 = 0.8 m³/s [1], which is less than 1.0 m³/s, so the duct complies.",
    )
    assert severities(reviewed, "unchecked-requirement") == [severity]


@pytest.mark.parametrize(("length", "is_broken"), [("0.3", False), ("2.5", True)])
def test_a_range_stated_as_a_multiple_of_a_given_is_tested(length, is_broken):
    reviewed = review_case(
        f"A horn whose mouth width is {length} m gives P = 2.0 W. What is the intensity at r = 4.0 m?",
        [
            "The intensity is I = P/(4πr²).",
            "The formula is valid only where r is at least three times the mouth width.",
        ],
        "I = 2.0/(4π × 4.0²) = 0.00995 W/m² [1, 2].",
    )
    assert ("condition-not-met" in reviewed.rules) == is_broken


@pytest.mark.parametrize(("value", "verdict"), [("0.9 s = 27 m", "PASS"), ("0.4 s = 12 m", "BLOCKED")])
def test_the_value_that_the_source_prescribes_is_the_one_to_use(value, verdict):
    reviewed = review_case(
        "A shuttle runs at 30 m/s. How far does it travel before the brake acts?",
        ["Bench tests gave a delay of 0.4 s, but the delay to be used for design is 0.9 s."],
        f"The distance is 30 m/s × {value} [1].",
    )
    assert reviewed.verdict == verdict


def test_of_several_omitted_combinations_only_the_governing_one_is_reported():
    reviewed = review_case(
        "A post carries G = 20 kN, Q = 10 kN and W = 30 kN. What is the design load?",
        ["The design load is the greatest of 1.35G, 1.2G + 1.5Q and 1.2G + 1.4W."],
        "The design load is 1.2 × 20 + 1.5 × 10 = 39 kN [1].",
    )
    assert severities(reviewed, "unchecked-requirement") == ["P0"]
    assert "66" in reviewed.faults[0].message


@pytest.mark.parametrize(
    ("working", "is_misentered"),
    [("35 − (−15) = 50 K", False), ("35 − 15 = 20 K", True)],
)
def test_a_negative_temperature_keeps_its_sign(working, is_misentered):
    question = "A girder ranges from −15 °C to 35 °C. What is the temperature range?"
    reviewed = review_case(
        question, ["The range is the highest temperature less the lowest."], f"The range is {working} [1]."
    )
    assert (reviewed.verdict == "BLOCKED") == is_misentered


@pytest.mark.parametrize(("working", "verdict"), [("80 − 20 = 60 K", "PASS"), ("80 − 20 + 273 = 333 K", "BLOCKED")])
def test_a_temperature_difference_takes_no_offset(working, verdict):
    question = "A pipe is installed at 20 °C and runs at 80 °C. What is the temperature rise?"
    reviewed = review_case(
        question, ["The rise is measured from the installation temperature."], f"The rise is {working} [1]."
    )
    assert reviewed.verdict == verdict


@pytest.mark.parametrize(("entered", "result", "verdict"), [("50000", "47.0", "PASS"), ("50", "17.0", "BLOCKED")])
def test_a_logarithm_on_a_line_of_its_own_takes_the_formulas_unit(entered, result, verdict):
    reviewed = review_case(
        "The bandwidth B is 50 kHz. What is the noise power?",
        ["The noise power in dBm is −174 + 10 log10(B), with B in Hz."],
        f"The bandwidth term is 10 log10({entered}) = {result} dB.\n"
        f"The noise power is −174 + {result} = {float(result) - 174:.1f} dBm [1].",
    )
    assert reviewed.verdict == verdict


@pytest.mark.parametrize(
    ("working", "verdict"), [("0.9 × 50 + (−80) = −35", "PASS"), ("−0.9 × 50 + (−80) = −125", "BLOCKED")]
)
def test_signed_values_are_added_as_they_stand(working, verdict):
    reviewed = review_case(
        "What is the design reaction?",
        ["The design reaction is 0.9G + 1.0W.", "With compression positive, G = 50 kN and W = −80 kN."],
        f"The design reaction is {working} kN [1, 2].",
    )
    assert reviewed.verdict == verdict


@pytest.mark.parametrize(("working", "verdict"), [("0.8 × 0.8 × 500 = 320", "PASS"), ("0.8 × 500 = 400", "BLOCKED")])
def test_one_factor_does_not_stand_for_another_of_the_same_value(working, verdict):
    reviewed = review_case(
        "A link has a nominal strength of 500 kN. What is its design strength?",
        ["Multiply the nominal strength by φ = 0.8.", "Multiply it also by the wear factor k = 0.8."],
        f"The design strength is {working} kN [1, 2].",
    )
    assert reviewed.verdict == verdict


@pytest.mark.parametrize(("working", "verdict"), [("900 / 1.2 = 750", "PASS"), ("900", "BLOCKED")])
def test_a_bare_given_that_a_rule_names_has_to_be_applied(working, verdict):
    reviewed = review_case(
        "A winch rated 900 kg lifts 500 kg. The shock index is 1.2. Is it adequate?",
        ["Divide the rating by the shock index."],
        f"The capacity is {working} kg [1], which exceeds the load of 500 kg, so it is adequate.",
    )
    assert reviewed.verdict == verdict


def test_a_share_of_a_capacity_that_was_taken_whole_is_an_unused_factor():
    assert severities(beam(rule="The load shall not exceed 80% of the capacity."), "unused-factor") == ["P0"]


@pytest.mark.parametrize(("working", "verdict"), [("4.2 + 0.35 = 4.55", "PASS"), ("4.2 + 350 = 354.2", "BLOCKED")])
def test_terms_of_a_sum_share_one_unit(working, verdict):
    reviewed = review_case(
        "A mast is 4.2 m tall and stands on a plinth of 350 mm. What is the overall height?",
        ["The overall height is the sum of the mast and the plinth."],
        f"The overall height is {working} m [1].",
    )
    assert reviewed.verdict == verdict


@pytest.mark.parametrize(("other", "is_rival"), [("99.5", False), ("99.7", True)])
def test_close_percentages_are_rivals(other, is_rival):
    reviewed = review_case(
        "The plant's measured availability is 99.8%. Does it meet its commitments?",
        ["Plant availability shall be at least 99.5%.", f"Plant availability shall be at least {other}%."],
        "The availability of 99.8% is above the required 99.5% [1, 2], so the plant meets its commitments.",
    )
    assert ("unacknowledged-rival" in reviewed.rules) == is_rival


@pytest.mark.parametrize(("working", "verdict"), [("2 × 50 × 0.02 = 2.0", "PASS"), ("50 × 0.02 = 1.0", "BLOCKED")])
def test_both_of_a_pair_are_counted(working, verdict):
    reviewed = review_case(
        "A two-wire loop has a route length of 50 m. What is its resistance?",
        ["The cable has 0.02 Ω/m in each wire. The resistance shall include both wires."],
        f"The resistance is {working} Ω [1].",
    )
    assert reviewed.verdict == verdict


def test_a_given_converted_to_the_wrong_prefix_is_misentered():
    reviewed = review_case(
        "The frequency f is 2.4 GHz. What is the loss?",
        ["The loss in dB is 40 + 20 log10(f), with f in GHz."],
        "The loss is 40 + 20 log10(2400) = 107.6 dB [1].",
    )
    assert reviewed.verdict == "BLOCKED"


@pytest.mark.parametrize(
    "sentence",
    [
        "The 254×146×31 UB is a rolled section.",
        "For S460+M steel no paint is specified.",
        "Bolts are M12×50.",
        "The finish is RAL 9010.",
        "A RAID 5 array holds the test records.",
    ],
)
def test_a_designation_is_no_unused_formula_or_factor(sentence):
    assert beam(datasheet=sentence).verdict == "PASS"


@pytest.mark.parametrize(("span", "is_missed"), [("8", False), ("4", True)])
def test_a_requirement_is_waived_only_within_the_range_of_its_waiver(span, is_missed):
    rule = f"An allowance of 9 kN shall be added for services. It is waived for spans up to {span} m."
    assert ("unused-factor" in beam(rule=rule).rules) == is_missed


def orifice(head, condition, data=""):
    return review_case(
        f"The plate has a diameter of 0.30 m and the head is H = {head} m. What is the flow?",
        [f"{condition} The flow is Q = 0.19 × √H, with H in metres and Q in m³/s. {data}".strip()],
        f"The flow is Q = 0.19 × √{head} = {0.19 * float(head) ** 0.5:.3f} m³/s [1].",
    )


@pytest.mark.parametrize(
    "condition",
    [
        "Where the head is at least 4 times the diameter, the small-orifice method may be used.",
        "The formula shall not be used where H is less than 1.2 m.",
    ],
)
def test_a_method_holds_only_under_the_condition_that_opens_it(condition):
    assert orifice("2.5", condition).verdict == "PASS"
    assert "condition-not-met" in orifice("0.7", condition).rules


def test_a_property_that_nothing_calls_for_is_no_factor():
    assert orifice("2.5", "", "The porosity is 0.35.").verdict == "PASS"
    assert "unused-factor" in orifice("2.5", "", "The blockage factor is 0.35.").rules


def test_a_rate_that_follows_a_condition_is_still_a_term():
    def loss(working):
        question = "A 20 km span at 1550 nm has 5 splices and 2 connectors. What is its loss?"
        rates = "Use 0.4 dB/km at 1310 nm or 0.25 dB/km at 1550 nm, 0.1 dB per splice and 0.6 dB per connector."
        return review_case(question, [rates], f"The loss is {working} [1].")

    assert loss("20 × 0.25 + 5 × 0.1 + 2 × 0.6 = 6.7 dB").verdict == "PASS"
    assert loss("20 × 0.25 + 2 × 0.6 = 6.2 dB").verdict == "BLOCKED"


def strut(load):
    return review_case(
        "A strut has L = 900 mm, r = 12 mm, I = 20,000 mm⁴ and E = 200,000 MPa. What is its buckling load?",
        ["The buckling load π² E I / (K L)² may be used only where K L / r is at least 80.", "For this strut K = 1.5."],
        f"The slenderness is 1.5 × 900 / 12 = 112.5 [1][2].\nThe buckling load is {load} [1].",
    )


def test_a_factor_that_enters_one_formula_is_still_missed_in_another():
    assert strut("π² × 200,000 × 20,000 / (1.5 × 900)² / 1000 = 21.7 kN").verdict == "PASS"
    assert strut("π² × 200,000 × 20,000 / 900² / 1000 = 48.7 kN").verdict == "BLOCKED"


def test_a_difference_in_a_formula_is_not_worked_as_a_sum():
    def net(working):
        evidence = ["The net coefficient is cpe − cpi.", "Take cpe = −0.9 and cpi = +0.3."]
        return review_case("What is the net coefficient?", evidence, f"The net coefficient is {working} [1][2].")

    assert net("−0.9 − 0.3 = −1.2").verdict == "PASS"
    assert "misentered-value" in net("−0.9 + 0.3 = −0.6").rules


def test_a_given_that_a_rule_adds_to_the_demand_is_not_left_off():
    def riser(working):
        return review_case(
            "A riser holds 4 bar. Its water, at 1000 kg/m³, is stopped from 0.8 m/s. Is the riser adequate?",
            ["The surge is ρ a Δv, with a = 1000 m/s. It acts on top of the static pressure.", "The limit is 10 bar."],
            f"The surge is 1000 × 1000 × 0.8 / 10⁵ = 8 bar [1].\n{working}",
        )

    assert (
        riser("The peak is 4 + 8 = 12 bar, above the 10 bar limit [2], so the riser is not adequate.").verdict == "PASS"
    )
    assert riser("8 bar is below the 10 bar limit [2], so the riser is adequate.").verdict == "BLOCKED"


@pytest.mark.parametrize(("critical", "verdict"), [("90", "PASS"), ("30", "BLOCKED")])
def test_a_condition_in_words_is_tested_on_the_two_givens_that_it_names(critical, verdict):
    reviewed = review_case(
        f"A nozzle has K = 4 and a drop of 49 kPa. Its cavitation drop is {critical} kPa. What is the flow?",
        ["The flow in L/min is K × √ΔP, with ΔP in kPa. The drop may be used only while below the cavitation drop."],
        "The flow is 4 × √49 = 28 L/min [1].",
    )
    assert reviewed.verdict == verdict


def test_one_part_of_a_total_is_the_whole_less_the_other():
    def kentledge(working):
        return review_case(
            "A mast base weighs 2 kN and takes an uplift of 6 kN. What kentledge is needed?",
            ["The combined weight of base and kentledge is 1.5 times the uplift."],
            f"Stability needs 1.5 × 6 = 9 kN [1].\nThe kentledge is {working}.",
        )

    assert kentledge("9 − 2 = 7 kN").verdict == "PASS"
    assert "misentered-value" in kentledge("9 + 2 = 11 kN").rules


SEEPAGE = (
    "A 20 m² basin must take 3 L/s. Is it large enough?",
    [
        "Capacity is the area times the rate. Use the lowest rate from the tests.",
        "The tests gave 0.9, 0.6 and 0.4 mm/s.",
    ],
)
CAMERAS = (
    "A supply feeds 10 cameras. Is its rating enough?",
    ["Each camera draws 9 W normally and 21 W with the heater on. All heaters run in frost.", "The rating is {} W."],
)


def test_the_extreme_that_a_rule_asks_for_must_be_the_one_used():
    def rules(rate):
        working = f"Capacity is 20 × {rate} = {20 * rate:g} L/s [1, 2], more than 3 L/s, so it is large enough."
        return [finding.rule for finding in review_case(*SEEPAGE, working).faults]

    assert "wrong-row" in rules(0.9)
    assert "wrong-row" not in rules(0.4)


@pytest.mark.parametrize(("rating", "passes"), [(150, False), (250, True)])
def test_a_state_that_the_evidence_says_occurs_is_tried(rating, passes):
    question, evidence = CAMERAS
    working = f"The load is 10 × 9 = 90 W [1], less than the rating of {rating} W [2], so the rating is enough."
    assert (review_case(question, [each.format(rating) for each in evidence], working).verdict == "PASS") is passes


def test_a_requirement_in_the_question_must_be_checked():
    assert beam(given="It must be erected within 4 h.").verdict != "PASS"


def test_a_given_that_a_rule_says_to_count_must_be_used():
    assert beam(given="The canopy is 12 m².", rule="Snow on the canopy shall be counted as well.").verdict != "PASS"


def test_a_value_that_is_allowed_only_on_a_condition_needs_a_word_on_it():
    evidence = ["The load is P = k × W. The factor kr may be used for k only if the hoist is damped.", "kr = 1.1."]

    def verdict(given):
        working = "With kr = 1.1, P = 1.1 × 20 = 22 kN [1, 2]."
        return review_case(f"{given}W = 20 kN. What is the load?", evidence, working).verdict

    assert (verdict(""), verdict("The hoist is damped. ")) == ("BLOCKED", "PASS")
