"""Claims that stand alone: their inputs, chains, comparisons and algebra."""

import pytest
from work.reviewing import review_claim


@pytest.mark.parametrize(
    "claim",
    [
        "w = 4 kN/m; L = 7 m; M = wL²/8 = 4 × 7²/8 = 196/8 = 24.5 kN·m",
        "V = 400 V; I = 15 A; P = 400 × 15 = 6 kW",
        "2/7 = 0.286 = 28.6%",
        "36 kN / 240 mm² = 150 MPa ≤ 150 MPa",
        "d = 12 mm, A = πd²/4 = 113 mm², σ = 9 kN/A = 79.6 MPa",
        "P = 36 kN; A = 120 mm²; σ = P/A = 0.3; σ < 350 MPa",
        "P = 36 kN; A = 120 mm²; σ = P/A = 300; σ < 350 MPa",
        "r = 3 m; A = πr² = 28.3 m²; r = 4 m; A = πr² = 50.3 m²",
        "b = 150 mm; h = 300 mm; L = 5 m; S = 150 × 300²/6 = 2.25e6 mm³",
        "math.hypot(5, 12) * kN = 13 * kN",
        "V = I R, so R = V/I",
        "F = p*A and A = b*h, so p = F/(b*h)",
        "(a + b)² = a² + 2ab + b²",
        "∫_0^1 x^3 dx = 1/4",
    ],
)
def test_a_sound_claim_passes(claim):
    result = review_claim(claim)
    assert result.verdict == "PASS", result


@pytest.mark.parametrize(
    ("claim", "rule"),
    [
        ("7 × 6 = 43 = 42 kN", "wrong-result"),
        ("2 × 5 + 3 = 2 × 8 = 16", "wrong-result"),
        ("r = 3 m; A = πr² = 28.3 m²; r = 4 m; A = πr² = 28.3 m²", "wrong-result"),
        ("w = 4 kN/m; L = 7 m; wL²/8 = 24.5 kN", "dimension-mismatch"),
        ("ΔT = 95 °C − 30 °C + 273 = 338 K", "unit-slip"),
        ("150.03 MPa ≤ 150 MPa", "false-comparison"),
        ("u = 0.803; 0.80 ≥ u", "false-comparison"),
        ("36.1 kN / 240 mm² ≤ 150 MPa", "false-comparison"),
        ("P = 36 kN; A = 120 mm²; σ = P/A = 0.3; σ < 250 MPa", "false-comparison"),
        ("F = p*A and A = b*h, so p = F*b/h", "false-identity"),
        ("V = I R, so R = I/V", "false-identity"),
        ("∫_0^1 x^3 dx = 1/3", "false-identity"),
        ("y = c + m x, so m = (c - y)/x", "unit-slip"),
    ],
)
def test_a_false_claim_is_contradicted(claim, rule):
    result = review_claim(claim)
    assert [finding.rule for finding in result.accusations] == [rule], result


@pytest.mark.parametrize(
    "claim",
    [
        "L = 7 m; M = 4 kN/m × (9 m)²/8 = 40.5 kN·m",
        "F = 7 kN; d = 250 mm; M = 7 × 250 = 1750 kg",
        "F = 7 kN; d = 250 mm; M = 7 × 250 = 1750 kN·m",
        "r = 3 m; A = πr² = 28.3 m²; r = 4 m; 2 + 3 = 5",
        "M = wL²/8 = 24.5 kN·m",
    ],
)
def test_a_doubtful_claim_is_left_undecided(claim):
    result = review_claim(claim)
    assert result.verdict != "PASS", result
    assert not result.accusations, result


def test_a_formula_is_compared_with_that_of_its_source(tmp_path):
    guide = "# RG-7 Roof Guide\n\n## 4 Loads\n\n### 4.1 Shear\n\nThe end shear is V = wL/2, where L is the span.\n"
    (tmp_path / "RG-7.md").write_text(guide, encoding="utf-8")
    assert review_claim("Per RG-7 §4.1, V = wL/2", [tmp_path]).verdict == "PASS"
    assert "false-identity" in review_claim("Per RG-7 §4.1, V = wL/4", [tmp_path]).rules


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("g = 9.81 m/s²; d = 4 mm; f = √(9.81 / 4) / (2π) = 0.249 Hz", "f = √(9.81 / 0.004) / (2π) = 7.88 Hz"),
        ("L = 2 mH; C = 5 µF; f = 1/(2π √(2 × 5)) = 0.0503 Hz", "L = 2 mH; C = 5 µF; f = 1/(2π √(L C)) = 1592 Hz"),
        ("365 × 9000 / 1000 = 3.29 million", "365 × 9000 / 10⁶ = 3.29 million"),
    ],
    ids=[
        "a small given left in millimetres under a root",
        "a given that equals a constant",
        "a word that names the divisor",
    ],
)
def test_scale_of_a_result(wrong, right):
    assert review_claim(wrong).verdict == "BLOCKED"
    assert review_claim(right).verdict == "PASS"
