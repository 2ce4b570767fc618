"""Working that the conclusion writes out: its links, its operands and the units that they stand for."""

import pytest
from work.reviewing import review_case

TIE = (
    "A tie of 16 mm diameter holds a mass of 1.8 t. What is the stress?",
    "The tensile stress is the force divided by the area.",
)
JOIST = (
    "A joist spans 5 m and carries 3.2 kN/m. Its section modulus is 244 cm³. What is the bending stress?",
    "The midspan moment is M = wL²/8, and the bending stress is M/W.",
)
OIL = (
    "Oil flows at 2.2 m/s in a pipe of 35 mm bore. Its density is 870 kg/m³ and its viscosity 29 mPa·s. "
    "What is the Reynolds number?",
    "The Reynolds number is the density times the velocity times the bore, divided by the viscosity.",
)
FAN = (
    "A fan moves 5400 m³/h against 650 Pa. Its efficiency is 68%. What is the shaft power?",
    "Shaft power is the flow times the pressure, divided by the efficiency.",
)
DUCT = (
    "A duct 22 m long is warmed from 14 °C to 71 °C. How much does it grow?",
    "Growth is α L ΔT, where α = 17 × 10⁻⁶ per K.",
)
BIN = (
    "A bin is 2.6 m long, 1.7 m wide and 1.3 m deep. It is filled at 85 L/min. How long does filling take?",
    "The filling time is the volume divided by the flow.",
)
BOLT = (
    "A flange is held by M22 bolts with a preload of 95 kN. What is the torque?",
    "The torque is T = K F d, with K = 0.18.",
)
LOADS = (
    "The dead load is D = 34 kN and the live load is L = 55 kN. What is the factored load?",
    "The factored load is U = 1.2D + 1.6L.",
)
HEATER = (
    "A heater is rated at 18,500 Btu/h and runs all year. How much energy does it deliver?",
    "The energy is the rating times the running time.",
)
CHOKE = (
    "A converter gives 5 V from 12 V. Its choke is 22 µH and it switches at 330 kHz. What is the ripple current?",
    "The ripple current is Vout × (1 − Vout/Vin) / (L × f).",
)
SAG = (
    "A road falls at −1.5% and then climbs at +4.0%. What is the change of grade?",
    "The change of grade is the algebraic difference of the two grades.",
)
TOWER = (
    "A cooling tower works over a range of 18 °F. What is the range in kelvins?",
    "The range is the difference between the inlet and outlet temperatures.",
)
SIGN = (
    "A sign of 340 kg hangs from a bracket 1.35 m long. What is the moment at the wall?",
    "The moment is the weight times the length of the bracket.",
)
STOPS = (
    "A line stopped three times, for 8 min, 4 min and 48 s. How long was it stopped?",
    "The stopped time is the sum of the stops.",
)
SWELL = (
    "A deck 2400 mm wide gains 7 percentage points of moisture. How much does it swell?",
    "The timber swells by 0.35% of its width for each percentage point gained.",
)
KIT = (
    "A kit holds a pump of 46 kg, a motor of 73 kg, a frame of 119 kg and a guard of 17 kg. What is its mass?",
    "The mass of a kit is the sum of its parts.",
)
PARTS = "The parts are listed below [1].\n\n- Pump: 46 kg\n- Motor: 73 kg\n- Frame: 119 kg\n- Guard: 17 kg\n"
MOMENT = "M = 3.2 × 5²/8 = 10 kN·m [1].\n"


def reviewed(problem, conclusion):
    question, passage = problem
    return review_case(question, [passage], conclusion)


@pytest.mark.parametrize(
    ("problem", "conclusion"),
    [
        (JOIST, MOMENT + "σ = 10 × 10⁶ / (244 × 10³) = 41.0 MPa."),
        (JOIST, "M = 3.2 × 5²/8 = 3.2 × 25/8 = 80/8 = 10 kN·m [1].\nσ = 10 kN·m / 244 cm³ = 41.0 MPa."),
        (JOIST, MOMENT + "σ = 10,000 / 0.000244 = 4.10e7 = 41.0 MPa."),
        (OIL, "Re = 870 × 2.2 × 0.035 / 0.029 = 2310 [1]."),
        (FAN, "P = 1.5 × 650 / 0.68 = 975 / 0.68 = 1.43 kW [1]."),
        (CHOKE, "The ripple is 5 × (1 − 5/12) / (22 µH × 330 kHz) = 0.402 A [1]."),
        (SAG, "The change of grade is 4.0 + 1.5 = 5.5% [1]."),
        (TOWER, "The range is 18 / 1.8 = 10 K [1]."),
        (DUCT, "ΔT = 344 − 287 = 57 K [1].\nGrowth = 17e-6 × 22,000 × 57 = 21.3 mm."),
        (STOPS, "The line was stopped for 8 + 4 + 48/60 = 12.8 min [1]."),
        (SWELL, "It swells by 2400 × 7 × 0.0035 = 58.8 mm [1]."),
        (KIT, PARTS + "- Total: 255 kg"),
        (KIT, "The mass is 46 + 73 + 119 + 17 = 255 kg [1].\nMotor > 46 kg."),
        (SIGN, "M = 340 × 9.81 × 1.35 = 4503 N·m [1]."),
        (LOADS, "U = 1.2(34) + 1.6(55) = 40.8 + 88 = 128.8 kN [1]."),
    ],
)
def test_sound_working_passes(problem, conclusion):
    result = reviewed(problem, conclusion)
    assert result.verdict == "PASS", result


