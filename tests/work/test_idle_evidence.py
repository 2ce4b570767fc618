"""Values and rules that lie idle: each matters in the flawed twin, and has a reason not to in a sound case."""

import pytest
from work.reviewing import review_case, twins

TOLD_APART = {
    "a thing that is to be counted": (
        "A box holds five conductors and has internal clamps. What volume does it need?",
        ["Each conductor counts as one allowance. Internal clamps count as one allowance.", "An allowance is 36 cm³."],
        "The conductors« and the clamps|» make «5 + 1 = 6|5» allowances [1]. The volume is «6|5» × 36 ="
        " «216|180» cm³ [2].",
    ),
    "a second factor in a chain": (
        "A pack holds 200 kWh when new. What is its usable energy?",
        ["Usable energy is the new capacity times 0.90 for the window and times 0.75 for fade."],
        "The usable energy is 200 × 0.90« × 0.75|» = «135|180» kWh [1].",
    ),
    "factors that go by different things": (
        "A set at 1500 m in an ambient of 50 °C feeds 90 kW. What rating does it need?",
        ["The altitude factor is 0.92 at 1500 m. The temperature factor is 1.00 up to 40 °C and 0.94 at 50 °C."],
        "The rating is 90 / «(0.92 × 0.94)|0.92» = «104|97.8» kW [1].",
    ),
    "an amount that the question adds": (
        "A unit holds 8.0 kg, and the fitter adds 3.0 kg. The room is 50 m³. Is the concentration acceptable?",
        ["The concentration shall not exceed 0.40 kg/m³."],
        "The concentration is «(8.0 + 3.0)|8.0» / 50 = «0.22|0.16» kg/m³, below 0.40 kg/m³ [1]. It is acceptable.",
    ),
    "the value that sizing is to be based on": (
        "A ram pushes 90 kN. What piston area does it need?",
        ["The relief valve is set at 20 MPa. Rams shall be sized on the 15 MPa available at the port."],
        "The area is 90,000 / «15|20» = «6000|4500» mm² [1].",
    ),
    "a table read for before and after": (
        "A mill draws 300 kW at a power factor of 0.80 and must reach 0.95. What reactive power is needed?",
        ["Q = P × (tan φ1 − tan φ2).", "tan φ is 0.750 at a power factor of 0.80, 0.484 at 0.90 and 0.329 at 0.95."],
        "Q = 300 × (0.750 − «0.329|0.484») = «126|79.8» kvar [1, 2].",
    ),
    "a floor that a result exceeds": (
        "A wall is poured at 3 m/h against panels rated for 50 kPa. Are the panels adequate?",
        ["The pressure in kPa is p = 7 + 17 R, with R in m/h.", "The design pressure shall be at least 30 kPa."],
        "p = 7 + 17 × 3 = 58 kPa [1]. The design pressure is «58|30» kPa [2]. The 50 kPa panels are «not |»adequate.",
    ),
    "a share that is a premise": (
        "A cell has a capacity of 500 mAh. What is usable?",
        ["Usable capacity is 80% of nominal."],
        "Usable capacity is 0.80 × 500 = 400 mAh [1].«| Recovery adds 25%: 1.25 × 400 = 500 mAh.»",
    ),
    "one of two criteria": (
        "A node brings the traffic to 200 kbit/s on a 500 kbit/s bus, on a 0.2 m stub. May the node be added?",
        ["A node may be added when the load is at most 50% and its stub is at most 0.3 m."],
        "The load is 200 / 500 = 40%, within 50% [1].« The 0.2 m stub is within 0.3 m [1].|» The node may be added.",
    ),
    "a limit with working of its own": (
        "A sand cover with φ = 35° lies at β = 20°. Is it stable enough?",
        [
            "When dry, F = tan φ / tan β. When saturated this is multiplied by (γsat − γw)/γsat.",
            "F shall be at least 1.5 when dry«| and at least 1.1 when saturated».",
        ],
        "F = tan 35° / tan 20° = 1.92 [1], above 1.5 [2]. The cover is acceptable.",
    ),
    "a case that is beyond a threshold in words": (
        "A screw holds 900 N, and the post will be above 19% moisture content. What does it hold in service?",
        ["The value shall be multiplied by 0.7 where the moisture content exceeds 19%."],
        "It holds «900 × 0.7 = 630|900» N [1].",
    ),
    "a row of a list by ordering code": (
        "What load capacitance has crystal Y1, which is of code B, and what is twice that?",
        ["The load capacitance is 8 pF for code A, 12 pF for code B and 18 pF for code C."],
        "The load capacitance is «12|18» pF [1]. Twice that is 2 × «12|18» = «24|36» pF.",
    ),
}

SOUND = {
    "a period that follows “over”": (
        "A store has a plan area of 300 m². How much rain does it collect?",
        ["Rainfall over the 120-day storage period is 0.40 m."],
        "It collects 300 × 0.40 = 120 m³ [1].",
    ),
    "the absence of a thing within a distance": (
        "A sprayer covers 6 ha at 150 L/ha. How much spray does it use?",
        ["There is no stream within 200 m of the field."],
        "It uses 6 × 150 = 900 L [1].",
    ),
    "a peak that is given as “up to”": (
        "A switch sees up to 24 V. Does it meet the rule?",
        ["The switch is rated 40 V. The voltage shall not exceed 75% of the rating."],
        "The limit is 0.75 × 40 = 30 V [1], and 24 V is below it. The switch meets the rule.",
    ),
    "a verdict in the question's own words": (
        "A shot gives a velocity of 2.0 mm/s per 10 kg, and has 20 kg. State whether the shot may be fired.",
        ["The velocity shall not exceed 6 mm/s."],
        "The velocity is 2.0 × 20 / 10 = 4.0 mm/s, below 6 mm/s [1]. The shot may be fired.",
    ),
    "a unit that trails a formula": (
        "A ship with Cb = 0.80 runs at 8 knots. What is its squat?",
        ["Squat is Cb × V²/100 metres, with V in knots."],
        "The squat is 0.80 × 8² / 100 = 0.512 m [1].",
    ),
    "the other cases, after the one that holds": (
        "A locomotive weighs 800 kN, on dry rail. What adhesion has it?",
        ["A coefficient μ of 0.30 may be assumed only on dry rail. In all other conditions use 0.18."],
        "The adhesion is 0.30 × 800 = 240 kN [1].",
    ),
    "a plural in capitals after a result": (
        "A lane takes 900 trucks, at 1.2 ESALs per truck. What is the traffic?",
        ["The traffic is the number of trucks times the ESALs per truck."],
        "The traffic is 900 × 1.2 = 1080 ESALs [1].",
    ),
}


@pytest.mark.parametrize("kind", TOLD_APART)
def test_idle_evidence_that_matters_is_found(kind):
    sound, flawed = twins(*TOLD_APART[kind])
    assert sound.verdict == "PASS", sound
    assert flawed.verdict != "PASS", flawed


@pytest.mark.parametrize("kind", SOUND)
def test_idle_evidence_that_does_not_matter_is_let_be(kind):
    reviewed = review_case(*SOUND[kind])
    assert reviewed.verdict == "PASS", reviewed
