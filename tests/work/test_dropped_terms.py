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
}


@pytest.mark.parametrize(("question", "evidence", "conclusion", "rule"), TOLD_APART.values(), ids=TOLD_APART)
def test_only_the_sound_twin_passes(question, evidence, conclusion, rule):
    assert_only_the_sound_twin_passes(question, evidence, conclusion, rule)
