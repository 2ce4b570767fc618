import csv
from pathlib import Path

import pytest
from notation.judging import contradiction_of, outcome_of

import engverify

LABELLED = (Path(__file__).parents[1] / "data" / "claims.tsv").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    "row", list(csv.DictReader(LABELLED, delimiter="\t", quoting=csv.QUOTE_NONE)), ids=lambda row: row["claim"]
)
def test_each_labelled_claim_gets_its_label(row):
    assert outcome_of(row["claim"]) == row["expected"]
    if row["flaw"] not in ("none", "either"):
        assert contradiction_of(row["claim"]).flaw == row["flaw"]


@pytest.mark.parametrize(
    ("claim", "corrected", "slip"),
    [
        ("w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m", "22.5 kN·m", "digits transposed"),
        ("50 kN / 400 mm² = 0.125 MPa", "125 MPa", "units not converted"),
        ("0.9 × 350 MPa × 700 mm² = 245 kN", "221 kN", "0.9 dropped"),
        ("0.5 × 14 kg × (3 m/s)² = 31.5 J", "63 J", "applied twice"),
        ("π × (35 mm)² = 15394 mm²", "3848", "diameter used for radius"),
        ("13 kN − 20 kN = 7 kN", "-7 kN", "sign"),
        ("10 kN × sin(40°) = 7.45 kN", "6.43 kN", "degrees taken as radians"),
        ("55 lb = 121.3 kg", "24.95 kg", "upside down"),
        ("6 tonnes = 12000 lb", "13200 lb", "another unit of that name"),
    ],
)
def test_a_wrong_number_is_corrected_and_its_slip_named(claim, corrected, slip):
    finding = contradiction_of(claim)
    assert finding.corrected.startswith(corrected)
    assert slip in finding.message


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("1000 + 234 = 1235", "wrong"),
        ("1 in = 25.5 mm", "wrong"),
        ("5 / 4 = 1.2", "holds"),
        ("5 / 4 = 1.3", "holds"),
        ("3.14 × (50 mm)² = 7854 mm²", "holds"),
        ("100.04 MPa ≤ 100 MPa", "wrong"),
        ("100 °C = 213 °F", "wrong"),
    ],
)
def test_the_rounding_rule(claim, outcome):
    assert outcome_of(claim) == outcome


@pytest.mark.parametrize(
    ("sound", "flawed"),
    [
        ("σ = M/S, so S = M/σ", "σ = M/S, so S = σ/M"),
        ("d/dx (x^3) = 3x^2", "d/dx (x^3) = 2x^2"),
        ("∫_0^L w x dx = w L^2/2", "∫_0^L w x dx = w L^2/3"),
        ("(a + b)^2 = a^2 + 2ab + b^2", "(a + b)^2 = a^2 + b^2"),
        (
            r"\frac{1}{1/R_1 + 1/R_2} = \frac{R_1 R_2}{R_1 + R_2}",
            r"\frac{1}{1/R_1 + 1/R_2} = \frac{R_1 R_2}{R_1 - R_2}",
        ),
        ("|x|^2 = x^2", "|x| = x"),
        ("1:12 = 8.33%", "1:12 = 12%"),
        ("1450 rpm / 290 rpm = 5:1", "1450 rpm / 290 rpm = 6:1"),
        ("2.4 A / 3 Ah = 0.8C", "2.4 A / 3 Ah = 0.6C"),
        ("np.log(2) * 1000 == 693.1", "np.log(2) * 1000 == 301.0"),
        ("50 ksi√in = 54.9 MPa√m", "50 ksi√in = 45.5 MPa√m"),
        ("4 nV/√Hz × √(10 kHz) = 0.4 μV", "4 nV/√Hz × √(10 kHz) = 40 μV"),
        ("4 ACH × 900 m³ = 1 m³/s", "4 ACH × 900 m³ = 1.2 m³/s"),
        ("2'400 kg / 3 = 800 kg", "2'400 kg / 3 = 700 kg"),
        (
            r"\begin{aligned} A &= 2 \times 3 \\ &= 6 \end{aligned}",
            r"\begin{aligned} A &= 2 \times 3 \\ &= 7 \end{aligned}",
        ),
        ("8 wt% × 500 kg = 40 kg", "8 wt% × 500 kg = 45 kg"),
    ],
)
def test_a_sound_claim_holds_and_its_flawed_twin_does_not(sound, flawed):
    assert outcome_of(sound) == "holds"
    assert outcome_of(flawed) == "wrong"


@pytest.mark.parametrize("claim", ["5 kN ± 10% = 5.5 kN", "R = 10 Ω ⊕ 10 Ω = 5 Ω"])
def test_an_equation_is_not_cut_at_an_unknown_operator(claim):
    assert outcome_of(claim) == "refused"


def test_a_fix_is_carried_through_the_later_steps():
    report = engverify.verify("w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m; S = 150e3 mm³; σ = M/S = 168 MPa")
    assert sum(finding.material for finding in report.findings) == 1
    assert "σ = M/S = 150 MPa" in report.to_markdown()


def test_a_unit_from_the_settings_is_known(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "engverify.toml").write_text('units = ["pallet = 800 * kilogram"]')
    assert outcome_of("3 pallets = 2.4 t") == "holds"
    assert outcome_of("3 pallets = 2.1 t") == "wrong"


@pytest.mark.parametrize(
    ("sound", "flawed"),
    [
        ("40% = 0.4", "40% = 40"),
        ("y = x^3; dy/dx = 3x^2", "y = x^3; dy/dx = 2x^2"),
        (r"\frac{\partial}{\partial r}(k r^2) = 2 k r", r"\frac{\partial}{\partial r}(k r^2) = k r"),
        (r"{12 \over 2 \cdot 3} = 2", r"{12 \over 2 \cdot 3} = 18"),
        ("2 Ω/kft × 250 ft = 0.5 Ω", "2 Ω/kft × 250 ft = 0.6 Ω"),
        ("100,000 kcal/h = 116.3 kW", "100,000 kcal/h = 118 kW"),
    ],
)
def test_less_usual_spellings(sound, flawed):
    assert (outcome_of(sound), outcome_of(flawed)) == ("holds", "wrong")
