"""Each style of notation, once sound and once flawed."""

import re
from pathlib import Path

import pytest
from notation.judging import outcome_of

LINES = Path(__file__).with_name("twins.txt").read_text(encoding="utf-8").splitlines()
CHOICE = re.compile("«(.*)¦(.*)»")


@pytest.mark.parametrize("twins", [line for line in LINES if not line.startswith("#")])
def test_the_sound_twin_holds_and_the_flawed_one_is_wrong(twins):
    assert [outcome_of(CHOICE.sub(side, twins)) for side in (r"\1", r"\2")] == ["holds", "wrong"]


@pytest.mark.parametrize(
    "claim",
    [
        "10 choose 3 = 120",
        "12 frob 5 = 2",
        "7 frob 5 = 5",
        "6 ⊕ 3 + 1 = 4",
        "the square root of 9 plus 16 is 5",
        "the square root of 9 + 16 = 5",
        "3 metres squared is 9 square metres",
        "=IF(3<2,5,6) = 6",
        "sum(k**2 for k in range(1, 4)) == 14",
        "5 kVA = 5 kvar",
        "2 * 3 = 6!",
        "10 psi = 10 frobs",
        "3 firkins = 123 L",
        "=FROB(4)*3 = 12",
        "frobnicate(4) + 3 = 9",
        "=ATAN2(1,2) = 1.107",
        "log base 2 of 8 = 3",
        "3 + 4 = 7 ± 1 × 2",
    ],
)
def test_what_is_not_understood_is_neither_passed_nor_called_wrong(claim):
    assert outcome_of(claim) in ("undecided", "refused")


@pytest.mark.parametrize("claim", ["10 gal = 45.5 L", "3,125 m × 4 = 12.5 m", "1,250 MPa × 0.2 m² = 250 kN"])
def test_a_claim_that_holds_only_under_the_rarer_reading_is_ambiguous(claim):
    assert outcome_of(claim) == "ambiguous"
