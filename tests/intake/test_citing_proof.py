"""A claim is approved, or called wrong, only on positive proof."""

import pytest

from engverify import verify

RULES = """\
# SB-2 Site building

## 1 Steps

Risers shall be 4 inches high minimum and 7 inches high maximum. Treads shall be 11 inches deep minimum.

## 2 Cover

Each buried main must be installed with at least 24 inches of cover.

## 3 Stacks

Brick stacks shall not be more than 7 feet in height.

## 4 Seats

A weight of 170 pounds is assumed for each occupant.

## 5 Washers

Flush screws should be installed without washers under the head.

## 6 Ramps

Ramp runs with a rise greater than 6 inches shall have handrails.

## 7 Torque

The engine torque is multiplied by a factor of:

(a) 1.25 for turbopropeller installations;

(b) 1.33 for piston engines.

## 8 Regulators

Each regulator (except rupture discs) must be tested at least once every 3 years, not exceeding 39 months.

## 9 Benches

The top of bench seats shall be 17 inches minimum and 19 inches maximum above the floor.

## 10 Air

Air for cleaning shall be reduced to less than 30 psi. The requirement does not apply to concrete forms.

## 11 Exits

Exits must admit a 19-by-26 inch ellipse.

## 12 Fittings

A fitting factor of at least 1.15 must be used for yield analysis.
"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "SB-2.md").write_text(RULES, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("6.5 in risers with 11.5 in treads are OK per SB-2 §1", "verified"),
        ("Stairs with 7.5 in risers and 11 in treads meet SB-2 §1", "contradicted"),
        ("An 8 in main with 30 in of cover complies with SB-2 §2", "verified"),
        ("A 30 in main with 18 in of cover complies with SB-2 §2", "contradicted"),
        ("Brick stacks may be at most 7 ft high per SB-2 §3", "verified"),
        ("Lumber stacks may be at most 7 ft high per SB-2 §3", "unverifiable"),
        ("The weight of an occupant is 170 lb per SB-2 §4", "verified"),
        ("The weight of an occupant is at least 170 lb per SB-2 §4", "unverifiable"),
        ("The weight of an occupant is at most 170 lb per SB-2 §4", "unverifiable"),
        ("SB-2 §5 says to put a washer under the head of flush screws", "contradicted"),
        ("Flush screws should be installed without washers per SB-2 §5", "verified"),
        ("Ramps rising 12 in need handrails per SB-2 §6", "verified"),
        ("Ramps rising more than 12 in need handrails per SB-2 §6", "contradicted"),
        ("The torque factor for a turboprop is 1.25 per SB-2 §7", "verified"),
        ("The engine torque factor is 1.25 per SB-2 §7", "unverifiable"),
        ("Regulators are tested every 3 years per SB-2 §8", "verified"),
        ("Rupture discs are tested every 3 years per SB-2 §8", "unverifiable"),
        ("Bench seats must be 17 to 19 in high per SB-2 §9", "verified"),
        ("Bench seats must be 17 to 19 in wide per SB-2 §9", "unverifiable"),
        ("Air for cleaning concrete forms must be less than 30 psi per SB-2 §10", "unverifiable"),
        ("Exits must admit a 19 x 26 inch ellipse per SB-2", "verified"),
        ("SB-2 §12 requires a fitting factor of at least 1.15 in yield analysis", "verified"),
    ],
)
def test_only_proof_decides(sources, claim, status):
    report = verify(claim, sources=sources)
    assert report.status == status, [finding.message for finding in report.findings]


def test_capitals_after_a_quantity_name_no_document(sources):
    assert (
        verify("For a 40 psig MAOP, §2 requires at least 24 in of cover on a main", sources=sources).status != "blocked"
    )
