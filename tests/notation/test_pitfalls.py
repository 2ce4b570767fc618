"""Notation that pint's and sympy's own parsers misread: each claim holds, and their reading of it does not."""

import pytest
from notation.judging import outcome_of

PITFALLS = [
    ("5 − 3", "2", "15"),
    ("−5 m + 8 m", "3 m", "13 m"),
    ("6 ÷ 3", "2", "18"),
    ("√4", "2", "4"),
    ("1½ in", "1.5 in", "1.0 in"),
    ("3 m", "300 cm", "4 m"),
    ("[2+3]*4", "20", "14"),
    ("2(3)^2", "18", "36"),
    ("(2 m)(3 m)^2", "18 m³", "36 m⁴"),
    ("10 m / 2 s", "5 m/s", "5 m·s"),
    ("2 kg × 4186 J/kg K × 10 K", "83.7 kJ", "83.7 kJ·K²"),
    ("25 W/m²K × 2 m² × 10 K", "500 W", "500 W·K²"),
    ("2 1/2 in", "2.5 in", "1 in"),
    ("5 ft 6 in", "66 in", "30 ft·in"),
    ("5'-6\"", "66 in", "54 in"),
    ("1,5 m", "150 cm", "15 m"),
    ("12 500 N", "12.5 kN", "6000 N"),
    ("40 Nm / 0.2 m", "200 N", "200 kg"),
    ("10 mil", "0.254 mm", "0.56°"),
    ("600 cfm", "10 ft³/s", "600 m"),
    ("80 Mb / 8 s", "10 Mbit/s", "10 MB/s"),
    ("12 k × 3 ft", "36 kip-ft", "36 J"),
    ("1 kip-ft", "12 kip-in", "1 kip"),
    ("144 psf", "1 psi", "144 psi"),
    ("150 pcf × 0.5 ft", "75 psf", "75 plf"),
    ("2 ksf × 3 ft", "6000 plf", "6 plf"),
    ("100 gpm", "6.31 L/s", "7.58 L/s"),
    ("100 psig", "114.7 psia", "100 psia"),
    ("2 barg", "3.01 bara", "2 bara"),
    ("3 kvar + 500 var", "3.5 kvar", "503 kvar"),
    ("10 lbm", "4.54 kg", "44.5 N"),
    ("1 MMBtu", "293 kWh", "0.293 kWh"),
    ("10 mm × 20 mm", "200 mm2", "200 mm"),
    ("100 lb / 4 in²", "25 psi", "100 psi"),
    ("100 lb", "45.4 kg", "100 kg"),
    ("60 rpm", "1 Hz", "6.28 Hz"),
    ("50 Hz", "314 rad/s", "50 rad/s"),
    ("20 °C", "68 °F", "20 °F"),
    ("3 dB + 4 dB", "7 dB", "12 dB"),
    ("2 kg * 4186 J/(kg*K) * 10 degC", "83.7 kJ", "22952 kJ"),
    ("10 dBm + 10 dBm", "13 dBm", "0.0001 W²"),
    ("f'c = 4000 psi; Ec = 57000√f'c", "3605 ksi", "3605 psi"),
    ("E = 200 GPa; ε = 0.001; σ = E*ε", "200 MPa", "0.0027 MPa"),
    ("I = 3 A; R = 2 Ω; P = I**2*R", "18 W", "-2 W"),
    ("S = 2; N = 3; Q = 4; gamma = 5; beta = 6; lambda = 7; S*N*Q*gamma*beta*lambda", "5040", "720"),
    ("10 kN × sin(30°)", "5 kN", "-9.88 kN"),
    ("M = 90 kN·m; b = 300 mm; d = 500 mm; K = M/bd^2", "1.2 MPa", "75 kN·m²"),
    (r"2\frac{1}{2}\,\text{kN}", "2500 N", "1000 N"),
]


@pytest.mark.parametrize(("working", "meant", "misread"), PITFALLS)
def test_notation_is_read_as_an_engineer_means_it(working, meant, misread):
    assert outcome_of(f"{working} = {meant}") == "holds"
    assert outcome_of(f"{working} = {misread}") == "wrong"


def test_a_comparison_is_no_product():
    assert outcome_of("2 m ≤ 3 m") == "holds"
    assert outcome_of("3 m ≤ 2 m") == "wrong"


@pytest.mark.parametrize("claim", ["sin(30) = 0.5", "log(100) = 2", "1 ton = 2000 lb", "1 MBtu = 1000 Btu"])
def test_a_common_reading_is_never_called_wrong(claim):
    assert outcome_of(claim) in ("holds", "ambiguous")


@pytest.mark.parametrize(
    "claim", ["9**9**9", "9^9^9 = 1", "2 m +", "(" * 2000 + "1" + ")" * 2000 + " = 1", "1e999 = 1", "x^999 = x^998 x"]
)
def test_input_past_a_limit_or_cut_short_is_refused(claim):
    assert outcome_of(claim) == "refused"


def test_python_code_is_never_run(tmp_path):
    target = tmp_path / "written"
    assert outcome_of(f"open('{target}', 'w').write('1') = 1") != "holds"
    assert not target.exists()