@pytest.mark.parametrize(
    ("problem", "conclusion"),
    [
        (TIE, "σ = 17,658 / 201.1 = 87.8 MPa [1]."),
        (TIE, "σ = 1800 × 9.81 / (π × 8²) = 87.8 MPa [1]."),
        (TIE, "The area is 201 mm² (π × 16²/4).\nσ = 1800 × 9.81 / 201 = 87.9 MPa [1]."),
        (LOADS, "U = 1.2D + 1.6L = 40.8 + 88 = 128.8 kN [1]."),
        (BIN, "t = 5.746 / 0.085 = 67.6 min [1]."),
        (BOLT, "T = 0.18 × 95 kN × 22 mm = 376 N·m [1]."),
        (HEATER, "Energy = 18,500 × 0.293 × 8760 / 1000 = 47,484 kWh [1]."),
        (HEATER, "Energy = 18,500 Btu/h × 8760 h = 1.62 × 10⁸ Btu [1]."),
    ],
)
def test_a_step_that_is_not_shown_needs_no_source(problem, conclusion):
    result = reviewed(problem, conclusion)
    assert result.verdict == "PASS", result


@pytest.mark.parametrize(
    ("problem", "conclusion", "rule"),
    [
        (TIE, "σ = 17,658 / 210.1 = 84.0 MPa [1].", "untraced-number"),
        (LOADS, "U = 1.2D + 1.6L = 44.8 + 88 = 132.8 kN [1].", "untraced-number"),
        (BIN, "t = 5.476 / 0.085 = 64.4 min [1].", "untraced-number"),
        (BOLT, "T = 0.18 × 95 kN × 27 mm = 462 N·m [1].", "untraced-number"),
        (JOIST, "M = 3.2 × 5²/8 = 3.2 × 10/8 = 4 kN·m [1].", "wrong-result"),
        (JOIST, MOMENT + "σ = 10 × 10⁶ / 244 = 10,000,000/244 = 40,984 MPa.", "unit-slip"),
        (OIL, "Re = 870 × 2.2 × 35 / 0.029 = 2,310,000 [1].", "unit-slip"),
        (FAN, "P = 1.5 × 650 / 68 = 14.3 W [1].", "unit-slip"),
        (DUCT, "ΔT = 71 − 14 + 273 = 330 K [1].\nGrowth = 17e-6 × 22,000 × 330 = 123 mm.", "unit-slip"),
        (STOPS, "The line was stopped for 8 + 4 + 48 = 60 min [1].", "unit-slip"),
        (SWELL, "It swells by 2400 × 7 × 0.035 = 588 mm [1].", "misconverted-value"),
        (KIT, "The mass is 46 + 73 + 119 + 17 = 255 kg [1].\nMotor > 119 kg.", "false-comparison"),
        (SIGN, "M = 340 × 1.35 = 459 N·m [1].", "unit-slip"),
        (JOIST, "M = 3.2 × 6²/8 = 14.4 kN·m [1].\nσ = 14.4 × 10⁶ / 244,000 = 59.0 MPa.", "departs-from-formula"),
        (TIE, "σ = 1800 × 9.81 / (π × 16²) = 22.0 MPa [1].", "departs-from-formula"),
        (LOADS, "U = 1.2(55) + 1.6(34) = 66 + 54.4 = 120.4 kN [1].", "departs-from-formula"),
        (FAN, "P = 3 × 1.5 × 650 / 0.68 = 1434 W [1].", "wrong-result"),
    ],
)
def test_flawed_working_is_blocked(problem, conclusion, rule):
    result = reviewed(problem, conclusion)
    assert result.verdict == "BLOCKED", result
    assert rule in result.rules, result


def test_a_wrong_total_under_a_list_does_not_pass():
    assert reviewed(KIT, PARTS + "- Total: 265 kg").verdict != "PASS"


def test_a_unit_slip_in_a_bare_ratio_is_no_accusation():
    result = reviewed(OIL, "Re = 870 × 2.2 × 35 / 0.029 = 2,310,000 [1].")
    assert result.faults
    assert not result.accusations
