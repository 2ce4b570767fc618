"""Steps that an author leaves unshown, and values that come from the wrong place. Each sound case has a flawed twin."""

import pytest
from work.reviewing import review_case, review_claim

DUCT = (
    "A 500 mm × 400 mm duct carries 1.1 m³/s. Is the velocity acceptable?",
    ["The velocity in a duct shall not exceed 6.0 m/s."],
)
GENERATOR = (
    "A 350 kW generator runs at 65% load. What is its fuel consumption?",
    ["Fuel use is 0.28 L per kWh generated."],
)
UPLINK = (
    "A 400 Mbit/s uplink carries 30 cameras of 6 Mbit/s each. Is its load acceptable?",
    ["The load on an uplink shall not exceed 60%."],
)
MODES = (
    "A regulator gives 1.8 V. What does it dissipate on battery?",
    [
        'The supply modes are tabulated."\n\n| Mode | Input | Load |\n|---|---|---|\n'
        '| Battery | 4.2 V | 350 mA |\n| Dock | 5.5 V | 220 mA |\n\n"'
    ],
)
PINS = (
    "A pin carries 21 kN over a thickness of 8 mm. What is the smallest stock pin?",
    ["The bearing stress is limited to 110 MPa.", "Pins are stocked in diameters of 18, 22, 26 and 30 mm."],
)
HOIST = (
    "A skip of 2,700 kg hangs on two ropes. What does each rope carry?",
    ["The ropes share the load equally."],
)
BANK = (
    "A plant takes 500 kW at a power factor of 0.82. How much reactive power does it draw?",
    ["The reactive power is Q = P tan φ."],
)
VELOCITY = "The area is 0.5 × 0.4 = 0.2 m², giving a velocity of {} m/s, which is below 6.0 m/s [1]. It is acceptable."
LOAD = "Traffic is 30 × 6 = 180 Mbit/s. The load is {} of 400 Mbit/s, which is below the 60% limit [1] and acceptable."
PIN = "The required diameter is 21,000 / (8 × 110) = 23.9 [1].\nThe smallest stock pin is {} mm [2]."
TWINS = [
    (DUCT, VELOCITY.format(5.5), VELOCITY.format(4.7)),
    (
        GENERATOR,
        "Output is 227.5 kW, so consumption is 227.5 × 0.28 = 63.7 L/h [1].",
        "Output is 212.5 kW, so consumption is 212.5 × 0.28 = 59.5 L/h [1].",
    ),
    (UPLINK, LOAD.format("45%"), LOAD.format("38%")),
    (MODES, "It dissipates (4.2 − 1.8) × 0.350 = 0.84 W [1].", "It dissipates (4.2 − 1.8) × 0.220 = 0.528 W [1]."),
    (PINS, PIN.format(26), PIN.format(22)),
    (HOIST, "Each rope carries 2,700 / 2 = 1,350 kg [1].", "Each rope carries 2,700 / 2 = 1,350 g [1]."),
    (BANK, "Q = 500 × 0.698 = 349 kvar [1].", "Q = 500 × 0.655 = 328 kvar [1]."),
]


@pytest.mark.parametrize(("problem", "sound", "flawed"), TWINS)
def test_only_the_sound_twin_passes(problem, sound, flawed):
    assert (result := review_case(*problem, sound)).verdict == "PASS", result
    assert (result := review_case(*problem, flawed)).verdict != "PASS", result


def test_a_unit_slip_in_bare_numbers_is_no_accusation():
    problem = ("A 9 kN load acts on a 350 mm arm. What is the moment?", ["The moment is the load times the arm."])
    bare = review_case(*problem, "M = 9 × 350 = 3150 kN·m [1].")
    assert bare.verdict == "BLOCKED" and "unit-slip" in bare.rules and not bare.accusations, bare
    written = review_case(*problem, "M = 9 kN × 350 mm = 3150 kN·m [1].")
    assert [finding.rule for finding in written.accusations] == ["unit-slip"], written


def test_a_fitted_coefficient_holds_its_own_conversion():
    problem = ("A path is 26 km long. What is the earth bulge?", ["The bulge is D²/51 metres."])
    assert (result := review_case(*problem, "The bulge is 26² / 51 = 13.3 m [1].")).verdict == "PASS", result


def test_a_conversion_factor_is_not_used_upside_down():
    problem = ("The torque is 210 N·m, and the wrench reads in lbf·ft (1 lbf·ft = 1.356 N·m). What is its setting?", [])
    assert "unit-slip" in review_case(*problem, "The setting is 210 × 1.356 = 285 lbf·ft.").rules
    assert "unit-slip" not in review_case(*problem, "The setting is 210 / 1.356 = 155 lbf·ft.").rules


def test_decimal_bytes_are_not_binary_beside_a_binary_unit():
    assert review_claim("6 × 4 TB = 24 TiB").verdict == "BLOCKED"
    assert review_claim("6 × 4 TB = 21.8 TiB").verdict == "PASS"
