import pytest
from notation.judging import contradiction_of, outcome_of

import engverify

# Each claim holds with the first text in braces, and is wrong with the second.
TWINS = """
Z = 3 + j4 Ω, |Z| = {5|7} Ω
Z = 3 + 4j kΩ; |Z| = {5000|5} Ω
Z = (3 + j4) Ω; V = 100 V; I = V/|Z| = {20|33.3} A
Z = (3 + j4) Ω; V = 100 V; I = V/Z = 12 {-|+} j16 A
Z = 3 + j4 Ω; V = 120∠0° V; I = V/Z = 24∠{-|}53.13° A
(3 + 4i)(3 - 4i) = {25|-7}
(1 + 2i)(3 + 4i) = {-5|11} + 10i
(1 + 2i)^2 = {-3|5} + 4i
(1 + j2)(3 + j4) = -5 + j{10|11}
(1000 + j2) + (4 + j5) = 1004 + j{7|9}
3 + j4 = 5∠{53.13|36.87}°
3 + j4 = {5|7}∠53.1°
10∠30° × 2∠15° = 20∠{45|55}°
10∠170° × 2∠20° = 20∠{-170|170}°
10∠30° V / 2∠15° Ω = 5∠{15|45}° A
10∠30° = {8.66|8.86} + j5
S = 80 kW + j60 kvar, so |S| = {100|140} kVA
R = 3 Ω; X = 4 Ω; Z = R + jX; |Z| = {5|7} Ω
Z1 = 2 + j3 Ω; Z2 = 4 + j5 Ω; Z = Z1 + Z2 = 6 + j{8|15} Ω
Z1 = 10 Ω; Z2 = j10 Ω; Z = Z1 ∥ Z2 = 5 + j{5|10} Ω
ω = 314 rad/s; L = 100 mH; R = 10 Ω; Z = R + jωL = 10 + j{31.4|3.14} Ω
1/(3 + j4) = (3 - j4)/25 = 0.12 {-|+} j0.16
""".strip().splitlines()


def version(twin, index):
    before, _, rest = twin.partition("{")
    choices, _, after = rest.partition("}")
    return before + choices.split("|")[index] + after


@pytest.mark.parametrize("twin", TWINS)
def test_a_complex_claim_holds_and_its_twin_is_wrong(twin):
    assert (outcome_of(version(twin, 0)), outcome_of(version(twin, 1))) == ("holds", "wrong")


@pytest.mark.parametrize(
    ("claim", "corrected"),
    [("3 + j4 Ω = 5∠36.87° Ω", "5∠53.13° Ω"), ("(2 + j3 kΩ) + (4 - j5 kΩ) = 6 + j2 kΩ", "6 - j2 kΩ")],
)
def test_the_correction_keeps_the_form_and_the_unit(claim, corrected):
    assert contradiction_of(claim).corrected == corrected


@pytest.mark.parametrize(
    "claim",
    [
        "Z = R + jX = 3 + j4 Ω",
        "Z = 3 + j4 Ω; V = 100 V; I = V/Z = 20 A",
        "Z = 3 + j4 Ω",
        "1000(1 + 2i) = 1100",
        "(1 + i)^4 = 1.2155",
        "R = 3; P = i^2 R = 12",
        "Z = 3 + j4 Ω; |Z| = 5 Ω; I = 99 A",
        "(a + j b)(a - j b) = a^2 + b^2",
        "Z = 3 + j4 Ω, |Z| = 5 Ω, which is safe",
        "The feeder has Z1 = 2 + j3 Ω and the cable Z2 = 4 + j5 Ω, in all Z = Z1 + Z2 = 6 + j8 Ω",
        "The load current is therefore I = 230∠0° V / 10∠30° Ω = 23∠-30° A",
        "The product of the two phasors is 10∠30° × 2∠15° = 20∠45° in all",
        "The total of the two branches is (2 + 3j) + (4 + 5j) = 6 + 9j in all",
    ],
)
def test_what_is_not_read_whole_is_neither_passed_nor_accused(claim):
    assert outcome_of(claim) == "undecided"


@pytest.mark.parametrize("claim", ["j^2 = -1", "1/j = -j", "e^(j π) = -1", "sqrt(-4) = 2i"])
def test_a_letter_alone_is_the_imaginary_unit_where_that_makes_the_claim_hold(claim):
    assert outcome_of(claim) == "holds"


def test_i_and_j_are_real_where_they_have_a_value():
    assert outcome_of("i = 0.05; F = 1000(1 + 2i) = 1100") == "holds"
    assert outcome_of("j = 0.875; d = 20 in; z = j d = 17.5 in") == "holds"
    assert engverify.verify("2 + 3i = 17", variables={"i": 5}).verdict == "PASS"
    assert engverify.verify("(3 + 4i)(3 - 4i) = 25", variables={"i": 5}).verdict == "PASS"
