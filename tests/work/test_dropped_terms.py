"""Working that loses a factor, a sign or a criterion. «sound|flawed» marks where a case's twin differs."""

import pytest
from work.reviewing import assert_only_the_sound_twin_passes

TOLD_APART = {
    "a labelled value in brackets": (
        "A valve passes 60 gpm of brine (SG 1.20) with 10 psi across it. What Cv is required?",
        ["Cv = Q × sqrt(SG / dP), with Q in gpm and dP in psi."],
        "Cv = 60 * sqrt(«1.20 / 10) = 20.8|1 / 10) = 19.0» [1].",
        None,
    ),
    "a factor taken in one of two like cases": (
        "A ram has a push area of 5000 mm² and a pull area of 3000 mm², at 10 MPa. What are its two forces?",
        ["Usable force is 0.85 times pressure times area."],
        "Push force = 0.85 × 10 × 5000 = 42,500 N [1].\n\n"
        "Pull force = «0.85 × 10 × 3000 = 25,500|10 × 3000 = 30,000» N.",
        "departs-from-formula",
    ),
    "a drop that is added": (
        "The supply voltage is 24 V and the cable drop is 1.8 V. What is the terminal voltage?",
        ["The terminal voltage is the supply voltage less the cable drop."],
        "The terminal voltage is 24 «− 1.8 = 22.2|+ 1.8 = 25.8» V [1].",
        None,
    ),
    "watts taken for volt-amperes": (
        "A load of 72 kW has a power factor of 0.8. What is its apparent power?",
        ["The apparent power is the real power divided by the power factor."],
        "The apparent power is «90|72» kVA [1].",
        None,
    ),
    "the limit for the other kind of thing": (
        "A permanent mast resists 90 kN·m against 40 kN·m of overturning. Is it stable?",
        [
            "The factor of safety shall be at least 1.5 for temporary masts. "
            "The factor of safety shall be at least 2.0 for permanent masts."
        ],
        "The factor of safety is 90 / 40 = 2.25, above «2.0|1.5» [1], so it is stable.",
        None,
    ),
    "a row whose value equals another factor": (
        "A cable of base rating 200 A lies in 30 °C ground. What is its rating?",
        [
            "The depth factor is 0.90.",
            "The temperature factor is 0.95 at 30 °C and 0.90 at 35 °C.",
        ],
        "Depth factor = 0.90 [1].\n\nTemperature factor = «0.95|0.90» [2].\n\n"
        "The rating is 200 × 0.90 × «0.95 = 171|0.90 = 162» A.",
        None,
    ),
    "a period over which a limit is taken": (
        "A link was down for 0.02% of the month. Does it meet the target?",
        ["Downtime shall not exceed 0.05% over 30 days."],
        "The downtime of 0.02% is «below|above» 0.05% [1], so it meets the target.",
        None,
    ),
    "a quantity under the line, where its unit is the result's": (
        "A drive needs a torque of 11 kN·m. What rating is required?",
        ["The service factor is 1.5."],
        "The required rating is 1.5 «× 11 = 16.5|/ 11 = 0.136» kN·m [1].",
        None,
    ),
    "a given that is of a kind with the terms of a sum": (
        "A loop has a 250 Ω resistor, a 140 Ω barrier and 16 Ω of cable. Is it within the limit?",
        ["The loop resistance shall not exceed 600 Ω."],
        "The loop resistance is 250 + «140 + 16 = 406|16 = 266» Ω, below 600 Ω [1], so it is within the limit.",
        "unchecked-requirement",
    ),
    "a count of things that each give a part": (
        "A hub is held by six calipers, each giving 300 kN·m. Can they hold 250 kN·m?",
        ["The holding torque shall be at least 1.1 times the load."],
        "The torque needed is 1.1 × 250 = 275 kN·m [1]. They give «6 × 300 = 1800|300» kN·m, so they can hold it.",
        None,
    ),
    "a part that the total leaves behind": (
        "A tank of 800 m³ is emptied at 90 m³/h. What air flow does it draw?",
        ["Emptying draws 1.1 times the liquid flow, and cooling draws 0.15 m³/h per m³ of capacity."],
        "Emptying draws 1.1 × 90 = 99 m³/h [1].\n\nCooling draws 0.15 × 800 = 120 m³/h.\n\n"
        "The total is «99 + 120 = 219|120» m³/h.",
        "departs-from-formula",
    ),
    "a factor under the line in a formula with its own coefficient": (
        "A weir has L = 3.0 ft and H = 0.64 ft. What is the flow?",
        ["The flow is Q = 3.367 L H^1.5, with Q in cfs and L and H in feet."],
        "Q = 3.367 «× 3.0 × 0.64^1.5 = 5.17|/ 3.0 × 0.64^1.5 = 0.575» cfs [1].",
        None,
    ),
    "a division by a derating factor": (
        "A generator is rated 400 kW and stands at 1800 m. What is its site rating?",
        ["The altitude factor at 1800 m is 0.87."],
        "The site rating is 400 «× 0.87 = 348|/ 0.87 = 460» kW [1].",
        None,
    ),
    "one source's figure put down to the other": (
        "An inductor carries a peak of 3.0 A. Does it stay out of saturation?",
        ["The saturation current is 4.6 A.", "The saturation current is 4.2 A."],
        "One source gives 4.6 A [1] but the other gives «4.2|4.6» A [2], so the lower is used. "
        "The peak of 3.0 A is below «4.2|4.6» A, so it stays out of saturation.",
        None,
    ),
    "the second of two stresses": (
        "A key has F = 36,000 N, b = 14 mm, l = 56 mm and k = 5 mm. Is it adequate?",
        [
            "A key is adequate only if both the shear stress F/(b·l) and the pressure F/(k·l) are within their limits.",
            "The allowable shear stress is 80 MPa and the allowable pressure is 150 MPa.",
        ],
        "Shear stress = 36,000 / (14 × 56) = 45.9 MPa < 80 MPa [1][2].\n\n"
        "«Pressure = 36,000 / (5 × 56) = 129 MPa < 150 MPa.\n\n|»The key is adequate.",
        "unchecked-requirement",
    ),
    "the sign for the other case": (
        "The road falls at 2%. What deceleration applies?",
        [
            "The deceleration is 3.0 m/s² on the level. "
            "Add 9.81 times the gradient where the road rises, and subtract it where the road falls."
        ],
        "The deceleration is 3.0 «- 9.81 × 0.02 = 2.80|+ 9.81 × 0.02 = 3.20» m/s² [1].",
        "departs-from-formula",
    ),
    "a trigger whose limit is given elsewhere": (
        "A system holds 20 kg of gas and serves a room of 40 m³. Is leak detection required?",
        [
            "Where the concentration exceeds the practical limit, the room shall have leak detection.",
            "The practical limit is 0.44 kg/m³.",
        ],
        "The concentration is 20 / 40 = 0.50 kg/m³, against a practical limit of 0.44 kg/m³ [2]. "
        "Leak detection is «|not »required [1].",
        None,
    ),
}


@pytest.mark.parametrize(("question", "evidence", "conclusion", "rule"), TOLD_APART.values(), ids=TOLD_APART)
def test_only_the_sound_twin_passes(question, evidence, conclusion, rule):
    assert_only_the_sound_twin_passes(question, evidence, conclusion, rule)
