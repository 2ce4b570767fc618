"""Right arithmetic on a wrong method: the sound twin passes, and the flawed one draws the named rule."""

import pytest
from work.reviewing import assert_only_the_sound_twin_passes

TOLD_APART = {
    "a product for a quotient": (
        "A pump lifts 30 m³ at 6 m³/h. How long does it run?",
        ["The running time follows from the volume and the flow."],
        "The time is 30 «/|×» 6 = «5|180» h [1].",
        "misentered-value",
    ),
    "a quantity left out of a product": (
        "A tank is 4 m long, 3 m wide and 2.5 m deep. What volume does it hold?",
        ["The tank is filled to the brim."],
        "The volume is 4 × 3« × 2.5|» = «30|12» m³ [1].",
        None,
    ),
    "a load taken off a total": (
        "A hoist lifts a 14 kN skip on a 3 kN spreader. What is the total load?",
        ["Lifting gear counts in the load."],
        "The total load is 14 «+|−» 3 = «17|11» kN [1].",
        "misentered-value",
    ),
    "a safety factor that helps the design": (
        "A sling breaks at 90 kN and carries 12 kN. Is it adequate?",
        ["The working load limit is the breaking load divided by a safety factor of 5."],
        "The working load limit is 90 «/|×» 5 = «18|450» kN [1], above the 12 kN load. It is adequate.",
        "departs-from-formula",
    ),
    "the rating that is said to be taken, and the other": (
        "A rack draws 4.2 kW. Is the feed adequate?",
        ["The feed is rated for 6.0 kW.", "The survey rates the feed at 5.0 kW."],
        "The sources give 6.0 kW [1] and 5.0 kW [2], and the lower is used. The margin is «5.0|6.0» − 4.2 ="
        " «0.8|1.8» kW, so the feed is adequate.",
        None,
    ),
    "a reduction that is added": (
        "A boat has a solid GM of 0.60 m, a free surface moment M = 90 t·m and Δ = 600 t. What is the corrected GM?",
        ["A slack tank reduces GM by M/Δ."],
        "The correction is 90 / 600 = 0.150 m [1]. The corrected GM is 0.60 «−|+» 0.150 = «0.450|0.750» m.",
        "misentered-value",
    ),
    "a daily amount turned into a rate by the wrong factor": (
        "A works doses 576 kg of alum a day from a solution of 0.64 kg/L. What rate in L/h should the pump give?",
        ["The pump meters accurately between 6 L/h and 60 L/h."],
        "The daily volume is 576 / 0.64 = 900 L. The pump should give 900 / «24|60» = «37.5|15.0» L/h, which is"
        " inside its range of 6 to 60 L/h [1].",
        "misentered-value",
    ),
    "a loss beside a gain in dBi": (
        "A radio sends 20 dBm. Each end has a 15 dBi antenna and 3 dB of feeder loss. The path takes 110 dB."
        " What is the received level?",
        ["The received level follows from the power, the antennas, the feeders and the path."],
        "The level is 20 + 2 × 15 «−|+» 2 × 3 − 110 = «−66|−54» dBm [1].",
        "misentered-value",
    ),
}


@pytest.mark.parametrize("kind", TOLD_APART)
def test_a_wrong_method_is_told_from_a_right_one(kind):
    assert_only_the_sound_twin_passes(*TOLD_APART[kind])
