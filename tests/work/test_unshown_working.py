"""Answers that show no working, and that we derive. «sound|flawed» marks where a case's twin differs."""

import pytest
from work.reviewing import twins

DERIVED = {
    "a g that is no gram": (
        "A circular orifice is 6 in. in diameter, under a head of 4.5 ft. What is the discharge?",
        ["Q = C A (2 g h)^0.5, with Q in cfs, A in ft², h in ft and g = 32.2 ft/s². Use C = 0.61."],
        "The discharge is «2.04|2.65» cfs [1].",
    ),
    "an input that is a rate times an amount": (
        "A hull of 420 m² is docked every 3 years. What anode mass is needed?",
        [
            "The mean current demand is 22 mA/m².",
            "The anode mass in kg is I × t × 8760 / (u × ε), with I the mean current in A and t the docking interval"
            " in years. Take u = 0.80 and ε = 2000 Ah/kg.",
        ],
        "The anode mass is «152|15.2» kg [1, 2].",
    ),
    "two symbols that are defined together": (
        "A plant draws 4.5 m³/min for 40 s. The receiver starts at 7.5 bar and may fall to 5.5 bar. Find its volume.",
        ["V = t × Q × pa / (p1 − p2), where p1 and p2 are the start and end pressures. Take pa = 1.013 bar."],
        "The volume is «1.52|1.25» m³ [1].",
    ),
    "a coefficient that only converts units": (
        "We apply 150 L/ha at 2.5 m/s, with nozzles 0.5 m apart. What flow does each nozzle need?",
        [
            "Nozzle flow in L/min equals the rate in L/ha times the speed in km/h times the spacing in m, "
            "divided by 600."
        ],
        "Each nozzle needs «1.125|0.3125» L/min [1].",
    ),
    "a limit that the answer is sized for": (
        "Three adsorbers share 540 m³/h equally. What is the minimum bed volume for each one?",
        ["A contact time of at least 14 minutes is needed."],
        "Each adsorber needs a bed volume of at least «42.0|36.0» m³ [1].",
    ),
    "so many of each class": (
        "A switch powers 14 Class 4 access points and 12 Class 3 cameras. How much power is allocated?",
        ["The allocation is 15.4 W for Class 3 and 30 W for Class 4."],
        "The allocated power is «604.8|575.6» W [1].",
    ),
    "a root sum of squares": (
        "What is the expanded uncertainty of the channel?",
        [
            "The standard uncertainties are 0.12 K for the sensor, 0.09 K for the amplifier and 0.08 K for the card.",
            "Combine them as a root sum of squares and multiply by a coverage factor of 2.",
        ],
        "The expanded uncertainty is «0.34|0.17» K [1, 2].",
    ),
    "the angles of two power factors": (
        "A mill draws 640 kW at a power factor of 0.78. What compensation is needed?",
        ["The power factor shall be at least 0.95.", "The compensation needed is P × (tan φ1 − tan φ2)."],
        "Reaching 0.95 [1] takes a compensation of «303.1|261.8» kvar [2].",
    ),
    "a formula for each square metre": (
        "A duct has a surface area of 140 m², and is tested at 500 Pa. What leakage is allowed?",
        ["The leakage limit in L/s per m² of duct surface is k × p^0.65, with p in Pa and k = 0.009."],
        "The allowed leakage is «71.6|91.6» L/s [1].",
    ),
    "an answer that another row happens to have": (
        "The crystal is of code B, and the stray capacitance is 3 pF. What value should each capacitor have?",
        ["Each should be C = 2 × (CL − Cstray).", "CL is 8 pF for code A, 12 pF for code B and 18 pF for code C."],
        "Each capacitor should be «18|21» pF [1, 2].",
    ),
}


@pytest.mark.parametrize(("question", "evidence", "conclusion"), DERIVED.values(), ids=DERIVED)
def test_the_right_answer_passes_and_the_wrong_one_is_faulted(question, evidence, conclusion):
    sound, flawed = twins(question, evidence, conclusion)
    assert sound.verdict == "PASS", sound
    assert any(fault.outcome in ("contradicted", "partial") for fault in flawed.faults), flawed
